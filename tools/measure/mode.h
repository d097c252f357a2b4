/* A named way to run a program: a VM and some options. */
#ifndef TOOLS_MEASURE_MODE_H
#define TOOLS_MEASURE_MODE_H

#include "tools/launch/java_command.h"

typedef struct {
    char *name;
    const jdk *hotspot; /* NULL for Tenure */
    GStrv options;
} vm_mode;

#define MODES_HELP                                                                                      \
    "A mode is gen, span, span-objects (no Green Tea), span-stw (no concurrent marking), none;\n"       \
    "HotSpot's serial, parallel or g1; or LABEL=OPTIONS, such as 'small=-Xmn8m -XX:SurvivorRatio=4'.\n" \
    "The OPTIONS are Tenure's, or HotSpot's if the first is the word java."

/* Each fails on a mistake. */
vm_mode *mode_parse(const char *text);
GPtrArray *modes_parse(const char *comma_separated);
void mode_free(vm_mode *mode);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vm_mode, mode_free)

#endif
