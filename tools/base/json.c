#include "tools/base/json.h"

#include <math.h>

void hold_json(json_t **held, json_t *value)
{
    json_incref(value);
    json_decref(*held);
    *held = value;
}

json_t *json_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_text_array(char *const *texts)
{
    json_t *array = json_array();
    for (; *texts != NULL; texts++)
        json_array_append_new(array, json_text(*texts));
    return array;
}

json_t *json_figure(double value)
{
    if (!isfinite(value))
        return json_null();
    return value == trunc(value) && fabs(value) < 0x1p53 ? json_integer((json_int_t)value) : json_real(value);
}

double number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

double count_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key)) ?: "";
}

void set_figure(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_figure(value));
}
