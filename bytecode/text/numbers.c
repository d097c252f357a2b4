/* Reads numbers and flags. As in Jasmin, a number takes the type that its place asks for. */
#include "bytecode/text/assembler.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    bc_tag tag; /* what the spelling suggests; BC_CONSTANT_UNUSED if it is no number */
    int64_t whole;
    double real;
} number;

static number parse_whole(const char *text)
{
    const char *digits = text + (*text == '-' || *text == '+');
    bool is_hex = digits[0] == '0' && tolower((unsigned char)digits[1]) == 'x';
    char *end;
    errno = 0;
    /* Hexadecimal may spell out a long's sign bit. */
    int64_t value = is_hex ? (int64_t)strtoull(text, &end, 16) : strtoll(text, &end, 10);
    bool is_long = tolower((unsigned char)*end) == 'l';
    if (errno != 0 || end == text || end[is_long] != '\0')
        return (number){0};
    return (number){is_long || value != (int32_t)value ? BC_CONSTANT_LONG : BC_CONSTANT_INTEGER, value,
                    (double)value};
}

static number parse_real(const char *text)
{
    char *end;
    double value = strtod(text, &end);
    int suffix = tolower((unsigned char)*end);
    if (end == text || end[suffix == 'f' || suffix == 'd'] != '\0' || strpbrk(text, ".eEpPfFdD") == NULL)
        return (number){0};
    return suffix == 'f' ? (number){BC_CONSTANT_FLOAT, 0, (float)value}
                         : (number){BC_CONSTANT_DOUBLE, 0, value};
}

static number parse_number(bc_text word)
{
    static const char *const specials[] = {"+FloatNaN",  "+FloatInfinity",  "-FloatInfinity",
                                           "+DoubleNaN", "+DoubleInfinity", "-DoubleInfinity",
                                           NULL};
    int special = bc_word_number(specials, word);
    if (special >= 0)
        return (number){special < 3 ? BC_CONSTANT_FLOAT : BC_CONSTANT_DOUBLE, 0,
                        (double[]){NAN, INFINITY, -INFINITY}[special % 3]};
    char text[1200]; /* enough for any double written in full */
    if (word.length == 0 || word.length >= sizeof text || isspace((unsigned char)word.chars[0]))
        return (number){0};
    *(char *)mempcpy(text, word.chars, word.length) = '\0';
    number whole = parse_whole(text);
    return whole.tag != BC_CONSTANT_UNUSED || (errno == ERANGE && strpbrk(text, ".pP") == NULL)
               ? whole
               : parse_real(text);
}

static number peek_number(const assembler *a)
{
    return asm_at_number(a) ? parse_number(a->token.text) : (number){0};
}

static bool is_whole(number n)
{
    return n.tag == BC_CONSTANT_INTEGER || n.tag == BC_CONSTANT_LONG;
}

bool asm_at_number(const assembler *a)
{
    bc_text word = a->token.text;
    return a->token.kind == TOKEN_WORD &&
           (isdigit((unsigned char)word.chars[0]) || word.chars[0] == '-' || word.chars[0] == '+' ||
            (word.chars[0] == '.' && word.length > 1 && isdigit((unsigned char)word.chars[1])));
}

bc_tag asm_number_tag(assembler *a)
{
    bc_tag tag = peek_number(a).tag;
    if (tag == BC_CONSTANT_UNUSED)
        asm_expected(a, "a number");
    return tag;
}

int64_t asm_integer(assembler *a, int64_t least, int64_t most, const char *what)
{
    number n = peek_number(a);
    if (!is_whole(n) || n.whole < least || n.whole > most) {
        char range[128];
        snprintf(range, sizeof range, "%s from %" PRId64 " to %" PRId64, what, least, most);
        asm_expected(a, range);
    }
    asm_advance(a);
    return n.whole;
}

asm_constant asm_number(assembler *a, bc_tag tag)
{
    bool is_wide = tag == BC_CONSTANT_LONG || tag == BC_CONSTANT_DOUBLE;
    if (tag == BC_CONSTANT_INTEGER || tag == BC_CONSTANT_LONG ||
        asm_accept(a, bc_constant_words[is_wide ? BC_WORD_DOUBLE_BITS : BC_WORD_FLOAT_BITS]))
        return asm_number_constant(a, tag,
                                   (uint64_t)(is_wide
                                                  ? asm_integer(a, INT64_MIN, INT64_MAX, "a whole number")
                                                  : asm_integer(a, INT32_MIN, UINT32_MAX, "a whole number")));
    asm_number_tag(a);
    number n = parse_number(asm_advance(a).text);
    union {
        float narrow;
        uint32_t narrow_bits;
        double wide;
        uint64_t wide_bits;
    } value;
    if (is_wide)
        value.wide = n.real;
    else
        value.narrow = is_whole(n) ? (float)n.whole : (float)n.real;
    return asm_number_constant(a, tag, is_wide ? value.wide_bits : value.narrow_bits);
}

static bool accept_flag(assembler *a, uint16_t *flags)
{
    if (asm_at_number(a)) {
        *flags |= (uint16_t)asm_integer(a, 0, UINT16_MAX, "flags");
        return true;
    }
    for (const bc_flag_word *flag = bc_flag_words; flag->word != NULL; flag++) {
        if (asm_accept(a, flag->word)) {
            *flags |= flag->flag;
            return true;
        }
    }
    return false;
}

uint16_t asm_flags(assembler *a, unsigned following)
{
    uint16_t flags = 0;
    for (;;) {
        asm_token last = asm_peek(a, following);
        if (!asm_is_name(last) || asm_is(last, ".synthetic") || !accept_flag(a, &flags))
            return flags;
    }
}
