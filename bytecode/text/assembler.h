/* What the parts of the assembler share.
 *
 * The text is read twice by the same code. The first pass finds every label and constant and its output is
 * thrown away; the second knows their offsets and indices, so nothing needs patching. For that to hold, no
 * instruction's length may depend on a label. */
#ifndef BYTECODE_TEXT_ASSEMBLER_H
#define BYTECODE_TEXT_ASSEMBLER_H

#include "bytecode/guard.h"
#include "bytecode/intern.h"
#include "bytecode/text.h"
#include "bytecode/text/words.h"

typedef enum {
    TOKEN_LINE_END,
    TOKEN_FILE_END,
    TOKEN_COLON,
    TOKEN_EQUALS,
    TOKEN_WORD,
    TOKEN_STRING
} asm_token_kind;

typedef struct {
    asm_token_kind kind;
    bc_text text; /* modified UTF-8, with escapes undone */
    const char *start, *end;
    uint32_t line; /* at its end */
} asm_token;

typedef struct {
    uint8_t *data;
    uint32_t length, capacity;
} asm_buffer;

/* Entries of one kind, to be written after their count. */
typedef struct {
    asm_buffer bytes;
    uint32_t count;
} asm_list;

typedef struct {
    uint64_t present;                        /* by row of bc_attribute_kinds */
    asm_list known[BC_ATTRIBUTE_KIND_COUNT]; /* `count` is used by those that are lists */
    asm_list others;                         /* complete attributes */
} asm_attributes;

/* A constant's place in the order of first mention, from 1. Its index in the file comes later. */
typedef uint16_t asm_constant;

typedef struct {
    bc_intern_table keys;
    struct asm_pool_entry *entries;
    uint32_t slot_count, low_count;
} asm_pool;

typedef struct {
    asm_buffer bytes;
    asm_list handlers;
    asm_attributes attributes;
    int32_t max_stack, max_locals; /* -1 until given */
    uint32_t locals_used;
    int32_t last_frame_pc;
    bool is_wide, has_raw_bytes;
} asm_code;

/* A label, or a bootstrap method's name. */
typedef struct {
    bool is_defined;
    uint32_t pc;
    asm_buffer entry;
} asm_symbol;

typedef struct {
    bc_intern_table names;
    asm_symbol *symbols;
} asm_symbols;

typedef struct {
    const char *method_start; /* NULL unless max_stack is to be worked out */
    uint32_t locals_used;
} asm_open_limit;

/* What one pass has made of the class. */
typedef struct {
    uint16_t major_version, minor_version; /* as stated, or 0 */
    uint16_t access;
    asm_constant name, super;
    bool has_no_super, has_no_source;
    asm_list interfaces, fields, methods, components;
    asm_attributes attributes;
    /* The field, method or component being read, or BC_IN_CLASS. Its header is already in its list. */
    unsigned place;
    asm_attributes member_attributes;
    asm_code code;
    const char *method_start;
    bool method_has_ended;
    asm_open_limit *needs_stack; /* by method */
} asm_class;

typedef struct {
    bc_arena *arena;
    bc_source source;
    bc_guard guard;
    const char *error_at;
    asm_token token, previous; /* the next to be used, and the last that was */
    bool is_final_pass;
    unsigned needed_version; /* the oldest that has all that the text uses */
    asm_pool pool;
    asm_symbols labels, bootstraps;
    asm_class class;
} assembler;

#define ASM_FAIL(a, at, ...) ((a)->error_at = (at), bc_reject(&(a)->guard, __VA_ARGS__))
/* Blames the token last used. */
#define ASM_REQUIRE(a, condition, ...) ((condition) ? (void)0 : ASM_FAIL(a, (a)->previous.start, __VA_ARGS__))

/* ---- lexer.c ---- */

void asm_rewind(assembler *a);
asm_token asm_advance(assembler *a);
asm_token asm_peek(assembler *a, unsigned ahead);
_Noreturn void asm_expected(assembler *a, const char *what);
static inline bool asm_is_name(asm_token token)
{
    return token.kind >= TOKEN_WORD;
}
/* Keywords match in any letter case. */
bool asm_is(asm_token token, const char *keyword);
bool asm_accept(assembler *a, const char *keyword);
void asm_expect(assembler *a, const char *keyword);
void asm_expect_kind(assembler *a, asm_token_kind kind, const char *what);
/* Also skips the empty lines that follow. */
void asm_end_line(assembler *a);
/* Returns its place in the list. */
int asm_keyword(assembler *a, const char *const *words, const char *what);
/* A word or a string. */
bc_text asm_name(assembler *a, const char *what);
bc_text asm_modified_utf8(assembler *a, const char *utf8); /* absent if it is not UTF-8 */

