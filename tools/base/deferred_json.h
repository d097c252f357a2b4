/* Parts of a JSON tree that are left as text, because they are large and only the page looks inside them.
 * Such a part is a string of a NUL and the text. No other is like it, as Jansson parses no NUL. */
#ifndef TOOLS_BASE_DEFERRED_JSON_H
#define TOOLS_BASE_DEFERRED_JSON_H

#include "tools/base/json.h"

/* Takes the value. */
json_t *defer_json(json_t *value);
/* As json_loads() for an object, but each member that is an array is deferred. It is checked one element at a
 * time, and is never a tree. */
json_t *load_deferring_arrays(const char *text);
/* As json_dump_callback(), compactly, with each deferred part as the JSON that it stands for. */
void dump_with_deferred(const json_t *value, json_dump_callback_t write, void *target);

#endif
