pkg_check_modules(FFI REQUIRED IMPORTED_TARGET libffi)

# The options need nothing else of the VM, so tests can link them, and the build can print their help.
file(GLOB option_sources CONFIGURE_DEPENDS options/*.c)
list(FILTER option_sources EXCLUDE REGEX "/write_help\\.c$")
add_library(tenure_options STATIC ${option_sources})
target_compile_options(tenure_options PRIVATE -fvisibility=hidden)
target_link_libraries(tenure_options PUBLIC tenure_jni tenure-gc m)

add_executable(write-options-help options/write_help.c)
target_link_libraries(write-options-help PRIVATE tenure_options)
set_target_properties(write-options-help PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT options.txt
  COMMAND write-options-help >options.txt
  DEPENDS write-options-help
  COMMENT "Writing the options' help")
add_custom_target(options-help DEPENDS options.txt)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/vm/options/[^/]*$")
# Other processors interpret. Zydis comes without a file for pkg-config.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_library(ZYDIS Zydis REQUIRED)
  list(FILTER sources EXCLUDE REGEX "/vm/compiler/no_machine\\.c$")
else()
  list(FILTER sources EXCLUDE REGEX "/vm/compiler/(backend|x86_64)/")
endif()
add_library(jvm SHARED ${sources})
target_compile_definitions(jvm PRIVATE TENURE_VERSION="${PROJECT_VERSION}" TENURE_JDK="${TENURE_JDK}"
                                       TENURE_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")
# Java rounds each floating-point operation, so none may be fused.
target_compile_options(jvm PRIVATE -fvisibility=hidden -ffp-contract=off -fno-math-errno -fwrapv)
target_link_libraries(jvm PRIVATE tenure_options tenure_jni tenure-gc tenure-bytecode PkgConfig::FFI PkgConfig::JANSSON
                                  Threads::Threads ${ZYDIS} m ${CMAKE_DL_LIBS})
target_link_options(jvm PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map -Wl,-Bsymbolic -Wl,--no-undefined)
set_target_properties(jvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/tenure)

# Each operation needs an indirect jump of its own, for the branch predictor.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(interp/interpreter.c PROPERTIES COMPILE_OPTIONS
                              "-fno-gcse;-fno-crossjumping;-fno-tree-vectorize")
endif()

# An intrinsic that faults must be found on the stack. The unwinder is linked in, to spare loading it.
file(GLOB intrinsics CONFIGURE_DEPENDS jdk/intrinsics/*.c)
set_property(SOURCE ${intrinsics} APPEND PROPERTY COMPILE_OPTIONS -fno-optimize-sibling-calls)
target_link_options(jvm PRIVATE -static-libgcc)

add_subdirectory(guest)
add_dependencies(jvm tenure-guest)
