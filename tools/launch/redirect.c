#include "tools/launch/redirect.h"

#include "tools/base/messages.h"
#include "tools/launch/preload/hook.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HOOK_LIBRARY "libtenure-exec.so"
#define VM_VARIABLE "TENURE_EXEC_VM"
#define OPTIONS_VARIABLE "TENURE_EXEC_OPTIONS"
#define DEFAULTS_VARIABLE "TENURE_EXEC_DEFAULTS"
#define UNWANTED_VARIABLE "TENURE_EXEC_UNWANTED"
#define TAKEN_VARIABLE "TENURE_EXEC_TAKEN"

static GStrv set_words(GStrv environment, const char *name, char *const *words)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (; words != NULL && *words != NULL; words++) {
        g_autofree char *quoted = g_shell_quote(*words);
        g_string_append_printf(line, "%s ", quoted);
    }
    return g_environ_setenv(environment, name, line->str, TRUE);
}

static GStrv get_words(const char *name)
{
    GStrv words = NULL;
    return g_shell_parse_argv(g_getenv(name) ?: "", NULL, &words, NULL) ? words : g_new0(char *, 1);
}

static GStrv append_to_list(GStrv environment, const char *name, const char *item)
{
    const char *former = g_environ_getenv(environment, name) ?: "";
    g_autofree char *list = g_strconcat(former, *former != '\0' ? ":" : "", item, NULL);
    return g_environ_setenv(environment, name, list, TRUE);
}

/* A space divides the entries of LD_PRELOAD, but not those of LD_LIBRARY_PATH. A colon divides both. */
static GStrv add_hook(GStrv environment, const char *tenure)
{
    g_autofree char *folder = g_canonicalize_filename("../../lib/tenure/exec", tenure);
    g_autofree char *hook = g_build_filename(folder, HOOK_LIBRARY, NULL);
    if (!g_file_test(hook, G_FILE_TEST_EXISTS))
        fail("%s does not exist. Build or install Tenure again.", hook);
    if (strpbrk(hook, ":;") != NULL)
        fail("the dynamic linker cannot preload %s. Install Tenure in a path without ':' or ';'.", hook);
    if (strchr(hook, ' ') == NULL)
        return append_to_list(environment, "LD_PRELOAD", hook);
    return append_to_list(append_to_list(environment, "LD_LIBRARY_PATH", folder), "LD_PRELOAD", HOOK_LIBRARY);
}

GStrv redirection_environment(const redirection *plan)
{
    g_autofree char *tenure = realpath("/proc/self/exe", NULL);
    if (tenure == NULL)
        fail("cannot find this program's folder, because /proc is not mounted");
    GStrv environment = g_environ_unsetenv(add_hook(g_get_environ(), tenure), HOOK_DONE_VARIABLE);
    environment = g_environ_setenv(environment, HOOK_TENURE_VARIABLE, tenure, TRUE);
    environment = g_environ_setenv(environment, VM_VARIABLE, plan->is_hotspot ? "java" : "tenure", TRUE);
    environment = g_environ_setenv(environment, TAKEN_VARIABLE, plan->taken_path ?: "", TRUE);
    environment = set_words(environment, OPTIONS_VARIABLE, plan->options);
    environment = set_words(environment, DEFAULTS_VARIABLE, plan->defaults);
    return set_words(environment, UNWANTED_VARIABLE, plan->unwanted);
}

/* The JDK that the command chose stands where JAVA_HOME's does for `tenure run`. */
static const jdk *hosted_for(const char *launcher)
{
    g_autofree char *former = g_strdup(g_getenv("JAVA_HOME"));
    g_autofree char *home = g_canonicalize_filename("../..", launcher);
    g_setenv("JAVA_HOME", home, TRUE);
    const jdk *hosted = jdk_hosted();
    if (former != NULL)
        g_setenv("JAVA_HOME", former, TRUE);
    else
        g_unsetenv("JAVA_HOME");
    return hosted;
}

static void take_unwanted(java_command *command)
{
    g_auto(GStrv) prefixes = get_words(UNWANTED_VARIABLE);
    g_autofree char *taken = java_command_remove_options(command, (const char *const *)prefixes);
    FILE *list = *taken != '\0' ? fopen(g_getenv(TAKEN_VARIABLE) ?: "", "ae") : NULL;
    if (list != NULL) {
        fprintf(list, "%s ", taken);
        fclose(list);
    }
}

static void put_defaults_first(java_command *command)
{
    g_auto(GStrv) defaults = get_words(DEFAULTS_VARIABLE);
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    add_words(all, defaults);
    add_words(all, command->options);
    g_strfreev(command->options);
    command->options = g_strv_builder_end(all);
}

GStrv redirection_follow(const char *launcher, char *const *arguments)
{
    const jdk *hosted = hosted_for(launcher);
    g_autoptr(java_command) command = java_command_parse(arguments);
    take_unwanted(command);
    put_defaults_first(command);
    g_autofree char *pid = g_strdup_printf("%d", getpid());
    g_setenv(HOOK_DONE_VARIABLE, pid, TRUE);
    g_auto(GStrv) options = get_words(OPTIONS_VARIABLE);
    return java_command_line(command, g_strcmp0(g_getenv(VM_VARIABLE), "java") == 0 ? hosted : NULL, options);
}

void redirection_cancel(void)
{
    g_unsetenv(HOOK_TENURE_VARIABLE);
}
