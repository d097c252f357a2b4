#include "vm/compiler/runtime/compiled_frame.h"
#include "vm/compiler/runtime/code_memory.h"

machine_stubs stubs;

const compiled_site *code_site_at(const compiled_code *code, uintptr_t return_address)
{
    uintptr_t offset = return_address - (uintptr_t)code->start;
    const compiled_site *low = code->sites;
    for (uint32_t count = code->site_count; count > 1; count -= count / 2)
        low += low[count / 2].offset <= offset ? count / 2 : 0;
    return code->site_count && low->offset == offset ? low : NULL;
}

compiled_frame compiled_frame_at(uintptr_t *sp)
{
    uintptr_t return_address = !sp ? 0 : compiled_frame_is_invalid(sp) ? sp[1] : sp[0];
    compiled_code *code = code_memory_owner(return_address);
    const compiled_site *site = code ? code_site_at(code, return_address) : NULL;
    VM_CHECK(site || !code);
    return (compiled_frame){sp, code, site};
}
