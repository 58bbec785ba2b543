/* Writers, readers and a loader in separate processes, each of them with several threads.
 *
 * Writers count up one counter, and stamp all the accounts with their round in one write.
 * The loader gives every row of another family its round's number, and compacts and splits. So in
 * one snapshot, each writer's accounts agree, and so do all the loaded rows. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

enum {
    PROCESSES = 2,
    THREADS = 3,
    WRITERS = PROCESSES * THREADS,
    ACCOUNTS = 12,
    ROUNDS = 20,
    DEADLINE_S = 140
};

struct shared {
    const char *folder;
    atomic_int writers_left;
    atomic_int acknowledged[WRITERS], next_writer, scans, loads;
};

static struct shared *shared;

/* cmocka's assertions belong to the parent's main thread. */
static int require(int rc, const char *what)
{
    if (rc < 0) {
        fprintf(stderr, "%s (last error: %s)\n", what, test_error.message);
        _exit(1);
    }
    return rc;
}

static struct slice account(size_t index)
{
    return slice_of(&"abcdefghijklmnopqrstuvwxyz"[index], 1);
}

static struct store *open_tiny(bool brief)
{
    struct store_options options = { .memstore_bytes = 20000,
                                     .region_bytes = 3000,
                                     .block_bytes = 64,
                                     .block_rows = 4,
                                     .brief = brief };
    return store_open(shared->folder, &options);
}

static void *write_rounds(void *store)
{
    int writer = shared->next_writer++;
    for (int round = 1; round <= ROUNDS * (int)test_effort(); round++) {
        struct store_cell cell = { SLICE("g"), account((size_t)writer),
                                   slice_of(&round, sizeof round), STORE_NOW, STORE_PUT };
        struct store_mutation mutations[ACCOUNTS];
        int64_t count;
        for (size_t i = 0; i < ACCOUNTS; i++)
            mutations[i] = (struct store_mutation){ account(i), &cell, 1 };
        require(store_mutate(store, "t", mutations, ACCOUNTS, ERR), "mutate");
        shared->acknowledged[writer] = round;
        require(
            store_increment(store, "counts", SLICE("r"), SLICE("f"), SLICE("n"), 1, &count, ERR),
            "increment");
    }
    shared->writers_left--;
    return NULL;
}

static void *load_and_reorganise(void *store)
{
    struct slice keys[ACCOUNTS];
    int64_t digits[ACCOUNTS];
    struct store_values column = { .qualifier = SLICE("n"), STORE_DECIMALS, .digits = digits };
    struct store_batch batch = { ACCOUNTS, { .text = keys }, &column, 1 };
    do {
        size_t round = (size_t)++shared->loads;
        for (size_t i = 0; i < ACCOUNTS; i++) {
            keys[i] = account(i);
            digits[i] = (int64_t)round;
        }
        require(bulk_load(store, "t", &batch, STORE_BULK_REPLACE), "load");
        require(store_split(store, "t", account(round % 3 * 4), ERR), "split");
        require(store_compact(store, round % 2 ? "t" : "counts", round % 3, ERR), "compact");
    } while (shared->writers_left);
    return NULL;
}

static void check_snapshot(struct store *store)
{
    int earlier[WRITERS];
    for (size_t i = 0; i < WRITERS; i++)
        earlier[i] = shared->acknowledged[i];
    struct store_view *view = NULL;
    struct store_scan *scan = NULL;
    struct store_row row;
    struct buf first = { 0 }, this = { 0 };
    size_t rows = 0;
    require(store_view_open(store, &view, ERR), "view");
    require(store_scan_open(view, "t", (struct store_range){ 0 }, NULL, &scan, ERR), "scan");
    for (; require(store_scan_next(scan, &row, ERR), "next"); this.size = 0) {
        for (const struct store_cell *cell = row.cells; cell < row.cells + row.count; cell++) {
            buf_add(rows ? &this : &first, cell->value);
            int round;
            if (!slice_equal(cell->family, SLICE("g")))
                continue;
            memcpy(&round, cell->value.data, sizeof round);
            require(round - earlier[*cell->qualifier.data - 'a'],
                    "an acknowledged write is missing");
        }
        if (rows++ && !slice_equal(buf_slice(&first), buf_slice(&this)))
            require(-1, "a scan saw two snapshots");
        usleep(100);
    }
    require(rows == 0 || rows == ACCOUNTS ? 0 : -1, "rows are missing");
    store_scan_close(scan);
    store_view_close(view);
    buf_release(&first);
    buf_release(&this);
    shared->scans++;
}

/* Through a long-lived handle, or without one through a brief handle each time. */
static void *read_snapshots(void *store)
{
    do {
        struct store *brief = store ? NULL : open_tiny(true);
        check_snapshot(store ? store : brief);
        store_close(brief);
        usleep(1000);
    } while (shared->writers_left);
    return NULL;
}

/* Each process also reads, both ways. */
static pid_t start_process(void *(*work)(void *), size_t thread_count)
{
    pid_t child = fork();
    assert_true(child >= 0);
    if (child > 0)
        return child;
    alarm(DEADLINE_S);
    pthread_t threads[THREADS + 1];
    struct store *store = open_tiny(false);
    for (size_t i = 0; i <= thread_count; i++)
        require(-pthread_create(&threads[i], NULL, i ? work : read_snapshots, store), "thread");
    if (work != write_rounds)
        read_snapshots(NULL);
    for (size_t i = 0; i <= thread_count; i++)
        pthread_join(threads[i], NULL);
    store_close(store);
    _exit(0);
}

static void no_increment_is_lost_and_each_scan_sees_one_snapshot(void **state)
{
    char *folder = temporary_folder();
    (void)state;
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    shared->folder = folder;
    shared->writers_left = WRITERS;
    struct store *store = open_tiny(false);
    create_table(store, "t", 1);
    create_table(store, "counts", 1);

    pid_t children[PROCESSES + 1];
    size_t failures = 0;
    for (size_t i = 0; i < COUNT_OF(children); i++)
        children[i] = i < PROCESSES ? start_process(write_rounds, THREADS)
                                    : start_process(load_and_reorganise, 1);
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        int status;
        failures += waitpid(children[i], &status, 0) < 0 || status != 0;
    }
    assert_int_equal(failures, 0);

    int64_t count;
    OK(store_increment(store, "counts", SLICE("r"), SLICE("f"), SLICE("n"), 0, &count, ERR));
    assert_int_equal(count, WRITERS * ROUNDS * test_effort());
    assert_int_equal(count_damaged_files(store), 0);
    print_message("%d scans and %d loads beside the writers\n", shared->scans, shared->loads);
    store_close(store);
    remove_folder(folder);
    munmap(shared, sizeof *shared);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_increment_is_lost_and_each_scan_sees_one_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
