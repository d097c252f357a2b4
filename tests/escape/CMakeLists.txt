pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
tenure_unit_test(escape-test SOURCES escape_test.c LIBRARIES tenure-bytecode PkgConfig::GLIB)

foreach(script generated effects)
  tenure_script_test(escape/${script} ${script}.sh)
endforeach()

# Under -XX:+VerifyHeap every site that a real program runs is analysed, and its frees are checked.
tenure_script_test(escape/javap ../real/check javap -XX:+VerifyHeap)
