/* Cuts the text into tokens. A word runs to the next space, colon or equals sign, so a semicolon starts a
 * comment only where a token could start. */
#include "bytecode/text/assembler.h"
#include <stdlib.h>
#include <strings.h>

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f';
}

/* The length of the line end at this place: 0, 1 or 2. */
static int line_end_length(const char *at, const char *end)
{
    return !is_line_end(*at) ? 0 : at[0] == '\r' && at + 1 < end && at[1] == '\n' ? 2 : 1;
}

static char *put_character(char *out, uint32_t point)
{
    if (point > 0xffff)
        return put_character(put_character(out, 0xd800 + ((point - 0x10000) >> 10)),
                             0xdc00 + (point & 0x3ff));
    int trailing = point >= 0x800 ? 2 : point >= 0x80 || point == 0 ? 1 : 0;
    *out++ = (char)((trailing == 0 ? 0 : trailing == 1 ? 0xc0 : 0xe0) | point >> 6 * trailing);
    while (trailing-- > 0)
        *out++ = (char)(0x80 | (point >> 6 * trailing & 0x3f));
    return out;
}

/* Returns -1 for bytes that are not UTF-8. */
static int32_t read_character(const char **at, const char *end)
{
    static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t) * (*at)++;
    if (lead < 0x80)
        return lead;
    int trailing = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    int32_t point = lead & 0x3f >> trailing;
    for (int i = 0; i < trailing; i++) {
        if (*at == end || (**at & 0xc0) != 0x80)
            return -1;
        point = point << 6 | (*(*at)++ & 0x3f);
    }
    return lead >= 0xc0 && lead < 0xf8 && point >= least[trailing] && point <= 0x10ffff ? point : -1;
}

/* Returns -1 unless there are that many digits. */
static int32_t read_digits(const char **at, const char *end, int count, int base)
{
    char digits[5] = {0};
    if (end - *at < count)
        return -1;
    memcpy(digits, *at, (size_t)count);
    if (strspn(digits, base == 8 ? "01234567" : "0123456789abcdefABCDEF") != (size_t)count)
        return -1;
    *at += count;
    return (int32_t)strtol(digits, NULL, base);
}

/* `at` is past the backslash. A word has only \u, and any other backslash in it stands for itself. */
static int32_t read_escape(assembler *a, const char **at, const char *end, bool in_string)
{
    static const char letters[] = "ntrfb\"'\\", values[] = "\n\t\r\f\b\"'\\";
    const char *start = *at - 1, *letter = *at < end ? memchr(letters, **at, sizeof letters - 1) : NULL;
    int32_t point;
    if (*at < end && **at == 'u') {
        ++*at;
        point = read_digits(at, end, 4, 16);
    } else if (!in_string) {
        point = '\\';
    } else if (letter != NULL) {
        ++*at;
        point = (uint8_t)values[letter - letters];
    } else {
        point = read_digits(at, end, 3, 8);
    }
    if (point < 0)
        ASM_FAIL(a, start, "expected an escape: \\n \\t \\r \\f \\b \\\" \\' \\\\ \\u00e9 or \\351");
    return point;
}

static bc_text decode(assembler *a, const char *start, const char *end, bool in_string)
{
    const char *at = start;
    while (at < end && *at >= ' ' && *at <= '~' && *at != '\\')
        at++;
    if (at == end)
        return (bc_text){start, (uint32_t)(end - start)};
    char *decoded = BC_NEW(a->arena, char, 2 * (end - start)), *out = decoded;
    for (at = start; at < end;) {
        const char *character = at;
        int32_t point = read_character(&at, end);
        if (point < 0)
            ASM_FAIL(a, character, "expected UTF-8 text: save the file in that encoding");
        out = put_character(out, (uint32_t)(point == '\\' ? read_escape(a, &at, end, in_string) : point));
    }
    return (bc_text){decoded, (uint32_t)(out - decoded)};
}

bc_text asm_modified_utf8(assembler *a, const char *utf8)
{
    const char *end = utf8 + strlen(utf8);
    char *encoded = BC_NEW(a->arena, char, 2 * (end - utf8)), *out = encoded;
    while (utf8 < end) {
        int32_t point = read_character(&utf8, end);
        if (point < 0)
            return (bc_text){0};
        out = put_character(out, (uint32_t)point);
    }
    return (bc_text){encoded, (uint32_t)(out - encoded)};
}

