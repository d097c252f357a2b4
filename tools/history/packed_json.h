/* JSON values at rest. One of Jansson's trees takes some ten times the room of its text, and this takes
 * about a third of it. The bytes never leave the process, so unpacking trusts them. */
#ifndef TOOLS_HISTORY_PACKED_JSON_H
#define TOOLS_HISTORY_PACKED_JSON_H

#include "tools/base/json.h"

/* Holds the keys and short texts that packed values share. */
typedef struct json_packer json_packer;

json_packer *packer_new(void);
void packer_free(json_packer *packer);

/* The caller frees the result with g_free(). */
void *packer_pack(json_packer *packer, const json_t *value);
json_t *packer_unpack(const json_packer *packer, const void *packed);
/* The packer's one copy of a text. */
const char *packer_intern(json_packer *packer, const char *text);

#endif
