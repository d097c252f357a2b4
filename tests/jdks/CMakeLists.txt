# The tests on JDK 21 and 25, each skipped where its JDK is absent. By default they are a selection, most of it
# under one collector. TENURE_ALL_JDK_TESTS=1 in ctest's environment runs them all, under every collector.
pkg_check_modules(FFI REQUIRED IMPORTED_TARGET libffi)
get_target_property(vm_libraries jvm LINK_LIBRARIES)
add_executable(list-names list_names.c $<TARGET_OBJECTS:jvm>)
target_link_libraries(list-names PRIVATE ${vm_libraries})
set_target_properties(list-names PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/bin)

add_library(foreigntest MODULE foreign.c)
target_link_libraries(foreigntest PRIVATE tenure_jni Threads::Threads)
set_target_properties(foreigntest PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/lib)

tenure_script_test(jdks/names names)
tenure_script_test(jdks/launch launch)
tenure_script_test(jdks/choice choice)

# What depends most on the class library's release.
set(selected
    Bootstraps ClassQueries Finalizable Handles HotHandles HotStackViews HotStrings JniCalls Lambdas LinkageErrors
    PlatformBeans ProcessesAndSignals RefLifecycle ReflectiveCalls Shortcuts StackViews Unloading
    h2 clojure imports embedding services commands)

# on_jdk(NAME SCRIPT [ARGUMENT...]): a test for each newer release. The last part of NAME decides its selection.
function(on_jdk name script)
  get_filename_component(subject ${name} NAME)
  if(NOT name MATCHES "/")
    set(scope "")
  elseif(subject IN_LIST selected)
    set(scope --selected)
  else()
    set(scope --unselected)
  endif()
  foreach(release 21 25)
    tenure_script_test(jdk${release}/${name} on ${scope} ${release} ${PROJECT_SOURCE_DIR}/tests/${script} ${ARGN})
    set_tests_properties(jdk${release}/${name} PROPERTIES SKIP_RETURN_CODE 77 FIXTURES_REQUIRED classes_${release})
  endforeach()
endfunction()

on_jdk(compile jdks/compile)
foreach(release 21 25)
  set_tests_properties(jdk${release}/compile PROPERTIES FIXTURES_SETUP classes_${release} FIXTURES_REQUIRED "")
endforeach()
on_jdk(names jdks/names)
on_jdk(launch jdks/launch)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS programs/*.java ../java/*.java)
foreach(source IN LISTS sources)
  file(STRINGS ${source} first_line LIMIT_COUNT 1)
  get_filename_component(name ${source} NAME_WE)
  if(source MATCHES "/jdks/programs/[^/]*$")
    list(APPEND selected ${name})
  endif()
  if(first_line MATCHES "^// flags:")
    on_jdk(java/${name} java/check ${source})
  endif()
endforeach()

on_jdk(java/launch java/modules/launch.test)
on_jdk(compiler/random-eager compiler/random-programs 1 100 -Xcomp -XX:+VerifyHeap)
on_jdk(natives/services natives/services)
foreach(script counters commands heap-dumps jmx)
  on_jdk(attach/${script} attach/${script}.test)
endforeach()
on_jdk(tools/compare tools/compare.test)
on_jdk(tools/tune tools/tune.test)
on_jdk(bytecode/rules bytecode/rules.sh)
foreach(script embedding imports faults examples exit)
  on_jdk(jni/${script} jni/${script})
endforeach()

file(STRINGS ${PROJECT_SOURCE_DIR}/tools/bench/jobs/jobs.txt jobs REGEX "^[a-z0-9-]+: ")
foreach(job IN LISTS jobs)
  string(REGEX REPLACE ":.*" "" name "${job}")
  on_jdk(real/${name} real/check ${name})
endforeach()

file(GLOB programs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/bench/programs/*/*.java)
foreach(program IN LISTS programs)
  get_filename_component(name ${program} NAME_WE)
  on_jdk(program/${name} real/check-program ${name})
endforeach()
