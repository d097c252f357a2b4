/* Tells listeners of each collection, and of pools that have passed their thresholds then. The thread that
 * does it starts with the first listener or threshold, and reads the thresholds from the pools' beans. */
#include "vm/classes/known.h"
#include "vm/management/pools.h"
#include "vm/natives/natives.h"
#include "vm/objects/strings.h"
#include "vm/runtime/lifecycle.h"
#include "vm/threads/thread.h"

#define POOL MANAGEMENT "MemoryPoolImpl"
#define SENSOR MANAGEMENT "Sensor"
#define COLLECTOR MANAGEMENT_EXTENSION "GarbageCollectorExtImpl"

/* If the listeners fall further behind than this, they miss collections rather than use up memory. */
enum { QUEUE_LENGTH = 4096 };

static struct {
    collection_record *records; /* NULL until the thread is wanted */
    size_t posted, taken;
    sem_t available;
} queue;

void notifications_post(const collection_record *record)
{
    collection_record *records = __atomic_load_n(&queue.records, __ATOMIC_ACQUIRE);
    if (records && queue.posted - __atomic_load_n(&queue.taken, __ATOMIC_ACQUIRE) < QUEUE_LENGTH) {
        records[queue.posted++ % QUEUE_LENGTH] = *record;
        sem_post(&queue.available);
    }
}

/* A usage sensor fires when it comes on; a collection sensor fires each time. */
static void update_sensor(vm_thread *thread, gc_object *object, int64_t threshold, pool_usage usage,
                          bool repeats)
{
    bool is_on = FIELD(bool, object, SENSOR, "on"), is_over = threshold > 0 && usage.used >= threshold;
    gc_handle sensor = gc_hold(thread->mutator, object);
    if (is_over && (repeats || !is_on)) {
        gc_handle figures = gc_hold(thread->mutator, memory_usage_new(thread, usage));
        call_exact(thread, KNOWN_METHOD(thread, SENSOR, "trigger", "(ILjava/lang/management/MemoryUsage;)V"),
                   sensor, 1, figures);
    } else if (is_on && !is_over) {
        call_exact(thread, KNOWN_METHOD(thread, SENSOR, "clear", "()V"), sensor);
    }
}

static void update_sensors(vm_thread *thread, const collection_record *record, pool_kind pool)
{
#define UPDATE(sensor, threshold, usage, repeats)                 \
    update_sensor(thread, GET_REF(pool_bean(pool), POOL, sensor), \
                  FIELD(int64_t, pool_bean(pool), POOL, threshold), usage, repeats)
    UPDATE("usageSensor", "usageThreshold", record->before[pool], false);
    UPDATE("usageSensor", "usageThreshold", record->after[pool], false);
    if (manager_serves(record->manager, pool))
        UPDATE("gcSensor", "collectionThreshold", record->after[pool], true);
}

static void announce(vm_thread *thread, const collection_record *record)
{
    gc_mutator *mutator = thread->mutator;
    gc_handle bean = gc_hold(mutator, manager_bean(record->manager));
    if (!class_is_boot(class_of(*bean), COLLECTOR) ||
        !call_exact(thread, KNOWN_METHOD(thread, COLLECTOR, "hasListeners", "()Z"), bean).i)
        return;
    vm_method *get_builder =
        KNOWN_METHOD(thread, COLLECTOR, "getGcInfoBuilder", "()L" MANAGEMENT_EXTENSION "GcInfoBuilder;");
    gc_handle builder = gc_hold(mutator, call_exact(thread, get_builder, bean).ref);
    gc_handle info = gc_hold(mutator, collection_info_new(thread, record, builder));
    const char *words[] = {manager_name(record->manager),
                           record->manager == MANAGER_YOUNG ? "end of minor GC" : "end of major GC",
                           record->cause};
    gc_handle texts[COUNT_OF(words)];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        texts[i] = gc_hold(mutator, string_from_utf8(thread, words[i]));
    call_exact(
        thread,
        KNOWN_METHOD(thread, COLLECTOR, "createGCNotification",
                     "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V"),
        bean, wall_clock_ns() / NS_PER_MS, texts[0], texts[1], texts[2], info);
}

static void notify_forever(vm_thread *thread)
{
    for (;;) {
        gc_block(thread->mutator);
        while (sem_wait(&queue.available) != 0)
            continue;
        gc_unblock(thread->mutator);
        GC_SCOPE(thread->mutator);
        const collection_record *record = &queue.records[queue.taken % QUEUE_LENGTH];
        for (pool_kind pool = 0; pool < pool_count(); pool++)
            update_sensors(thread, record, pool);
        announce(thread, record);
        thread->exception = NULL; /* a listener's failure, or a full heap, costs one notification */
        __atomic_fetch_add(&queue.taken, 1, __ATOMIC_RELEASE);
    }
}

static vm_value start_notifying(vm_thread *thread, vm_value *arguments UNUSED)
{
    static bool is_started;
    if (__atomic_exchange_n(&is_started, true, __ATOMIC_ACQ_REL))
        return VM_VOID;
    sem_init(&queue.available, 0, 0);
    if (thread_start_internal(thread, "Notification Thread", notify_forever))
        __atomic_store_n(&queue.records, vm_allocate(QUEUE_LENGTH * sizeof *queue.records), __ATOMIC_RELEASE);
    else
        __atomic_store_n(&is_started, false, __ATOMIC_RELEASE);
    return VM_VOID;
}

const vm_native_entry notification_natives[] = {
    {COLLECTOR, "setNotificationEnabled", NULL, start_notifying},
    {POOL, "setPoolUsageSensor", NULL, start_notifying},
    {POOL, "setPoolCollectionSensor", NULL, start_notifying},
    {POOL, "setUsageThreshold0", NULL, native_do_nothing},
    {POOL, "setCollectionThreshold0", NULL, native_do_nothing},
    {0},
};
