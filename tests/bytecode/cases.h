/* The cases in the files of rules/, each a class and what linking it must give.
 *
 *   === TITLE -> ERROR: part of the message       or "-> ok"
 *   ;patch OLD NEW       replaces bytes in the class file; %xx is a byte
 *   ;hotspot OUTCOME     where HotSpot differs; "any" if its two verifiers or its releases do
 *   assembler text, in which | ends a line and {3x} is xxx
 *
 * Text that declares nothing is the body of a static method of class T, whose locals are an int, a long, an
 * Object and an int[]. A case without .bytecode is made twice: for inference, and for stack maps. */
#ifndef TESTS_BYTECODE_CASES_H
#define TESTS_BYTECODE_CASES_H

#include <glib.h>

typedef struct {
    char *title, *outcome, *message_part, *hotspot_outcome;
    char *text;
    GByteArray *file;
} rule_case;

char *read_text(const char *path);
GByteArray *assemble_or_die(const char *title, const char *text);

/* Of rule_case; kept for the life of the process. */
GArray *rule_cases(void);

#endif
