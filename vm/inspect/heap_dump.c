/* The records come in HotSpot's order, on which readers rely: names, classes, stacks, and then the heap.
 *
 * An object's id is its address, and a class's is its mirror's. A name's is the address of what it names. The
 * format gives a class no fields as an object, so what its mirror refers to is shown as statics, "<name>". */
#include "vm/inspect/heap_dump.h"
#include "vm/classes/known.h"
#include "vm/inspect/hprof_stream.h"
#include "vm/inspect/named_roots.h"
#include "vm/inspect/reachable.h"
#include "vm/loading/loader.h"
#include "vm/objects/object.h"
#include "vm/runtime/backtrace.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ITEM_CLASS = 0x20, ITEM_INSTANCE, ITEM_OBJECT_ARRAY, ITEM_PRIMITIVE_ARRAY };
enum { EMPTY_TRACE = 1 }; /* a thread's trace is this plus its number */
enum { ID = HPROF_ID_BYTES };

typedef struct {
    hprof_stream out;
    vm_thread *thread;
    object_bits objects;
    bc_arena scratch;
    const vm_class **classes;
    size_t class_count;
    uint32_t thread_number;
    uint64_t last_frame_id; /* frames and their names are numbered, from far above any address */
} dump;

#define FIRST_FRAME_ID (UINT64_C(1) << 62)

/* A tenure.Ptr's address is shown as the object that it points into. */
static bool is_interior(const vm_field *field)
{
    return !field->source && field->type == 'J' && class_is_boot(field->owner, GUEST_PTR);
}

/* 0 for a field of the VM's own that holds no object. */
static char dumped_type(const vm_field *field)
{
    if (is_interior(field))
        return 'L';
    return (char)(field->source || field->type == 'L' ? field->type : 0);
}

static bool is_instance_field(const vm_field *field)
{
    return !field_is_static(field) && dumped_type(field);
}

static bool is_mirrors_reference(const vm_field *field)
{
    return !field_is_static(field) && field->type == 'L';
}

static uint8_t type_code(char type)
{
    static const uint8_t codes[] = {
        ['L'] = 2, ['Z'] = 4, ['C'] = 5, ['F'] = 6, ['D'] = 7, ['B'] = 8, ['S'] = 9, ['I'] = 10, ['J'] = 11};
    return codes[(int)type];
}

static size_t value_bytes(char type)
{
    return type == 'L' ? ID : type_size_bytes(type);
}

/* A referent that marking has found dead may still be in its slot. */
static void put_object(dump *d, const gc_object *object)
{
    hprof_put(&d->out, object_bits_has(&d->objects, object) ? (uintptr_t)object : 0, ID);
}

static void put_value(dump *d, const void *address, char type)
{
    vm_value value = value_load(address, type);
    if (type == 'L')
        put_object(d, value.ref);
    else
        hprof_put(&d->out, value.bits, type_size_bytes(type));
}

/* ---- Names and classes ---- */

/* The place of a dead class's mirror may hold another object by now. */
static void list_class(vm_class *class, void *data)
{
    dump *d = data;
    if (!class_is_primitive(class) && object_bits_has(&d->objects, class->mirror) &&
        class_of(class->mirror) == vm.class_class && class_from_mirror(class->mirror) == class)
        *BC_APPEND(&d->scratch, d->classes, d->class_count) = class;
}

static void write_name(dump *d, uint64_t id, const char *name)
{
    hprof_begin_record(&d->out, HPROF_STRING, ID + strlen(name));
    hprof_put(&d->out, id, ID);
    hprof_put_bytes(&d->out, name, strlen(name));
}

static uint64_t bracketed_name_id(const vm_field *field)
{
    return (uintptr_t)field + 1;
}

/* Each frame takes an id for itself, and three for its method's name, descriptor and source file. */
enum { IDS_FOR_A_FRAME = 4 };

static void write_frame_names(vm_thread *thread, void *data)
{
    dump *d = data;
    FOR_EACH_FRAME_ON_STACK(frame, thread) {
        uint64_t id = d->last_frame_id += IDS_FOR_A_FRAME;
        write_name(d, id + 1, frame.method->name);
        write_name(d, id + 2, frame.method->descriptor);
        write_name(d, id + 3, class_source_file(frame.method->owner) ?: "Unknown Source");
    }
}

static void write_names(dump *d)
{
    for (size_t i = 0; i < d->class_count; i++) {
        write_name(d, (uintptr_t)d->classes[i], d->classes[i]->name);
        FOR_EACH_FIELD(field, d->classes[i])
            write_name(d, (uintptr_t)field, field->name);
    }
    FOR_EACH_FIELD(field, vm.class_class) {
        AUTO_FREE char *name = vm_format("<%s>", field->name);
        write_name(d, bracketed_name_id(field), name);
    }
    d->last_frame_id = FIRST_FRAME_ID;
    threads_for_each(write_frame_names, d);
}

static uint32_t class_serial(const vm_class *class)
{
    return gc_encode(class->mirror);
}

