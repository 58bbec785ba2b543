/* Fails each file-system call of a workload in turn, and kills real processes at random. */
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim_fs.h"
#include "workload.h"

enum { STEPS = 24, STEPS_AFTERWARDS = 3, KILLS = 100, MAX_LIFE_US = 12000 };

enum fault {
    ONE_CALL_FAILS, /* and the same handle goes on */
    PROCESS_DIES,   /* and another goes on, until the power fails too */
    POWER_FAILS,
};

static struct store *restart(struct store *store, struct sim_fs *fs, bool power_fails)
{
    struct store_options options = workload_options(&fs->vfs, true);
    store_close(store);
    if (power_fails)
        sim_fs_lose_power(fs);
    fs->fail_until = 0;
    return store_open("/warehouse/store", &options);
}

/* Returns false once the workload has no call with that number. */
static bool survive(uint64_t seed, enum fault fault, uint64_t call)
{
    static struct workload workload;
    struct sim_fs *fs = sim_fs_new(seed * 1000003 + call);
    struct store *store = restart(NULL, fs, false);
    workload_init(&workload, seed);
    fs->fail_from = call;
    fs->fail_until = fault == ONE_CALL_FAILS ? call + 1 : UINT64_MAX;
    int rc = 0;
    for (size_t step = 0; step < STEPS && fs->calls <= call; step++)
        rc = workload_step(&workload, store);
    bool reached = fs->calls > call;
    if (rc < 0)
        FAILS(rc, ERR_IO, "simulated failure");

    if (fault != ONE_CALL_FAILS)
        store = restart(store, fs, fault == POWER_FAILS);
    fs->fail_until = 0;
    workload_recover(&workload, store);
    for (size_t step = 0; step < STEPS_AFTERWARDS; step++)
        OK(workload_step(&workload, store));
    /* A write that was never acknowledged may still be lost, until the next one is attempted. */
    OK(store_mutate(store, workload_model(&workload)->table, NULL, 0, ERR));
    store = restart(store, fs, true);
    workload_recover(&workload, store);
    store_close(store);
    sim_fs_free(fs);
    return reached;
}

static void fail_each_call(enum fault fault)
{
    for (uint64_t seed = 1; seed <= (test_effort() + 2) / 3; seed++) {
        uint64_t call = 0;
        while (survive(seed * 3 + fault, fault, call))
            call++;
        assert_true(call > 10 * STEPS);
    }
}

static void any_one_call_may_fail(void **state)
{
    (void)state;
    fail_each_call(ONE_CALL_FAILS);
}

static void the_process_may_die_at_any_call(void **state)
{
    (void)state;
    fail_each_call(PROCESS_DIES);
}

static void the_power_may_fail_at_any_call(void **state)
{
    (void)state;
    fail_each_call(POWER_FAILS);
}

/* Each step is checked after a power failure of its own, with no later sync to cover for it. */
static void each_acknowledged_step_is_on_disk(void **state)
{
    static struct workload workload;
    struct sim_fs *fs = sim_fs_new(1);
    struct store *store = restart(NULL, fs, false);
    (void)state;
    workload_init(&workload, 1);
    for (size_t step = 0; step < 500; step++) {
        OK(workload_step(&workload, store));
        store = restart(store, fs, true);
        workload_recover(&workload, store);
    }
    store_close(store);
    sim_fs_free(fs);
}

static void work_until_killed(struct workload *workload, const char *folder,
                              const struct store_options *options)
{
    struct store *store = store_open(folder, options);
    alarm(60);
    while (workload_step(workload, store) == 0)
        continue;
    print_error("%s\n", test_error.message);
    _exit(1);
}

static void killed_writers_lose_nothing(void **state)
{
    struct workload *workload =
        mmap(NULL, sizeof *workload, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    struct store_options options = workload_options(NULL, true);
    char *folder = temporary_folder();
    uint64_t random = 1;
    (void)state;
    workload_init(workload, 1);
    for (size_t kills = 0; kills < KILLS * test_effort(); kills++) {
        unsigned before = workload->acknowledged;
        pid_t child = fork();
        assert_true(child >= 0);
        if (child == 0)
            work_until_killed(workload, folder, &options);
        /* Every other one lives to finish a step, however slow the disk. */
        for (int ms = 0; kills % 2 && workload->acknowledged == before && ms < 30000; ms++)
            usleep(1000);
        usleep((useconds_t)random_below(&random, MAX_LIFE_US));
        int status;
        kill(child, SIGKILL);
        waitpid(child, &status, 0);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);

        struct store *store = store_open(folder, &options);
        workload_recover(workload, store);
        store_close(store);
    }
    print_message("%zu kills, %u steps\n", KILLS * test_effort(), workload->acknowledged);
    remove_folder(folder);
    munmap(workload, sizeof *workload);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_one_call_may_fail),
        cmocka_unit_test(the_process_may_die_at_any_call),
        cmocka_unit_test(the_power_may_fail_at_any_call),
        cmocka_unit_test(each_acknowledged_step_is_on_disk),
        cmocka_unit_test(killed_writers_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
