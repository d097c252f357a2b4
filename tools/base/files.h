/* Result files, which are replaced whole or not at all, and scratch files, which go at exit. */
#ifndef TOOLS_BASE_FILES_H
#define TOOLS_BASE_FILES_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Fails now, before long work, if `path` could not be written later. NULL passes. */
void result_check_writable(const char *path);
/* Each says why when it returns false. A `path` of "-" is standard output. */
bool result_write(const char *path, const char *text, size_t length);
bool result_write_json(const char *path, const json_t *value);

/* A JSON string from bytes that need not be valid UTF-8. */
json_t *json_text(const char *text);
json_t *json_text_array(char *const *texts);

/* A path in this process's private folder. The caller frees the string. */
char *scratch_path(const char *name);
/* An empty file that has no name. */
int scratch_open(void);

#endif
