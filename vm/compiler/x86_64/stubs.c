/* The code between compiled frames and C. At the start of each stub, rsp points to a return address. */
#include "vm/compiler/runtime/code_memory.h"
#include "vm/compiler/runtime/compiled_frame.h"
#include "vm/compiler/x86_64/emit.h"
#include "vm/interp/frame.h"
#include <cpuid.h>

/* Room for every register below the return address, and a word more to align the stack for C. */
enum { SAVE_BYTES = (REGISTER_COUNT + 1) * 8 };

local_stubs x86_stubs;

/* The level that psABI calls x86-64-v3, which processors have had since 2013. */
bool machine_is_supported(void)
{
    unsigned eax, ebx, ecx, edx;
    bool has_lzcnt = __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) && ecx & bit_LZCNT;
    return has_lzcnt && __builtin_cpu_supports("avx") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
}

static void transfer_registers(assembler *a, register_set registers, bool is_saving)
{
    for (; registers; registers &= registers - 1) {
        uint8_t reg = (uint8_t)__builtin_ctz(registers);
        operand place = memory(RSP, SAVE_BYTES - 8 - 8 * reg, 8);
        EMIT(a, reg >= FIRST_FLOAT_REGISTER ? MNEMONIC(VMOVSD) : MNEMONIC(MOV), is_saving ? place : r64(reg),
             is_saving ? r64(reg) : place);
    }
}

static void transfer_arguments(assembler *a, bool is_saving)
{
    for (uint32_t i = 0; i < REGISTER_ARGUMENTS; i++)
        ASM(a, MOV, is_saving ? thread_argument(i) : r64(argument_registers[i]),
            is_saving ? r64(argument_registers[i]) : thread_argument(i));
}

static void set_anchor(assembler *a)
{
    ASM(a, MOV, r64(R11), IN_THREAD(frame));
    ASM(a, MOV, memory(R11, offsetof(vm_frame, slots), 8), r64(RSP));
}

static void call_with_thread(assembler *a, const void *function)
{
    copy_register(a, RDI, R15);
    load_number(a, RAX, (uintptr_t)function);
    ASM(a, CALL, r64(RAX));
}

static void return_unless_thrown(assembler *a, label otherwise)
{
    ASM(a, CMP, IN_THREAD(exception), immediate(0));
    jump_if(a, CC_NE, otherwise);
    BARE(a, RET);
}

static label begin_stub(assembler *a)
{
    align_code(a, 16);
    return label_here(a);
}

static label make_enter(assembler *a)
{
    static const uint8_t preserved[] = {RBX, RBP, R12, R13, R14, R15, RAX /* for alignment */};
    label start = begin_stub(a);
    for (size_t i = 0; i < COUNT_OF(preserved); i++)
        ASM(a, PUSH, r64(preserved[i]));
    copy_register(a, R15, RDI);
    ASM(a, MOV, r64(R14), IN_THREAD(mutator));
    copy_register(a, R11, RSI);
    copy_register(a, RAX, RDX);
    transfer_arguments(a, false);
    ASM(a, CALL, r64(R11));
    for (size_t i = COUNT_OF(preserved); i-- > 0;)
        ASM(a, POP, r64(preserved[i] == RAX ? RCX : preserved[i]));
    BARE(a, RET);
    return start;
}

static label make_unwind(assembler *a)
{
    label start = begin_stub(a);
    copy_register(a, RSI, RSP);
    ASM(a, PUSH, r64(RAX));
    call_with_thread(a, service_unwind);
    copy_register(a, RSP, RDX);
    ASM(a, JMP, r64(RAX));
    return start;
}

static label make_exit(assembler *a, label unwind)
{
    label start = begin_stub(a);
    ASM(a, SUB, r64(RSP), immediate(SAVE_BYTES));
    transfer_registers(a, allocatable_registers | 1u << RAX, true);
    ASM(a, LEA, r64(RSI), memory(RSP, SAVE_BYTES, 8));
    call_with_thread(a, service_exit);
    copy_register(a, RSP, RDX);
    return_unless_thrown(a, unwind);
    return start;
}

static label make_lazy_exit(assembler *a, label exit)
{
    label start = begin_stub(a);
    ASM(a, PUSH, memory(RSP, 0, 8));
    jump(a, exit);
    return start;
}

/* If the service throws, the interpreter takes over, at the instruction. */
static label make_call_service(assembler *a, register_set saved, label exit)
{
    label start = begin_stub(a);
    set_anchor(a);
    ASM(a, SUB, r64(RSP), immediate(SAVE_BYTES));
    transfer_registers(a, saved, true);
    copy_register(a, RDI, R15);
    ASM(a, LEA, r64(RSI), thread_argument(0));
    ASM(a, CALL, r64(RAX));
    transfer_registers(a, saved, false);
    ASM(a, ADD, r64(RSP), immediate(SAVE_BYTES));
    return_unless_thrown(a, exit);
    return start;
}

static label make_uncompiled_entry(assembler *a, label unwind)
{
    label start = begin_stub(a);
    set_anchor(a);
    transfer_arguments(a, true);
    copy_register(a, RSI, RAX);
    ASM(a, PUSH, r64(RAX));
    call_with_thread(a, service_call_uncompiled);
    ASM(a, POP, r64(RCX));
    return_unless_thrown(a, unwind);
    return start;
}

static label make_call_again(assembler *a)
{
    label start = begin_stub(a);
    transfer_arguments(a, false);
    ASM(a, JMP, memory(RAX, offsetof(vm_method, compiled_entry), 8));
    return start;
}

bool machine_make_stubs(void)
{
    bc_arena arena = {0};
    assembler *a = assembler_create(&arena);
    label enter = make_enter(a), unwind = make_unwind(a), exit = make_exit(a, unwind),
          lazy_exit = make_lazy_exit(a, exit);
    label saving_general = make_call_service(a, registers_for(IR_INT), exit);
    label saving_all = make_call_service(a, allocatable_registers, exit);
    label uncompiled_entry = make_uncompiled_entry(a, unwind), call_again = make_call_again(a);
    label open_run = begin_stub(a);
    emit_opening_of_run(a);

    const uint8_t *start = code_memory_allocate(assembler_size(a), NULL);
    bool is_made = start && code_memory_write(start, assembler_link(a, start), assembler_size(a));
    if (is_made) {
#define ADDRESS(stub) (start + assembler_offset_of_label(a, stub))
        stubs = (machine_stubs){(__typeof__(stubs.enter))ADDRESS(enter), ADDRESS(exit), ADDRESS(lazy_exit)};
        x86_stubs = (local_stubs){ADDRESS(unwind),
                                  {ADDRESS(saving_general), ADDRESS(saving_all)},
                                  ADDRESS(call_again),
                                  ADDRESS(open_run)};
        vm.uncompiled_entry = ADDRESS(uncompiled_entry);
    }
    bc_arena_free(&arena);
    return is_made;
}

/* See mark_fault. The interpreter then makes the access again, and throws. */
bool compiler_recover_from_fault(ucontext_t *interrupted)
{
    greg_t *registers = interrupted->uc_mcontext.gregs;
    uintptr_t return_address = (uintptr_t)registers[REG_RIP] + 1;
    const compiled_code *code = code_memory_owner(return_address);
    if (!code || !code_site_at(code, return_address))
        return false;
    *(uintptr_t *)(registers[REG_RSP] -= 8) = return_address;
    registers[REG_RIP] = (greg_t)stubs.exit;
    return true;
}
