#include "tests/bytecode/cases.h"

#include "bytecode/text.h"
#include <stdlib.h>

char *read_text(const char *path)
{
    char *contents;
    if (!g_file_get_contents(path, &contents, NULL, NULL))
        g_error("cannot read %s", path);
    return contents;
}

GByteArray *assemble_or_die(const char *title, const char *text)
{
    bc_arena arena = {0};
    bc_error error;
    bc_assembly assembly = bc_assemble(&arena, (bc_source){.text = bc_text_of(text)}, &error);
    if (assembly.file.data == NULL)
        g_error("%s:%u: %s", title, assembly.line, error.message);
    GByteArray *file = g_byte_array_append(g_byte_array_new(), assembly.file.data, assembly.file.length);
    bc_arena_free(&arena);
    return file;
}

/* The text after `marker` to the end of its line, or NULL. */
static char *line_after(const char *text, const char *marker)
{
    const char *start = strstr(text, marker);
    return start != NULL ? g_strndup(start + strlen(marker), strcspn(start + strlen(marker), "\n")) : NULL;
}

static char *expand(const char *body, const char *version)
{
    bool has_class = strstr(body, ".class ") || strstr(body, ".interface ");
    bool is_code = !has_class && !strstr(body, ".method ") && !strstr(body, ".field ");
    GString *text = g_string_new(version);
    g_string_append(text, has_class ? "" : ".class public T\n");
    g_string_append(
        text, is_code ? ".method static m(IJLjava/lang/Object;[I)V\n.limit stack 8\n.limit locals 8\n" : "");
    for (char *at = (char *)body; *at != '\0'; at++) {
        if (*at != '{') {
            g_string_append_c(text, *at == '|' ? '\n' : *at);
            continue;
        }
        for (long count = strtol(at + 1, &at, 10); count > 0; count--)
            g_string_append_c(text, *at);
        at++;
    }
    g_string_append(text, is_code ? "\n.end method\n" : "\n");
    return g_string_free(text, false);
}

/* Text may change its length, and then the count before it follows. */
static void patch(rule_case *c, const char *operands)
{
    g_auto(GStrv) parts = g_strsplit(operands, " ", 2);
    g_autoptr(GBytes) old = g_uri_unescape_bytes(parts[0], -1, NULL, NULL),
                      new = g_uri_unescape_bytes(parts[1], -1, NULL, NULL);
    guint old_length = (guint)g_bytes_get_size(old), new_length = (guint)g_bytes_get_size(new);
    guint8 *found = memmem(c->file->data, c->file->len, g_bytes_get_data(old, NULL), old_length);
    if (found == NULL)
        g_error("%s: nothing to patch", c->title);
    if (new_length != old_length)
        found[-1] += (guint8)(new_length - old_length);
    GByteArray *patched =
        g_byte_array_append(g_byte_array_new(), c->file->data, (guint)(found - c->file->data));
    g_byte_array_append(patched, g_bytes_get_data(new, NULL), new_length);
    g_byte_array_append(patched, found + old_length,
                        c->file->len - old_length - (guint)(found - c->file->data));
    g_byte_array_unref(c->file);
    c->file = patched;
}

static rule_case make_case(const char *source, const char *version)
{
    g_autofree char *expected = line_after(source, " -> ");
    rule_case c = {
        .title = g_strdup_printf("%.*s%s%.2s", (int)(strstr(source, " -> ") - source), source,
                                 *version ? ", version " : "", version + strcspn(version, "46")),
        .outcome = g_strndup(expected, strcspn(expected, ":")),
        .message_part = line_after(expected, ": "),
        .hotspot_outcome = line_after(source, ";hotspot "),
        .text = expand(strchr(source, '\n') + 1, version),
    };
    c.file = assemble_or_die(c.title, c.text);
    g_autofree char *operands = line_after(source, ";patch ");
    if (operands != NULL)
        patch(&c, operands);
    return c;
}

static void add_cases(GArray *cases, const char *path)
{
    g_autofree char *contents = read_text(path);
    g_auto(GStrv) sources = g_strsplit(contents, "\n=== ", -1);
    for (char **source = sources + 1; *source != NULL; source++) {
        bool has_version = strstr(*source, ".bytecode ") != NULL;
        g_array_append_vals(cases, (rule_case[]){make_case(*source, has_version ? "" : ".bytecode 49\n")}, 1);
        if (!has_version)
            g_array_append_vals(cases, (rule_case[]){make_case(*source, ".bytecode 61\n")}, 1);
    }
}

GArray *rule_cases(void)
{
    static GArray *cases;
    if (cases == NULL) {
        cases = g_array_new(false, false, sizeof(rule_case));
        add_cases(cases, TEST_SOURCES "/rules/format.txt");
        add_cases(cases, TEST_SOURCES "/rules/types.txt");
        add_cases(cases, TEST_SOURCES "/rules/flow.txt");
    }
    return cases;
}
