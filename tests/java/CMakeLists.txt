# Every Java file below here is compiled, into one folder, so class names must differ. Each one that
# opens with "// flags:" is a test: see ./check.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.java)

tenure_script_test(java/compile compile ${sources})
set_tests_properties(java/compile PROPERTIES FIXTURES_SETUP java_classes FIXTURES_REQUIRED "")

# java_tests(PREFIX CLASSES SOURCES STRAINS_COMPILER [TENURE_OPTION...])
function(java_tests prefix classes sources strains)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} first_line LIMIT_COUNT 1)
    if(first_line MATCHES "^// flags:")
      get_filename_component(name ${source} NAME_WE)
      tenure_script_test(${prefix}/${name} check ${source} ${ARGN})
      set_property(TEST ${prefix}/${name} APPEND PROPERTY ENVIRONMENT TENURE_TEST_CLASSES=${classes}
                   STRAINS_COMPILER=${strains})
    endif()
  endforeach()
endfunction()

java_tests(java ${CMAKE_BINARY_DIR}/tests/classes "${sources}" 1)
tenure_script_test(java/launch modules/launch.test)

# At their full size, which is too much to retrace around every collection.
file(GLOB workloads CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/bench/workloads/*.java)
java_tests(workload ${CMAKE_BINARY_DIR}/workloads "${workloads}" 0 -XX:-VerifyHeap)
