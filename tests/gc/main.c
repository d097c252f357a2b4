#include "tests/gc/host.h"

int main(void)
{
    return run_suites((Suite *[]){config_suite(), layout_suite(), ageing_suite(), references_suite(),
                                  memory_suite(), precision_suite(), cycle_suite(), early_free_suite(),
                                  internals_suite(), kernels_suite(), limits_suite(), unrooted_suite(),
                                  costs_suite(), semi_suite(), nursery_suite(), walk_suite(), NULL});
}
