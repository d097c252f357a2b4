/* Memory that is never freed, for the metadata of classes that are never unloaded. */
#ifndef VM_LOADING_LASTING_H
#define VM_LOADING_LASTING_H

#include <stddef.h>

/* Zeroed and 8-byte aligned. Running out is fatal. */
void *lasting_allocate(size_t size_bytes);

#endif
