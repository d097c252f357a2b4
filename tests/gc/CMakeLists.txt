tenure_unit_test(gc-model-tests SOURCES model_test.c model.c host.c LIBRARIES tenure-gc THREADED)
