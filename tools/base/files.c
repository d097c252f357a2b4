#include "tools/base/files.h"

#include "tools/base/messages.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Renaming over a device or a pipe would replace it, not write to it. */
static bool is_stream(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

void result_check_writable(const char *path)
{
    if (path == NULL || strcmp(path, "-") == 0)
        return;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        fail("cannot write %s: %s", path, strerror(EISDIR));
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *inside = g_build_filename(folder, ".", NULL);
    if (access(is_stream(path) ? path : inside, W_OK) != 0)
        fail("cannot write %s: %s", path, strerror(errno));

    static GHashTable *claimed;
    claimed = claimed ?: g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!is_stream(path) && !g_hash_table_add(claimed, g_canonicalize_filename(path, NULL)))
        fail_usage("two results would go to %s", path);
}

static bool write_stream(const char *path, const char *text, size_t length)
{
    FILE *stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "we");
    bool written = stream != NULL && fwrite(text, 1, length, stream) == length && fflush(stream) == 0;
    if (!written)
        note("cannot write %s: %s", path, strerror(errno));
    if (stream != NULL && stream != stdout)
        fclose(stream);
    return written;
}

bool result_write(const char *path, const char *text, size_t length)
{
    if (strcmp(path, "-") == 0 || is_stream(path))
        return write_stream(path, text, length);
    g_autofree char *link_target = realpath(path, NULL);
    g_autoptr(GError) error = NULL;
    if (g_file_set_contents(link_target != NULL ? link_target : path, text, (gssize)length, &error))
        return true;
    note("cannot write %s: %s", path, error->message);
    return false;
}

#define STORED_PRECISION JSON_REAL_PRECISION(12)

json_t *result_as_stored(json_t *value)
{
    g_autofree char *json = json_dumps(value, STORED_PRECISION);
    json_decref(value);
    return json_loads(json, 0, NULL);
}

bool result_write_json(const char *path, const json_t *value)
{
    g_autofree char *json = json_dumps(value, JSON_INDENT(1) | STORED_PRECISION);
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    return result_write(path, text, strlen(text));
}

static char *scratch_folder;

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *position)
{
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

char *scratch_path(const char *name)
{
    if (scratch_folder == NULL) {
        g_autoptr(GError) error = NULL;
        g_autofree char *folder = g_dir_make_tmp("tenure-XXXXXX", &error);
        if (folder == NULL)
            fail("cannot make a scratch folder (set TMPDIR to a writable one): %s", error->message);
        scratch_folder = g_canonicalize_filename(folder, NULL);
        atexit(remove_scratch);
    }
    return g_build_filename(scratch_folder, name, NULL);
}

void scratch_outlive_exec(void)
{
    int lifeline[2]; /* the writing end closes when this process ends */
    if (scratch_folder == NULL || pipe(lifeline) != 0)
        return;
    if (fork() != 0) {
        close(lifeline[0]);
        return;
    }
    setsid(); /* out of reach of Ctrl-C */
    dup2(lifeline[0], STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    for (char unused; read(STDIN_FILENO, &unused, 1) > 0;)
        continue;
    remove_scratch();
    _exit(EXIT_SUCCESS);
}

int scratch_open(void)
{
    g_autofree char *path = scratch_path("unnamed");
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        fail("cannot make %s: %s", path, strerror(errno));
    unlink(path);
    return file;
}

void scratch_check_room(int file, const char *contents)
{
    if (pwrite(file, "", 1, lseek(file, 0, SEEK_END)) == 1)
        return;
    int error = errno;
    fail("cannot keep %s in %s: %s. %s", contents, g_get_tmp_dir(), strerror(error),
         error == EFBIG ? "Raise the limit on a file's size (ulimit -f)"
                        : "Make room there, or set TMPDIR to another folder");
}
