/* Anyone can plant a name in /tmp, but none of the calls here follows a link. The socket has its mode before
 * it has a name, and its public name only once it listens. */
#include "vm/attach/socket.h"
#include "vm/vm.h"
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { BACKLOG = 8, PATIENCE_SECONDS = 10, RETRY_US = 100000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int listening = -1;
static char path[sizeof P_tmpdir "/.java_pid2147483647"];
static pid_t creator; /* 0 while there is no file; atomic */

static bool is_trusted(uid_t user)
{
    return user == geteuid() || user == 0;
}

static bool is_asked_for_in(const char *folder)
{
    AUTO_FREE char *request = vm_format("%s/.attach_pid%d", folder, getpid());
    struct stat status;
    return lstat(request, &status) == 0 && is_trusted(status.st_uid);
}

/* With the lock held. */
static bool is_open(void)
{
    struct stat status;
    return listening >= 0 && lstat(path, &status) == 0 && S_ISSOCK(status.st_mode) &&
           status.st_uid == geteuid();
}

/* A tool that is interrupted leaves its request behind, so one counts only while there is no socket. */
bool attach_socket_is_asked_for(void)
{
    pthread_mutex_lock(&lock);
    bool is_needed = !is_open();
    pthread_mutex_unlock(&lock);
    return is_needed && (is_asked_for_in(".") || is_asked_for_in(P_tmpdir));
}

/* The tools check the group too, which a folder may have imposed. */
static bool bind_and_publish(int socket)
{
    struct sockaddr_un draft = {.sun_family = AF_UNIX};
    snprintf(draft.sun_path, sizeof draft.sun_path, "%s.tmp", path);
    unlink(draft.sun_path);
    if (fchmod(socket, S_IRUSR | S_IWUSR) != 0 || bind(socket, (struct sockaddr *)&draft, sizeof draft) != 0)
        return false;
    if (listen(socket, BACKLOG) == 0 && lchown(draft.sun_path, geteuid(), getegid()) == 0 &&
        rename(draft.sun_path, path) == 0)
        return true;
    int error = errno;
    unlink(draft.sun_path);
    errno = error;
    return false;
}

static void choose_path(void)
{
    snprintf(path, sizeof path, P_tmpdir "/.java_pid%d", getpid());
}

void attach_socket_remove_stale(void)
{
    pthread_mutex_lock(&lock);
    choose_path();
    if (listening < 0)
        unlink(path);
    pthread_mutex_unlock(&lock);
}

static int open_new(void)
{
    if (listening >= 0)
        shutdown(listening, SHUT_RDWR);
    choose_path();
    listening = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listening >= 0 && bind_and_publish(listening)) {
        __atomic_store_n(&creator, getpid(), __ATOMIC_RELEASE);
        return listening;
    }
    option_warn(&vm.options, "tools cannot attach: %s: %s", path, strerror(errno));
    if (listening >= 0)
        close(listening);
    return listening = -1;
}

int attach_socket_open(void)
{
    pthread_mutex_lock(&lock);
    int opened = is_open() ? -1 : open_new();
    pthread_mutex_unlock(&lock);
    return opened;
}

/* A tool that never makes its request must not keep the others out for ever. */
static bool admit(int connection)
{
    struct ucred peer;
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           is_trusted(peer.uid) &&
           setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0;
}

int attach_socket_accept(int socket)
{
    for (;;) {
        int connection = accept4(socket, NULL, NULL, SOCK_CLOEXEC);
        if (connection >= 0 && admit(connection))
            return connection;
        if (connection >= 0) {
            close(connection);
        } else if (errno == EINVAL || errno == EBADF) {
            close(socket);
            return -1;
        } else {
            usleep(RETRY_US); /* out of descriptors, most likely */
        }
    }
}

/* A child of fork leaves its parent's file alone. */
void attach_socket_remove(void)
{
    if (__atomic_exchange_n(&creator, 0, __ATOMIC_ACQUIRE) == getpid())
        unlink(path);
}
