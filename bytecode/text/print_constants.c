/* Prints names and constants so that the assembler reads back exactly the same ones. */
#include "bytecode/text/printer.h"
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

void dis_format(printer *p, const char *format, ...)
{
    if (p->out == NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(p->out, format, arguments);
    va_end(arguments);
}

/* All but printable ASCII is escaped, so that no name can hide in, or act on, a terminal. */
void dis_string(printer *p, bc_text text)
{
    static const char specials[] = "\n\t\r\"\\", letters[] = "ntr\"\\";
    dis_format(p, " \"");
    for (const uint8_t *at = (const uint8_t *)text.chars, *end = at + text.length;
         p->out != NULL && at < end;) {
        int trailing = *at < 0x80 ? 0 : *at < 0xe0 ? 1 : 2;
        unsigned unit = *at++ & (trailing == 0 ? 0x7fU : 0x3fU >> trailing);
        while (trailing-- > 0)
            unit = unit << 6 | (*at++ & 0x3fU);
        const char *special = unit < 0x80 ? memchr(specials, (int)unit, sizeof specials - 1) : NULL;
        if (special != NULL)
            dis_format(p, "\\%c", letters[special - specials]);
        else if (unit >= ' ' && unit <= '~')
            putc_unlocked((int)unit, p->out);
        else
            dis_format(p, "\\u%04x", unit);
    }
    dis_format(p, "\"");
}

static bool has_only_word_characters(bc_text text)
{
    for (uint32_t i = 0; i < text.length; i++) {
        char c = text.chars[i];
        if (c <= ' ' || c > '~' || c == ':' || c == '=' || c == '"' || c == '\\')
            return false;
    }
    return true;
}

static bool is_keyword(bc_text name)
{
    static const char *const others[] = {"all", "none", "stack", "signature", "[", "]", NULL};
    for (const bc_flag_word *flag = bc_flag_words; flag->word != NULL; flag++)
        if (name.length == strlen(flag->word) && strncasecmp(name.chars, flag->word, name.length) == 0)
            return true;
    return bc_word_number(others, name) >= 0 || bc_word_number(bc_item_words, name) >= 0 ||
           bc_word_number(bc_constant_words, name) >= 0;
}

static bool is_word(bc_text name)
{
    return name.length > 0 && has_only_word_characters(name) &&
           strchr("0123456789+-.;", name.chars[0]) == NULL;
}

void dis_name(printer *p, bc_text name)
{
    if (is_word(name) && !is_keyword(name))
        dis_format(p, " %.*s", BC_TEXT_ARGS(name));
    else
        dis_string(p, name);
}

void dis_class(printer *p, uint16_t index)
{
    dis_name(p, bc_class_name_at(p->class, index));
}

/* Whether the assembler could cut it from the other names in one word. */
static bool can_join(bc_text name)
{
    return has_only_word_characters(name) && memchr(name.chars, '(', name.length) == NULL;
}

void dis_signature(printer *p, bc_text name, bc_text descriptor)
{
    bool is_method = descriptor.chars[0] == '(';
    if (is_method && is_word(name) && can_join(name) && has_only_word_characters(descriptor)) {
        dis_format(p, " %.*s%.*s", BC_TEXT_ARGS(name), BC_TEXT_ARGS(descriptor));
        return;
    }
    (is_method ? dis_string : dis_name)(p, name);
    dis_name(p, descriptor);
}

void dis_member(printer *p, uint16_t index, bool is_interface_implied)
{
    bc_tag tag = bc_tag_at(p->class, index);
    bc_member_ref ref = bc_member_ref_at(p->class, index);
    bc_text owner = bc_class_name_at(p->class, ref.class_index);
    if (tag == BC_CONSTANT_INTERFACE_METHOD && !is_interface_implied)
        dis_format(p, " interface");
    if (is_word(owner) && can_join(owner) && can_join(ref.name) && has_only_word_characters(ref.descriptor)) {
        dis_format(p, " %.*s/%.*s%s%.*s", BC_TEXT_ARGS(owner), BC_TEXT_ARGS(ref.name),
                   tag == BC_CONSTANT_FIELD ? " " : "", BC_TEXT_ARGS(ref.descriptor));
    } else {
        dis_string(p, owner);
        dis_signature(p, ref.name, ref.descriptor);
    }
}

void dis_method_handle(printer *p, uint16_t index)
{
    bc_constant handle = bc_constant_at(p->class, index);
    dis_format(p, " %s", bc_handle_words[handle.first - BC_REF_GET_FIELD]);
    dis_member(p, handle.second, handle.first == BC_REF_INVOKE_INTERFACE);
}

/* With the fewest digits that read back as the same value. */
static void print_finite(printer *p, double value, bool is_float)
{
    char text[40];
    for (int digits = is_float ? 6 : 15;; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((is_float ? (float)strtod(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    int mantissa = (int)strcspn(text, "e");
    dis_format(p, " %.*s%s%s%s", mantissa, text, strchr(text, '.') ? "" : ".0", text + mantissa,
               is_float ? "F" : "");
}

static void print_real(printer *p, uint64_t bits, bool is_float)
{
    union {
        uint32_t narrow_bits;
        float narrow;
    } single = {(uint32_t)bits};
    union {
        uint64_t wide_bits;
        double wide;
    } full = {bits};
    double value = is_float ? single.narrow : full.wide;
    const char *type = is_float ? "Float" : "Double";
    if (isfinite(value))
        print_finite(p, value, is_float);
    else if (isinf(value))
        dis_format(p, " %c%sInfinity", value < 0 ? '-' : '+', type);
    else if (bits == (is_float ? 0x7fc00000 : 0x7ff8000000000000))
        dis_format(p, " +%sNaN", type);
    else
        dis_format(p, " %s 0x%" PRIx64,
                   bc_constant_words[is_float ? BC_WORD_FLOAT_BITS : BC_WORD_DOUBLE_BITS], bits);
}

void dis_constant(printer *p, uint16_t index)
{
    bc_constant constant = bc_constant_at(p->class, index);
    switch (constant.tag) {
    case BC_CONSTANT_INTEGER:
        dis_format(p, " %" PRId32, (int32_t)constant.bits);
        break;
    case BC_CONSTANT_LONG:
        dis_format(p, " %" PRId64 "L", (int64_t)constant.bits);
        break;
    case BC_CONSTANT_FLOAT:
    case BC_CONSTANT_DOUBLE:
        print_real(p, constant.bits, constant.tag == BC_CONSTANT_FLOAT);
        break;
    case BC_CONSTANT_STRING:
        dis_string(p, bc_utf8_at(p->class, constant.first));
        break;
    case BC_CONSTANT_CLASS:
        dis_format(p, " class");
        dis_class(p, index);
        break;
    case BC_CONSTANT_METHOD_TYPE:
        dis_format(p, " methodtype");
        dis_name(p, bc_utf8_at(p->class, constant.first));
        break;
    case BC_CONSTANT_METHOD_HANDLE:
        dis_format(p, " methodhandle");
        dis_method_handle(p, index);
        break;
    default: {
        bc_member_ref ref = bc_member_ref_at(p->class, index);
        dis_format(p, "%s", constant.tag == BC_CONSTANT_DYNAMIC ? " dynamic" : "");
        dis_signature(p, ref.name, ref.descriptor);
        dis_format(p, " B%u", ref.class_index);
    }
    }
}

void dis_flags(printer *p, uint16_t flags, unsigned place)
{
    for (const bc_flag_word *flag = bc_flag_words; flag->word != NULL; flag++) {
        if ((flag->places & place) && (flags & flag->flag)) {
            dis_format(p, " %s", flag->word);
            flags &= (uint16_t)~flag->flag;
        }
    }
    if (flags != 0)
        dis_format(p, " 0x%x", flags);
}
