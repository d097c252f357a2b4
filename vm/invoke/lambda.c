/* Lambdas and method references. Each call site gets a hidden class, written as assembler text: a field for
 * each captured value, the interface's method, which converts its arguments and calls the body, a constructor
 * and a factory. The class is not verified, so every conversion is either checked here or made with a cast.
 */
#include "bytecode/text.h"
#include "vm/invoke/shortcuts.h"
#include "vm/loading/access.h"
#include "vm/loading/errors.h"
#include "vm/loading/loader.h"
#include "vm/loading/resolve.h"
#include "vm/reflect/members.h"
#include "vm/reflect/mirrors.h"

typedef struct {
    vm_thread *thread;
    vm_class *caller;
    bc_member_ref call;        /* the method's name, and "(captured values)Interface" */
    const char *erased, *real; /* its descriptor in the interface, and with the type variables filled in */
    int kind;                  /* of the body's method handle */
    vm_class *named;
    vm_method *body;
    const char *name;
    FILE *out;
} lambda;

#define EMIT(l, ...) ((void)fprintf((l)->out, __VA_ARGS__))
#define TYPE_ARGS(type) (int)(bc_descriptor_skip(type) - (type)), (type)

static vm_class *class_at(const lambda *l, const char *type)
{
    return link_class(l->thread, l->caller, type);
}

/* The letter that starts the names of the type's instructions. */
static char prefix(char type)
{
    return type == 'L' ? 'a' : type == 'J' ? 'l' : type == 'F' ? 'f' : type == 'D' ? 'd' : 'i';
}

/* ---- Conversions, as LambdaMetafactory allows them. A NULL class failed to load. ---- */

static bool widen(const lambda *l, char from, char to)
{
    if (!from || !value_widen(from, to, &(vm_value){0}))
        return false;
    if (prefix(from) != prefix(to))
        EMIT(l, "%c2%c\n", prefix(from), prefix(to));
    return true;
}

static void cast(const lambda *l, vm_class *from, const vm_class *to)
{
    if (!class_is_subtype(from, to))
        EMIT(l, "checkcast \"%s\"\n", to->name);
}

static bool convert(const lambda *l, vm_class *from, const vm_class *to)
{
    if (!from || !to || from->type == 'V')
        return false;
    if (class_is_primitive(from) && class_is_primitive(to))
        return widen(l, from->type, to->type);
    if (class_is_primitive(from)) {
        vm_class *box = known_class(l->thread, box_class_name(from->type));
        if (box)
            EMIT(l, "invokestatic %s/valueOf(%c)L%s;\n", box->name, from->type, box->name);
        return box && class_is_subtype(box, to);
    }
    if (class_is_primitive(to)) {
        char boxed = from->loader == vm.boot_loader ? box_primitive_type(from->name) : 0;
        if (boxed)
            EMIT(l, "invokevirtual %s/%sValue()%c\n", from->name, primitive_name(boxed), boxed);
        return widen(l, boxed, to->type);
    }
    return class_is_subtype(from, to);
}

/* ---- The class ---- */

/* The types that the body takes, one by one, its receiver first. */
typedef struct {
    vm_class *receiver;
    const char *type;
} parameters;

static vm_class *next_parameter(const lambda *l, parameters *rest)
{
    vm_class *class = rest->receiver;
    rest->receiver = NULL;
    if (!class && *rest->type != ')') {
        class = class_at(l, rest->type);
        rest->type = bc_descriptor_skip(rest->type);
    }
    return class;
}

static bool pass_arguments(const lambda *l)
{
    bool has_receiver = l->kind != BC_REF_INVOKE_STATIC && l->kind != BC_REF_NEW_INVOKE_SPECIAL;
    parameters wanted = {has_receiver ? l->named : NULL, l->body->descriptor + 1};
    int number = 1;
    FOR_EACH_PARAMETER(type, l->call.descriptor.chars) {
        bool is_receiver = wanted.receiver;
        vm_class *captured = class_at(l, type), *parameter = next_parameter(l, &wanted);
        if (!captured || !parameter ||
            (is_receiver ? !class_is_subtype(captured, parameter) : captured != parameter))
            return false;
        EMIT(l, "aload_0\ngetfield \"%s\" arg$%d \"%.*s\"\n", l->name, number++, TYPE_ARGS(type));
    }
    const char *real_type = l->real + 1;
    uint32_t slot = 1;
    FOR_EACH_PARAMETER(type, l->erased) {
        vm_class *erased = class_at(l, type), *real = *real_type == ')' ? NULL : class_at(l, real_type);
        if (!erased || !real || !class_is_subtype(real, erased) ||
            (wanted.receiver && class_is_primitive(real)))
            return false;
        EMIT(l, "%cload %u\n", prefix(erased->type), slot);
        cast(l, erased, real);
        if (!convert(l, real, next_parameter(l, &wanted)))
            return false;
        slot += bc_descriptor_slots(*type);
        real_type = bc_descriptor_skip(real_type);
    }
    return *real_type == ')' && !wanted.receiver && *wanted.type == ')';
}

