#include "tests/run_tests.h"
#include "tools/measure/child.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static child_result run_shell(char *script, double time_limit_s)
{
    return child_run(&(child_request){.argv = (char *[]){"/bin/sh", "-c", script, NULL},
                                      .time_limit_s = time_limit_s,
                                      .shares_input = true});
}

START_TEST(endings_are_told_apart)
{
    g_auto(child_result) exited = run_shell("printf abc; echo oops >&2; exit 7", 0);
    ck_assert(exited.ending == CHILD_EXITED && exited.status == 7 && exited.peak_rss_bytes > 0);
    ck_assert_str_eq(exited.output_digest,
                     "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    ck_assert_str_eq(exited.errors, "oops\n");
    g_auto(child_result) killed = run_shell("kill -KILL $$", 0);
    ck_assert(killed.ending == CHILD_SIGNALLED && killed.status == SIGKILL);
    g_auto(child_result) stopped = run_shell("sleep 1000", 0.05);
    ck_assert(stopped.ending == CHILD_TIMED_OUT && !child_interrupted());
}

/* The FIFO reaches its end only when the grandchild that holds it is gone. */
START_TEST(an_interrupt_stops_the_child_and_its_children)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL), *fifo = g_build_filename(folder, "fifo", NULL);
    ck_assert_int_eq(mkfifo(fifo, 0600), 0);
    int reader = open(fifo, O_RDONLY | O_NONBLOCK);
    g_setenv("FIFO", fifo, TRUE);
    g_auto(child_result) result = run_shell("exec 3>\"$FIFO\"; sleep 1000 & kill -INT $PPID; wait", 0);
    ck_assert(result.ending == CHILD_INTERRUPTED && child_interrupted());
    ck_assert_int_eq(raise(SIGINT), 0); /* an echo, which must not end us before the results are written */
    fcntl(reader, F_SETFL, 0);
    ck_assert_int_eq(read(reader, &(char){0}, 1), 0);
    ck_assert(unlink(fifo) == 0 && rmdir(folder) == 0);
}

START_TEST(every_run_gets_the_same_input_even_from_an_open_pipe)
{
    int ends[2];
    ck_assert(pipe2(ends, O_CLOEXEC) == 0 && dup2(ends[0], STDIN_FILENO) == 0 &&
              write(ends[1], "one\n", 4) == 4);
    g_auto(child_result) ignores = run_shell("true", 0);
    g_auto(child_result) first = run_shell("head -n 1", 0);
    ck_assert(child_succeeded(&ignores) && write(ends[1], "two\n", 4) == 4 && close(ends[1]) == 0);
    g_auto(child_result) second = run_shell("cat", 0);
    g_auto(child_result) third = run_shell("cat", 0);
    ck_assert_str_eq(first.output, "one\n");
    ck_assert_str_eq(second.output, "one\ntwo\n");
    ck_assert_str_eq(third.output, "one\ntwo\n");
}

START_TEST(endless_input_is_read_only_as_far_as_needed)
{
    ck_assert_int_eq(dup2(open("/dev/urandom", O_RDONLY), STDIN_FILENO), 0);
    g_auto(child_result) first = run_shell("head -c 1000000", 0);
    g_auto(child_result) second = run_shell("head -c 1000000", 0);
    ck_assert_uint_eq(strlen(first.output), 64 << 10);
    ck_assert_str_eq(first.output_digest, second.output_digest);
}

RUN_TESTS("child", endings_are_told_apart, an_interrupt_stops_the_child_and_its_children,
          every_run_gets_the_same_input_even_from_an_open_pipe, endless_input_is_read_only_as_far_as_needed)
