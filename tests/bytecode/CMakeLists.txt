pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)

add_library(bytecode-test-support STATIC hierarchy.c)
target_link_libraries(bytecode-test-support PUBLIC tenure-bytecode PkgConfig::GLIB)

add_executable(class-survey survey.c)
target_link_libraries(class-survey PRIVATE bytecode-test-support)
set_target_properties(class-survey PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/bin)
