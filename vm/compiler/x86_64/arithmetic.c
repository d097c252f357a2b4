/* Arithmetic and conversions. The rare and awkward cases call the function that folds constants. */
#include "vm/compiler/x86_64/emit.h"

static bool is_output(const emission *e, uint32_t index)
{
    return e->in[index].kind == IN_REGISTER && reg_of(e, index) == e->out;
}

static operand scratch(const emission *e, uint8_t reg)
{
    return sized(reg, ir_size_bytes(e->node->type));
}

static void emit_two_address(const emission *e, ZydisMnemonic mnemonic, bool commutes)
{
    if (!is_output(e, 1) || is_output(e, 0)) {
        copy_register(e->a, e->out, reg_of(e, 0));
        EMIT(e->a, mnemonic, output(e), input(e, 1));
    } else if (commutes) {
        EMIT(e->a, mnemonic, output(e), input(e, 0));
    } else {
        copy_register(e->a, RAX, reg_of(e, 0));
        EMIT(e->a, mnemonic, scratch(e, RAX), input(e, 1));
        copy_register(e->a, e->out, RAX);
    }
}

static void emit_in_place(const emission *e, ZydisMnemonic mnemonic)
{
    copy_register(e->a, e->out, reg_of(e, 0));
    EMIT(e->a, mnemonic, output(e));
}

static void emit_add(const emission *e)
{
    if (is_output(e, 0) || is_output(e, 1))
        emit_two_address(e, MNEMONIC(ADD), true);
    else if (e->in[1].kind == IN_CONSTANT)
        ASM(e->a, LEA, output(e), memory(reg_of(e, 0), input(e, 1).number, 8));
    else
        ASM(e->a, LEA, output(e), indexed(reg_of(e, 0), reg_of(e, 1), 1, 0, 8));
}

static void emit_shift(const emission *e, ZydisMnemonic by_constant, ZydisMnemonic by_register)
{
    if (e->in[1].kind == IN_CONSTANT) {
        copy_register(e->a, e->out, reg_of(e, 0));
        EMIT(e->a, by_constant, output(e),
             immediate(input(e, 1).number & (8 * ir_size_bytes(e->node->type) - 1)));
    } else {
        EMIT(e->a, by_register, output(e), input(e, 0), scratch(e, reg_of(e, 1)));
    }
}

/* Division and wide multiplication write rdx, which waits in r11 meanwhile. Gives the second operand. */
static operand borrow_rdx(const emission *e)
{
    copy_register(e->a, R11, RDX);
    copy_register(e->a, RAX, reg_of(e, 0));
    return reg_of(e, 1) == RDX ? scratch(e, R11) : input(e, 1);
}

static void return_rdx(const emission *e, uint8_t result)
{
    copy_register(e->a, RAX, result);
    copy_register(e->a, RDX, R11);
    copy_register(e->a, e->out, RAX);
}

static void evaluate_in_c(const emission *e)
{
    for (uint32_t i = 0; i < e->node->input_count; i++)
        pass(e, i, e->in[i]);
    pass_number(e, 2, e->node->op);
    call_leaf(e, service_evaluate);
    copy_register(e->a, e->out, RAX);
}

/* The processor traps on the least number over -1. */
static void emit_division(const emission *e, uint8_t result)
{
    assembler *a = e->a;
    label slow = assembler_new_label(a);
    ASM(a, CMP, input(e, 1), immediate(-1));
    jump_if(a, CC_E, slow);
    operand divisor = borrow_rdx(e);
    encode(a, e->node->type == IR_LONG ? MNEMONIC(CQO) : MNEMONIC(CDQ), false, 0, NULL);
    ASM(a, IDIV, divisor);
    return_rdx(e, result);
    begin_aside(a, slow);
    evaluate_in_c(e);
    end_aside(a);
}

/* What does not fit gives the least number, and subtracting 1 from that overflows. */
static void emit_truncation(const emission *e, ZydisMnemonic mnemonic)
{
    label slow = assembler_new_label(e->a);
    EMIT(e->a, mnemonic, output(e), input(e, 0));
    ASM(e->a, CMP, output(e), immediate(1));
    jump_if(e->a, CC_O, slow);
    begin_aside(e->a, slow);
    evaluate_in_c(e);
    end_aside(e->a);
}

static void emit_on_sign_bit(const emission *e, ZydisMnemonic mnemonic)
{
    load_number(e->a, RAX, UINT64_C(1) << (8 * ir_size_bytes(e->node->type) - 1));
    copy_register(e->a, XMM15, RAX);
    EMIT(e->a, mnemonic, output(e), xmm(XMM15), input(e, 0));
}

/* These merge their result into another register, and one that has just been cleared holds nothing up. */
static void emit_from_integer(const emission *e)
{
    ASM(e->a, VXORPS, xmm(XMM15), xmm(XMM15), xmm(XMM15));
    EMIT(e->a, e->node->type == IR_FLOAT ? MNEMONIC(VCVTSI2SS) : MNEMONIC(VCVTSI2SD), output(e), xmm(XMM15),
         input(e, 0));
}

static void emit_bit_count(const emission *e, ZydisMnemonic mnemonic)
{
    EMIT(e->a, mnemonic, sized(e->out, input(e, 0).size), input(e, 0));
}

static void emit_three_way(const emission *e)
{
    ASM(e->a, CMP, input(e, 0), input(e, 1));
    ASM(e->a, SETNLE, sized(RAX, 1));
    ASM(e->a, SETL, sized(R11, 1));
    ASM(e->a, SUB, sized(RAX, 1), sized(R11, 1));
    ASM(e->a, MOVSX, output(e), sized(RAX, 1));
}

