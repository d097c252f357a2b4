# Programs that embed the collectors without the VM.
foreach(example embed precision)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE tenure-gc)
  set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/examples)
endforeach()
