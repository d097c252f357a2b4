#include "tools/base/table.h"

#include "tools/base/messages.h"
#include <inttypes.h>
#include <math.h>

typedef struct {
    GString *cells; /* divided by tabs */
    char *remark;
} row;

struct table {
    unsigned label_columns;
    GArray *rows;
};

static void row_clear(void *data)
{
    row *line = data;
    g_string_free(line->cells, TRUE);
    g_free(line->remark);
}

table *table_new(unsigned label_columns)
{
    table created = {label_columns, g_array_new(FALSE, FALSE, sizeof(row))};
    g_array_set_clear_func(created.rows, row_clear);
    return g_memdup2(&created, sizeof created);
}

void table_free(table *rows)
{
    g_array_unref(rows->rows);
    g_free(rows);
}

static row *last_row(const table *rows)
{
    return &g_array_index(rows->rows, row, rows->rows->len - 1);
}

void table_row(table *rows, const char *format, ...)
{
    row added = {.cells = g_string_new(NULL)};
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(added.cells, format, arguments);
    va_end(arguments);
    g_array_append_val(rows->rows, added);
}

void table_cells(table *rows, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(g_string_append_c(last_row(rows)->cells, '\t'), format, arguments);
    va_end(arguments);
}

void table_remark(table *rows, const char *text)
{
    last_row(rows)->remark = g_strdup(text);
}

static int width_of(const char *cell)
{
    return (int)g_utf8_strlen(cell, -1);
}

void table_print(const table *rows, FILE *stream)
{
    g_autoptr(GArray) widths = g_array_new(FALSE, TRUE, sizeof(int));
    for (size_t i = 0; i < rows->rows->len; i++) {
        g_auto(GStrv) cells = g_strsplit(g_array_index(rows->rows, row, i).cells->str, "\t", -1);
        g_array_set_size(widths, MAX(widths->len, g_strv_length(cells)));
        for (size_t column = 0; cells[column] != NULL; column++)
            g_array_index(widths, int, column) =
                MAX(g_array_index(widths, int, column), width_of(cells[column]));
    }
    for (size_t i = 0; i < rows->rows->len; i++) {
        const row *next = &g_array_index(rows->rows, row, i);
        g_auto(GStrv) cells = g_strsplit(next->cells->str, "\t", -1);
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t column = 0; cells[column] != NULL; column++) {
            int padding = g_array_index(widths, int, column) - width_of(cells[column]);
            int before = column < rows->label_columns ? 0 : padding;
            g_string_append_printf(line, "%*s%s%*s  ", before, "", cells[column], padding - before, "");
        }
        g_string_append(line, next->remark != NULL ? next->remark : "");
        g_autofree char *shown = printable(line->str, line->len);
        fprintf(stream, "%s\n", g_strchomp(shown));
    }
}

short_text figure(double value)
{
    short_text result = {"-"};
    double size = fabs(value);
    int decimals = size >= 99.95 || size == 0 ? 0 : size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3;
    if (isfinite(value))
        snprintf(result.text, sizeof result.text, "%.*f", decimals, value);
    return result;
}

short_text count_figure(double count)
{
    short_text result;
    snprintf(result.text, sizeof result.text, "%.*f", count == trunc(count) ? 0 : 2, count);
    return result;
}

short_text size_option(uint64_t bytes)
{
    short_text result;
    int shift = bytes % (1 << 20) == 0 ? 20 : bytes % (1 << 10) == 0 ? 10 : 0;
    snprintf(result.text, sizeof result.text, "%" PRIu64 "%s", bytes >> shift,
             shift == 20   ? "m"
             : shift == 10 ? "k"
                           : "");
    return result;
}

bool size_parse(const char *text, uint64_t *bytes)
{
    static const char units[] = "kmgt";
    char *end;
    *bytes = g_ascii_strtoull(text, &end, g_ascii_strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    const char *unit = *end != '\0' ? strchr(units, g_ascii_tolower(*end)) : NULL;
    uint64_t scale = unit != NULL ? UINT64_C(1) << 10 * (unit - units + 1) : 1;
    return g_ascii_isdigit(text[0]) && end[unit != NULL] == '\0' &&
           g_uint64_checked_mul(bytes, *bytes, scale);
}
