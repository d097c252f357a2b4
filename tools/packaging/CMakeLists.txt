# Nothing installed names its prefix, so the tree can be moved. `tenure` finds the VM in ../lib/tenure.
set(here ${CMAKE_CURRENT_BINARY_DIR})

add_custom_command(
  OUTPUT tenure.1.gz
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual-page $<TARGET_FILE:tenure> ${PROJECT_VERSION} tenure.1.gz
  DEPENDS tenure manual-page
  COMMENT "Writing the manual page")
add_custom_target(manual-page ALL DEPENDS tenure.1.gz)

configure_file(tenure-gc.pc.in tenure-gc.pc @ONLY)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(tenure-gc-config-version.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS tenure DESTINATION bin)
install(DIRECTORY ${CMAKE_BINARY_DIR}/lib/tenure DESTINATION lib FILES_MATCHING PATTERN *.so PATTERN *.jar)
install(FILES ${here}/tenure.1.gz DESTINATION share/man/man1)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME tenure)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/tenure)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION share/doc/tenure)

install(TARGETS tenure-gc DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/gc/include/ DESTINATION include)
install(FILES ${here}/tenure-gc.pc DESTINATION lib/pkgconfig)
install(FILES tenure-gc-config.cmake ${here}/tenure-gc-config-version.cmake DESTINATION lib/cmake/tenure-gc)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tenure project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java virtual machine with switchable garbage collectors")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs Java 17 to 25 programs on a generational collector like HotSpot's or a\nnon-moving one like Go's, with tools to tune and compare them. The\ncollectors also come as a C library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The VM loads the two libraries at their first use, so dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openjdk-17-jre-headless, libdeflate0, libnettle8 | libnettle8t64")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openjdk-17-jdk-headless)
include(CPack)
