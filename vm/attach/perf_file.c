/* Anyone can plant a name in /tmp. So the folder is opened without following a link, must be this user's and
 * closed to others' writing, and is only ever used through that descriptor.
 *
 * Containers may share /tmp and have equal process ids. As in HotSpot, a lock says that a file is in use. */
#include "vm/attach/perf_file.h"
#include "vm/vm.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static char *folder_path, *file_name;
static pid_t creator; /* 0 while there is no file; atomic */

static int open_folder(void)
{
    int folder = open(folder_path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (folder < 0 || (fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
                       !(status.st_mode & (S_IWGRP | S_IWOTH))))
        return folder;
    close(folder);
    return -1;
}

static bool make_folder(void)
{
    enum { RECORD_BYTES = 16 << 10 };
    char record[RECORD_BYTES];
    struct passwd entry, *user;
    if (getpwuid_r(geteuid(), &entry, record, sizeof record, &user) != 0 || !user)
        return false;
    folder_path = vm_format(P_tmpdir "/hsperfdata_%s", user->pw_name);
    return mkdir(folder_path, S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH) == 0 || errno == EEXIST;
}

static void remove_unless_locked(int folder, const char *name)
{
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0 ? errno == ELOOP : flock(file, LOCK_EX | LOCK_NB) == 0)
        unlinkat(folder, name, 0);
    if (file >= 0)
        close(file);
}

static int create_file(int folder)
{
    return openat(folder, file_name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

/* Writing first means that a full disk fails here, and not as a fault. The mapping keeps the lock. */
static void *fill_and_map(int file, const void *contents, size_t size_bytes)
{
    if (flock(file, LOCK_EX | LOCK_NB) != 0 || write(file, contents, size_bytes) != (ssize_t)size_bytes)
        return NULL;
    void *mapped = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return mapped == MAP_FAILED ? NULL : mapped;
}

void *perf_file_create(const void *contents, size_t size_bytes)
{
    int folder = make_folder() ? open_folder() : -1;
    if (folder < 0)
        return NULL;
    file_name = vm_format("%d", getpid());
    int file = create_file(folder);
    if (file < 0 && errno == EEXIST) {
        remove_unless_locked(folder, file_name);
        file = create_file(folder);
    }
    void *mapped = NULL;
    if (file >= 0) {
        if ((mapped = fill_and_map(file, contents, size_bytes)))
            __atomic_store_n(&creator, getpid(), __ATOMIC_RELEASE);
        else
            unlinkat(folder, file_name, 0);
        close(file);
    }
    close(folder);
    return mapped;
}

/* A child of fork leaves its parent's file alone. */
void perf_file_remove(void)
{
    int folder = __atomic_exchange_n(&creator, 0, __ATOMIC_ACQUIRE) == getpid() ? open_folder() : -1;
    if (folder < 0)
        return;
    unlinkat(folder, file_name, 0);
    close(folder);
}

static bool names_dead_process(const char *name)
{
    char *end;
    long id = strtol(name, &end, 10);
    return *end == '\0' && id > 0 && id <= INT32_MAX && kill((pid_t)id, 0) != 0 && errno == ESRCH;
}

void perf_file_remove_stale(void)
{
    int folder = open_folder();
    DIR *listing = folder < 0 ? NULL : fdopendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (names_dead_process(entry->d_name))
            remove_unless_locked(folder, entry->d_name);
    closedir(listing);
}