static void emit_rounding(const emission *e, int mode)
{
    enum { QUIETLY = 8 };
    ASM(e->a, VROUNDSD, output(e), input(e, 0), input(e, 0), immediate(mode | QUIETLY));
}

static void emit_multiply_add(const emission *e)
{
    copy_register(e->a, XMM15, reg_of(e, 2));
    EMIT(e->a, e->node->type == IR_FLOAT ? MNEMONIC(VFMADD231SS) : MNEMONIC(VFMADD231SD), xmm(XMM15),
         input(e, 0), input(e, 1));
    copy_register(e->a, e->out, XMM15);
}

void emit_arithmetic(const emission *e)
{
    static const ZydisMnemonic float_operations[] = {MNEMONIC(VADDSS), MNEMONIC(VADDSD), MNEMONIC(VSUBSS),
                                                     MNEMONIC(VSUBSD), MNEMONIC(VMULSS), MNEMONIC(VMULSD),
                                                     MNEMONIC(VDIVSS), MNEMONIC(VDIVSD)};
    assembler *a = e->a;
    ir_op op = e->node->op;
    // clang-format off
    switch (op) {
    case IR_iadd:  case IR_ladd:  emit_add(e); break;
    case IR_isub:  case IR_lsub:  emit_two_address(e, MNEMONIC(SUB), false); break;
    case IR_iand:  case IR_land:  emit_two_address(e, MNEMONIC(AND), true); break;
    case IR_ior:   case IR_lor:   emit_two_address(e, MNEMONIC(OR), true); break;
    case IR_ixor:  case IR_lxor:  emit_two_address(e, MNEMONIC(XOR), true); break;
    case IR_idiv:  case IR_ldiv:  emit_division(e, RAX); break;
    case IR_irem:  case IR_lrem:  emit_division(e, RDX); break;
    case IR_ishl:  case IR_lshl:  emit_shift(e, MNEMONIC(SHL), MNEMONIC(SHLX)); break;
    case IR_ishr:  case IR_lshr:  emit_shift(e, MNEMONIC(SAR), MNEMONIC(SARX)); break;
    case IR_iushr: case IR_lushr: emit_shift(e, MNEMONIC(SHR), MNEMONIC(SHRX)); break;
    case IR_ineg:  case IR_lneg:  emit_in_place(e, MNEMONIC(NEG)); break;
    case IR_imul:  case IR_lmul:
        if (e->in[1].kind == IN_CONSTANT)
            ASM(a, IMUL, output(e), input(e, 0), input(e, 1));
        else
            emit_two_address(e, MNEMONIC(IMUL), true);
        break;
    case IR_multiply_high:
        ASM(a, IMUL, borrow_rdx(e));
        return_rdx(e, RDX);
        break;
    case IR_min: case IR_max: case IR_choose: emit_choice(e); break;
    case IR_lcmp:           emit_three_way(e); break;
    case IR_rotate_right:   ASM(a, RORX, output(e), input(e, 0), input(e, 1)); break;
    case IR_reverse_bytes:  emit_in_place(e, MNEMONIC(BSWAP)); break;
    case IR_bit_count:      emit_bit_count(e, MNEMONIC(POPCNT)); break;
    case IR_leading_zeros:  emit_bit_count(e, MNEMONIC(LZCNT)); break;
    case IR_trailing_zeros: emit_bit_count(e, MNEMONIC(TZCNT)); break;

    case IR_fadd ... IR_ddiv:   EMIT(a, float_operations[op - IR_fadd], output(e), input(e, 0), input(e, 1)); break;
    case IR_fneg: case IR_dneg: emit_on_sign_bit(e, MNEMONIC(VXORPS)); break;
    case IR_abs:                emit_on_sign_bit(e, MNEMONIC(VANDNPS)); break;
    case IR_sqrt:               ASM(a, VSQRTSD, output(e), input(e, 0), input(e, 0)); break;
    case IR_multiply_add:       emit_multiply_add(e); break;
    case IR_rint:               emit_rounding(e, 0); break;
    case IR_floor:              emit_rounding(e, 1); break;
    case IR_ceil:               emit_rounding(e, 2); break;

    case IR_i2b: ASM(a, MOVSX, output(e), sized(reg_of(e, 0), 1)); break;
    case IR_i2c: ASM(a, MOVZX, output(e), sized(reg_of(e, 0), 2)); break;
    case IR_i2s: ASM(a, MOVSX, output(e), sized(reg_of(e, 0), 2)); break;
    case IR_i2l: ASM(a, MOVSXD, output(e), input(e, 0)); break;
    case IR_l2i: ASM(a, MOV, output(e), r32(reg_of(e, 0))); break;
    case IR_f2d: ASM(a, VCVTSS2SD, output(e), input(e, 0), input(e, 0)); break;
    case IR_d2f: ASM(a, VCVTSD2SS, output(e), input(e, 0), input(e, 0)); break;
    case IR_f2i: case IR_f2l: emit_truncation(e, MNEMONIC(VCVTTSS2SI)); break;
    case IR_d2i: case IR_d2l: emit_truncation(e, MNEMONIC(VCVTTSD2SI)); break;
    case IR_i2f: case IR_i2d: case IR_l2f: case IR_l2d: emit_from_integer(e); break;
    case IR_reinterpret:
        EMIT(a, ir_size_bytes(e->node->type) == 4 ? MNEMONIC(VMOVD) : MNEMONIC(VMOVQ), output(e), input(e, 0));
        break;
    default:
        evaluate_in_c(e);
    }
    // clang-format on
}
