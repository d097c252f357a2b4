# Programs that embed the collectors without the VM.
foreach(example embed precision)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE tenure-gc)
  set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/examples)
endforeach()

# The programs of the tuning and report guides.
set(programs ${CMAKE_CURRENT_SOURCE_DIR}/Ring.java ${CMAKE_CURRENT_SOURCE_DIR}/Story.java)
add_custom_command(
  OUTPUT Ring.class
  COMMAND ${TENURE_JDK}/bin/javac --release 17 -d ${CMAKE_CURRENT_BINARY_DIR} ${programs}
  DEPENDS ${programs}
  COMMENT "Compiling the Java examples")
add_custom_target(java-examples ALL DEPENDS Ring.class)
