# random_programs(NAME COUNT [TENURE_OPTION...]): the first COUNT random programs, with these options.
function(random_programs name count)
  tenure_script_test(compiler/random-${name} random-programs 1 ${count} ${ARGN})
  set_tests_properties(compiler/random-${name} PROPERTIES FIXTURES_REQUIRED "")
endfunction()

random_programs(default 100)
