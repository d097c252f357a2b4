#include "tests/gc/host.h"

toy_host host;

static void trace_mutator(void *data, gc_visitor *visitor)
{
    if (data == NULL)
        return;
    gc_visit_root(visitor, data);
    gc_visit_root(visitor, data);
}

static void on_event(void *data, const gc_event *event)
{
    (void)data;
    host.last[event->type] = *event;
    __atomic_add_fetch(&host.event_counts[event->type], 1, __ATOMIC_RELEASE);
    if (event->type == GC_EVENT_PAUSE_BEGIN && host.on_pause_begin != NULL)
        host.on_pause_begin();
    if (event->type == GC_EVENT_AGES && host.on_ages != NULL)
        host.on_ages();
}

gc_config heap_of(gc_collector collector, size_t heap_bytes, size_t young_bytes)
{
    gc_config config = gc_config_default();
    config.collector = collector;
    config.initial_heap_bytes = collector == GC_SPAN ? 0 : heap_bytes;
    config.max_heap_bytes = heap_bytes;
    config.initial_young_bytes = config.max_young_bytes = young_bytes;
    config.parallel_threads = 2;
    config.verify = true;
    return config;
}

static gc_layout *create(gc_layout_spec spec)
{
    gc_layout *layout = gc_layout_create(host.heap, &spec);
    ck_assert_ptr_nonnull(layout);
    return layout;
}

static void create_layouts(void)
{
    static const uint32_t slots[] = {8, 12, 16}, first_word[] = {0};
    host.node = create((gc_layout_spec){
        .fields = {.size_bytes = sizeof(node), .reference_count = 2, .reference_offsets = slots}});
    host.bytes = create((gc_layout_spec){.element = &(gc_shape){.size_bytes = 1}});
    host.array =
        create((gc_layout_spec){.element = &(gc_shape){sizeof(gc_ref), .reference_count = 1, first_word}});
    host.pointer = create((gc_layout_spec){.fields = {sizeof(pointer), .interior_count = 1, slots}});
    for (gc_strength strength = GC_SOFT; strength <= GC_PHANTOM; strength++)
        host.references[strength] =
            create((gc_layout_spec){.fields = {sizeof(reference), .reference_count = 3, slots},
                                    .strength = strength,
                                    .referent_offset = offsetof(reference, referent),
                                    .link_offset = offsetof(reference, link),
                                    .inactive_offset = offsetof(reference, inactive),
                                    .timestamp_offset = offsetof(reference, used_ms)});
}

void host_start(gc_config config)
{
    const char *error;
    host = (toy_host){0};
    host.heap =
        gc_heap_create(&config, &(gc_host){.trace_mutator = trace_mutator, .on_event = on_event}, &error);
    ck_assert_msg(host.heap != NULL, "%s", error);
    host.mutator = gc_mutator_attach(host.heap, &host.root);
    create_layouts();
}

void host_stop(void)
{
    if (host.heap == NULL)
        return;
    gc_mutator_detach(host.mutator);
    gc_heap_destroy(host.heap);
    host.heap = NULL;
}

TCase *host_case(Suite *suite, const char *name)
{
    TCase *tcase = tcase_create(name);
    tcase_add_checked_fixture(tcase, NULL, host_stop);
    suite_add_tcase(suite, tcase);
    return tcase;
}

int run_suites(Suite **suites)
{
    SRunner *runner = srunner_create(NULL);
    while (*suites != NULL)
        srunner_add_suite(runner, *suites++);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed > 0;
}

uint64_t pick(uint64_t *state, uint64_t bound)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % bound;
}

static gc_handle hold_new(gc_object *object)
{
    if (object == NULL)
        ck_abort_msg("the heap is full");
    return gc_hold(host.mutator, object);
}

gc_handle hold_node(uint64_t value)
{
    gc_handle handle = hold_new(gc_allocate(host.mutator, host.node));
    as_node(*handle)->value = value;
    return handle;
}

gc_handle hold_bytes(size_t length)
{
    return hold_new(gc_allocate_array(host.mutator, host.bytes, length));
}

gc_handle hold_array(size_t length)
{
    return hold_new(gc_allocate_array(host.mutator, host.array, length));
}

gc_handle hold_reference(gc_strength strength, gc_handle referent)
{
    gc_handle handle = hold_new(gc_allocate(host.mutator, host.references[strength]));
    gc_store(host.mutator, &((reference *)*handle)->referent, *referent);
    ((reference *)*handle)->used_ms = gc_soft_clock_ms(host.heap);
    return handle;
}

bool push_node(gc_handle list, gc_object *payload)
{
    GC_SCOPE(host.mutator);
    gc_handle held = gc_hold(host.mutator, payload);
    gc_object *head = gc_allocate(host.mutator, host.node);
    if (head == NULL)
        return false;
    as_node(head)->value = *list != NULL ? as_node(*list)->value + 1 : 1;
    gc_store(host.mutator, &as_node(head)->left, *list);
    gc_store(host.mutator, &as_node(head)->right, *held);
    *list = head;
    return true;
}

size_t list_length(gc_handle list)
{
    size_t length = 0;
    for (gc_object *at = *list; at != NULL; at = gc_load(&as_node(at)->left), length++)
        if (as_node(at)->value + length != as_node(*list)->value)
            ck_abort_msg("node %zu of the list is damaged", length);
    return length;
}

gc_ref *elements(gc_handle array)
{
    return gc_array_elements(host.array, *array);
}

void collect_young(void)
{
    gc_collect(host.mutator, GC_COLLECT_YOUNG, "Test");
}

void collect_all(void)
{
    gc_collect(host.mutator, GC_COLLECT_ALL, "Test");
}

void make_garbage(size_t bytes)
{
    for (size_t i = 0; i < bytes / 256; i++)
        if (gc_allocate_array(host.mutator, host.bytes, 256 - 12) == NULL)
            ck_abort_msg("the heap is full");
}

gc_stats stats(void)
{
    gc_stats figures;
    gc_read_exact_stats(host.mutator, &figures);
    return figures;
}
