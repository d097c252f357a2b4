/* Parses -Xlog[:selections[:output[:decorators[:rotation]]]], and the options that stand for it. */
#include "vm/options/xlog.h"

#include "vm/options/parser.h"
#include <stdlib.h>
#include <string.h>

#define MAX_LOG_FILES 1000
#define AS_TAGS(NAME, tags) tags,
#define AS_SPELLINGS(name, short_name) #name " " #short_name,

const char *const log_level_names[LOG_LEVELS] = {"off", "error", "warning", "info", "debug", "trace"};
const char *const log_tag_names[LOG_TAG_SET_COUNT] = {LOG_TAG_SETS(AS_TAGS)};
static const char *const decorator_spellings[] = {LOG_DECORATORS(AS_SPELLINGS)};

/* All that HotSpot 17 accepts. Scripts name tags that we have no message for, and should still run. */
static const char known_tags[] =
    "add age alloc annotation arguments attach barrier biasedlocking blocks bot breakpoint bytecode cds "
    "census "
    "class classhisto cleanup codecache compaction compilation condy constantpool constraints container "
    "coops cpu "
    "cset data datacreation dcmd decoder defaultmethods director dump dynamic ergo event exceptions exit "
    "fingerprint free freelist gc handshake hashtables heap humongous ihop iklass indy init inlining install "
    "interpreter itables jfr jit jni jvmci jvmti lambda library liveness load loader logging malloc map mark "
    "marking membername memops metadata metaspace methodcomparator methodhandles mirror mmu module "
    "monitorinflation monitormismatch nestmates nmethod nmt normalize numa objecttagging obsolete oldobject "
    "oom "
    "oopmap oops oopstorage os owner pagesize parser patch path perf periodic phases plab placeholders "
    "preorder "
    "preview promotion protectiondomain ptrqueue purge record redefine ref refine region reloc remset "
    "resolve "
    "safepoint sampling scavenge sealed setting smr stackbarrier stackmap stacktrace stackwalk start startup "
    "startuptime state stats streaming stringdedup stringtable subclass survivor suspend sweep symboltable "
    "system "
    "table task thread throttle time timer tlab tracking trimnative unload unshareable update "
    "valuebasedclasses "
    "verification verify vmmutex vmoperation vmthread vtables vtablestubs workgang";

static bool is_empty(const char *text)
{
    return text == NULL || *text == '\0';
}

/* Whether each word of `words` is among `others`. Either may be divided by '+' or ','. */
static bool all_among(const char *words, const char *others)
{
    for (size_t length; (length = strcspn(words, "+,")) > 0; words += length + (words[length] != '\0')) {
        const char *other = others;
        while (strcspn(other, "+,") != length || strncasecmp(other, words, length) != 0) {
            if ((other = strpbrk(other, "+,")) == NULL)
                return false;
            other++;
        }
    }
    return true;
}

static bool check_tags(vm_options *options, const char *tags)
{
    char *rest = option_format(options, "%s", tags);
    for (char *tag; (tag = strsep(&rest, "+")) != NULL;) {
        for (char *letter = tag; *letter != '\0'; letter++)
            *letter |= *letter >= 'A' && *letter <= 'Z' ? 'a' - 'A' : 0;
        if (!option_list_matches(known_tags, tag, strlen(tag)))
            return option_fail(options, "Invalid tag '%s' in log selection.", tag);
    }
    return true;
}

static bool apply_selection(vm_options *options, log_output *output, char *selection)
{
    char *tags = strsep(&selection, "=");
    log_level level = selection == NULL ? LOG_INFO : LOG_OFF;
    while (selection != NULL && strcasecmp(selection, log_level_names[level]) != 0)
        if (++level == LOG_LEVELS)
            return option_fail(options, "Invalid level '%s' in log selection.", selection);

    size_t length = strlen(tags);
    bool is_all = strcasecmp(tags, "all") == 0, is_open = length > 0 && tags[length - 1] == '*';
    tags[length - is_open] = '\0';
    if (!is_all && !check_tags(options, tags))
        return false;
    bool matched = false;
    for (log_tags set = 0; set < LOG_TAG_SET_COUNT; set++) {
        const char *name = log_tag_names[set];
        if (is_all || (all_among(tags, name) && (is_open || all_among(name, tags)))) {
            output->levels[set] = level;
            matched = true;
        }
    }
    if (!matched && level >= LOG_INFO)
        option_warn(options, "-Xlog: Tenure logs nothing under '%s'. -Xlog:help lists what it does.", tags);
    return true;
}

static bool set_decorators(vm_options *options, log_output *output, char *names)
{
    output->decorators = 1 << DECORATOR_uptime | 1 << DECORATOR_level | 1 << DECORATOR_tags;
    if (is_empty(names))
        return true;
    output->decorators = 0;
    if (strcasecmp(names, "none") == 0)
        return true;
    for (const char *name; (name = strsep(&names, ",")) != NULL;) {
        log_decorator decorator = 0;
        while (!option_list_matches(decorator_spellings[decorator], name, strlen(name)))
            if (++decorator == LOG_DECORATOR_COUNT)
                return option_fail(options, "Invalid decorator '%s'.", name);
        output->decorators |= 1u << decorator;
    }
    return true;
}

static bool set_rotation(vm_options *options, log_output *output, char *settings)
{
    while (!is_empty(settings)) {
        char *value = strsep(&settings, ",");
        const char *key = strsep(&value, "=");
        uint64_t *number = strcmp(key, "filecount") == 0  ? &output->file_count
                           : strcmp(key, "filesize") == 0 ? &output->file_bytes
                                                          : NULL;
        if (number == NULL || value == NULL || !option_parse_size(value, number) ||
            output->file_count > MAX_LOG_FILES)
            return option_fail(options,
                               "Invalid output option '%s'. Expected filesize=SIZE or filecount=0..%d.", key,
                               MAX_LOG_FILES);
    }
    return true;
}

