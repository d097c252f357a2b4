#include "tools/launch/java_command.h"

#include "tools/base/messages.h"
#include "tools/bytecode/source.h"
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Linux's MAX_ARG_STRLEN, which counts the closing NUL. */
#define LONGEST_ARGUMENT_BYTES (128 << 10)

static bool takes_value(const char *option)
{
    static const char *const names[] = {"-cp",
                                        "-classpath",
                                        "--class-path",
                                        "-p",
                                        "--module-path",
                                        "--add-modules",
                                        "--limit-modules",
                                        "--upgrade-module-path",
                                        "--add-reads",
                                        "--add-exports",
                                        "--add-opens",
                                        "--patch-module",
                                        "--enable-native-access",
                                        "-d",
                                        "--describe-module",
                                        "--source",
                                        NULL};
    return g_strv_contains(names, option);
}

/* The launcher reads no option after -version, so that stands for the program. */
static bool starts_program(const char *word)
{
    return word[0] != '-' || g_str_has_prefix(word, "--module=") ||
           g_strv_contains((const char *[]){"-m", "--module", "-version", "--version", NULL}, word);
}

/* The launcher's own reader, so that quoting and comments mean what they do to java. It exits with a
 * message when the file cannot be read. */
static void expand_argument_file(const char *word, GQueue *words)
{
    struct jli_list {
        char **elements;
        size_t size;
    };
    g_autofree char *path = g_build_filename(jdk_hosted()->home, "lib", "libjli.so", NULL);
    void *library = dlopen(path, RTLD_NOW);
    if (library == NULL)
        fail("cannot read %s: %s", word, dlerror());
    void (*reset)(bool java_arguments, bool disable_files) = dlsym(library, "JLI_InitArgProcessing");
    struct jli_list *(*expand)(const char *word, bool expand_source) = dlsym(library, "JLI_PreprocessArg");
    reset(false, false);
    const struct jli_list *list = expand(word, true);
    for (size_t i = list != NULL ? list->size : 0; i > 0; i--)
        g_queue_push_head(words, list->elements[i - 1]);
}

/* Takes the next word of the options. A word from a file is not expanded again, and "@@" stands for
 * a plain '@', which the launcher still has to see that way. */
static char *next_word(GQueue *from_file, char *const **arguments)
{
    while (g_queue_is_empty(from_file) && **arguments != NULL) {
        char *word = *(*arguments)++;
        if (word[0] != '@' || word[1] == '@' || word[1] == '\0')
            return word;
        expand_argument_file(word, from_file);
    }
    return g_queue_pop_head(from_file);
}

/* The launcher would say only that it finds no such class. */
static void refuse_class_file(const char *word)
{
    if (word != NULL && g_str_has_suffix(word, ".class"))
        fail("%s is a file's name. Give the class's own, with its package, and its folder after -cp: as in "
             "'-cp classes com.example.Main'",
             word);
}

java_command *java_command_parse(char *const *arguments)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    g_autoptr(GStrvBuilder) program = g_strv_builder_new();
    GQueue from_file = G_QUEUE_INIT;
    char *word;
    while ((word = next_word(&from_file, &arguments)) != NULL && !starts_program(word)) {
        g_strv_builder_add(strcmp(word, "-jar") == 0 ? program : options, word);
        if (takes_value(word)) {
            const char *value = next_word(&from_file, &arguments);
            if (value == NULL)
                fail("%s needs a value", word);
            g_strv_builder_add(options, value);
        }
    }
    for (; word != NULL; word = g_queue_pop_head(&from_file))
        g_strv_builder_add(program, word);
    add_words(program, arguments);

    java_command command = {g_strv_builder_end(options), g_strv_builder_end(program)};
    refuse_class_file(command.program[0]);
    source_take_program(&command);
    return g_memdup2(&command, sizeof command);
}

