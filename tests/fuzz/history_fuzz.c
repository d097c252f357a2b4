/* Any bytes, as an event file or a HotSpot log. They give a history that is valid JSON, or a reason. */
#include "tools/history/history.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(gc_history) history = history_parse((const char *)data, size, &error);
    g_assert_true((history == NULL) == (error != NULL));
    if (history != NULL)
        g_assert_true(json_dumpb(history->events, NULL, 0, 0) > 0 &&
                      json_dumpb(history->stats, NULL, 0, 0) > 0);
    return 0;
}
