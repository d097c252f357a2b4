/* Version 1 of the attach protocol. A tool leaves a file and sends SIGQUIT, and the VM then opens a socket.
 * Each connection carries one request: the version, an operation and three arguments, each ending in a zero
 * byte. The answer is a status on a line of its own, and then text. */
#include "vm/attach/attach.h"
#include "vm/attach/commands.h"
#include "vm/attach/counters.h"
#include "vm/attach/perf_file.h"
#include "vm/attach/socket.h"
#include "vm/management/threads.h"
#include "vm/runtime/lifecycle.h"
#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { REQUEST_WORDS = 2 + OPERATION_ARGUMENTS, MOST_REQUEST_BYTES = 16 << 10 };
enum { STATUS_DONE = 0, STATUS_REFUSED = -1, STATUS_BAD_VERSION = 101 };

typedef struct {
    char bytes[MOST_REQUEST_BYTES];
    const char *words[REQUEST_WORDS];
} request;

/* False if it ends too soon, stalls or is too long. Another version is known by its first word. */
static bool receive(int connection, request *r)
{
    size_t length = 0, start = 0;
    for (size_t count = 0; count < REQUEST_WORDS;) {
        const char *end = memchr(r->bytes + start, '\0', length - start);
        if (end) {
            r->words[count++] = r->bytes + start;
            start = (size_t)(end + 1 - r->bytes);
            if (strcmp(r->words[0], "1") != 0)
                return true;
            continue;
        }
        ssize_t received = recv(connection, r->bytes + length, sizeof r->bytes - length, 0);
        if (received > 0)
            length += (size_t)received;
        else if (received == 0 || errno != EINTR)
            return false;
    }
    return true;
}

static void send_text(int connection, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        ssize_t sent = send(connection, text, left, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return;
        text += sent > 0 ? sent : 0;
        left -= sent > 0 ? (size_t)sent : 0;
    }
}

static int answer(vm_thread *thread, const request *r, FILE *out)
{
    if (strcmp(r->words[0], "1") != 0)
        return STATUS_BAD_VERSION;
    GC_SCOPE(thread->mutator);
    bool is_done = operation_run(thread, r->words[1], r->words + 2, out);
    gc_handle failure = exception_take(thread);
    if (*failure)
        backtrace_print_throwable(out, *failure);
    return is_done && !*failure ? STATUS_DONE : STATUS_REFUSED;
}

/* The thread is blocked but while it works on the request, so a slow tool holds up no pause. */
static void serve(vm_thread *thread, int connection)
{
    request r;
    vm_text text;
    text_open(&text);
    int status = STATUS_REFUSED;
    if (receive(connection, &r)) {
        gc_unblock(thread->mutator);
        status = answer(thread, &r, text.out);
        gc_block(thread->mutator);
    } else {
        fprintf(text.out, "The request is incomplete, or longer than %d bytes.\n", MOST_REQUEST_BYTES);
    }
    AUTO_FREE char *body = text_close(&text), *status_line = vm_format("%d\n", status);
    send_text(connection, status_line);
    send_text(connection, body);
    close(connection);
}

static void listen_for_tools(vm_thread *thread)
{
    gc_block(thread->mutator);
    int socket = attach_socket_open();
    for (int connection; socket >= 0 && (connection = attach_socket_accept(socket)) >= 0;)
        serve(thread, connection);
    gc_unblock(thread->mutator);
}

static bool start_listener(vm_thread *thread)
{
    return thread_start_internal(thread, "Attach Listener", listen_for_tools);
}

/* A dump goes to standard output, as HotSpot's does. That may block. */
void attach_answer_quit(vm_thread *thread)
{
    if (!vm.options.disable_attach && attach_socket_is_asked_for()) {
        start_listener(thread);
        return;
    }
    AUTO_FREE char *text = thread_dump(thread, false);
    gc_block(thread->mutator);
    fputs(text, stdout);
    fflush(stdout);
    gc_unblock(thread->mutator);
}

/* Under -Xrs, SIGQUIT would end the process, so no tool must have to send it. */
bool attach_start(vm_thread *thread)
{
    attach_socket_remove_stale();
    bool listens_now =
        !vm.options.disable_attach && (vm.options.starts_attach_listener || vm.options.reduce_signals);
    if (listens_now && !start_listener(thread))
        return false;
    counters_start();
    return true;
}

/* Also for a program that embeds the VM, and exits without a word to it. */
__attribute__((destructor)) void attach_withdraw(void)
{
    perf_file_remove();
    attach_socket_remove();
}