java_command *java_command_around(char *const *arguments)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (; *arguments != NULL && **arguments == '-' && strcmp(*arguments, "--") != 0; arguments++) {
        g_strv_builder_add(options, *arguments);
        if (takes_value(*arguments) && arguments[1] != NULL)
            g_strv_builder_add(options, *++arguments);
    }
    arguments += g_strcmp0(*arguments, "--") == 0;
    java_command command = {g_strv_builder_end(options), g_strdupv((char **)arguments)};
    return g_memdup2(&command, sizeof command);
}

void java_command_free(java_command *command)
{
    g_strfreev(command->options);
    g_strfreev(command->program);
    g_free(command);
}

static void remove_from_list(GStrv options, const char *const *prefixes, GString *removed)
{
    char **kept = options;
    for (char **option = kept; *option != NULL; option++) {
        const char *const *prefix = prefixes;
        while (*prefix != NULL && !g_str_has_prefix(*option, *prefix))
            prefix++;
        if (*prefix == NULL) {
            *kept++ = *option;
        } else {
            g_string_append_printf(removed, "%s%s", removed->len > 0 ? " " : "", *option);
            g_free(*option);
        }
    }
    *kept = NULL;
}

static void remove_from_variable(const char *name, const char *const *prefixes, GString *removed)
{
    g_auto(GStrv) options = g_strsplit_set(g_getenv(name) ?: "", " \t\n", -1);
    size_t former_length = removed->len;
    remove_from_list(options, prefixes, removed);
    g_autofree char *rest = g_strjoinv(" ", options);
    if (removed->len > former_length)
        g_setenv(name, rest, TRUE);
}

/* In the order in which a VM reads them. */
char *java_command_remove_options(java_command *command, const char *const *prefixes)
{
    GString *removed = g_string_new(NULL);
    remove_from_variable("JAVA_TOOL_OPTIONS", prefixes, removed);
    remove_from_variable("JDK_JAVA_OPTIONS", prefixes, removed);
    remove_from_list(command->options, prefixes, removed);
    remove_from_variable("_JAVA_OPTIONS", prefixes, removed);
    return g_string_free(removed, FALSE);
}

void add_option(GStrvBuilder *options, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *option = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(options, option);
}

/* An argument file that has no name, so that it needs no removal. It stays open across an exec. */
static char *make_argument_file(const char *option)
{
    g_autoptr(GString) text = g_string_new(option);
    g_string_replace(text, "\\", "\\\\", 0);
    g_string_replace(text, "\"", "\\\"", 0);
    g_string_replace(text, "\n", "\\n", 0);
    g_string_replace(text, "\r", "\\r", 0);
    int file = memfd_create("option", 0);
    if (file < 0 || dprintf(file, "\"%s\"\n", text->str) < 0)
        fail("cannot make a file for an option of %zu bytes: %s", strlen(option), strerror(errno));
    return g_strdup_printf("@/proc/%d/fd/%d", getpid(), file);
}

/* Build tools put a class path in a file when it is too long for an argument. It has to go back into one. */
static const char *as_argument(const char *option)
{
    static GHashTable *files;
    if (strlen(option) < LONGEST_ARGUMENT_BYTES)
        return option;
    files = files ?: g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(files, option))
        g_hash_table_insert(files, g_strdup(option), make_argument_file(option));
    return g_hash_table_lookup(files, option);
}

GStrv java_command_line(const java_command *command, const jdk *hotspot, char *const *extra_options)
{
    g_autoptr(GStrvBuilder) line = g_strv_builder_new();
    g_strv_builder_add(line, (hotspot != NULL ? hotspot : jdk_hosted())->launcher);
    for (char **option = command->options; *option != NULL; option++)
        g_strv_builder_add(line, as_argument(*option));
    add_words(line, extra_options);
    /* Last, because the launcher obeys the last choice of VM, and -server is one. */
    if (hotspot == NULL)
        g_strv_builder_add(line, jdk_tenure_option());
    add_words(line, command->program);
    return g_strv_builder_end(line);
}
