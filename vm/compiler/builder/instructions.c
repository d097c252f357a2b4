/* Building one instruction. */
#include "vm/compiler/builder/builder.h"
#include "vm/early_free/early_free.h"

#define AS_IR_OP(name, ...) [BC_OP_##name] = IR_##name,
static const uint8_t arithmetic_ops[256] = {VM_BINARY_OPS(AS_IR_OP) VM_UNARY_OPS(AS_IR_OP) AS_IR_OP(l2i, )};

static void build_arithmetic(builder *b, ir_op op)
{
    ir_node *y = ir_signature(op)[2] ? pop(b) : NULL, *x = pop(b);
    if (bc_traits(instruction_of(b)) & BC_THROWS)
        check_divisor(b, y);
    push(b, arithmetic(b, op, x, y));
}

/* The opcode's table says where each slot goes. */
static void build_shuffle(builder *b, const bc_opcode_info *info)
{
    scope *s = b->scope;
    ir_node *popped[4];
    s->top -= info->pop_count;
    for (uint32_t i = 0; i < info->pop_count; i++)
        popped[i] = s->values[s->top + i];
    for (uint32_t i = 0; i < info->push_count; i++)
        s->values[s->top++] = popped[info->pushes[i] - '0'];
}

/* A number is not linked. A dynamic constant that is one has been unboxed into its instruction. */
static ir_node *loaded_constant(builder *b, uint16_t index)
{
    const bc_class *file = b->scope->plan->flow->class;
    ir_type type = ir_type_of(*bc_constant_descriptor(file, index));
    if (type == IR_REF)
        return constant_at(b, words_of(b)[WORD_CONSTANT].pointer, 'L');
    bool is_dynamic = bc_tag_at(file, index) == BC_CONSTANT_DYNAMIC;
    return constant(b, type,
                    is_dynamic ? words_of(b)[WORD_CONSTANT].value
                               : (vm_value){.bits = bc_constant_at(file, index).bits});
}

static ir_node *pop_non_null(builder *b)
{
    ir_node *object = pop(b);
    check_null(b, object);
    return object;
}

/* The instructions that are not part of a family. */
static void build_single(builder *b, const bc_instruction *instruction)
{
    bc_opcode opcode = instruction->opcode;
    switch (opcode) {
    case BC_OP_nop:
        break;
    case BC_OP_aconst_null:
        push(b, null_constant(b));
        break;
    case BC_OP_sipush:
        push(b, int_constant(b, instruction->operand));
        break;
    case BC_OP_lconst_0 ... BC_OP_lconst_1:
        push(b, long_constant(b, opcode - BC_OP_lconst_0));
        break;
    case BC_OP_fconst_0 ... BC_OP_fconst_2:
        push(b, constant(b, IR_FLOAT, (vm_value){.f = (float)(opcode - BC_OP_fconst_0)}));
        break;
    case BC_OP_dconst_0 ... BC_OP_dconst_1:
        push(b, constant(b, IR_DOUBLE, (vm_value){.d = opcode - BC_OP_dconst_0}));
        break;
    case BC_OP_ldc:
    case BC_OP_ldc2_w:
        push(b, loaded_constant(b, (uint16_t)instruction->operand));
        break;
    case BC_OP_iinc: {
        ir_node **local = &b->scope->values[instruction->operand];
        *local = arithmetic(b, IR_iadd, *local, int_constant(b, instruction->extra));
        break;
    }
    case BC_OP_iaload ... BC_OP_saload:
    case BC_OP_iastore ... BC_OP_sastore:
        build_element_access(b);
        break;
    case BC_OP_getstatic ... BC_OP_putfield:
        build_field_access(b);
        break;
    case BC_OP_lcmp ... BC_OP_if_acmpne:
    case BC_OP_ifnull:
    case BC_OP_ifnonnull:
        build_comparison(b);
        break;
    case BC_OP_goto:
        go_to(b, (uint32_t)instruction->operand);
        break;
    case BC_OP_tableswitch:
    case BC_OP_lookupswitch:
        build_switch(b);
        break;
    case BC_OP_checkcast:
    case BC_OP_instanceof:
        build_type_test(b);
        break;
    case BC_OP_arraylength:
        push(b, array_length(b, pop_non_null(b)));
        break;
    case BC_OP_athrow:
        throw_here(b, pop_non_null(b));
        break;
    case BC_OP_monitorenter:
        lock(b, pop_non_null(b), state_before(b));
        break;
    case BC_OP_monitorexit:
        add(b, IR_unlock, IR_VOID, 1, (ir_node *[]){pop(b)});
        break;
    default:
        vm_fatal("the compiler does not know %s", bc_opcode_table[opcode].name);
    }
}

/* The class whose initialisation is all that kept the linker from finishing this instruction, or NULL. */
static const vm_class *awaited_class(const builder *b)
{
    const vm_word *words = words_of(b);
    switch (instruction_of(b)->opcode) {
    case BC_OP_getstatic:
    case BC_OP_putstatic:
        return words[WORD_CONSTANT].pointer
                   ? ((vm_field *)resolved(b, (uint32_t)instruction_of(b)->operand))->owner
                   : NULL;
    case BC_OP_invokestatic:
        return words[WORD_TARGET].pointer ? ((vm_method *)words[WORD_TARGET].pointer)->owner : NULL;
    case BC_OP_new:
        return words[WORD_CONSTANT].pointer ? class_to_allocate(words) : NULL;
    default:
        return NULL;
    }
}

/* While a class is being initialised, only the thread that does so may use it. */
static bool is_ready(builder *b)
{
    if (!b->scope->plan->code.copies[b->scope->at] || instruction_is_linked(method_of(b), words_of(b)))
        return true;
    const vm_class *class = awaited_class(b);
    if (class && !class_is_initialized(class)) {
        ir_access access = {.type = 'J', .alias = IR_ALIAS_UNKNOWN, .is_pinned = true};
        ir_node *initializer = load(b, access, address_constant(b, &class->initializer), NULL);
        guard(b, compare(IR_EQ, initializer, pure(b, IR_thread, IR_LONG, NULL, NULL)), FAILED_PROFILE);
    }
    return class;
}

void build_instruction(builder *b)
{
    const bc_instruction *instruction = instruction_of(b);
    bc_opcode opcode = instruction->opcode;
    unsigned traits = bc_traits(instruction);
    if (traits & BC_LOADS)
        push(b, b->scope->values[instruction->operand]);
    else if (traits & BC_STORES)
        b->scope->values[instruction->operand] = pop(b);
    else if (traits & BC_RETURNS)
        build_return(b);
    else if (!is_ready(b))
        exit_before(b);
    else if (traits & BC_CALLS)
        build_call(b);
    else if (traits & BC_SHUFFLES)
        build_shuffle(b, &bc_opcode_table[opcode]);
    else if (traits & BC_ALLOCATES)
        build_allocation(b);
    else if (arithmetic_ops[opcode] && (opcode < BC_OP_lcmp || opcode > BC_OP_dcmpg))
        build_arithmetic(b, arithmetic_ops[opcode]);
    else
        build_single(b, instruction);
}
