option(TENURE_TESTS "Build the tests" ON)
if(NOT TENURE_TESTS)
  return()
endif()

pkg_check_modules(CHECK IMPORTED_TARGET check)
if(NOT CHECK_FOUND)
  message(STATUS "Check is not installed (Debian: check), so the tests are left out")
  return()
endif()

add_custom_target(unit-tests)
add_custom_target(threaded-tests)

# tenure_unit_test(NAME SOURCES file... [LIBRARIES target...] [THREADED])
#
# A Check program, built as tests/bin/NAME. CI runs each again under ASan and UBSan, and the
# THREADED ones under ThreadSanitizer.
function(tenure_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "THREADED" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE ${test_LIBRARIES} PkgConfig::CHECK)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/bin)
  add_dependencies(unit-tests ${name})
  set(labels unit)
  if(test_THREADED)
    add_dependencies(threaded-tests ${name})
    list(APPEND labels threaded)
  endif()
  add_test(NAME ${name} COMMAND ${name})
  # Check's own limit of four seconds a case would fail sound tests on a busy machine.
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" TIMEOUT 600 ENVIRONMENT CK_DEFAULT_TIMEOUT=120)
endfunction()

# tenure_script_test(NAME SCRIPT [ARGUMENT...])
#
# A script that sources tests/common.sh. It finds the classes of tests/java in $TENURE_TEST_CLASSES.
function(tenure_script_test name script)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set(environment TENURE_BUILD=${CMAKE_BINARY_DIR} TENURE_JDK=${TENURE_JDK}
                  TENURE_TEST_CLASSES=${CMAKE_BINARY_DIR}/tests/classes)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" FIXTURES_REQUIRED java_classes TIMEOUT 900)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(suite ${suite} DIRECTORY)
  add_subdirectory(${suite})
endforeach()
