# The VM looks for this jar in its own folder.
set(jar ${CMAKE_BINARY_DIR}/lib/tenure/tenure-guest.jar)
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
file(GLOB sources CONFIGURE_DEPENDS tenure/*.java)
add_custom_command(
  OUTPUT ${jar}
  DEPENDS ${sources}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_BINARY_DIR}/lib/tenure
  COMMAND ${TENURE_JDK}/bin/javac --release 17 -Xlint:all -d ${classes} ${sources}
  COMMAND ${TENURE_JDK}/bin/jar --create --no-compress --no-manifest --file ${jar} -C ${classes} .
  VERBATIM)
add_custom_target(tenure-guest ALL DEPENDS ${jar})