static bool pass_result(const lambda *l)
{
    vm_class *given =
        l->kind == BC_REF_NEW_INVOKE_SPECIAL ? l->named : class_at(l, descriptor_result(l->body->descriptor));
    vm_class *erased = class_at(l, descriptor_result(l->erased)),
             *real = class_at(l, descriptor_result(l->real));
    if (!given || !erased || !real || !class_is_subtype(real, erased))
        return false;
    if (erased->type == 'V') {
        EMIT(l, "return\n");
        return true;
    }
    if (!class_is_primitive(given) && !class_is_primitive(real))
        cast(l, given, erased);
    else if (!convert(l, given, real))
        return false;
    EMIT(l, "%creturn\n", prefix(erased->type));
    return true;
}

static bool write_forwarder(const lambda *l)
{
    EMIT(l, ".method public \"%s\" \"%s\"\n.limit stack %u\n", l->call.name.chars, l->erased,
         bc_parameter_slots(l->body->descriptor, NULL) + 4);
    if (l->kind == BC_REF_NEW_INVOKE_SPECIAL)
        EMIT(l, "new \"%s\"\ndup\n", l->named->name);
    if (!pass_arguments(l))
        return false;
    bool is_exact = l->kind == BC_REF_NEW_INVOKE_SPECIAL ||
                    (l->body->access & BC_ACC_PRIVATE && !class_is_interface(l->named));
    const char *opcode = l->kind == BC_REF_INVOKE_STATIC ? "static"
                         : is_exact                      ? "special"
                         : class_is_interface(l->named)  ? "interface"
                                                         : "virtual";
    EMIT(l, "invoke%s %s\"%s\" \"%s\" \"%s\"\n", opcode,
         class_is_interface(l->named) && *opcode != 'i' ? "interface " : "", l->named->name, l->body->name,
         l->body->descriptor);
    if (!pass_result(l))
        return false;
    EMIT(l, ".end method\n");
    return true;
}

/* With the object on the stack, which it leaves there, stores the arguments from `slot` on in its fields. */
static void store_captures(const lambda *l, uint32_t slot)
{
    uint32_t number = 1;
    FOR_EACH_PARAMETER(type, l->call.descriptor.chars) {
        EMIT(l, "dup\n%cload %u\nputfield \"%s\" arg$%u \"%.*s\"\n", prefix(descriptor_type(type)), slot,
             l->name, number++, TYPE_ARGS(type));
        slot += bc_descriptor_slots(*type);
    }
}

/* Only reflection calls it, as libraries that copy or ship lambdas do. */
static void write_constructor(const lambda *l)
{
    const char *captured = l->call.descriptor.chars;
    EMIT(l, ".method private <init> \"%.*sV\"\n.limit stack 4\naload_0\n",
         (int)(descriptor_result(captured) - captured), captured);
    EMIT(l, "dup\ninvokespecial java/lang/Object/<init>()V\n");
    store_captures(l, 1);
    EMIT(l, "return\n.end method\n");
}

/* To save a call it sets the final fields itself, as version 52 allows. */
static void write_factory(const lambda *l)
{
    EMIT(l, ".method private static synthetic get$Lambda \"%s\"\n.limit stack 4\nnew \"%s\"\n",
         l->call.descriptor.chars, l->name);
    store_captures(l, 0);
    EMIT(l, "areturn\n.end method\n");
}

static bool captures_nothing(const lambda *l)
{
    return l->call.descriptor.chars[1] == ')';
}

static bool is_serializable(const vm_class *interface)
{
    for (uint32_t i = 0; i < interface->all_interface_count; i++)
        if (class_is_boot(interface->all_interfaces[i], "java/io/Serializable"))
            return true;
    return class_is_boot(interface, "java/io/Serializable");
}

static bool write_class(const lambda *l)
{
    const vm_class *interface = class_at(l, descriptor_result(l->call.descriptor.chars));
    /* The JDK's class for a Serializable interface has methods that refuse to be serialised. */
    if (!interface || !class_is_interface(interface) || is_serializable(interface))
        return false;
    EMIT(l, ".bytecode 52.0\n.class final synthetic \"%s\"\n.super java/lang/Object\n.implements \"%s\"\n",
         l->name, interface->name);
    int number = 1;
    FOR_EACH_PARAMETER(type, l->call.descriptor.chars)
        EMIT(l, ".field private final arg$%d \"%.*s\"\n", number++, TYPE_ARGS(type));
    write_constructor(l);
    if (!write_forwarder(l))
        return false;
    if (!captures_nothing(l))
        write_factory(l);
    return true;
}

