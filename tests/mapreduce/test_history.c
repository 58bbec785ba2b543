#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "base/memory.h"
#include "base/vfs.h"
#include "mapreduce/history.h"

static struct error err;

static int make_folder(void **state)
{
    *state = mkdtemp(xstrdup("/tmp/isobar-history-XXXXXX"));
    return *state ? 0 : -1;
}

static int remove_folder(void **state)
{
    int rc = vfs_remove_tree(vfs_system(), *state, &err);
    free(*state);
    return rc;
}

static struct mr_summary started_at(int64_t started_ms)
{
    return (struct mr_summary){ "sort", "job sort a b", MR_RUNNING, "", started_ms, .ranks = 2 };
}

static void assert_newest(const char *folder, size_t count, enum mr_state state)
{
    struct mr_history history;
    assert_int_equal(mr_history_read(folder, &history, &err), 0);
    assert_int_equal(history.count, count);
    assert_int_equal(history.runs[0].state, state);
    mr_history_release(&history);
}

static void a_run_reads_back_as_it_ended(void **state)
{
    struct mr_summary run = started_at(1000);
    struct mr_history_entry *entry;
    assert_int_equal(mr_history_begin(*state, &run, &entry, &err), 0);
    assert_newest(*state, 1, MR_RUNNING);
    run.state = MR_FAILED;
    run.failure = "disk full";
    run.phase_s[MR_REDUCE] = 1.5;
    mr_counters_add(&run.counters, SLICE("spills"), 3);
    mr_history_end(entry, &run);
    mr_counters_release(&run.counters);

    struct mr_history history;
    assert_int_equal(mr_history_read(*state, &history, &err), 0);
    assert_int_equal(history.runs[0].state, MR_FAILED);
    assert_string_equal(history.runs[0].failure, "disk full");
    assert_int_equal(mr_counters_get(&history.runs[0].counters, "spills"), 3);
    assert_true(mr_summary_total_s(&history.runs[0]) == 1.5);
    mr_history_release(&history);
}

static void a_run_whose_process_is_gone_was_killed(void **state)
{
    pid_t child = fork();
    if (child == 0) {
        struct mr_summary run = started_at(1000);
        struct mr_history_entry *entry;
        _exit(mr_history_begin(*state, &run, &entry, &err) < 0);
    }
    waitpid(child, NULL, 0);
    assert_newest(*state, 1, MR_KILLED);
}

static void old_and_damaged_records_are_left_out(void **state)
{
    for (int i = 1; i <= MR_HISTORY_KEPT + 5; i++) {
        struct mr_summary run = started_at(i);
        struct mr_history_entry *entry;
        assert_int_equal(mr_history_begin(*state, &run, &entry, &err), 0);
        run.state = i == MR_HISTORY_KEPT + 5 ? MR_SUCCEEDED : MR_FAILED;
        mr_history_end(entry, &run);
    }
    char *path = xasprintf("%s/9.job", (char *)*state);
    assert_int_equal(vfs_replace_file(vfs_system(), path, SLICE("ISOBRJOB\1\0\0\0\2no"), &err), 0);
    free(path);
    assert_newest(*state, MR_HISTORY_KEPT, MR_SUCCEEDED);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, make_folder, remove_folder)
    const struct CMUnitTest tests[] = { TEST(a_run_reads_back_as_it_ended),
                                        TEST(a_run_whose_process_is_gone_was_killed),
                                        TEST(old_and_damaged_records_are_left_out) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
