/* String concatenation. Each call site gets a native method of its own that measures the parts, allocates the
 * result once and copies them in. */
#include "vm/frames/iterator.h"
#include "vm/invoke/shortcuts.h"
#include "vm/loading/metaspace.h"
#include "vm/objects/steps.h"
#include "vm/objects/strings.h"
#include "vm/reflect/mirrors.h"

#define RECIPE_TAGS "\1\2"
enum { ARGUMENT_TAG = 1, CONSTANT_TAG = 2, MOST_ARGUMENT_SLOTS = 200 };

typedef struct {
    char type; /* of the next argument, or 0 for `literal` */
    vm_chars literal;
} piece;

typedef struct {
    vm_method method;
    uint32_t piece_count;
    piece pieces[];
} concatenation;

/* A piece's text in one call. */
typedef struct {
    vm_chars chars;
    gc_handle string; /* where `chars` are, if they lie in the heap */
    union {
        uint16_t character;
        vm_digits digits;
    };
} part;

#define LITERAL(text) ((vm_chars){(const uint8_t *)(text), sizeof(text) - 1, false})

static gc_object *ask_java(vm_thread *thread, char type, const vm_value *argument)
{
    vm_method *method = type == 'F'   ? KNOWN_METHOD(thread, JAVA_STRING, "valueOf", "(F)Ljava/lang/String;")
                        : type == 'D' ? KNOWN_METHOD(thread, JAVA_STRING, "valueOf", "(D)Ljava/lang/String;")
                                      : KNOWN_METHOD(thread, "java/lang/StringConcatHelper", "stringOf",
                                                     "(Ljava/lang/Object;)Ljava/lang/String;");
    return method && class_initialize(thread, method->owner) ? call_values(thread, method, argument).ref
                                                             : NULL;
}

static vm_chars stringify(vm_thread *thread, char type, vm_value *argument, part *out)
{
    switch (type) {
    case 'Z':
        return argument->i ? LITERAL("true") : LITERAL("false");
    case 'C':
        out->character = (uint16_t)argument->i;
        return (vm_chars){(const uint8_t *)&out->character, 1, (uint16_t)argument->i > UINT8_MAX};
    case 'B':
    case 'S':
    case 'I':
    case 'J':
        return chars_of_number(type == 'J' ? argument->j : argument->i, &out->digits);
    default:
        if (type == 'L' && !argument->ref)
            return LITERAL("null");
        bool is_string = type == 'L' && class_of(argument->ref) == vm.string_class;
        out->string = is_string ? &argument->ref : HOLD(ask_java(thread, type, argument));
        return *out->string ? string_chars(*out->string) : LITERAL("");
    }
}

static vm_chars current_chars(const part *of)
{
    return of->string ? string_chars(*of->string) : of->chars;
}

static void copy_long_parts(vm_thread *thread, const part *parts, uint32_t count, gc_handle value,
                            bool is_wide)
{
    size_t start = 0;
    for (const part *next = parts; next < parts + count; start += next++->chars.length) {
        gc_safepoint(thread->mutator);
        FOR_EACH_STEP(step, thread, next->chars.length)
            chars_copy(chars_slice(current_chars(next), step.start, step.count),
                       ARRAY_ELEMENTS(uint8_t, *value) + ((start + step.start) << is_wide), is_wide);
    }
}

static gc_object *join(vm_thread *thread, const part *parts, uint32_t count, size_t length, bool is_wide)
{
    if (length << is_wide > INT32_MAX) {
        throw_out_of_memory(thread, "Overflow: String length out of range");
        return NULL;
    }
    gc_handle value = HOLD(array_new(thread, vm.primitive_arrays['B'], (int32_t)(length << is_wide)));
    if (!*value)
        return NULL;
    if (UNLIKELY(length > STEP_LENGTH)) {
        copy_long_parts(thread, parts, count, value, is_wide);
        return string_around(thread, value, is_wide);
    }
    uint8_t *out = ARRAY_ELEMENTS(uint8_t, *value);
    for (const part *next = parts; next < parts + count; next++) {
        vm_chars chars = current_chars(next);
        chars_copy(chars, out, is_wide);
        out += chars.length << is_wide;
    }
    return string_around(thread, value, is_wide);
}