static void write_loaded_class(dump *d, const vm_class *class)
{
    hprof_begin_record(&d->out, HPROF_LOAD_CLASS, 4 + ID + 4 + ID);
    hprof_put(&d->out, class_serial(class), 4);
    put_object(d, class->mirror);
    hprof_put(&d->out, EMPTY_TRACE, 4);
    hprof_put(&d->out, (uintptr_t) class, ID);
}

/* ---- Stacks ---- */

static void write_trace(dump *d, uint32_t thread_number, uint32_t depth)
{
    hprof_begin_record(&d->out, HPROF_TRACE, 4 + 4 + 4 + (size_t)depth * ID);
    hprof_put(&d->out, EMPTY_TRACE + thread_number, 4);
    hprof_put(&d->out, thread_number, 4);
    hprof_put(&d->out, depth, 4);
    for (; depth > 0; depth--)
        hprof_put(&d->out, d->last_frame_id - (uint64_t)(depth - 1) * IDS_FOR_A_FRAME, ID);
}

static void write_stack(vm_thread *thread, void *data)
{
    enum { NATIVE_LINE = -3 };
    dump *d = data;
    uint32_t depth = 0;
    FOR_EACH_FRAME_ON_STACK(frame, thread) {
        const vm_method *method = frame.method;
        uint64_t id = d->last_frame_id += IDS_FOR_A_FRAME;
        int line = method->access & BC_ACC_NATIVE ? NATIVE_LINE
                                                  : method_line_at(method, frame_bytecode_offset(&frame));
        hprof_begin_record(&d->out, HPROF_FRAME, IDS_FOR_A_FRAME * ID + 4 + 4);
        for (int i = 0; i < IDS_FOR_A_FRAME; i++)
            hprof_put(&d->out, id + (uint64_t)i, ID);
        hprof_put(&d->out, class_serial(method->owner), 4);
        hprof_put(&d->out, (uint32_t)line, 4);
        depth++;
    }
    write_trace(d, ++d->thread_number, depth);
}

/* ---- The heap ---- */

static size_t instance_bytes(const vm_class *class)
{
    size_t bytes = 0;
    for (; class; class = class->super)
        FOR_EACH_FIELD(field, class)
            bytes += is_instance_field(field) ? value_bytes(dumped_type(field)) : 0;
    return bytes;
}

static void put_static(dump *d, uint64_t name_id, const gc_object *mirror, const vm_field *field)
{
    hprof_put(&d->out, name_id, ID);
    hprof_put(&d->out, type_code(field->type), 1);
    put_value(d, (const char *)mirror + field->offset, field->type);
}

static void put_statics(dump *d, const vm_class *class)
{
    uint32_t count = 0;
    FOR_EACH_FIELD(field, class)
        count += field_is_static(field);
    uint32_t declared_count = count;
    FOR_EACH_FIELD(field, vm.class_class)
        count += is_mirrors_reference(field) && gc_load(field_address(class->mirror, field));
    bool shows_mirror = count <= UINT16_MAX;
    hprof_put(&d->out, shows_mirror ? count : declared_count, 2);
    FOR_EACH_FIELD(field, class)
        if (field_is_static(field))
            put_static(d, (uintptr_t)field, class->mirror, field);
    FOR_EACH_FIELD(field, vm.class_class)
        if (shows_mirror && is_mirrors_reference(field) && gc_load(field_address(class->mirror, field)))
            put_static(d, bracketed_name_id(field), class->mirror, field);
}

static void put_instance_fields(dump *d, const vm_class *class)
{
    uint32_t count = 0;
    FOR_EACH_FIELD(field, class)
        count += is_instance_field(field);
    hprof_put(&d->out, count, 2);
    FOR_EACH_FIELD(field, class) {
        if (is_instance_field(field)) {
            hprof_put(&d->out, (uintptr_t)field, ID);
            hprof_put(&d->out, type_code(dumped_type(field)), 1);
        }
    }
}

static void write_class(dump *d, const vm_class *class)
{
    enum { MOST_BYTES_BESIDES_FIELDS = 1024, UNUSED_IDS = 4 }; /* signers, domain and two that are reserved */
    hprof_begin_item(&d->out, ITEM_CLASS,
                     MOST_BYTES_BESIDES_FIELDS + (size_t) class->field_count * (ID + 1 + ID));
    put_object(d, class->mirror);
    hprof_put(&d->out, EMPTY_TRACE, 4);
    put_object(d, class->super ? class->super->mirror : NULL);
    put_object(d, GET_REF(class->mirror, JAVA_CLASS, "classLoader"));
    for (int i = 0; i < UNUSED_IDS; i++)
        put_object(d, NULL);
    hprof_put(&d->out, instance_bytes(class), 4);
    hprof_put(&d->out, 0, 2); /* constants */
    put_statics(d, class);
    put_instance_fields(d, class);
}

