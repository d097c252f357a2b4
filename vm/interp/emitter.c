#include "vm/interp/emitter.h"
#include "bytecode/locking.h"
#include "vm/interp/pairs.h"
#include <string.h>

enum { NO_SLOT = UINT16_MAX, SPARE_POSITIONS = 2 /* for an appendix or a swap, and a void result */ };

typedef struct {
    uint32_t field_byte, instruction_word, target;
} pending_jump;

static void enlarge(growing_array *array, size_t more_bytes)
{
    array->capacity_bytes = 2 * (array->used_bytes + more_bytes);
    char *larger = vm_reallocate(array->is_on_heap ? array->items : NULL, array->capacity_bytes);
    if (!array->is_on_heap)
        memcpy(larger, array->items, array->used_bytes);
    array->items = larger;
    array->is_on_heap = true;
}

static growing_array new_array(emitter *e, size_t capacity_bytes)
{
    return (growing_array){bc_arena_allocate(&e->scratch, capacity_bytes), .capacity_bytes = capacity_bytes};
}

static void free_array(const growing_array *array)
{
    if (array->is_on_heap)
        free(array->items);
}

static inline void *grow(growing_array *array, size_t size_bytes)
{
    if (UNLIKELY(array->used_bytes + size_bytes > array->capacity_bytes))
        enlarge(array, size_bytes);
    array->used_bytes += size_bytes;
    return array->items + array->used_bytes - size_bytes;
}

#define APPEND(array, type, count) ((type *)grow(array, sizeof(type) * (count)))
#define LENGTH(array, type) ((uint32_t)((array)->used_bytes / sizeof(type)))

/* ---- The frame ---- */

/* Each argument takes one slot, whatever its width, and locals that the code never names take none. */
static uint32_t place_locals(emitter *e)
{
    uint32_t count = 0, local = 0, max_locals = e->flow->code.max_locals;
    e->local_slots =
        memset(BC_NEW(&e->scratch, uint16_t, max_locals + 1), 0xff, sizeof(uint16_t) * max_locals);
    if (!method_is_static(e->method))
        e->local_slots[local++] = (uint16_t)count++;
    FOR_EACH_PARAMETER(type, e->method->descriptor) {
        e->local_slots[local] = (uint16_t)count++;
        local += *type == 'J' || *type == 'D' ? 2 : 1;
    }
    unsigned all_traits = 0;
    for (uint32_t i = 0; i < e->flow->instruction_count; i++) {
        const bc_instruction *instruction = &e->flow->instructions[i];
        all_traits |= bc_traits(instruction);
        if (instruction->opcode == BC_OP_monitorenter || instruction->opcode == BC_OP_monitorexit)
            e->checks_locking = true;
        if (bc_traits(instruction) & BC_STORES && e->local_slots[instruction->operand] == NO_SLOT)
            e->local_slots[instruction->operand] = (uint16_t)count++;
    }
    e->may_free_early = vm.options.early_free && all_traits & BC_ALLOCATES;
    return count;
}

static uint32_t deepest_stack(const emitter *e)
{
    int32_t deepest = 0;
    for (uint32_t i = 0; i < e->flow->instruction_count; i++) {
        int32_t depth = bc_frames_depth(e->frames, i);
        deepest = depth > deepest ? depth : deepest;
    }
    return (uint32_t)deepest;
}

bool emitter_start(emitter *e)
{
    const bc_code *code = &e->flow->code;
    uint32_t locals = place_locals(e), positions = deepest_stack(e) + SPARE_POSITIONS;
    uint32_t first_home = locals + !!(e->method->access & BC_ACC_SYNCHRONIZED);
    if (first_home + positions >= NO_SLOT)
        return false;
    e->checks_locking = e->checks_locking && !bc_locking_is_balanced(&e->scratch, e->flow);
    e->lock_slot = (uint16_t)locals;
    e->first_home = (uint16_t)first_home;
    e->frame_slots = (uint16_t)(first_home + positions);
    e->stack = BC_NEW(&e->scratch, operand, positions);
    e->labels = BC_NEW(&e->scratch, uint32_t, e->flow->instruction_count);
    e->reference_bits = BC_NEW(&e->scratch, uint64_t, (code->max_locals + code->max_stack) / 64 + 1);
    e->slot_uses = BC_NEW(&e->scratch, slot_use, e->frame_slots);
    /* Enough for most methods. */
    size_t count = e->flow->instruction_count + 8;
    e->words = new_array(e, count * SHORT_WORDS * sizeof(vm_word));
    e->sites = new_array(e, count / 2 * sizeof(vm_site));
    e->maps = new_array(e, (2 * count + e->frame_slots) * sizeof(uint16_t));
    e->jumps = new_array(e, count / 8 * sizeof(pending_jump));
    return true;
}

