/* In place of the back end, on processors that have none. The compiler is then off, so only the first two
 * run. */
#include "vm/compiler/backend/generate.h"

bool machine_is_supported(void)
{
    return false;
}

bool compiler_recover_from_fault(ucontext_t *interrupted UNUSED)
{
    return false;
}

bool machine_has_vector_form(ir_op op UNUSED, uint32_t lane_bytes UNUSED)
{
    abort();
}

bool machine_make_stubs(void)
{
    abort();
}

generated_code generate_code(ir_graph *graph UNUSED, const constant_object_place *objects UNUSED)
{
    abort();
}

const uint8_t *link_code(const generated_code *generated UNUSED)
{
    abort();
}

void print_code(const ir_graph *graph UNUSED, const compiled_code *code UNUSED)
{
    abort();
}
