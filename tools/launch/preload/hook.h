/* What the preloaded library and `tenure` agree on. */
#ifndef TOOLS_LAUNCH_PRELOAD_HOOK_H
#define TOOLS_LAUNCH_PRELOAD_HOOK_H

/* A launcher becomes `$TENURE_EXEC exec --in-place-of LAUNCHER ARGUMENTS...`. */
#define HOOK_TENURE_VARIABLE "TENURE_EXEC"
#define HOOK_OPTION "--in-place-of"
/* The id of a process that has been through that, and is now to run as it is. */
#define HOOK_DONE_VARIABLE "TENURE_EXEC_DONE"

#endif
