#include "vm/vm.h"
#include "vm/upcalls.h"
#include <stdarg.h>
#include <unistd.h>

vm_state vm;

void vm_fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("tenure: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    attach_withdraw();
    if (vm.options.abort_hook)
        vm.options.abort_hook();
    (void)fflush(NULL);
    _exit(1);
}

void vm_check_failed(const char *file, int line, const char *invariant)
{
    (void)fprintf(stderr, "tenure: %s:%d: %s does not hold\n", file, line, invariant);
    abort();
}

static void *require_memory(void *memory)
{
    if (!memory)
        vm_fatal("out of native memory");
    return memory;
}

void *vm_allocate(size_t size_bytes)
{
    return require_memory(calloc(1, size_bytes ? size_bytes : 1));
}

void *vm_reallocate(void *memory, size_t size_bytes)
{
    return require_memory(realloc(memory, size_bytes ? size_bytes : 1));
}

char *vm_vformat(const char *format, va_list arguments)
{
    char *text;
    return require_memory(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *vm_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vm_vformat(format, arguments);
    va_end(arguments);
    return text;
}

FILE *text_open(vm_text *text)
{
    return text->out = require_memory(open_memstream(&text->chars, &text->length));
}

char *text_close(vm_text *text)
{
    return require_memory(fclose(text->out) == 0 ? text->chars : NULL);
}
