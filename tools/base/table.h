/* Text tables whose columns fit their cells, and the figures that go in them. */
#ifndef TOOLS_BASE_TABLE_H
#define TOOLS_BASE_TABLE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct table table;

/* The first `label_columns` are aligned left, and the rest right. */
table *table_new(unsigned label_columns);
/* Adds cells to the last row, or starts a new one. Tabs divide cells. */
void table_row(table *rows, const char *format, ...) G_GNUC_PRINTF(2, 3);
void table_cells(table *rows, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Ends the last row with text that runs over the remaining columns. */
void table_remark(table *rows, const char *text);
void table_print(const table *rows, FILE *stream);
void table_free(table *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table, table_free)

/* Returned by value, so that figure(x).text can be an argument of printf. */
typedef struct {
    char text[32];
} short_text;

/* At least three significant digits, with no exponent; "-" for NAN. */
short_text figure(double value);
/* A count that may be a fraction. */
short_text count_figure(double count);
/* As the VM's options take it: 96m, 1344k. */
short_text size_option(uint64_t bytes);
/* As -Xmx takes it: a decimal or 0x integer, with an optional k, m, g or t. */
bool size_parse(const char *text, uint64_t *bytes);

#endif
