# Every Java file below here is compiled, into one folder, so class names must differ. Each one that
# opens with "// flags:" is a test: see ./check.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.java)

tenure_script_test(java/compile compile ${sources})
set_tests_properties(java/compile PROPERTIES FIXTURES_SETUP java_classes FIXTURES_REQUIRED "")

foreach(source IN LISTS sources)
  file(STRINGS ${source} first_line LIMIT_COUNT 1)
  if(first_line MATCHES "^// flags:")
    get_filename_component(name ${source} NAME_WE)
    tenure_script_test(java/${name} check ${source})
  endif()
endforeach()

tenure_script_test(java/launch modules/launch.test)

# At their full size, which is too much to retrace around every collection.
file(GLOB workloads CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/bench/workloads/*.java)
foreach(source IN LISTS workloads)
  get_filename_component(name ${source} NAME_WE)
  tenure_script_test(workload/${name} check ${source} -XX:-VerifyHeap)
  set_property(TEST workload/${name} APPEND PROPERTY ENVIRONMENT TENURE_TEST_CLASSES=${CMAKE_BINARY_DIR}/workloads)
endforeach()
