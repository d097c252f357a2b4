#include "tools/measure/mode.h"

#include "tools/base/messages.h"
#include <string.h>

static const struct {
    const char *name, *words;
} named_modes[] = {
    {"gen", "-Xgc:gen"},
    {"span", "-Xgc:span"},
    {"span-objects", "-Xgc:span -XX:-GreenTea"},
    {"span-stw", "-Xgc:span -XX:-ConcurrentMark"},
    {"none", "-Xgc:none"},
    {"serial", "java -XX:+UseSerialGC"},
    {"parallel", "java -XX:+UseParallelGC"},
    {"g1", "java -XX:+UseG1GC"},
};

static const char *words_of(const char *text)
{
    const char *equals = strchr(text, '=');
    if (equals != NULL)
        return equals + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(named_modes); i++)
        if (g_ascii_strcasecmp(text, named_modes[i].name) == 0)
            return named_modes[i].words;
    fail_usage("there is no mode '%s'.\n" MODES_HELP, text);
}

vm_mode *mode_parse(const char *text)
{
    vm_mode mode = {.name = g_strstrip(g_strndup(text, strcspn(text, "=")))};
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_shell_parse_argv(words_of(text), NULL, &words, &error))
        fail_usage("cannot read the options of mode '%s': %s", mode.name, error->message);
    if (!g_utf8_validate(mode.name, -1, NULL) || !g_regex_match_simple("^[^-\\pC][^\\pC]*$", mode.name, 0, 0))
        fail_usage("'%s' needs a label in front, as in mine=%s", text, text + (text[0] == '='));

    bool is_hotspot = strcmp(words[0], "java") == 0;
    mode.hotspot = is_hotspot ? jdk_hosted() : NULL;
    mode.options = g_strdupv(words + is_hotspot);
    for (char **option = mode.options; *option != NULL; option++)
        if (**option != '-')
            fail_usage("'%s' in mode '%s' is not an option", *option, mode.name);
    return g_memdup2(&mode, sizeof mode);
}

GPtrArray *modes_parse(const char *comma_separated)
{
    GPtrArray *modes = g_ptr_array_new_with_free_func((GDestroyNotify)mode_free);
    g_auto(GStrv) texts = g_strsplit(comma_separated, ",", -1);
    for (char **text = texts; *text != NULL; text++) {
        if (*g_strstrip(*text) == '\0')
            continue;
        vm_mode *mode = mode_parse(*text);
        for (size_t i = 0; i < modes->len; i++)
            if (strcmp(((vm_mode *)modes->pdata[i])->name, mode->name) == 0)
                fail_usage("two modes are called '%s'", mode->name);
        g_ptr_array_add(modes, mode);
    }
    if (modes->len == 0)
        fail_usage("--modes names no mode");
    return modes;
}

void mode_free(vm_mode *mode)
{
    g_free(mode->name);
    g_strfreev(mode->options);
    g_free(mode);
}
