/* Conveniences over Jansson. The readers accept NULL and values of any type. */
#ifndef TOOLS_BASE_JSON_H
#define TOOLS_BASE_JSON_H

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Lets go of what is held, and holds a reference to `value` instead. Either may be NULL. */
void hold_json(json_t **held, json_t *value);

/* From bytes that need not be valid UTF-8. */
json_t *json_text(const char *text);
json_t *json_text_array(char *const *texts);
/* An integer if it is whole, and null if it is not finite. */
json_t *json_figure(double value);
void set_figure(json_t *object, const char *key, double value);

double number_at(const json_t *object, const char *key);    /* NAN when absent */
double count_at(const json_t *object, const char *key);     /* 0 when absent */
const char *text_at(const json_t *object, const char *key); /* "" when absent */

#endif
