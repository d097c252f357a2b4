/* Usage: list-names RELEASE
 * Prints every name of the JDK's that the VM relies on, as "KIND CLASS [NAME [DESCRIPTOR]]". It is linked
 * with the VM's own objects, so nothing can be left out. */
#include "vm/jdk/compiler_hints.h"
#include "vm/jdk/intrinsics/intrinsics.h"
#include "vm/jdk/releases.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
extern const char __start_known_names[], __stop_known_names[];
extern const vm_native_entry replaced_natives[];

static void print(const char *kind, const char *class, const char *name, const char *descriptor)
{
    printf("%s %s %s %s\n", kind, class, name ? name : "", descriptor ? descriptor : "");
}

static void print_members(const vm_release *release)
{
    const vm_member_name *rows = (const vm_member_name *)&release->members;
    for (const vm_member_name *row = rows; row < rows + sizeof release->members / sizeof *row; row++)
        if (row->class)
            print(*row->descriptor == '(' ? "method" : "field", row->class, row->name, row->descriptor);
    for (const vm_member_name *row = release->injected_fields; row->class; row++)
        print("injected", row->class, row->name, NULL);
}

int main(int count, char **arguments)
{
    const vm_release *release = count == 2 ? release_numbered(strtol(arguments[1], NULL, 10)) : NULL;
    if (!release) {
        fputs("Usage: list-names RELEASE, which is " HOSTED_RELEASES "\n", stderr);
        return 2;
    }
    print_members(release);
    for (const char *name = __start_known_names; name < __stop_known_names; name += strlen(name) + 1)
        if (*name)
            puts(name);
    for (size_t i = 0; native_table(i); i++)
        for (const vm_native_entry *row = native_table(i); row->class; row++)
            print(native_table(i) == replaced_natives ? "replaced" : "native", row->class, row->name,
                  row->descriptor);
    for (size_t i = 0; intrinsic_table(i); i++)
        for (const intrinsic_class *owner = intrinsic_table(i); owner->class; owner++)
            for (const intrinsic_entry *row = owner->methods; row->name; row++)
                print("intrinsic", owner->class, row->name, row->descriptor);
    for (size_t i = 0; compiler_hint_table(i); i++)
        for (const compiler_hint *row = compiler_hint_table(i)->rows; row->name; row++)
            print("hint", compiler_hint_table(i)->class, row->name, row->descriptor);
    return 0;
}
