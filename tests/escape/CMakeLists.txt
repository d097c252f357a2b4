pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
tenure_unit_test(escape-test SOURCES escape_test.c LIBRARIES tenure-bytecode PkgConfig::GLIB)

foreach(script generated effects)
  tenure_script_test(escape/${script} ${script}.sh)
endforeach()