/* ---- Output ---- */

static vm_site *last_site(const emitter *e)
{
    return e->sites.used_bytes ? (vm_site *)(e->sites.items + e->sites.used_bytes) - 1 : NULL;
}

/* An instruction that is yet to be linked learns its follower from its site. */
static void pair_with_previous(emitter *e, uint8_t follower)
{
    if (!follower || !e->words.used_bytes || e->copies)
        return;
    if (e->last_op == OP_link)
        ((vm_site *)e->sites.items)[e->last_link_site].next_follower = follower;
    else
        ((vm_word *)e->words.items)[e->last_word].handler = handler_before(e->last_op, follower);
}

vm_word *emit(emitter *e, vm_op op, uint32_t count)
{
    pair_with_previous(e, follower_of(op, e->may_free_early));
    e->last_op = op;
    e->last_word = LENGTH(&e->words, vm_word);
    if (op == OP_link)
        e->last_link_site = LENGTH(&e->sites, vm_site) - 1;
    vm_word *words = APPEND(&e->words, vm_word, count);
    words[0] = *op_stub(op);
    for (uint32_t i = 1; i < count; i++)
        words[i].value = VM_VOID;
    return words;
}

void emit_move(emitter *e, uint16_t to, operand from)
{
    if (from.is_constant) {
        vm_word *words = emit(e, OP_constant, LONG_WORDS);
        words[WORD_OPERANDS].a = to;
        words[WORD_CONSTANT].value = from.constant;
    } else if (from.slot != to) {
        emit(e, OP_move, SHORT_WORDS)[WORD_OPERANDS] = (vm_word){.a = to, .b = from.slot};
    }
}

void emit_jump(emitter *e, const vm_word *instruction, int32_t *jump, uint32_t target)
{
    *APPEND(&e->jumps, pending_jump, 1) =
        (pending_jump){(uint32_t)((char *)jump - e->words.items),
                       (uint32_t)(instruction - (vm_word *)e->words.items), target};
}

static vm_site *site_of_next_word(const emitter *e)
{
    vm_site *last = last_site(e);
    return last && last->word == LENGTH(&e->words, vm_word) ? last : NULL;
}

static void describe_frame(emitter *e, uint32_t first_argument, bool has_appendix);

void emit_label(emitter *e)
{
    e->depth = (uint32_t)bc_frames_depth(e->frames, e->at);
    for (uint32_t position = 0; position < e->depth; position++)
        e->stack[position] = (operand){.slot = home(e, position)};
    e->labels[e->at] = LENGTH(&e->words, vm_word);
    if (e->copies)
        return;
    if (e->is_loop_head[e->at] && !e->live)
        e->live = bc_locals_live(&e->scratch, e->flow);
    /* An earlier label's site may be at this word too, and would be wrong for jumps to this one. */
    if (e->is_loop_head[e->at] || site_of_next_word(e))
        describe_frame(e, e->depth, false);
}

static void list_slot(vm_reference_map *map, uint16_t slot)
{
    map->slots[map->count++] = slot;
}

static void list_locals(const emitter *e, vm_reference_map *map)
{
    uint32_t max_locals = e->flow->code.max_locals;
    for (uint32_t base = 0; base < max_locals; base += 64) {
        for (uint64_t bits = e->reference_bits[base / 64]; bits; bits &= bits - 1) {
            uint32_t local = base + (uint32_t)__builtin_ctzll(bits);
            if (local >= max_locals)
                return;
            list_slot(map, e->local_slots[local]);
            e->slot_uses[e->local_slots[local]] =
                (slot_use){e->site_serial, .is_dead = e->live && !bc_locals_contain(e->live, e->at, local)};
        }
    }
}