static void write_instance(dump *d, gc_object *object, const vm_class *class)
{
    size_t bytes = instance_bytes(class);
    hprof_begin_item(&d->out, ITEM_INSTANCE, 1 + ID + 4 + ID + 4 + bytes);
    put_object(d, object);
    hprof_put(&d->out, EMPTY_TRACE, 4);
    put_object(d, class->mirror);
    hprof_put(&d->out, bytes, 4);
    for (; class; class = class->super) {
        FOR_EACH_FIELD(field, class) {
            if (is_interior(field))
                put_object(d, gc_interior_base(d->thread->mutator, *(void **)field_address(object, field)));
            else if (is_instance_field(field))
                put_value(d, field_address(object, field), field->type);
        }
    }
}

/* A segment's length has 32 bits, so a longer array is cut short, as in HotSpot. */
static void write_array(dump *d, gc_object *array, const vm_class *class)
{
    char type = class->component->type;
    size_t header_bytes = 1 + ID + 4 + 4 + (type == 'L' ? ID : 1);
    size_t length = MIN(gc_array_length(array), (UINT32_MAX - header_bytes) / value_bytes(type));
    hprof_begin_item(&d->out, type == 'L' ? ITEM_OBJECT_ARRAY : ITEM_PRIMITIVE_ARRAY,
                     header_bytes + length * value_bytes(type));
    put_object(d, array);
    hprof_put(&d->out, EMPTY_TRACE, 4);
    hprof_put(&d->out, length, 4);
    if (type == 'L')
        put_object(d, class->mirror);
    else
        hprof_put(&d->out, type_code(type), 1);

    const char *elements = array_element_address(array, 0);
    size_t element_bytes = type_size_bytes(type);
    if (element_bytes == 1)
        hprof_put_bytes(&d->out, elements, length);
    else
        for (size_t i = 0; i < length; i++)
            put_value(d, elements + i * element_bytes, type);
}

/* The mirror of a primitive type is an instance like any other. */
static void write_object(void *data, gc_object *object)
{
    dump *d = data;
    const vm_class *class = class_of(object);
    const vm_class *mirrored = class == vm.class_class ? class_from_mirror(object) : NULL;
    if (d->out.error || (mirrored && !class_is_primitive(mirrored)))
        return;
    if (class->component)
        write_array(d, object, class);
    else
        write_instance(d, object, class);
}

static void write_root(const named_root *root, void *data)
{
    static const uint8_t tags[] = {[ROOT_CLASS] = 0x05,
                                   [ROOT_THREAD] = 0x08,
                                   [ROOT_FRAME] = 0x03,
                                   [ROOT_MONITOR] = 0x07,
                                   [ROOT_HANDLE] = 0xff};
    dump *d = data;
    bool is_primitive = root->kind == ROOT_CLASS && class_is_primitive(class_from_mirror(root->object));
    hprof_begin_item(&d->out, tags[is_primitive ? ROOT_HANDLE : root->kind], 1 + ID + 4 + 4);
    put_object(d, root->object);
    if (root->kind == ROOT_THREAD || root->kind == ROOT_FRAME) {
        hprof_put(&d->out, root->thread_number, 4);
        hprof_put(&d->out, root->kind == ROOT_FRAME ? root->depth : EMPTY_TRACE + root->thread_number, 4);
    }
}

static void write_all(dump *d)
{
    d->objects = objects_reachable(d->thread, REACH_THROUGH_REFERENTS);
    classes_for_each(list_class, d);
    write_names(d);
    for (size_t i = 0; i < d->class_count; i++)
        write_loaded_class(d, d->classes[i]);
    write_trace(d, 0, 0);
    d->last_frame_id = FIRST_FRAME_ID;
    threads_for_each(write_stack, d);
    for (size_t i = 0; i < d->class_count; i++)
        write_class(d, d->classes[i]);
    object_bits_for_each(&d->objects, write_object, d);
    roots_for_each(write_root, d);
    object_bits_free(&d->objects);
    bc_arena_free(&d->scratch);
}

/* O_EXCL follows no link. The file is closed before the world goes on, since the program may then exit. */
static hprof_stream write_file(vm_thread *thread, const char *path, bool collects_first)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return (hprof_stream){.error = errno};
    if (collects_first)
        gc_collect(thread->mutator, GC_COLLECT_ALL, "Heap Dump Initiated GC");
    dump d = {.out = hprof_open(file), .thread = thread};
    gc_stop_world(thread->mutator);
    write_all(&d);
    hprof_close(&d.out);
    if (d.out.error)
        unlink(path);
    gc_resume_world(thread->mutator);
    return d.out;
}

int heap_dump(vm_thread *thread, const char *path, bool collects_first)
{
    return write_file(thread, path, collects_first).error;
}

void heap_dump_and_tell(vm_thread *thread, const char *path, bool collects_first, FILE *out)
{
    fprintf(out, "Dumping heap to %s ...\n", path);
    fflush(out);
    int64_t start_ns = monotonic_ns();
    hprof_stream result = write_file(thread, path, collects_first);
    if (result.error)
        fprintf(out, "Unable to create %s: %s\n", path, strerror(result.error));
    else
        fprintf(out, "Heap dump file created [%" PRIu64 " bytes in %.3f secs]\n", result.written_bytes,
                (double)(monotonic_ns() - start_ns) / NS_PER_SECOND);
}
