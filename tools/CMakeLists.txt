if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/bench/twins/CMakeLists.txt)
  add_subdirectory(bench/twins)
endif()