static const char *output_path(vm_options *options, const char *name)
{
    if (is_empty(name) || strcmp(name, "stdout") == 0 || strcmp(name, "#0") == 0)
        return "/dev/stdout";
    if (strcmp(name, "stderr") == 0 || strcmp(name, "#1") == 0)
        return "/dev/stderr";
    if (strncmp(name, "file=", strlen("file=")) == 0)
        name += strlen("file=");
    int length = (int)strlen(name);
    bool is_quoted = length >= 2 && name[0] == '"' && name[length - 1] == '"';
    return is_quoted ? option_format(options, "%.*s", length - 2, name + 1) : name;
}

static log_output *find_output(vm_options *options, const char *path)
{
    for (size_t i = 0; i < options->log_count; i++)
        if (strcmp(options->logs[i].path, path) == 0)
            return &options->logs[i];
    log_output *output = &options->logs[options->log_count++];
    *output = (log_output){.path = path, .file_count = 5, .file_bytes = 20 << 20};
    set_decorators(options, output, NULL);
    return output;
}

/* As strsep at a colon, but not at one in quotes. */
static char *next_part(char **rest)
{
    char *part = *rest;
    bool quoted = false;
    for (char *next = part; next != NULL && *next != '\0'; next++) {
        quoted ^= *next == '"';
        if (*next == ':' && !quoted) {
            *next = '\0';
            *rest = next + 1;
            return part;
        }
    }
    *rest = NULL;
    return part;
}

static bool configure(vm_options *options, char *rest)
{
    char *selections = next_part(&rest);
    log_output *output = find_output(options, output_path(options, next_part(&rest)));
    if (is_empty(selections))
        selections = option_format(options, "all");
    for (char *selection; (selection = strsep(&selections, ",")) != NULL;)
        if (!apply_selection(options, output, selection))
            return false;
    return set_decorators(options, output, next_part(&rest)) && set_rotation(options, output, rest);
}

static void print_help(void)
{
    printf("-Xlog[:SELECTION,...[:OUTPUT[:DECORATOR,...[:filecount=5,filesize=20m]]]]\n\n"
           "A SELECTION is TAG[+TAG...][*][=LEVEL], or all[=LEVEL]. With * it also takes sets that have more "
           "tags.\n"
           "OUTPUT is stdout, stderr or file=NAME, where %%p is the process id and %%t the time.\n"
           "-Xlog:disable drops what came before it.\n\nLevels:");
    for (log_level level = 0; level < LOG_LEVELS; level++)
        printf(" %s", log_level_names[level]);
    printf("\n\nTag sets:\n");
    for (log_tags set = 0; set < LOG_TAG_SET_COUNT; set++)
        printf("  %s\n", log_tag_names[set]);
    printf("\nDecorators, and their short names (default: uptime,level,tags):\n  none\n");
    for (log_decorator decorator = 0; decorator < LOG_DECORATOR_COUNT; decorator++)
        printf("  %s\n", decorator_spellings[decorator]);
}

bool add_log(option_parser *parser, const given_option *option)
{
    vm_options *options = parser->options;
    const char *value = option->value;
    if (strcmp(value, ":help") == 0) {
        print_help();
        exit(EXIT_SUCCESS);
    }
    if (strcmp(value, ":disable") == 0)
        options->log_count = 0;
    if (option_list_matches(":disable :async", value, strlen(value)))
        return true;
    if (is_empty(value) || *value++ == ':')
        if (configure(options, option_format(options, "%s", value)))
            return true;
    return option_fail(options, "Invalid -Xlog option '%s'. -Xlog:help explains it.", option->text);
}

static bool select_at(vm_options *options, const char *path, const char *selection)
{
    return apply_selection(options, find_output(options, path), option_format(options, "%s", selection));
}

bool add_verbose_log(option_parser *parser, const given_option *option)
{
    const char *what = option->value;
    if (is_empty(what) || strcmp(what, ":class") == 0)
        return select_at(parser->options, "/dev/stdout", "class+load") &&
               select_at(parser->options, "/dev/stdout", "class+unload");
    if (option_list_matches(":gc :jni :module", what, strlen(what)))
        return select_at(parser->options, "/dev/stdout", what + 1);
    return option_fail(parser->options, "Unrecognized option: %s\nExpected -verbose:gc or -verbose:class.",
                       option->text);
}

bool add_old_style_log(option_parser *parser, const given_option *option)
{
    option_warn(parser->options, "%s is deprecated. Use -Xlog:gc or -Xlog:gc*[:FILE].", option->text);
    return true;
}

bool settle_logs(option_parser *parser)
{
    vm_options *options = parser->options;
    const char *path = NULL;
    bool brief = false, detailed = false;
    for (const given_option *option = parser->given; option < parser->given + parser->given_count; option++) {
        if (option->row == NULL || option->row->set != add_old_style_log)
            continue;
        if (option->row->syntax == OPTION_PREFIX)
            path = option->value;
        else
            *(strcmp(option->row->name, "PrintGC") == 0 ? &brief : &detailed) = option->value[0] == '+';
    }
    options->verbose_class = log_is_wanted(options, TAGS_CLASS_LOAD, LOG_INFO);
    return !(path != NULL || brief || detailed) ||
           select_at(options, output_path(options, path), detailed ? "gc*" : "gc");
}