/* The JDK's generated start-up code has stacks hundreds deep, so the loop keeps what it can in registers. */
static void list_positions(const emitter *e, vm_reference_map *map, uint32_t from, uint32_t to)
{
    const uint32_t max_locals = e->flow->code.max_locals, serial = e->site_serial;
    const uint64_t *bits = e->reference_bits;
    slot_use *uses = e->slot_uses;
    uint16_t *next = map->slots + map->count;
    const operand *value = e->stack + from;
    for (uint32_t bit = max_locals + from; bit < max_locals + to; bit++, value++) {
        if (!(bits[bit / 64] >> bit % 64 & 1) || value->is_constant)
            continue;
        uint16_t slot = value->slot;
        if (uses[slot].site_serial != serial)
            *next++ = slot;
        uses[slot] = (slot_use){serial, .is_dead = false};
    }
    map->count = (uint16_t)(next - map->slots);
}

/* Brings those of the first `count` slots that are dead so far to the front, and counts them. */
static uint16_t gather_dead(const emitter *e, vm_reference_map *map, uint16_t count)
{
    uint16_t dead = 0;
    for (uint32_t i = 0; e->live && i < count; i++) {
        uint16_t slot = map->slots[i];
        if (e->slot_uses[slot].is_dead) {
            map->slots[i] = map->slots[dead];
            map->slots[dead++] = slot;
        }
    }
    return dead;
}

static void fill_map(emitter *e, vm_reference_map *map, uint32_t first_argument, bool has_appendix)
{
    bc_frames_references(e->frames, e->at, e->reference_bits);
    e->site_serial++;
    *map = (vm_reference_map){0};
    list_locals(e, map);
    uint16_t local_count = map->count;
    if (e->method->access & BC_ACC_SYNCHRONIZED)
        list_slot(map, e->lock_slot);
    list_positions(e, map, 0, first_argument);
    map->lasting = map->count;
    map->passed = gather_dead(e, map, local_count);
    list_positions(e, map, first_argument, e->depth - has_appendix);
    if (has_appendix)
        list_slot(map, home(e, e->depth - 1));
    map->dead = gather_dead(e, map, map->passed);
}

static uint32_t emit_map(emitter *e, uint32_t first_argument, bool has_appendix)
{
    enum { HEADER_LENGTH = sizeof(vm_reference_map) / sizeof(uint16_t) };
    uint32_t start = LENGTH(&e->maps, uint16_t);
    vm_reference_map *map = (vm_reference_map *)APPEND(&e->maps, uint16_t, HEADER_LENGTH + e->frame_slots);
    fill_map(e, map, first_argument, has_appendix);
    uint16_t *maps = (uint16_t *)e->maps.items;
    uint32_t length = HEADER_LENGTH + map->count;
    uint32_t hash = map->lasting;
    for (uint32_t i = 0; i < map->count; i++)
        hash += 3 * map->slots[i] + 1U;
    uint32_t *recent = &e->recent_maps[hash % RECENT_MAPS];
    bool is_known = *recent + length <= start && memcmp(maps + *recent, map, length * sizeof *maps) == 0;
    e->maps.used_bytes = (is_known ? start : start + length) * sizeof *maps;
    if (!is_known)
        *recent = start;
    return *recent;
}

static void describe_frame(emitter *e, uint32_t first_argument, bool has_appendix)
{
    VM_ASSERT(first_argument <= e->depth && home(e, e->depth) <= e->frame_slots);
    vm_site *site = site_of_next_word(e);
    uint32_t word = LENGTH(&e->words, vm_word), previous_words = word - e->last_word;
    *(site ? site : APPEND(&e->sites, vm_site, 1)) =
        (vm_site){.word = word,
                  .map = emit_map(e, first_argument, has_appendix),
                  .instruction = e->at,
                  .bytecode_offset = current(e)->pc,
                  .previous_words = previous_words <= CALL_WORDS ? (uint8_t)previous_words : 0};
}

void note_copy(emitter *e, bool is_negated)
{
    if (!e->copies)
        return;
    vm_copy **last = &e->copies[e->at];
    while (*last)
        last = &(*last)->next;
    *last = BC_NEW(&e->scratch, vm_copy, 1);
    **last = (vm_copy){e->method->code->words + LENGTH(&e->words, vm_word), is_negated, NULL};
}

void emit_site(emitter *e, uint32_t first_argument, bool has_appendix)
{
    if (!e->copies)
        describe_frame(e, first_argument, has_appendix);
    else if (!has_appendix)
        note_copy(e, false);
}

static void *copy_out(char **next, const growing_array *array)
{
    void *copy = *next;
    if (array->used_bytes)
        memcpy(copy, array->items, array->used_bytes);
    *next += array->used_bytes;
    return copy;
}

