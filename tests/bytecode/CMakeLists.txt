pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)

add_library(bytecode-test-support STATIC cases.c hierarchy.c)
target_compile_definitions(bytecode-test-support PUBLIC TEST_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(bytecode-test-support PUBLIC tenure-bytecode PkgConfig::GLIB)

foreach(suite assemble frames hash_table text_pool verify)
  tenure_unit_test(bytecode-${suite}-test SOURCES ${suite}_test.c LIBRARIES bytecode-test-support)
endforeach()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/bin)
add_executable(class-survey survey.c)
target_link_libraries(class-survey PRIVATE bytecode-test-support)
add_executable(write-cases write_cases.c)
target_link_libraries(write-cases PRIVATE bytecode-test-support)

foreach(script commands jasmin libraries programs rules)
  tenure_script_test(bytecode/${script} ${script}.sh)
endforeach()
