/* Vector loops, in AVX2. Like a call, one has all the registers to itself. */
#include "vm/compiler/x86_64/emit.h"

#define BY_WIDTH(name)                                                             \
    {                                                                              \
        MNEMONIC(name##B), MNEMONIC(name##W), MNEMONIC(name##D), MNEMONIC(name##Q) \
    }
#define BITWISE(name)                                                  \
    {                                                                  \
        MNEMONIC(name), MNEMONIC(name), MNEMONIC(name), MNEMONIC(name) \
    }

/* By the logarithm of a lane's bytes. */
// clang-format off
static const ZydisMnemonic forms[IR_OP_COUNT][4] = {
    [IR_iadd] = BY_WIDTH(VPADD), [IR_ladd] = BY_WIDTH(VPADD),
    [IR_isub] = BY_WIDTH(VPSUB), [IR_lsub] = BY_WIDTH(VPSUB),
    [IR_iand] = BITWISE(VPAND),  [IR_land] = BITWISE(VPAND),
    [IR_ior]  = BITWISE(VPOR),   [IR_lor]  = BITWISE(VPOR),
    [IR_ixor] = BITWISE(VPXOR),  [IR_lxor] = BITWISE(VPXOR),
    [IR_imul][1]  = MNEMONIC(VPMULLW), [IR_imul][2]  = MNEMONIC(VPMULLD),
    [IR_ishl][2]  = MNEMONIC(VPSLLVD), [IR_lshl][3]  = MNEMONIC(VPSLLVQ),
    [IR_iushr][2] = MNEMONIC(VPSRLVD), [IR_lushr][3] = MNEMONIC(VPSRLVQ),
    [IR_ishr][2]  = MNEMONIC(VPSRAVD),
    [IR_min][2]   = MNEMONIC(VPMINSD), [IR_max][2]   = MNEMONIC(VPMAXSD),
    [IR_fadd][2]  = MNEMONIC(VADDPS),  [IR_dadd][3]  = MNEMONIC(VADDPD),
    [IR_fsub][2]  = MNEMONIC(VSUBPS),  [IR_dsub][3]  = MNEMONIC(VSUBPD),
    [IR_fmul][2]  = MNEMONIC(VMULPS),  [IR_dmul][3]  = MNEMONIC(VMULPD),
    [IR_fdiv][2]  = MNEMONIC(VDIVPS),  [IR_ddiv][3]  = MNEMONIC(VDIVPD),
};
// clang-format on

static const ZydisMnemonic broadcasts[] = BY_WIDTH(VPBROADCAST);
static const uint8_t address_registers[MOST_VECTOR_ACCESSES] = {RCX, RDX, RBX, RSI, RDI, R8, R9, R10};

bool machine_has_vector_form(ir_op op, uint32_t lane_bytes)
{
    return __builtin_cpu_supports("avx2") && forms[op][__builtin_ctz(lane_bytes)];
}

static operand vector(uint8_t number)
{
    return sized(FIRST_FLOAT_REGISTER + number, VECTOR_BYTES);
}

static bool is_access(const ir_vector_step *step)
{
    return step->op == IR_load || step->op == IR_store;
}

static void load_lanes(assembler *a, const ir_vector_step *step, operand place, uint8_t lane_bytes)
{
    static const ZydisMnemonic extensions[128][4] = {
        ['B'] = {0, MNEMONIC(VPMOVSXBW), MNEMONIC(VPMOVSXBD), MNEMONIC(VPMOVSXBQ)},
        ['Z'] = {0, MNEMONIC(VPMOVZXBW), MNEMONIC(VPMOVZXBD), MNEMONIC(VPMOVZXBQ)},
        ['S'] = {0, 0, MNEMONIC(VPMOVSXWD), MNEMONIC(VPMOVSXWQ)},
        ['C'] = {0, 0, MNEMONIC(VPMOVZXWD), MNEMONIC(VPMOVZXWQ)},
        ['I'] = {0, 0, 0, MNEMONIC(VPMOVSXDQ)},
        ['F'] = {0, 0, 0, MNEMONIC(VPMOVSXDQ)}};
    int width = __builtin_ctz(lane_bytes);
    if (step->is_fixed)
        EMIT(a, broadcasts[width], vector(step->out), memory(place.base, 0, lane_bytes));
    else
        EMIT(a, extensions[(int)step->access.type][width] ?: MNEMONIC(VMOVDQU), vector(step->out), place);
}

static void set_up(assembler *a, const ir_vector_loop *loop)
{
    const uint8_t *address = address_registers;
    for (const ir_vector_step *step = loop->steps; step < loop->steps + loop->step_count; step++) {
        if (is_access(step)) {
            ASM(a, MOV, r64(RAX), thread_argument(step->input));
            ASM(a, MOV, r32(R11), resized(thread_argument(step->input + 1), 4));
            ASM(a, LEA, r64(*address), indexed(RAX, R11, 1 << step->access.shift, step->access.offset, 8));
            address++;
        } else if (step->op == IR_parameter || step->op == IR_phi) {
            EMIT(a, broadcasts[__builtin_ctz(loop->lane_bytes)], vector(step->out),
                 resized(thread_argument(step->input), loop->lane_bytes));
        }
    }
}

/* The trips done so far are in rax. */
static void emit_steps(assembler *a, const ir_vector_loop *loop)
{
    const uint8_t *address = address_registers;
    for (const ir_vector_step *step = loop->steps; step < loop->steps + loop->step_count; step++) {
        if (is_access(step)) {
            uint8_t bytes = 1 << step->access.shift;
            operand place = indexed(*address++, RAX, bytes, 0, VECTOR_BYTES / loop->lane_bytes * bytes);
            if (step->op == IR_load)
                load_lanes(a, step, place, loop->lane_bytes);
            else
                ASM(a, VMOVDQU, place, vector(step->x));
        } else if (step->op != IR_parameter && step->op != IR_phi) {
            EMIT(a, forms[step->op][__builtin_ctz(loop->lane_bytes)], vector(step->out), vector(step->x),
                 vector(step->y));
        }
    }
}

/* If the thread is asked to stop, it leaves the rest to the plain loop, which has a poll. */
void emit_vector_loop(const emission *e)
{
    assembler *a = e->a;
    const ir_vector_loop *loop = e->node->vector_loop;
    int lanes = VECTOR_BYTES / loop->lane_bytes;
    label done = assembler_new_label(a);
    for (uint32_t i = 0; i < e->node->input_count; i++)
        pass(e, i, e->in[i]);
    set_up(a, loop);
    ASM(a, MOV, r64(R11), thread_argument(0));
    ASM(a, XOR, r32(RAX), r32(RAX));
    ASM(a, SUB, r64(R11), immediate(lanes));
    jump_if(a, CC_L, done);
    align_code(a, 32);
    label again = label_here(a);
    emit_steps(a, loop);
    ASM(a, ADD, r64(RAX), immediate(lanes));
    ASM(a, CMP, IN_MUTATOR(stop_requested), immediate(0));
    jump_if(a, CC_NE, done);
    ASM(a, CMP, r64(RAX), r64(R11));
    jump_if(a, CC_LE, again);
    bind_label(a, done);
    for (const ir_vector_step *step = loop->steps; step < loop->steps + loop->step_count; step++)
        if (step->op == IR_phi)
            ASM(a, VMOVDQU, resized(thread_argument(0), VECTOR_BYTES), vector(step->out));
    BARE(a, VZEROUPPER);
    ASM(a, MOV, output(e), r32(RAX));
}
