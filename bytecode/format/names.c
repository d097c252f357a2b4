/* Recognisers for names and descriptors. Each reads its text once and never past its end. */
#include "bytecode/format/names.h"

bool bc_is_modified_utf8(bc_text text, bool allows_overlong)
{
    const uint8_t *at = (const uint8_t *)text.chars, *end = at + text.length;
    while (at < end) {
        uint8_t lead = *at++;
        if (lead > 0 && lead < 0x80)
            continue;
        int trailing = lead >> 5 == 6 ? 1 : lead >> 4 == 14 ? 2 : 0;
        if (trailing == 0 || end - at < trailing)
            return false;
        uint32_t unit = lead & (0x3fU >> trailing);
        for (int i = 0; i < trailing; i++, at++) {
            if (*at >> 6 != 2)
                return false;
            unit = unit << 6 | (*at & 0x3fU);
        }
        bool is_shortest = trailing == 1 ? unit == 0 || unit >= 0x80 : unit >= 0x800;
        if (!is_shortest && !allows_overlong)
            return false;
    }
    return true;
}

/* The skip functions return the end of what they recognise, or NULL. */

static const char *skip_unqualified_name(const char *start, const char *end)
{
    static const bool is_reserved[256] = {['.'] = true, [';'] = true, ['['] = true, ['/'] = true};
    const char *at = start;
    while (at < end && !is_reserved[(uint8_t)*at])
        at++;
    return at > start ? at : NULL;
}

static const char *skip_binary_name(const char *at, const char *end)
{
    while ((at = skip_unqualified_name(at, end)) != NULL && at < end && *at == '/')
        at++;
    return at;
}

static const char *skip_field_descriptor(const char *start, const char *end)
{
    const char *at = start;
    while (at < end && *at == '[')
        at++;
    if (at == end || at - start > BC_MAX_DIMENSIONS)
        return NULL;
    if (*at != 'L')
        return *at != '\0' && strchr("BCDFIJSZ", *at) != NULL ? at + 1 : NULL;
    at = skip_binary_name(at + 1, end);
    return at != NULL && at < end && *at == ';' ? at + 1 : NULL;
}

static bool is_all(bc_text text, const char *(*skip)(const char *, const char *))
{
    return text.length > 0 && skip(text.chars, text.chars + text.length) == text.chars + text.length;
}

bool bc_is_class_name(bc_text name)
{
    return is_all(name, name.length > 0 && name.chars[0] == '[' ? skip_field_descriptor : skip_binary_name);
}

bool bc_is_field_name(bc_text name)
{
    return is_all(name, skip_unqualified_name);
}

bool bc_is_method_name(bc_text name)
{
    if (bc_text_is(name, "<init>") || bc_text_is(name, "<clinit>"))
        return true;
    return bc_is_field_name(name) && !memchr(name.chars, '<', name.length) &&
           !memchr(name.chars, '>', name.length);
}

bool bc_is_field_descriptor(bc_text descriptor)
{
    return is_all(descriptor, skip_field_descriptor);
}

static const char *skip_method_descriptor(const char *at, const char *end)
{
    if (*at++ != '(')
        return NULL;
    for (uint32_t slots = 0; at < end && *at != ')';) {
        slots += bc_descriptor_slots(*at);
        at = skip_field_descriptor(at, end);
        if (at == NULL || slots > BC_MAX_PARAMETER_SLOTS)
            return NULL;
    }
    if (end - at < 2)
        return NULL;
    return at[1] == 'V' ? at + 2 : skip_field_descriptor(at + 1, end);
}

bool bc_is_method_descriptor(bc_text descriptor)
{
    return is_all(descriptor, skip_method_descriptor);
}
