#include "tests/run_tests.h"
#include "tools/measure/statistics.h"

#include <math.h>

static GArray *samples_of(const double *values, size_t count)
{
    return g_array_append_vals(samples_new(), values, (unsigned)count);
}

START_TEST(centres_and_percentiles)
{
    g_autoptr(GArray) samples = samples_of((double[]){8, 1, 4, 2}, 4);
    ck_assert_double_eq(samples_mean(samples), 3.75);
    ck_assert_double_eq(samples_median(samples), 3);
    ck_assert_double_eq_tol(samples_geometric_mean(samples), sqrt(8), 1e-12);
    ck_assert_double_eq(samples_percentile(samples, 0), 1);
    ck_assert_double_eq(samples_percentile(samples, 50), 2);
    ck_assert_double_eq(samples_percentile(samples, 99), 8);
    g_array_set_size(samples, 0);
    ck_assert(isnan(samples_median(samples)) && isnan(samples_percentile(samples, 50)));
}

START_TEST(intervals_follow_students_t)
{
    g_autoptr(GArray) samples = samples_of((double[]){10, 12, 14, 16, 18}, 5);
    ck_assert_double_eq_tol(samples_interval(samples).high, 14 + 2.776 * sqrt(2), 1e-9);
    g_array_set_size(samples, 1);
    ck_assert(isinf(samples_interval(samples).low));
    g_array_set_size(samples, 0);
    for (int i = 0; i < 16; i++)
        samples_add(samples, i % 2 == 0 ? 1 : -1);
    ck_assert_double_eq_tol(samples_interval(samples).high * sqrt(15), 2.131, 0.002);
}

/* Against a count of paused milliseconds in every window. */
START_TEST(utilisation_is_that_of_the_worst_window)
{
    enum { RUN_MS = 200 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GArray) pauses = g_array_new(FALSE, FALSE, sizeof(pause_span));
        int paused_before[RUN_MS + 1] = {0};
        for (int start = 0, length; (start += g_rand_int_range(random, 0, 30)) < RUN_MS - 10;
             start += length) {
            length = g_rand_int_range(random, 1, 11);
            g_array_append_vals(pauses, &(pause_span){start, length}, 1);
            for (int moment = start; moment <= RUN_MS; moment++)
                paused_before[moment] += MIN(moment - start, length);
        }
        int window = g_rand_int_range(random, 1, RUN_MS + 1), worst = 0;
        for (int start = 0; start + window <= RUN_MS; start++)
            worst = MAX(worst, paused_before[start + window] - paused_before[start]);
        ck_assert_double_eq_tol(minimum_utilisation(pauses, RUN_MS, window), 1 - (double)worst / window,
                                1e-9);
    }
}

RUN_TESTS("statistics", centres_and_percentiles, intervals_follow_students_t,
          utilisation_is_that_of_the_worst_window)
