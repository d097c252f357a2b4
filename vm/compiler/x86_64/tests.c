/* Comparisons, and tests of classes. */
#include "vm/compiler/x86_64/emit.h"

static condition_code compare_integers(const emission *e, ir_condition relation)
{
    static const condition_code codes[] = {CC_E, CC_NE, CC_L, CC_GE, CC_G, CC_LE, CC_B, CC_AE};
    if (e->in[1].kind == IN_CONSTANT && ir_is_zero(e->in[1].constant))
        ASM(e->a, TEST, input(e, 0), input(e, 0));
    else
        ASM(e->a, CMP, input(e, 0), input(e, 1));
    return codes[relation];
}

/* For IR_choose, and for IR_min and IR_max, whose choices are the two that they compare. */
void emit_choice(const emission *e)
{
    ir_op op = e->node->op;
    static const ZydisMnemonic moves[] = {
        [CC_E] = MNEMONIC(CMOVZ),   [CC_NE] = MNEMONIC(CMOVNZ), [CC_L] = MNEMONIC(CMOVL),
        [CC_GE] = MNEMONIC(CMOVNL), [CC_G] = MNEMONIC(CMOVNLE), [CC_LE] = MNEMONIC(CMOVLE),
        [CC_B] = MNEMONIC(CMOVB),   [CC_AE] = MNEMONIC(CMOVNB)};
    condition_code code = compare_integers(e, op == IR_choose ? e->node->test.condition
                                              : op == IR_min  ? IR_LT
                                                              : IR_GT);
    uint32_t first = op == IR_choose ? 2 : 0;
    bool is_in_place = e->out == reg_of(e, first);
    if (!is_in_place)
        copy_register(e->a, e->out, reg_of(e, first + 1));
    EMIT(e->a, moves[code ^ is_in_place], output(e), input(e, first + is_in_place));
}

/* A NaN sets the flags as "below and equal" does, so the operands go in the order that suits the test. */
static void jump_if_floats(const emission *e, ir_test test, label target)
{
    assembler *a = e->a;
    ir_condition relation = test.condition;
    bool is_less = relation == IR_LT || relation == IR_LE, is_strict = relation == IR_LT || relation == IR_GT;
    bool is_swapped = relation > IR_NE && is_less != test.holds_if_special;
    EMIT(a, e->node->inputs[0]->type == IR_FLOAT ? MNEMONIC(VUCOMISS) : MNEMONIC(VUCOMISD),
         input(e, is_swapped), input(e, !is_swapped));
    if (relation > IR_NE) {
        jump_if(a, test.holds_if_special ? (is_strict ? CC_B : CC_BE) : (is_strict ? CC_A : CC_AE), target);
        return;
    }
    label past = assembler_new_label(a);
    jump_if(a, CC_P, test.holds_if_special ? target : past);
    jump_if(a, relation == IR_EQ ? CC_E : CC_NE, target);
    bind_label(a, past);
}

static void load_layout_id(assembler *a, uint8_t object)
{
    ASM(a, MOV, r32(RAX), memory(object, 0, 4));
    ASM(a, SHR, r32(RAX), immediate(GC_HEADER_LAYOUT_SHIFT));
}

void load_class(assembler *a, uint8_t to, uint8_t object)
{
    load_layout_id(a, object);
    load_number(a, R11, (uintptr_t)class_by_layout);
    ASM(a, MOV, r64(to), indexed(R11, RAX, 8, 0, 8));
}

typedef struct {
    label yes, no; /* one of them is the instruction after the test */
    bool jumps_if_yes;
} ways;

static void jump_on_equality(assembler *a, ways to)
{
    jump_if(a, to.jumps_if_yes ? CC_E : CC_NE, to.jumps_if_yes ? to.yes : to.no);
}

/* The quick test has just compared. Where it says no, the class in rax may still be a subtype of that in r11.
 */
static void search_aside(const emission *e, ways to, const vm_class *known)
{
    assembler *a = e->a;
    label slow = assembler_new_label(a);
    jump_if(a, CC_NE, slow);
    if (to.jumps_if_yes)
        jump(a, to.yes);
    begin_aside(a, slow);
    for (uint64_t bits = known && class_is_interface(known) ? interface_filter_bits(known) : 0; bits;
         bits &= bits - 1) {
        int bit = __builtin_ctzll(bits);
        ASM(a, TEST, memory(RAX, (int64_t)offsetof(vm_class, interface_filter) + bit / 8, 1),
            immediate((int8_t)(1 << bit % 8)));
        jump_if(a, CC_E, to.no);
    }
    pass(e, 0, in_register(RAX));
    pass(e, 1, in_register(R11));
    call_leaf(e, service_is_subtype);
    ASM(a, TEST, r32(RAX), r32(RAX));
    jump_if(a, CC_NE, to.yes);
    jump(a, to.no);
    a->is_aside = false;
}

/* Mirrors have layouts of their own, so the number does not tell that class. */
static void test_class(const emission *e, ir_test test, ways to)
{
    assembler *a = e->a;
    const vm_class *class = test.class;
    if (test.condition <= IR_LACKS_CLASS && class != vm.class_class) {
        load_layout_id(a, reg_of(e, 0));
        ASM(a, CMP, r32(RAX), immediate(class->layout ? gc_layout_id(class->layout) : 0));
        jump_on_equality(a, to);
        return;
    }
    load_class(a, RAX, reg_of(e, 0));
    load_number(a, R11, (uintptr_t) class);
    ASM(a, CMP, memory(RAX, (int64_t)offsetof(vm_class, supertypes[class->supertype_slot]), 8), r64(R11));
    if (class->supertype_slot < CLASS_DISPLAY_DEPTH)
        jump_on_equality(a, to);
    else
        search_aside(e, to, class);
}

/* It is short of registers, so one class waits in xmm15 and the other in the place of an argument. */
static void test_storable(const emission *e, ways to)
{
    assembler *a = e->a;
    ASM(a, TEST, input(e, 0), input(e, 0));
    jump_if(a, CC_E, to.yes);
    load_class(a, RAX, reg_of(e, 1));
    ASM(a, VMOVSD, xmm(XMM15), memory(RAX, offsetof(vm_class, component), 8));
    load_class(a, RAX, reg_of(e, 0));
    pass(e, 0, in_register(RAX));
    copy_register(a, R11, XMM15);
    ASM(a, MOVZX, r32(R11), memory(R11, offsetof(vm_class, supertype_slot), 1));
    ASM(a, MOV, r64(RAX), indexed(RAX, R11, 8, offsetof(vm_class, supertypes), 8));
    copy_register(a, R11, XMM15);
    ASM(a, CMP, r64(RAX), r64(R11));
    ASM(a, MOV, r64(RAX), thread_argument(0));
    search_aside(e, to, NULL);
}

void jump_if_holds(const emission *e, ir_test test, label target)
{
    assembler *a = e->a;
    if (ir_is_floating(e->node->inputs[0]->type)) {
        jump_if_floats(e, test, target);
        return;
    }
    if (test.condition < IR_HAS_CLASS) {
        jump_if(a, compare_integers(e, test.condition), target);
        return;
    }
    label past = assembler_new_label(a);
    ways to = test.condition & 1 ? (ways){past, target, false} : (ways){target, past, true};
    if (test.condition >= IR_STORABLE) {
        test_storable(e, to);
    } else {
        if (!test.is_never_null) {
            ASM(a, TEST, input(e, 0), input(e, 0));
            jump_if(a, CC_E, test.holds_if_special ? target : past);
        }
        test_class(e, test, to);
    }
    bind_label(a, past);
}
