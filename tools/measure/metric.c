#include "tools/measure/metric.h"

#include "tools/base/messages.h"
#include <math.h>
#include <string.h>

#define NUMBER_PATTERN "^\\s*[-+]?((?:\\d+|\\.\\d+)(?:[.,]\\d+)*)(?:[eE][-+]?\\d+)?"

/* wrk writes m for minutes, and shortens counts and sizes as here. */
static const struct {
    const char *spellings, *unit;
    double scale;
} units[] = {
    {"ns|nsecs?|nanos(econds?)?", "ms", 1e-6},
    {"us|µs|μs|usecs?|micros(econds?)?", "ms", 1e-3},
    {"ms|msecs?|millis(econds?)?", "ms", 1},
    {"s|secs?|seconds?", "ms", 1e3},
    {"m|mins?|minutes?", "ms", 60e3},
    {"h|hours?", "ms", 3600e3},
    {"k|K", "", 1e3},
    {"M", "", 1e6},
    {"G", "", 1e9},
    {"Ki?B", "", 0x1p10},
    {"Mi?B", "", 0x1p20},
    {"Gi?B", "", 0x1p30},
};

metric_rule metric_parse(const char *pattern, const char *better)
{
    metric_rule rule = {.higher_is_better = better != NULL && g_ascii_strcasecmp(better, "higher") == 0};
    if (better != NULL && !rule.higher_is_better && g_ascii_strcasecmp(better, "lower") != 0)
        fail_usage("--better must be lower or higher, not '%s'", better);
    if (better != NULL && pattern == NULL)
        fail_usage("--better needs --metric");
    if (pattern == NULL)
        return rule;
    g_autoptr(GError) error = NULL;
    rule.pattern = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, &error);
    if (rule.pattern == NULL)
        fail_usage("cannot read --metric: %s", error->message);
    if (g_regex_get_capture_count(rule.pattern) == 0)
        fail_usage("--metric needs a group in brackets around the number, as in '99%%\\s+(\\S+)'");
    return rule;
}

/* What follows the number in "1m30.5s" or "2h0m0s", as Go and the shell's `time` write them. */
static double compound_time_ms(double first, const char *rest)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^(?:h(\\d+))?m(?:(\\d+(?:\\.\\d+)?)s)?(?![\\w=])", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, rest, 0, &match))
        return NAN;
    g_autofree char *minutes = g_match_info_fetch(match, 1), *seconds = g_match_info_fetch(match, 2);
    double all_minutes = *rest == 'h' ? 60 * first + g_ascii_strtod(minutes, NULL) : first;
    return 60e3 * all_minutes + 1e3 * g_ascii_strtod(seconds ?: "", NULL);
}

/* Commas divide thousands wherever they can, so 1,532 is above a thousand and 0,532 is below one. */
static double read_number(const char *number, const char *digits)
{
    g_autoptr(GString) plain = g_string_new(number);
    if (g_regex_match_simple("^[1-9]\\d{0,2}(,\\d{3})+(\\.\\d+)?$", digits, G_REGEX_RAW, 0))
        g_string_replace(plain, ",", "", 0);
    else if (g_regex_match_simple("^\\d+,\\d+$", digits, G_REGEX_RAW, 0))
        g_string_replace(plain, ",", ".", 0);
    else if (strchr(digits, ',') != NULL)
        fail("--metric finds '%s', which is neither like 1,234.5 nor like 0,5. Put just one number in the "
             "group, or print it under LC_ALL=C",
             digits);
    return g_ascii_strtod(plain->str, NULL);
}

static metric_reading read_quantity(const char *group, const char *after_group)
{
    g_autoptr(GRegex) number_pattern = g_regex_new(NUMBER_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(number_pattern, group, 0, &match))
        return (metric_reading){NAN, ""};
    g_autofree char *number = g_match_info_fetch(match, 0);
    g_autofree char *rest = g_strdup_printf("%s%.32s", group + strlen(number), after_group);
    g_autofree char *digits = g_match_info_fetch(match, 1);
    double value = read_number(number, digits);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        g_autofree char *unit_pattern = g_strdup_printf("^ ?(%s)(?![\\w=])", units[i].spellings);
        if (g_regex_match_simple(unit_pattern, rest, G_REGEX_RAW, 0))
            return (metric_reading){value * units[i].scale, units[i].unit};
    }
    double time_ms = compound_time_ms(value, rest);
    return isnan(time_ms) ? (metric_reading){value, ""} : (metric_reading){time_ms, "ms"};
}

metric_reading metric_read(const metric_rule *rule, const char *text)
{
    metric_reading last = {NAN, ""};
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(rule->pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start, end;
        if (!g_match_info_fetch_pos(match, 1, &start, &end) || start < 0)
            continue;
        g_autofree char *group = g_match_info_fetch(match, 1);
        metric_reading next = read_quantity(group, text + end);
        last = isfinite(next.value) ? next : last;
    }
    return last;
}
