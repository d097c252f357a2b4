/* Patching frees into code that may be running. A site starts to track its objects last of all, so a thread
 * that has one on its list sees every other change that was made for that site. */
#include "vm/early_free/plan.h"
#include "vm/loading/metaspace.h"
#include <pthread.h>

#define PLAN_WRITE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)

static pthread_mutex_t plan_lock = PTHREAD_MUTEX_INITIALIZER;

static bool swap_handler(const vm_word *pc, const void **expected, const void *handler)
{
    return __atomic_compare_exchange_n(&((vm_word *)pc)->handler, expected, handler, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
}

void instruction_set_handler(const vm_method *method, const vm_word *pc, const void *handler)
{
    for (const void *old = PLAN_READ(pc->handler); old != op_handlers[OP_free_early].handler;)
        if (swap_handler(pc, &old, handler))
            return;
    PLAN_WRITE(plan_find(method->free_plan, pc)->displaced, handler);
}

bool instruction_is_linked(const vm_method *method, const vm_word *pc)
{
    const void *handler = PLAN_READ(pc->handler);
    if (handler == op_handlers[OP_free_early].handler)
        handler = PLAN_READ(plan_find(method->free_plan, pc)->displaced);
    return handler != op_handlers[OP_link].handler;
}

static free_point *point_at(vm_method *method, const vm_word *pc)
{
    free_point *point = plan_find(method->free_plan, pc);
    if (point)
        return point;
    free_point **bucket = plan_bucket(method->free_plan, pc);
    point = METASPACE_NEW(method->owner, free_point, 1);
    *point = (free_point){.pc = pc, .next = *bucket};
    PLAN_WRITE(*bucket, point);
    const void *handler = PLAN_READ(pc->handler);
    do
        point->displaced = handler;
    while (!swap_handler(pc, &handler, op_handlers[OP_free_early].handler));
    return point;
}

static free_point *add_free(vm_method *method, const vm_site *at, site_set site, bool spares_held)
{
    free_point *point = point_at(method, method->code->words + at->word);
    PLAN_WRITE(point->map, site_map(method->code, at));
    PLAN_WRITE(point->held, point->held | (spares_held ? site : 0));
    PLAN_WRITE(point->due, point->due | site);
    return point;
}

/* A dead local still keeps alive what its object refers to, which a weak reference could tell. */
static bool must_spare(bc_holders holders, const vm_class *class)
{
    if (holders != BC_HELD_DEAD)
        return holders == BC_HELD_LIVE;
    return class->component ? !class_is_primitive(class->component)
                            : class->instance_shape.reference_count > 0;
}

static int compare_to_free(const void *instruction, const void *at)
{
    return (int)*(const uint32_t *)instruction - (int)((const bc_free *)at)->instruction;
}

static void add_site(vm_method *method, const vm_site *allocation, const bc_verdict *verdict, bool is_prompt)
{
    const vm_code *code = method->code;
    const vm_class *class = class_to_allocate(code->words + allocation->word);
    site_set site = method->free_plan->sites + 1;
    method->free_plan->sites |= site;

    /* The translator may have made several copies of an instruction, or none. */
    for (const vm_site *at = code->sites; is_prompt && at < code->sites + code->site_count; at++) {
        const bc_free *found =
            bsearch(&at->instruction, verdict->frees, verdict->free_count, sizeof *found, compare_to_free);
        if (found)
            add_free(method, at, site, must_spare(found->holders, class));
    }
    bool is_confined = verdict->escape.reason == BC_ESCAPE_NONE;
    if (!is_confined)
        PLAN_WRITE(point_at(method, code->words)->is_entry, true);

    /* The site itself always frees too: an exception may have skipped the others. */
    free_point *point = add_free(method, allocation, site, must_spare(verdict->earlier, class));
    point->allocates_array = verdict->allocation.opcode != BC_OP_new;
    point->is_confined = is_confined;
    PLAN_WRITE(point->allocates, site);
}

static void plan_check(vm_free_plan *plan)
{
    site_set allocated = 0;
    for (free_point **bucket = plan->buckets; bucket < plan->buckets + PLAN_BUCKETS; bucket++) {
        for (const free_point *point = *bucket; point; point = point->next) {
            VM_CHECK(plan_find(plan, point->pc) == point);
            VM_CHECK(PLAN_READ(point->pc->handler) == op_handlers[OP_free_early].handler);
            VM_CHECK(!(point->due & ~plan->sites) && !((point->held | point->allocates) & ~point->due));
            VM_CHECK(!(point->allocates & allocated));
            allocated |= point->allocates;
        }
    }
    VM_CHECK(allocated == plan->sites);
}

bool plan_add(vm_method *method, const vm_site *site, const bc_verdict *verdict, bool is_prompt)
{
    pthread_mutex_lock(&plan_lock);
    if (!method->free_plan)
        method->free_plan = METASPACE_NEW(method->owner, vm_free_plan, 1);
    const free_point *point = plan_find(method->free_plan, method->code->words + site->word);
    bool is_present = point && point->allocates, has_room = ~method->free_plan->sites != 0;
    if (!is_present && has_room)
        add_site(method, site, verdict, is_prompt);
    if (VM_RUNS_CHECKS)
        plan_check(method->free_plan);
    pthread_mutex_unlock(&plan_lock);
    return is_present || has_room;
}
