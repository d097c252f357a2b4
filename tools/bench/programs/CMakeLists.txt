# Compiles each program whose jars are installed. Its "// jars:" line names them, and then their packages.
file(GLOB programs CONFIGURE_DEPENDS */*.java)
file(GLOB sources CONFIGURE_DEPENDS *.java)
set(class_path "")
foreach(program IN LISTS programs)
  file(STRINGS ${program} line REGEX "^// jars:")
  string(REGEX MATCHALL "[^ ]+\\.jar" jars "${line}")
  list(TRANSFORM jars PREPEND /usr/share/java/)
  set(installed "")
  if(jars)
    file(GLOB installed CONFIGURE_DEPENDS ${jars})
  endif()
  list(LENGTH jars wanted_count)
  list(LENGTH installed installed_count)
  if(installed_count EQUAL wanted_count)
    list(APPEND sources ${program})
    list(APPEND class_path ${jars})
  endif()
endforeach()
list(JOIN class_path : class_path)

add_custom_command(
  OUTPUT ${CMAKE_BINARY_DIR}/programs/Warm.class
  COMMAND ${TENURE_JDK}/bin/javac --release 17 -proc:none -nowarn -cp "${class_path}:" -d ${CMAKE_BINARY_DIR}/programs ${sources}
  DEPENDS ${sources}
  COMMENT "Compiling the long jobs and kernels")
add_custom_target(programs ALL DEPENDS ${CMAKE_BINARY_DIR}/programs/Warm.class)
