pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.70)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

# Everything but the entry points, so that tests and the benchmark can link it.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(FILTER sources EXCLUDE REGEX "/tools/(cli/main|bench/[^/]*)\\.c$")
add_library(tenure_tools STATIC ${sources})
target_compile_definitions(tenure_tools PRIVATE TENURE_BUILD_JDK="${TENURE_JDK}")
target_link_libraries(tenure_tools PUBLIC tenure-bytecode tenure-gc tenure_jni PkgConfig::GLIB PkgConfig::JANSSON
                                          PkgConfig::ZLIB m)

# The assembler puts the report's page, and Chart.js, into the command.
find_file(TENURE_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "Chart.js 3 (Debian: libjs-chart.js)")
file(GLOB page_files CONFIGURE_DEPENDS report/page/*)
set_source_files_properties(report/page.c PROPERTIES
  OBJECT_DEPENDS "${TENURE_CHART_JS};${page_files}"
  COMPILE_DEFINITIONS "CHART_JS=\"${TENURE_CHART_JS}\";PAGE_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}/report/page/\"")

# It puts in the help that the VM's build writes, too.
set(options_help ${PROJECT_BINARY_DIR}/vm/options.txt)
add_dependencies(tenure_tools options-help)
set_source_files_properties(${options_help} PROPERTIES GENERATED ON)
set_source_files_properties(cli/run.c PROPERTIES OBJECT_DEPENDS ${options_help}
                                                 COMPILE_DEFINITIONS "OPTIONS_HELP=\"${options_help}\"")

add_executable(tenure cli/main.c)
target_link_libraries(tenure PRIVATE tenure_tools)

add_library(tenure-exec MODULE launch/preload/hook.c)
set_target_properties(tenure-exec PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/tenure/exec)
add_dependencies(tenure tenure-exec)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/bench/twins/CMakeLists.txt)
  add_subdirectory(bench/twins)
endif()

file(GLOB workloads CONFIGURE_DEPENDS bench/workloads/*.java bench/startup/*.java)
add_custom_command(
  OUTPUT ${CMAKE_BINARY_DIR}/workloads/Cache.class
  COMMAND ${TENURE_JDK}/bin/javac --release 17 -d ${CMAKE_BINARY_DIR}/workloads ${workloads}
  DEPENDS ${workloads}
  COMMENT "Compiling the workloads")
add_custom_target(workloads ALL DEPENDS ${CMAKE_BINARY_DIR}/workloads/Cache.class)

add_subdirectory(bench/programs)

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
add_executable(tenure-bench ${bench_sources})
target_compile_definitions(tenure-bench PRIVATE BENCH_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}/bench"
                                                BENCH_BUILD="${CMAKE_BINARY_DIR}")
target_link_libraries(tenure-bench PRIVATE tenure_tools)