static void scan_string(assembler *a, asm_token *token, const char *end)
{
    const char *at = token->start + 1;
    for (; at < end && *at != '"'; at += *at == '\\' && at + 1 < end ? 2 : 1)
        token->line += line_end_length(at, end) == 1;
    if (at == end)
        ASM_FAIL(a, token->start, "expected a quote to close this string");
    token->kind = TOKEN_STRING;
    token->text = decode(a, token->start + 1, at, true);
    token->end = at + 1;
}

static asm_token token_after(assembler *a, asm_token last)
{
    const char *at = last.end, *end = a->source.text.chars + a->source.text.length;
    while (at < end && is_blank(*at))
        at++;
    asm_token token = {.kind = TOKEN_FILE_END, .start = at, .end = end, .line = last.line};
    if (at < end && *at == ';')
        while (at < end && !is_line_end(*at))
            at++;
    if (at == end)
        return token;
    if (is_line_end(*at))
        return (asm_token){TOKEN_LINE_END, {0}, token.start, at + line_end_length(at, end), last.line + 1};
    if (*at == ':' || *at == '=')
        return (asm_token){*at == ':' ? TOKEN_COLON : TOKEN_EQUALS, {at, 1}, at, at + 1, last.line};
    if (*at == '"') {
        scan_string(a, &token, end);
        return token;
    }
    while (at < end && !is_blank(*at) && !is_line_end(*at) && *at != ':' && *at != '=')
        at++;
    return (asm_token){TOKEN_WORD, decode(a, token.start, at, false), token.start, at, last.line};
}

static void skip_empty_lines(assembler *a)
{
    while (a->token.kind == TOKEN_LINE_END)
        a->token = token_after(a, a->token);
}

void asm_rewind(assembler *a)
{
    const char *start = a->source.text.chars;
    a->token = a->previous = (asm_token){.kind = TOKEN_LINE_END, .start = start, .end = start, .line = 1};
    skip_empty_lines(a);
}

asm_token asm_advance(assembler *a)
{
    a->previous = a->token;
    a->token = token_after(a, a->token);
    return a->previous;
}

asm_token asm_peek(assembler *a, unsigned ahead)
{
    asm_token token = a->token;
    for (; ahead > 0 && token.kind > TOKEN_FILE_END; ahead--)
        token = token_after(a, token);
    return token;
}

void asm_expected(assembler *a, const char *what)
{
    enum { MOST_QUOTED_BYTES = 100 };
    asm_token found = a->token, last = a->previous;
    /* A string may span lines, but an error right after one that does is nearly always a missing quote. */
    for (const char *at = last.start; last.kind == TOKEN_STRING && at < last.end; at++)
        ASM_REQUIRE(a, !is_line_end(*at), "expected a quote to close this string");
    if (found.kind <= TOKEN_FILE_END)
        ASM_FAIL(a, found.start, "expected %s before the end of the %s", what,
                 found.kind == TOKEN_LINE_END ? "line" : "file");
    if (found.end - found.start > MOST_QUOTED_BYTES)
        ASM_FAIL(a, found.start, "expected %s", what);
    ASM_FAIL(a, found.start, "expected %s, not '%.*s'", what, (int)(found.end - found.start), found.start);
}

bool asm_is(asm_token token, const char *keyword)
{
    return token.kind == TOKEN_WORD && token.text.length == strlen(keyword) &&
           strncasecmp(token.text.chars, keyword, token.text.length) == 0;
}

bool asm_accept(assembler *a, const char *keyword)
{
    if (!asm_is(a->token, keyword))
        return false;
    asm_advance(a);
    return true;
}

void asm_expect(assembler *a, const char *keyword)
{
    if (asm_accept(a, keyword))
        return;
    char quoted[64];
    snprintf(quoted, sizeof quoted, "'%s'", keyword);
    asm_expected(a, quoted);
}

void asm_expect_kind(assembler *a, asm_token_kind kind, const char *what)
{
    if (a->token.kind != kind)
        asm_expected(a, what);
    asm_advance(a);
}

void asm_end_line(assembler *a)
{
    if (a->token.kind > TOKEN_FILE_END)
        asm_expected(a, "the end of the line");
    skip_empty_lines(a);
}

int asm_keyword(assembler *a, const char *const *words, const char *what)
{
    for (int i = 0; words[i] != NULL; i++)
        if (asm_accept(a, words[i]))
            return i;
    asm_expected(a, what);
}

bc_text asm_name(assembler *a, const char *what)
{
    if (!asm_is_name(a->token))
        asm_expected(a, what);
    return asm_advance(a).text;
}
