/* How a class relates to others in its source: inner classes, nests and permitted subclasses. */
#include "vm/loading/access.h"
#include "vm/loading/errors.h"
#include "vm/loading/resolve.h"
#include "vm/natives/natives.h"
#include "vm/objects/strings.h"
#include "vm/reflect/members.h"
#include "vm/reflect/mirrors.h"

/* A row of the InnerClasses attribute. All but the flags are constant indices, or 0. */
typedef struct {
    uint16_t inner, outer, simple_name, flags;
} inner_row;

static uint32_t list_length(bc_bytes list)
{
    return list.data ? bc_u16(list.data) : 0;
}

static inner_row inner_row_at(bc_bytes table, uint32_t index)
{
    const uint8_t *row = table.data + 2 + 8 * index;
    return (inner_row){bc_u16(row), bc_u16(row + 2), bc_u16(row + 4), bc_u16(row + 6)};
}

static bool names_class(const vm_class *holder, uint16_t index, const vm_class *class)
{
    bool is_own = index == holder->file->this_index;
    if (class->is_hidden || (holder->is_hidden && is_own))
        return is_own && holder == class;
    return index && bc_text_equals(bc_class_name_at(holder->file, index),
                                   bc_class_name_at(class->file, class->file->this_index));
}

/* What `holder` says about `class`; all zeroes if nothing. */
static inner_row find_inner_row(const vm_class *holder, const vm_class *class)
{
    bc_bytes table = class_attribute(holder, "InnerClasses");
    for (uint32_t i = 0; i < list_length(table); i++)
        if (names_class(holder, inner_row_at(table, i).inner, class))
            return inner_row_at(table, i);
    return (inner_row){0};
}

uint16_t class_modifiers(const vm_class *class)
{
    if (class->component)
        return (class_modifiers(class->component) & (BC_ACC_PUBLIC | BC_ACC_PRIVATE | BC_ACC_PROTECTED)) |
               BC_ACC_ABSTRACT | BC_ACC_FINAL;
    inner_row row = find_inner_row(class, class);
    return (row.inner ? row.flags : class->access) & ~(BC_ACC_SUPER | BC_ACC_MODULE);
}

static vm_value modifiers(vm_thread *thread UNUSED, vm_value *arguments)
{
    enum { KNOWN = BC_ACC_MODULE }; /* no class has this flag */
    vm_class *class = class_argument(arguments[0]);
    uint16_t flags = __atomic_load_n(&class->modifiers, __ATOMIC_RELAXED);
    if (!flags)
        __atomic_store_n(&class->modifiers, flags = class_modifiers(class) | KNOWN, __ATOMIC_RELAXED);
    return VM_INT(flags & ~KNOWN);
}

static vm_value simple_binary_name(vm_thread *thread, vm_value *arguments)
{
    const vm_class *class = class_argument(arguments[0]);
    uint16_t name = find_inner_row(class, class).simple_name;
    return VM_REF(name ? string_intern_utf8(thread, class_utf8(class, name)) : NULL);
}

static vm_value declaring_class(vm_thread *thread, vm_value *arguments)
{
    vm_class *class = class_argument(arguments[0]);
    uint16_t outer_index = find_inner_row(class, class).outer;
    vm_class *outer = outer_index ? resolve_class(thread, class, outer_index) : NULL;
    if (outer && !names_class(outer, find_inner_row(outer, class).outer, outer)) {
        AUTO_FREE char *outer_name = class_java_name(outer), *name = class_java_name(class);
        throw_new(thread, "IncompatibleClassChangeError", "%s and %s disagree on InnerClasses attribute",
                  outer_name, name);
    }
    return VM_REF(mirror_of(outer));
}

static vm_value declared_classes(vm_thread *thread, vm_value *arguments)
{
    vm_class *class = class_argument(arguments[0]);
    bc_bytes table = class_attribute(class, "InnerClasses");
    AUTO_FREE vm_class **members = vm_allocate((list_length(table) + 1) * sizeof(vm_class *));
    uint32_t count = 0;
    for (uint32_t i = 0; i < list_length(table) && !thread->exception; i++)
        if (names_class(class, inner_row_at(table, i).outer, class))
            members[count++] = resolve_class(thread, class, inner_row_at(table, i).inner);
    return VM_REF(mirror_array(thread, members, count));
}

