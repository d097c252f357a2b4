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

void compiled_frame_for_each_root(compiled_frame frame, void (*visit)(gc_object **root, void *data),
                                  void *data)
{
    const compiled_code *code = frame.code;
    const site_datum *map = code->data + frame.site->data;
    for (uint32_t i = 1; i <= map->number; i++)
        visit(&compiled_frame_place(frame, map[i])->ref, data);
}
