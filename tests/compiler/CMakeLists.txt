# random_programs(NAME COUNT [TENURE_OPTION...]): the first COUNT random programs, with these options.
function(random_programs name count)
  tenure_script_test(compiler/random-${name} random-programs 1 ${count} ${ARGN})
  set_tests_properties(compiler/random-${name} PROPERTIES FIXTURES_REQUIRED "")
endfunction()

random_programs(default 100)
random_programs(batch 100 -Xbatch -XX:+VerifyHeap)
random_programs(eager 100 -Xcomp -XX:+VerifyHeap)
random_programs(exits 100 -Xbatch -XX:DeoptStress=7)
random_programs(moving 100 -Xbatch -Xgc:semi -XX:GCStress=5000)
random_programs(full-cache 100 -Xbatch -XX:ReservedCodeCacheSize=256k)
