#include "tests/options/parse_line.h"

#include <glib.h>
#include <string.h>

vm_options parsed;
char printed[];

G_GNUC_PRINTF(2, 0) static jint collect(G_GNUC_UNUSED FILE *stream, const char *format, va_list arguments)
{
    size_t length = strlen(printed);
    return vsnprintf(printed + length, sizeof printed - length, format, arguments);
}

bool parse_line(const char *line)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    jint count = (jint)g_strv_length(words);
    g_autofree JavaVMOption *options = g_new0(JavaVMOption, count + 1);
    options[count] = (JavaVMOption){"vfprintf", collect};
    for (jint i = 0; i < count; i++)
        options[i].optionString = words[i];
    options_free(&parsed);
    printed[0] = '\0';
    return options_parse(&parsed, &(JavaVMInitArgs){JNI_VERSION_1_2, count + 1, options, JNI_FALSE});
}
