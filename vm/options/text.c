/* Strings and messages for the option parser. */
#include "vm/options/parser.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct option_block {
    option_block *next;
    max_align_t bytes[];
};

void *option_allocate(vm_options *options, size_t size_bytes)
{
    option_block *block = calloc(1, sizeof *block + size_bytes);
    if (block == NULL) {
        fputs("No memory for the VM's options\n", stderr);
        exit(EXIT_FAILURE);
    }
    block->next = options->memory;
    options->memory = block;
    return block->bytes;
}

void options_free(vm_options *options)
{
    for (option_block *block; (block = options->memory) != NULL; free(block))
        options->memory = block->next;
}

char *option_format(vm_options *options, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = option_allocate(options, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

__attribute__((format(printf, 3, 0))) static void print(const vm_options *options, FILE *stream,
                                                        const char *format, va_list arguments)
{
    (options->vfprintf_hook != NULL ? options->vfprintf_hook : vfprintf)(stream, format, arguments);
}

void options_print(const vm_options *options, FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print(options, stream, format, arguments);
    va_end(arguments);
}

bool option_fail(const vm_options *options, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print(options, stderr, format, arguments);
    va_end(arguments);
    options_print(options, stderr, "\n");
    return false;
}

void option_warn(const vm_options *options, const char *format, ...)
{
    options_print(options, stderr, "Tenure VM warning: ");
    va_list arguments;
    va_start(arguments, format);
    print(options, stderr, format, arguments);
    va_end(arguments);
    options_print(options, stderr, "\n");
}

static const char units[] = "KMGT";

bool option_parse_size(const char *text, uint64_t *bytes)
{
    if (!isdigit((unsigned char)text[0]))
        return false;
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    uint64_t scale = 1;
    if (*end != '\0') {
        const char *unit = strchr(units, toupper((unsigned char)*end));
        if (unit == NULL || end[1] != '\0')
            return false;
        scale <<= 10 * (unit - units + 1);
    }
    return errno == 0 && !__builtin_mul_overflow(number, scale, bytes);
}

const char *option_size_text(vm_options *options, uint64_t bytes)
{
    int power = 0;
    for (; units[power] != '\0' && bytes != 0 && bytes % 1024 == 0; power++)
        bytes /= 1024;
    return option_format(options, "%" PRIu64 "%.*s", bytes, power > 0, &units[power > 0 ? power - 1 : 0]);
}

bool option_list_matches(const char *list, const char *name, size_t length)
{
    while (*list != '\0') {
        size_t word = strcspn(list, " ");
        bool is_prefix = list[word - 1] == '*';
        if ((is_prefix ? word - 1 <= length : word == length) && memcmp(list, name, word - is_prefix) == 0)
            return true;
        list += word + strspn(list + word, " ");
    }
    return false;
}
