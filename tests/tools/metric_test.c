/* Reading the user's own number out of a tool's output. */
#include "tests/run_tests.h"
#include "tools/measure/metric.h"

#include <math.h>

static metric_reading read_with(const char *pattern, const char *text)
{
    metric_rule rule = metric_parse(pattern, NULL);
    metric_reading reading = metric_read(&rule, text);
    g_regex_unref(rule.pattern);
    return reading;
}

START_TEST(units_are_understood_inside_the_group_or_after_it)
{
    static const struct {
        const char *text, *unit;
        double value;
    } cases[] = {
        {"= 850.00us", "ms", 0.85},   {"= 850µs", "ms", 0.85},     {"= 2.5ms", "ms", 2.5},
        {"= 1.02s", "ms", 1020},      {"= 3 seconds", "ms", 3000}, {"= 1.5m", "ms", 90000},
        {"= 500 ns/op", "ms", 5e-4},  {"= 12.5k", "", 12500},      {"= 2MB", "", 2 << 20},
        {"= 1,234.5", "", 1234.5},    {"= 7 sessions", "", 7},     {"= .5", "", 0.5},
        {"= 7 s=3", "", 7},           {"= 0m1.250s", "ms", 1250},  {"= 1h2m3s", "ms", 3723e3},
        {"= 0,532 s", "ms", 532},     {"= 12,5ms", "ms", 12.5},    {"= 1,2345", "", 1.2345},
        {"= 1234,567", "", 1234.567}, {"= 1,532", "", 1532},       {"= 1,234,567", "", 1234567},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        for (int is_inside = 0; is_inside < 2; is_inside++) {
            metric_reading reading = read_with(is_inside ? "= (.*)" : "= ([0-9.,]+)", cases[i].text);
            ck_assert_double_eq_tol(reading.value, cases[i].value, 1e-9);
            ck_assert_str_eq(reading.unit, cases[i].unit);
        }
    }
}

START_TEST(the_last_match_that_is_a_number_counts)
{
    const char *output =
        "Latency 1ms 75.99%\n Req/Sec 2k\nLatency 3ms\nLatency Distribution\n 99%  4ms\n\xff";
    ck_assert_double_eq(read_with("Latency\\s+(\\S+)", output).value, 3);
    ck_assert_double_eq(read_with("99%\\s+(\\S+)", output).value, 4);
    ck_assert(isnan(read_with("Req/(\\S+)", output).value));
    ck_assert(isnan(read_with("Latency|(\\d)x", output).value));
    ck_assert(isnan(read_with("(.*)", "1e999").value));
}

RUN_TESTS("metric", units_are_understood_inside_the_group_or_after_it, the_last_match_that_is_a_number_counts)
