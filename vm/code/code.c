#include "vm/code/code.h"

vm_word op_handlers[OP_COUNT];

const vm_site *method_site_at(const vm_method *method, const vm_word *pc)
{
    if (pc_is_stub(pc))
        return NULL;
    const vm_code *code = method->code;
    uint32_t word = (uint32_t)(pc - code->words);
    const vm_site *low = code->sites;
    for (uint32_t count = code->site_count; count > 1; count -= count / 2)
        low += low[count / 2].word <= word ? count / 2 : 0;
    return code->site_count && low->word == word ? low : NULL;
}

/* A newcomer takes an empty place, or now and then that of a receiver which has proved rare. */
void dispatch_note_other(vm_dispatch *dispatch, uint32_t layout_id)
{
    enum { RARITY = 16 };
    uint32_t *counts = dispatch->counts, others = profile_read(&counts[PROFILED_RECEIVERS]);
    uint32_t rarer = profile_read(&counts[1]) < profile_read(&counts[0]);
    uint32_t count = profile_read(&counts[rarer]);
    if (count == 0 || (others % RARITY == 0 && count < others / RARITY)) {
        profile_write(&dispatch->layout_ids[rarer], layout_id);
        profile_write(&counts[rarer], 1);
        profile_write(&counts[PROFILED_RECEIVERS], others + count);
    } else {
        profile_count(&counts[PROFILED_RECEIVERS]);
    }
}

static void map_check(const vm_reference_map *map, uint32_t frame_slots)
{
    VM_CHECK(map->dead <= map->passed && map->passed <= map->lasting && map->lasting <= map->count);
    for (uint32_t i = 0; i < map->count; i++)
        VM_CHECK(map->slots[i] < frame_slots);
}

void code_check(const vm_code *code, uint32_t word_count, uint32_t frame_slots)
{
    VM_CHECK(code->exception_slot < frame_slots && code->lock_slot <= code->exception_slot);
    for (const vm_site *site = code->sites; site < code->sites + code->site_count; site++) {
        VM_CHECK(site->word < word_count && site->previous_words <= site->word);
        VM_CHECK(site == code->sites || site[-1].word < site->word);
        map_check(site_map(code, site), frame_slots);
    }
    for (const vm_handler *handler = code->handlers; handler < code->handlers + code->handler_count;
         handler++)
        VM_CHECK(handler->start < handler->end && handler->word < word_count);
}
