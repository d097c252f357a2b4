/* Thread dumps, in the words of HotSpot's, which analysers parse. Nothing collects while one is being
 * written, so an address names one object throughout. */
#include "vm/management/threads.h"
#include "vm/objects/strings.h"
#include "vm/threads/attributes.h"
#include <time.h>

enum { MOST_FRAMES = 1024 };

static const char *state_name(int32_t status)
{
    switch (status) {
    case THREAD_BLOCKED:
        return "BLOCKED (on object monitor)";
    case THREAD_SLEEPING:
        return "TIMED_WAITING (sleeping)";
    case THREAD_WAITING:
        return "WAITING (on object monitor)";
    case THREAD_TIMED_WAITING:
        return "TIMED_WAITING (on object monitor)";
    case THREAD_PARKED:
        return "WAITING (parking)";
    case THREAD_TIMED_PARKED:
        return "TIMED_WAITING (parking)";
    default:
        return "RUNNABLE";
    }
}

static const char *activity(int32_t status)
{
    switch (status) {
    case THREAD_BLOCKED:
        return "waiting for monitor entry";
    case THREAD_WAITING:
    case THREAD_TIMED_WAITING:
        return "in Object.wait()";
    case THREAD_RUNNABLE:
        return "runnable";
    default:
        return "waiting on condition";
    }
}

static void print_name(FILE *out, const thread_state *state)
{
    AUTO_FREE char *name = string_to_utf8(GET_REF(*state->object, JAVA_THREAD, "name"));
    fprintf(out, "\"%s\"", name ?: "");
}

static void print_object(FILE *out, const char *before, const gc_object *object)
{
    bool is_mirror = class_of(object) == vm.class_class;
    AUTO_FREE char *class = class_java_name(is_mirror ? class_from_mirror(object) : class_of(object));
    fprintf(out, "%s<0x%016lx> (a %s%s)\n", before, (uintptr_t)object,
            is_mirror ? "java.lang.Class for " : "", class);
}

static void print_awaited(FILE *out, const thread_state *state)
{
    if (*state->awaited)
        print_object(out,
                     thread_state_is_parked(state)     ? "\t- parking to wait for  "
                     : state->status == THREAD_BLOCKED ? "\t- waiting to lock "
                                                       : "\t- waiting on ",
                     *state->awaited);
}

static void print_monitors(FILE *out, const thread_state *state, int32_t depth)
{
    for (uint32_t i = 0; i < state->monitors.count; i++)
        if (state->monitor_depths[i] == depth)
            print_object(out, "\t- locked ", *state->monitors.items[i]);
}

static void print_stack(FILE *out, const thread_state *state)
{
    for (uint32_t depth = 0; depth < state->trace.depth; depth++) {
        backtrace_print_frame(out, state->trace.frames[depth]);
        if (depth == 0)
            print_awaited(out, state);
        print_monitors(out, state, (int32_t)depth);
    }
    print_monitors(out, state, -1);
}

static void print_synchronizers(FILE *out, const thread_state *state)
{
    fprintf(out, "   Locked ownable synchronizers:\n%s", state->synchronizers.count ? "" : "\t- None\n");
    for (uint32_t i = 0; i < state->synchronizers.count; i++)
        print_object(out, "\t- ", *state->synchronizers.items[i]);
    fputc('\n', out);
}

static void print_thread(FILE *out, const thread_state *state)
{
    gc_object *object = *state->object;
    print_name(out, state);
    fprintf(out, " #%ld%s prio=%d os_prio=0 cpu=%.2fms tid=0x%016lx nid=0x%x %s\n",
            FIELD(int64_t, object, JAVA_THREAD, "tid"), state->is_daemon ? " daemon" : "",
            THREAD_ATTRIBUTE(int32_t, object, thread_priority), (double)state->cpu_ns / NS_PER_MS,
            (uintptr_t)state->thread, state->system_id, activity(state->status));
    fprintf(out, "   java.lang.Thread.State: %s\n", state_name(state->status));
    print_stack(out, state);
    fputc('\n', out);
}

static bool is_first_of_cycle(const thread_state *start)
{
    for (const thread_state *state = start->owner; state != start; state = state->owner)
        if (state < start)
            return false;
    return true;
}

static void print_deadlock(FILE *out, const thread_state *first)
{
    fputs("Found one Java-level deadlock:\n=============================\n", out);
    const thread_state *state = first;
    do {
        print_name(out, state);
        print_object(out,
                     thread_state_is_parked(state) ? ":\n  waiting for ownable synchronizer "
                                                   : ":\n  waiting to lock monitor ",
                     *state->awaited);
        fputs("  which is held by ", out);
        print_name(out, state->owner);
        fputs("\n\n", out);
    } while ((state = state->owner) != first);
    fputs("Java stack information for the threads listed "
          "above:\n===================================================\n",
          out);
    do {
        print_name(out, state);
        fputs(":\n", out);
        print_stack(out, state);
    } while ((state = state->owner) != first);
    fputc('\n', out);
}

static void print_deadlocks(FILE *out, const snapshot *all)
{
    unsigned count = 0;
    for (const thread_state *state = all->threads; state < all->threads + all->count; state++) {
        if (thread_state_is_deadlocked(all, state, true) && is_first_of_cycle(state)) {
            print_deadlock(out, state);
            count++;
        }
    }
    if (count > 0)
        fprintf(out, "Found %u deadlock%s.\n\n", count, count > 1 ? "s" : "");
}

char *thread_dump(vm_thread *thread, bool with_synchronizers)
{
    GC_SCOPE(thread->mutator);
    SNAPSHOT(all, MOST_FRAMES, with_synchronizers);
    char date[sizeof "2000-01-01 00:00:00"] = "";
    strftime(date, sizeof date, "%F %T", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    vm_text text;
    fprintf(text_open(&text), "%s\nFull thread dump " VM_NAME " (" TENURE_VERSION "):\n\n", date);
    for (const thread_state *state = all.threads; state < all.threads + all.count; state++) {
        print_thread(text.out, state);
        if (with_synchronizers)
            print_synchronizers(text.out, state);
    }
    print_deadlocks(text.out, &all);
    return text_close(&text);
}