vm_code *emitter_finish(emitter *e)
{
    const pending_jump *jumps = (const pending_jump *)e->jumps.items;
    for (uint32_t i = 0; i < LENGTH(&e->jumps, pending_jump); i++)
        *(int32_t *)(e->words.items + jumps[i].field_byte) =
            (int32_t)((e->labels[jumps[i].target] - jumps[i].instruction_word) * sizeof(vm_word));

    uint32_t handler_count = e->flow->handler_count;
    vm_code *code = code_allocate(e->method, e->trial,
                                  sizeof *code + e->words.used_bytes + e->sites.used_bytes +
                                      handler_count * sizeof(vm_handler) + e->maps.used_bytes);
    char *next = (char *)code->words;
    copy_out(&next, &e->words);
    code->sites = copy_out(&next, &e->sites);
    code->site_count = LENGTH(&e->sites, vm_site);
    vm_handler *handlers = (vm_handler *)next;
    for (uint32_t i = 0; i < handler_count; i++) {
        const bc_handler *handler = &e->flow->handlers[i];
        handlers[i] =
            (vm_handler){handler->start, handler->end, e->labels[handler->target], handler->catch_index};
    }
    next += handler_count * sizeof(vm_handler);
    code->handlers = handlers;
    code->handler_count = handler_count;
    code->maps = copy_out(&next, &e->maps);
    code->exception_slot = e->first_home;
    code->lock_slot = e->lock_slot;
    code->checks_locking = e->checks_locking;
    code->may_free_early = e->may_free_early;
    if (VM_RUNS_CHECKS)
        code_check(code, LENGTH(&e->words, vm_word), e->frame_slots);
    return code;
}

void emitter_free(emitter *e)
{
    free_array(&e->words);
    free_array(&e->sites);
    free_array(&e->maps);
    free_array(&e->jumps);
    bc_arena_free(&e->scratch);
}

/* ---- The operand stack ---- */

const bc_instruction *lookahead(const emitter *e, uint32_t distance)
{
    for (uint32_t i = e->at + 1; i <= e->at + distance; i++)
        if (i >= e->flow->instruction_count || e->flow->instructions[i].starts_block)
            return NULL;
    return current(e) + distance;
}

void push(emitter *e, operand value, uint32_t width)
{
    VM_ASSERT(home(e, e->depth) + width <= e->frame_slots);
    e->stack[e->depth++] = value;
    if (width == 2) {
        e->stack[e->depth] = (operand){.slot = home(e, e->depth)};
        e->depth++;
    }
}

void send_home(emitter *e, uint32_t position)
{
    emit_move(e, home(e, position), e->stack[position]);
    e->stack[position] = (operand){.slot = home(e, position)};
}

void send_all_home(emitter *e, uint32_t below)
{
    for (uint32_t position = 0; position < below; position++)
        send_home(e, position);
}

uint16_t slot_at(emitter *e, uint32_t position)
{
    if (e->stack[position].is_constant)
        send_home(e, position);
    return e->stack[position].slot;
}

void prepare_to_write(emitter *e, uint16_t local_slot, uint32_t below)
{
    for (uint32_t position = 0; position < below; position++)
        if (!e->stack[position].is_constant && e->stack[position].slot == local_slot)
            send_home(e, position);
}

static bool stores_width(const bc_instruction *instruction, uint32_t width)
{
    return instruction && bc_traits(instruction) & BC_STORES &&
           bc_opcode_table[instruction->opcode].pop_count == width;
}

destination choose_destination(emitter *e, uint32_t position, uint32_t width)
{
    destination to = {position, width, home(e, position), 0};
    const bc_instruction *next = lookahead(e, 1);
    if (stores_width(next, width))
        to.absorbed = 1;
    else if (next && next->opcode == (width == 1 ? BC_OP_dup : BC_OP_dup2) &&
             stores_width(lookahead(e, 2), width))
        to.absorbed = 2;
    if (to.absorbed) {
        to.slot = e->local_slots[current(e)[to.absorbed].operand];
        prepare_to_write(e, to.slot, position);
    }
    return to;
}

void commit_destination(emitter *e, destination to)
{
    e->depth = to.position;
    if (to.width && to.absorbed != 1)
        push(e, (operand){.slot = to.slot}, to.width);
    e->at += to.absorbed;
}
