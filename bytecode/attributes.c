/* The table of predefined attributes. */
#include "bytecode/attributes.h"
#include <ctype.h>

enum {
    DECLARATIONS = BC_IN_CLASS | BC_IN_FIELD | BC_IN_METHOD,
    ANNOTATED = DECLARATIONS | BC_IN_COMPONENT | BC_UNCHECKED,
};

// clang-format off
const bc_attribute_kind bc_attribute_kinds[] = {
    {"Code",                                 NULL,                        "?",           45, BC_IN_METHOD},
    {"LineNumberTable",                      NULL,                        "[L2]",        45, BC_IN_CODE | BC_REPEATS},
    {"StackMapTable",                        NULL,                        "[?]",         50, BC_IN_CODE},
    {"LocalVariableTable",                   NULL,                        "[LRUU2]",     45, BC_IN_CODE | BC_REPEATS},
    {"LocalVariableTypeTable",               NULL,                        "[LRUU2]",     49, BC_IN_CODE | BC_REPEATS},
    {"ConstantValue",                        NULL,                        "?",           45, BC_IN_FIELD},
    {"Record",                               NULL,                        "[?]",         60, BC_IN_CLASS},
    {"BootstrapMethods",                     NULL,                        "[H[K]]",      51, BC_IN_CLASS},
    {"Exceptions",                           ".throws",                   "[C]",         45, BC_IN_METHOD | BC_REPEATS},
    {"Signature",                            ".signature",                "U",           49, DECLARATIONS | BC_IN_COMPONENT},
    {"SourceFile",                           ".source",                   "U",           45, BC_IN_CLASS},
    {"SourceDebugExtension",                 ".debug",                    "*",           45, BC_IN_CLASS},
    {"Synthetic",                            ".synthetic",                "",            45, DECLARATIONS | BC_REPEATS},
    {"Deprecated",                           ".deprecated",               "",            45, DECLARATIONS | BC_REPEATS},
    {"InnerClasses",                         ".inner",                    "[CcuF]",      45, BC_IN_CLASS},
    {"EnclosingMethod",                      ".enclosing",                "Cn",          49, BC_IN_CLASS},
    {"NestHost",                             ".nest_host",                "C",           55, BC_IN_CLASS},
    {"NestMembers",                          ".nest_member",              "[C]",         55, BC_IN_CLASS},
    {"PermittedSubclasses",                  ".permits",                  "[C]",         61, BC_IN_CLASS},
    {"MethodParameters",                     ".parameter",                "(uF)",        45, BC_IN_METHOD | BC_UNCHECKED},
    {"RuntimeVisibleAnnotations",            ".annotated",                "[U[UV]]",     49, ANNOTATED},
    {"RuntimeInvisibleAnnotations",          ".annotated_invisibly",      "[U[UV]]",     49, ANNOTATED},
    {"RuntimeVisibleParameterAnnotations",   ".parameter_annotated",      "([U[UV]])",   49, BC_IN_METHOD | BC_UNCHECKED},
    {"RuntimeInvisibleParameterAnnotations", ".parameter_annotated_invisibly", "([U[UV]])", 49, BC_IN_METHOD | BC_UNCHECKED},
    {"RuntimeVisibleTypeAnnotations",        ".type_annotated",           "[T(11)U[UV]]", 49, ANNOTATED | BC_IN_CODE},
    {"RuntimeInvisibleTypeAnnotations",      ".type_annotated_invisibly", "[T(11)U[UV]]", 49, ANNOTATED | BC_IN_CODE},
    {"AnnotationDefault",                    ".default",                  "V",           49, BC_IN_METHOD | BC_UNCHECKED},
    {"Module",                               ".module",  "MFu[MFu][PF[M]][PF[M]][C][C[C]]", 53, BC_IN_CLASS | BC_UNCHECKED},
    {"ModulePackages",                       ".module_package",           "[P]",         53, BC_IN_CLASS | BC_UNCHECKED},
    {"ModuleMainClass",                      ".module_main",              "C",           53, BC_IN_CLASS | BC_UNCHECKED},
    /* The JDK's linker adds these two. */
    {"ModuleTarget",                         ".module_target",            "u",           53, BC_IN_CLASS | BC_UNCHECKED},
    {"ModuleHashes",                         ".module_hashes",            "U[M[1]]",     53, BC_IN_CLASS | BC_UNCHECKED},
    {0},
};
// clang-format on

const bc_attribute_kind *bc_attribute_kind_named(const char *name)
{
    for (const bc_attribute_kind *kind = bc_attribute_kinds; kind->name != NULL; kind++)
        if (strcmp(kind->name, name) == 0)
            return kind;
    return NULL;
}

const bc_attribute_kind *bc_attribute_kind_of(const bc_class *class, bc_text name, unsigned places)
{
    for (const bc_attribute_kind *kind = bc_attribute_kinds; kind->name != NULL; kind++)
        if ((kind->flags & places) && bc_text_is(name, kind->name))
            return class->major_version >= kind->since_version ? kind : NULL;
    return NULL;
}

const char *bc_layout_next(const char *item)
{
    int depth = 0;
    do {
        depth += (*item == '[' || *item == '(') - (*item == ']' || *item == ')');
        item++;
    } while (depth > 0);
    return item;
}

bc_tag bc_layout_tag(char item)
{
    switch (toupper((unsigned char)item)) {
    case 'U':
        return BC_CONSTANT_UTF8;
    case 'C':
        return BC_CONSTANT_CLASS;
    case 'N':
        return BC_CONSTANT_NAME_AND_TYPE;
    case 'M':
        return BC_CONSTANT_MODULE;
    case 'P':
        return BC_CONSTANT_PACKAGE;
    case 'H':
        return BC_CONSTANT_METHOD_HANDLE;
    default:
        return BC_CONSTANT_UNUSED;
    }
}

const char *bc_element_value_layout(uint8_t tag)
{
    static const char *const layouts[256] = {
        ['B'] = "K", ['C'] = "K", ['D'] = "K", ['F'] = "K",  ['I'] = "K",     ['J'] = "K",   ['S'] = "K",
        ['Z'] = "K", ['s'] = "U", ['c'] = "U", ['e'] = "UU", ['@'] = "U[UV]", ['['] = "[V]",
    };
    return layouts[tag];
}

const char *bc_type_target_layout(uint8_t target_type)
{
    static const char
        *const layouts[256] =
            {
                [0x00 ... 0x01] = "1",     [0x10] = "2", [0x11 ... 0x12] = "11",
                [0x13 ... 0x15] = "",      [0x16] = "1", [0x17] = "2",
                [0x40 ... 0x41] = "[LR2]", [0x42] = "2", [0x43 ... 0x46] = "L",
                [0x47 ... 0x4b] = "L1",
            };
    return layouts[target_type];
}