static vm_value concatenate(vm_thread *thread, vm_value *arguments)
{
    const concatenation *site = (const concatenation *)thread_running_method(thread);
    part parts[site->piece_count + 1];
    size_t length = 0;
    bool is_wide = false;
    for (uint32_t i = 0; i < site->piece_count; i++) {
        const piece *next = &site->pieces[i];
        parts[i].string = NULL;
        parts[i].chars = next->type ? stringify(thread, next->type, arguments++, &parts[i]) : next->literal;
        if (UNLIKELY(thread->exception))
            return VM_VOID;
        length += parts[i].chars.length;
        is_wide |= parts[i].chars.is_wide;
    }
    return VM_REF(join(thread, parts, site->piece_count, length, is_wide));
}

/* ---- Linking ---- */

/* Takes the recipe's text up to its next argument, with the constants put in. NULL if one is missing. */
static char *take_literal(const vm_class *caller, bc_bootstrap bootstrap, const char **recipe, uint32_t *used)
{
    vm_text text;
    text_open(&text);
    while (**recipe && **recipe != ARGUMENT_TAG) {
        size_t length = strcspn(*recipe, RECIPE_TAGS);
        bc_constant constant = bootstrap_argument(caller, bootstrap, *used, BC_CONSTANT_STRING);
        if (length) {
            (void)fwrite(*recipe, 1, length, text.out);
        } else if (constant.tag) {
            (void)fputs(class_utf8(caller, constant.first), text.out);
            ++*used;
        } else {
            free(text_close(&text));
            return NULL;
        }
        *recipe += length ? length : 1;
    }
    return text_close(&text);
}

static bool add_literal(vm_thread *thread, vm_class *caller, concatenation *site, const char *text)
{
    const gc_object *string = *text ? string_from_utf8(thread, text) : NULL;
    if (string) {
        vm_chars chars = string_chars(string);
        chars.bytes =
            memcpy(metaspace_allocate(caller, chars_size_bytes(chars)), chars.bytes, chars_size_bytes(chars));
        site->pieces[site->piece_count++].literal = chars;
    }
    return !thread->exception;
}

bool link_concatenation(vm_thread *thread, vm_class *caller, bc_member_ref call, bc_bootstrap bootstrap,
                        vm_call_site *site)
{
    bc_constant first = bootstrap_argument(caller, bootstrap, 0, BC_CONSTANT_STRING);
    const char *result, *type = call.descriptor.chars + 1;
    uint32_t slots = bc_parameter_slots(call.descriptor.chars, &result), used = 1;
    if (!first.tag || slots > MOST_ARGUMENT_SLOTS || strcmp(result, "L" JAVA_STRING ";") != 0)
        return false;

    concatenation *made = metaspace_allocate(caller, sizeof *made + (2 * slots + 1) * sizeof(piece));
    const char *recipe = class_utf8(caller, first.first);
    for (;; recipe++, type = bc_descriptor_skip(type)) {
        AUTO_FREE char *literal = take_literal(caller, bootstrap, &recipe, &used);
        if (!literal || !add_literal(thread, caller, made, literal))
            return false;
        if (!*recipe || *type == ')')
            break;
        made->pieces[made->piece_count++].type = descriptor_type(type);
    }
    if (*recipe || *type != ')' || used != bootstrap.argument_count)
        return false;
    method_describe(&made->method, caller, call.name.chars, call.descriptor.chars,
                    BC_ACC_STATIC | BC_ACC_NATIVE | BC_ACC_SYNTHETIC);
    made->method.native = concatenate;
    site->target = &made->method;
    return true;
}
