/* Keywords. */
#include "bytecode/text/words.h"

enum { MEMBERS = BC_IN_FIELD | BC_IN_METHOD, ANYWHERE = BC_IN_CLASS | MEMBERS };

const bc_flag_word bc_flag_words[] = {
    {"public", BC_ACC_PUBLIC, ANYWHERE},
    {"private", BC_ACC_PRIVATE, MEMBERS},
    {"protected", BC_ACC_PROTECTED, MEMBERS},
    {"static", BC_ACC_STATIC, MEMBERS},
    {"final", BC_ACC_FINAL, ANYWHERE},
    {"synchronized", BC_ACC_SYNCHRONIZED, BC_IN_METHOD},
    {"volatile", BC_ACC_VOLATILE, BC_IN_FIELD},
    {"bridge", BC_ACC_BRIDGE, BC_IN_METHOD},
    {"transient", BC_ACC_TRANSIENT, BC_IN_FIELD},
    {"varargs", BC_ACC_VARARGS, BC_IN_METHOD},
    {"native", BC_ACC_NATIVE, BC_IN_METHOD},
    {"interface", BC_ACC_INTERFACE, 0},
    {"abstract", BC_ACC_ABSTRACT, BC_IN_CLASS | BC_IN_METHOD},
    {"strictfp", BC_ACC_STRICT, BC_IN_METHOD},
    {"synthetic", BC_ACC_SYNTHETIC, ANYWHERE},
    {"annotation", BC_ACC_ANNOTATION, BC_IN_CLASS},
    {"enum", BC_ACC_ENUM, BC_IN_CLASS | BC_IN_FIELD},
    {"module", BC_ACC_MODULE, BC_IN_CLASS},
    {0},
};

const char *const bc_handle_words[] = {
    "getfield",     "getstatic",     "putfield",         "putstatic",       "invokevirtual",
    "invokestatic", "invokespecial", "newinvokespecial", "invokeinterface", NULL};

const char *const bc_array_words[] = {"boolean", "char", "float", "double", "byte",
                                      "short",   "int",  "long",  NULL};

const char *const bc_item_words[] = {
    "top", "int", "float", "double", "long", "null", "uninitialized_this", "class", "uninitialized", NULL};

const char *const bc_constant_words[] = {"class",      "methodtype", "methodhandle", "dynamic", "floatbits",
                                         "doublebits", NULL};

int bc_word_number(const char *const *words, bc_text word)
{
    for (int i = 0; words[i] != NULL; i++)
        if (bc_text_is(word, words[i]))
            return i;
    return -1;
}
