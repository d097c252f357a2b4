/* The file /tmp/hsperfdata_USER/PID, by which the JDK's tools find a VM and read its counters. */
#ifndef VM_ATTACH_PERF_FILE_H
#define VM_ATTACH_PERF_FILE_H

#include <stddef.h>

/* Creates it with these contents, and maps it. NULL if there is no safe place for it. */
void *perf_file_create(const void *contents, size_t size_bytes);
/* Safe in a signal handler, and when there is no file. */
void perf_file_remove(void);
/* Removes the files of this user's VMs that were killed. */
void perf_file_remove_stale(void);

#endif
