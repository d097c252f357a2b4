#ifndef TESTS_OPTIONS_PARSE_LINE_H
#define TESTS_OPTIONS_PARSE_LINE_H

#include "vm/options/options.h"

/* The result of the last parse_line, and all that the VM has printed since it began. */
extern vm_options parsed;
extern char printed[1 << 14];

/* Spaces divide the options. */
bool parse_line(const char *line);

#endif