/* Whether the assembler reads the name back unchanged from between quotes. */
static bool is_plain(const char *name)
{
    while (*name >= ' ' && *name <= '~' && *name != '"' && *name != '\\')
        name++;
    return !*name;
}

static bool find_body(lambda *l, bc_constant handle)
{
    l->kind = handle.first;
    bc_member_ref ref = bc_member_ref_at(l->caller->file, handle.second);
    const char *names[] = {l->caller->name,
                           l->call.name.chars,
                           l->call.descriptor.chars,
                           l->erased,
                           l->real,
                           ref.name.chars,
                           ref.descriptor.chars,
                           bc_class_name_at(l->caller->file, ref.class_index).chars};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!is_plain(names[i]))
            return false;
    l->body = resolve_method(l->thread, l->caller, handle.second);
    l->named = l->body ? resolve_class(l->thread, l->caller, ref.class_index) : NULL;
    return l->named && l->named->file && !method_is_signature_polymorphic(l->body) &&
           (l->kind != BC_REF_INVOKE_SPECIAL || l->body->access & BC_ACC_PRIVATE) &&
           (!(l->body->access & BC_ACC_PROTECTED) || classes_share_package(l->caller, l->body->owner));
}

static vm_class *define(const lambda *l, const char *text)
{
    vm_thread *thread = l->thread;
    bc_arena arena = {0};
    bc_error error;
    vm_definition definition = {
        .loader = l->caller->loader,
        .bytes = bc_assemble(&arena, (bc_source){.text = bc_text_of(text)}, &error).file,
        .source = l->caller->name,
        .protection_domain = HOLD(GET_REF(l->caller->mirror, JAVA_CLASS, "protectionDomain")),
        .is_hidden = true,
        .is_strong = true,
        .is_trusted = true,
        .nest_host = class_nest_host(thread, l->caller)};
    vm_class *class =
        definition.bytes.data && definition.nest_host ? class_define(thread, &definition) : NULL;
    bc_arena_free(&arena);
    return class;
}

/* NULL, perhaps with an exception, unless the site is well formed. */
static vm_class *make_class(lambda *l, bc_constant body)
{
    if (!find_body(l, body))
        return NULL;
    vm_text text;
    l->out = text_open(&text);
    bool is_written = write_class(l);
    AUTO_FREE char *source = text_close(&text);
    return is_written ? define(l, source) : NULL;
}

bool link_lambda(vm_thread *thread, vm_class *caller, bc_member_ref call, bc_bootstrap bootstrap,
                 vm_call_site *site)
{
    bc_constant erased = bootstrap_argument(caller, bootstrap, 0, BC_CONSTANT_METHOD_TYPE);
    bc_constant body = bootstrap_argument(caller, bootstrap, 1, BC_CONSTANT_METHOD_HANDLE);
    bc_constant real = bootstrap_argument(caller, bootstrap, 2, BC_CONSTANT_METHOD_TYPE);
    if (!erased.tag || !body.tag || !real.tag || bootstrap.argument_count != 3 ||
        body.first < BC_REF_INVOKE_VIRTUAL || caller->is_hidden)
        return false;
    for (uint32_t i = 0; i < bootstrap.argument_count; i++) {
        if (!link_constant_classes(thread, caller, bc_u16(bootstrap.arguments + 2 * i)))
            return false;
    }
    static uint32_t serial;
    AUTO_FREE char *name =
        vm.release->numbers_lambdas
            ? vm_format("%s$$Lambda$%u", caller->name, __atomic_add_fetch(&serial, 1, __ATOMIC_RELAXED))
            : vm_format("%s$$Lambda", caller->name);
    lambda l = {thread,      caller, call, class_utf8(caller, erased.first), class_utf8(caller, real.first),
                .name = name};
    vm_class *class = make_class(&l, body);
    if (!class && exception_is(thread, "LinkageError")) /* the JDK will meet it too, and has its own words */
        thread->exception = NULL;
    if (!class || !class_initialize(thread, class))
        return false;

    if (captures_nothing(&l)) { /* the site returns its appendix, the one instance */
        *site->appendix = object_new(thread, class);
        site->target = KNOWN_METHOD(thread, "java/util/Objects", "requireNonNull",
                                    "(Ljava/lang/Object;)Ljava/lang/Object;");
    } else {
        site->target = &class->methods[--class->method_count]; /* the factory, now hidden from reflection */
    }
    return !thread->exception && class_initialize(thread, site->target->owner);
}
