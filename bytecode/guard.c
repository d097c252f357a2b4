/* Wording of errors: the fault, then the class, method and offset. */
#include "bytecode/guard.h"
#include <stdarg.h>
#include <stdio.h>

void bc_guard_init(bc_guard *guard, bc_error *error, bc_error_kind kind)
{
    guard->error = error;
    guard->kind = kind;
    guard->class = NULL;
    guard->method = NULL;
    guard->pc = BC_NO_PC;
    error->kind = BC_OK;
}

/* Cuts between characters, so that every part of a message has room and stays text. */
static bc_text shortened(bc_text text, uint32_t most_bytes)
{
    if (text.length > most_bytes)
        for (text.length = most_bytes; text.length > 0 && (text.chars[text.length] & 0xc0) == 0x80;)
            text.length--;
    return text;
}

static void describe_place(const bc_guard *guard, char *place, size_t size_bytes)
{
    enum { NAME_BYTES = 200 };
    const bc_class *class = guard->class;
    bc_text owner = shortened(bc_class_name_at(class, class->this_index), NAME_BYTES);
    if (guard->method == NULL) {
        snprintf(place, size_bytes, " in class %.*s", BC_TEXT_ARGS(owner));
        return;
    }
    bc_text name = shortened(bc_utf8_at(class, guard->method->name_index), NAME_BYTES / 2);
    bc_text descriptor = shortened(bc_utf8_at(class, guard->method->descriptor_index), NAME_BYTES);
    int used = snprintf(place, size_bytes, " in method %.*s.%.*s%.*s", BC_TEXT_ARGS(owner),
                        BC_TEXT_ARGS(name), BC_TEXT_ARGS(descriptor));
    if (guard->pc != BC_NO_PC)
        snprintf(place + used, size_bytes - (size_t)used, " at offset %d", guard->pc);
}

void bc_reject(bc_guard *guard, const char *format, ...)
{
    enum { FAULT_BYTES = 480 };
    char *message = guard->error->message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof guard->error->message, format, arguments);
    va_end(arguments);

    uint32_t used = shortened(bc_text_of(message), FAULT_BYTES).length;
    message[used] = '\0';
    if (guard->class != NULL)
        describe_place(guard, message + used, sizeof guard->error->message - used);
    guard->error->kind = guard->kind;
    longjmp(guard->exit, 1);
}