/* ---- output.c ---- */

void asm_put(assembler *a, asm_buffer *out, uint64_t value, unsigned size_bytes);
void asm_put_bytes(assembler *a, asm_buffer *out, const void *bytes, size_t size_bytes);
/* Counts one more entry, and returns the buffer to write it to. */
asm_buffer *asm_add_entry(assembler *a, asm_list *list);
void asm_put_list(assembler *a, asm_buffer *out, const asm_list *list, unsigned count_bytes);
/* Overwrites a count that was written before it was known. */
void asm_fill_count(assembler *a, asm_buffer *out, uint32_t at, uint32_t count, unsigned count_bytes);
asm_symbol *asm_symbol_named(assembler *a, asm_symbols *table, bc_text name);

void asm_need_version(assembler *a, unsigned major_version);
asm_constant asm_utf8(assembler *a, bc_text text);
asm_constant asm_number_constant(assembler *a, bc_tag tag, uint64_t bits);
/* Operands that are constants are given as asm_constants. */
asm_constant asm_compound(assembler *a, bc_tag tag, uint16_t first, uint16_t second);
asm_constant asm_named(assembler *a, bc_tag tag, bc_text name);
asm_constant asm_name_and_type(assembler *a, bc_text name, bc_text descriptor);
/* Tries to give the constant an index that fits in a byte. */
bool asm_make_low(assembler *a, asm_constant constant);
void asm_number_pool(assembler *a);
uint16_t asm_index(const assembler *a, asm_constant constant);
bc_text asm_name_in(const assembler *a, asm_constant class);
void asm_put_index(assembler *a, asm_buffer *out, asm_constant constant);
void asm_put_pool(assembler *a, asm_buffer *out);

/* ---- numbers.c ---- */

bool asm_at_number(const assembler *a);
/* The type that the number's spelling suggests. It is not used up. */
bc_tag asm_number_tag(assembler *a);
int64_t asm_integer(assembler *a, int64_t least, int64_t most, const char *what);
/* A number, converted to the type with this tag. */
asm_constant asm_number(assembler *a, bc_tag tag);
/* Reads flags as long as `following` names remain on the line. */
uint16_t asm_flags(assembler *a, unsigned following);

/* ---- constants.c ---- */

typedef struct {
    bc_text name, descriptor;
} asm_signature;

asm_constant asm_class_name(assembler *a);
bc_text asm_field_descriptor(assembler *a);
asm_signature asm_field_signature(assembler *a);
asm_signature asm_method_signature(assembler *a);
asm_constant asm_field_ref(assembler *a);
asm_constant asm_method_ref(assembler *a, bool is_interface, asm_signature *signature);
asm_constant asm_method_handle(assembler *a);
asm_constant asm_loadable(assembler *a);
/* What ldc takes, for one slot, or ldc2_w, for two. */
asm_constant asm_ldc_operand(assembler *a, unsigned slots);
asm_constant asm_call_site(assembler *a);
uint16_t asm_bootstrap_named(assembler *a, bc_text name);
void asm_define_bootstrap(assembler *a, uint16_t number, asm_constant handle, const asm_list *arguments);
void asm_bootstrap_directive(assembler *a);

/* ---- layouts.c ---- */

/* The attribute of the innermost open declaration that can have it, which from now on does. */
asm_list *asm_attribute(assembler *a, const char *name);
void asm_add_raw_attribute(assembler *a, unsigned place, bc_text name, asm_buffer body);
/* Reads the operands of its directive. */
void asm_read_attribute(assembler *a, const bc_attribute_kind *kind, unsigned places);
void asm_read_element(assembler *a, uint8_t tag, asm_buffer *out); /* one that holds no others */
void asm_put_attributes(assembler *a, asm_buffer *out, const asm_attributes *attributes);
/* False if the token is none of its directives; likewise below. */
bool asm_attribute_directive(assembler *a);

/* ---- code.c, instructions.c ---- */

bool asm_code_directive(assembler *a);
void asm_begin_code(assembler *a, uint32_t parameter_slots);
void asm_end_code(assembler *a);
void asm_define_label(assembler *a);
uint16_t asm_label_named(assembler *a, bc_text name);
uint16_t asm_label(assembler *a);
void asm_add_line(assembler *a, uint32_t line);
void asm_use_locals(assembler *a, uint32_t count);
void asm_instruction(assembler *a);
/* Fills in each max_stack that was left out. */
void asm_work_out_stacks(assembler *a, asm_buffer file);

/* ---- soot.c ---- */

bool asm_soot_directive(assembler *a);
/* The rest of an invokedynamic whose bootstrap method is written in place. Returns its index. */
uint16_t asm_soot_bootstrap(assembler *a);

#endif
