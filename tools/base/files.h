/* Result files, which are replaced whole or not at all, and scratch files, which go at exit. */
#ifndef TOOLS_BASE_FILES_H
#define TOOLS_BASE_FILES_H

#include "tools/base/json.h"
#include <stdbool.h>

/* Fails now, before long work, if `path` could not be written later, or is taken by another result.
 * NULL passes. */
void result_check_writable(const char *path);
/* Each says why when it returns false. A `path` of "-" is standard output. */
bool result_write(const char *path, const char *text, size_t length);
bool result_write_json(const char *path, const json_t *value);
/* Takes the value, and gives it with its numbers as they would be read back, so that both print alike. */
json_t *result_as_stored(json_t *value);

/* A path in this process's private folder. The caller frees the string. */
char *scratch_path(const char *name);
/* Before an exec: leaves a process behind to remove the folder, if there is one, when this one ends. */
void scratch_outlive_exec(void);
/* An empty file that has no name. */
int scratch_open(void);
/* For a scratch file that another process wrote, whose errors we cannot see: fails if it can grow no more,
 * and so may have been cut short. `contents` names what it holds. It gains a byte, so read it first. */
void scratch_check_room(int file, const char *contents);

#endif
