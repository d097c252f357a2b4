tenure_unit_test(gc-tests
  SOURCES main.c host.c config_test.c layout_test.c ageing_test.c references_test.c memory_test.c
          precision_test.c cycle_test.c early_free_test.c internals_test.c limits_test.c unrooted_test.c costs_test.c
          kernels_test.c semi_test.c nursery_test.c walk_test.c
  LIBRARIES tenure-gc)
tenure_unit_test(gc-model-tests SOURCES model_test.c model.c host.c LIBRARIES tenure-gc THREADED)

tenure_script_test(gc/examples examples)
