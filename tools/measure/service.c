#include "tools/measure/service.h"

#include "tools/measure/keeper.h"
#include <math.h>

#define READY_INTERVAL_MS 100
/* To shut down, in which time a VM writes the end of its recording. */
#define GRACE_MS 15000

typedef struct {
    running_child *service;
    const char *directory;
    service_run *run;
    child_ending ending; /* CHILD_EXITED, unless we gave up on it */
} session;

static bool can_go_on(const session *state)
{
    return !child_interrupted() && !child_has_ended(state->service) &&
           child_clock_ms() < state->service->deadline_ms;
}

/* It gets what is left of the service's time, and ends if the service does. */
static bool run_command(session *state, char *command)
{
    child_result_clear(&state->run->last_command);
    state->run->last_command = child_run(&(child_request){.argv = (char *[]){"/bin/sh", "-c", command, NULL},
                                                          .directory = state->directory,
                                                          .depends_on = state->service,
                                                          .family = CHILD_WITH_DESCENDANTS});
    return child_succeeded(&state->run->last_command);
}

/* Says what went wrong, and returns false. A service that is dying may fail its load just before it ends. */
static bool give_up(session *state, const char *death, const char *lateness)
{
    const child_result *command = &state->run->last_command;
    bool was_late = child_clock_ms() >= state->service->deadline_ms;
    if (can_go_on(state))
        child_await(state->service, child_clock_ms() + 5 * READY_INTERVAL_MS);
    if (child_interrupted()) {
        state->ending = CHILD_INTERRUPTED;
    } else if (child_has_ended(state->service)) {
        state->run->mishap = g_strdup(death);
    } else if (was_late) {
        state->ending = CHILD_TIMED_OUT;
        state->run->mishap =
            g_strdup_printf("%s after %.1f s", lateness, (child_clock_ms() - state->service->start_ms) / 1e3);
    } else {
        g_autofree char *how = child_describe_ending(command);
        state->run->mishap = g_strdup_printf("runs, but its load fails with %s", how);
    }
    return false;
}

/* The shell's statuses for a command that it cannot execute, and cannot find. */
static bool could_not_start(const child_result *command)
{
    return command->ending == CHILD_EXITED && (command->status == 126 || command->status == 127);
}

static bool await_ready(session *state, char *command)
{
    while (can_go_on(state)) {
        if (command == NULL || run_command(state, command))
            return true;
        const child_result *last = &state->run->last_command;
        if (could_not_start(last)) {
            state->run->mishap =
                g_strdup_printf("cannot be checked: the command of --ready is not %s (exit status %d)",
                                last->status == 127 ? "found" : "executable", last->status);
            return false;
        }
        child_await(state->service, child_clock_ms() + READY_INTERVAL_MS);
    }
    return give_up(state, "dies before it is ready", "never gets ready: --ready still fails");
}

static bool run_load(session *state, char *command)
{
    return (run_command(state, command) && can_go_on(state)) ||
           give_up(state, "dies under its load", "is still under its load");
}

child_result service_measure(const service_plan *plan, child_request request, service_run *run)
{
    request.family = CHILD_WITH_DAEMONS;
    request.shares_input = false;
    running_child service = child_start(&request);
    session state = {&service, request.directory, run, CHILD_EXITED};
    bool is_well = run->was_ready = await_ready(&state, plan->ready);
    for (int i = 0; is_well && i < plan->warm_ups; i++)
        is_well = run_load(&state, plan->load);

    double cpu_ms = -keeper_cpu_ms(service.pid);
    run->from_ms = child_clock_ms();
    is_well = is_well && run_load(&state, plan->load);
    run->to_ms = child_clock_ms();
    cpu_ms += keeper_cpu_ms(service.pid);

    bool has_died = !is_well && child_has_ended(&service);
    child_result result = child_stop(&service, GRACE_MS);
    if (has_died && run->mishap != NULL) {
        g_autofree char *how = child_describe_ending(&result), *when = run->mishap;
        run->mishap = g_strdup_printf("%s, with %s", when, how);
    }
    result.ending = child_interrupted() ? CHILD_INTERRUPTED : state.ending;
    result.status = !is_well;
    if (is_well) {
        result.wall_ms = run->last_command.wall_ms;
        result.cpu_ms = fmax(cpu_ms, 0);
    }
    return result;
}

void service_run_clear(service_run *run)
{
    child_result_clear(&run->last_command);
    g_clear_pointer(&run->mishap, g_free);
}
