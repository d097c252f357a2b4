cmake_minimum_required(VERSION 3.20)
project(tenure VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

# Heap words are read as headers, references and payload in turn, hence no strict aliasing.
add_compile_options(-Wall -Wextra -fno-strict-aliasing -fno-semantic-interposition)
add_compile_definitions(_GNU_SOURCE TENURE_VERSION="${PROJECT_VERSION}")

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
include(tools/cmake/FindJdk17.cmake)

include_directories(${PROJECT_SOURCE_DIR})
enable_testing()

foreach(room gc bytecode vm tools examples tests)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${room}/CMakeLists.txt)
    add_subdirectory(${room})
  endif()
endforeach()
add_subdirectory(tools/packaging)
