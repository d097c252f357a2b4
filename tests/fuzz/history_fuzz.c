/* Any bytes, as an event file or a HotSpot log. They give a history that is valid JSON, or a reason. */
#include "tools/history/history.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) unwrapped = unwrap_docker_lines((const char *)data, size);
    g_autoptr(gc_history) history = unwrapped != NULL ? history_parse(unwrapped->str, unwrapped->len, &error)
                                                      : history_parse((const char *)data, size, &error);
    g_assert_true((history == NULL) == (error != NULL));
    if (history == NULL)
        return 0;
    FOR_EACH_EVENT(each, history->events, NULL)
        g_assert_true(json_dumpb(each.event, NULL, 0, 0) > 0);
    g_assert_true(json_dumpb(history->stats, NULL, 0, 0) > 0);
    double share = history_minimum_utilisation(history, 10);
    g_assert_false(share < 0 || share > 1);
    return 0;
}