static vm_value enclosing_method(vm_thread *thread, vm_value *arguments)
{
    vm_class *class = class_argument(arguments[0]);
    bc_bytes body = class_attribute(class, "EnclosingMethod");
    vm_class *enclosing = body.data ? resolve_class(thread, class, bc_u16(body.data)) : NULL;
    gc_handle info = HOLD(enclosing ? array_new(thread, vm.object_array_class, 3) : NULL);
    if (!*info)
        return VM_VOID;
    element_set(thread, info, 0, enclosing->mirror);
    if (bc_u16(body.data + 2)) {
        bc_constant method = bc_constant_at(class->file, bc_u16(body.data + 2));
        element_set(thread, info, 1, string_from_utf8(thread, class_utf8(class, method.first)));
        element_set(thread, info, 2, string_from_utf8(thread, class_utf8(class, method.second)));
    }
    return VM_REF(*info);
}

/* The classes of a list, leaving out those that do not load. A nest's list follows its host, and leaves out
 * those that belong to another. */
static vm_value listed_classes(vm_thread *thread, vm_class *holder, bc_bytes list, bool is_nest)
{
    AUTO_FREE vm_class **classes = vm_allocate((list_length(list) + 1) * sizeof(vm_class *));
    classes[0] = holder;
    uint32_t count = is_nest;
    for (uint32_t i = 0; i < list_length(list) && !thread->exception; i++) {
        vm_class *class = resolve_class(thread, holder, bc_u16(list.data + 2 + 2 * i));
        if (class && (!is_nest || class_nest_host(thread, class) == holder))
            classes[count++] = class;
        if (thread->exception && !exception_is(thread, "VirtualMachineError"))
            thread->exception = NULL;
    }
    return VM_REF(mirror_array(thread, classes, count));
}

static vm_value nest_host(vm_thread *thread, vm_value *arguments)
{
    return VM_REF(mirror_of(class_nest_host(thread, class_argument(arguments[0]))));
}

static vm_value nest_members(vm_thread *thread, vm_value *arguments)
{
    vm_class *host = class_nest_host(thread, class_argument(arguments[0]));
    if (!host)
        return VM_VOID;
    return listed_classes(thread, host,
                          host->is_hidden ? (bc_bytes){0} : class_attribute(host, "NestMembers"), true);
}

static vm_value are_nest_mates(vm_thread *thread, vm_value *arguments)
{
    vm_class *host = class_nest_host(thread, class_argument(arguments[0]));
    return VM_INT(host && host == class_nest_host(thread, class_argument(arguments[1])));
}

static vm_value permitted_subclasses(vm_thread *thread, vm_value *arguments)
{
    vm_class *class = class_argument(arguments[0]);
    bc_bytes list = class_attribute(class, "PermittedSubclasses");
    return list.data ? listed_classes(thread, class, list, false) : VM_VOID;
}

const vm_native_entry nesting_natives[] = {
    {JAVA_CLASS, "getModifiers", NULL, modifiers},
    {JAVA_CLASS, "getSimpleBinaryName0", NULL, simple_binary_name},
    {JAVA_CLASS, "getDeclaringClass0", NULL, declaring_class},
    {JAVA_CLASS, "getDeclaredClasses0", NULL, declared_classes},
    {JAVA_CLASS, "getEnclosingMethod0", NULL, enclosing_method},
    {JAVA_CLASS, "getNestHost0", NULL, nest_host},
    {JAVA_CLASS, "getNestMembers0", NULL, nest_members},
    {JAVA_CLASS, "getPermittedSubclasses0", NULL, permitted_subclasses},
    {"jdk/internal/reflect/Reflection", "areNestMates", NULL, are_nest_mates},
    {0},
};
