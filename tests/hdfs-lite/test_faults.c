/* Fails each call to the disk in turn, once or from then on, as a disk that fills or dies would. */
#include "fixture.h"

static struct {
    struct vfs fs;
    int calls, first_failing, last_failing;
} faulty;

static int inject(struct error *err)
{
    faulty.calls++;
    if (faulty.calls < faulty.first_failing || faulty.calls > faulty.last_failing)
        return 0;
    return error_set(err, ERR_IO, "injected fault");
}

#define FAULTY(type, method, parameters, ...)          \
    static type faulty_##method parameters             \
    {                                                  \
        TRY(inject(err));                              \
        return vfs_system()->method(__VA_ARGS__, err); \
    }
FAULTY(int, open,
       (struct vfs * fs, const char *path, enum vfs_mode mode, struct vfs_file **out,
        struct error *err),
       fs, path, mode, out)
FAULTY(int64_t, read,
       (struct vfs_file * file, uint64_t at, void *out, size_t size, struct error *err), file, at,
       out, size)
FAULTY(int, write, (struct vfs_file * file, uint64_t at, struct slice bytes, struct error *err),
       file, at, bytes)
FAULTY(int, sync, (struct vfs_file * file, struct error *err), file)
FAULTY(int, map, (struct vfs * fs, const char *path, struct slice *out, struct error *err), fs,
       path, out)
FAULTY(int, sync_folder, (struct vfs * fs, const char *path, struct error *err), fs, path)
FAULTY(int, rename, (struct vfs * fs, const char *from, const char *to, struct error *err), fs,
       from, to)
FAULTY(int, remove, (struct vfs * fs, const char *path, struct error *err), fs, path)

/* Opens the namespace on a disk that fails `count` calls, after `skipped` good ones. */
static struct dfs *open_faulty(struct fixture *f, int skipped, int count)
{
    faulty.fs = *vfs_system();
    faulty.fs.open = faulty_open;
    faulty.fs.read = faulty_read;
    faulty.fs.write = faulty_write;
    faulty.fs.sync = faulty_sync;
    faulty.fs.map = faulty_map;
    faulty.fs.sync_folder = faulty_sync_folder;
    faulty.fs.rename = faulty_rename;
    faulty.fs.remove = faulty_remove;
    faulty.last_failing = 0;
    struct dfs *dfs;
    MUST(dfs_open(f->folder, &(struct dfs_options){ &faulty.fs, &f->network }, &dfs, &failure));
    faulty.calls = 0;
    faulty.first_failing = skipped + 1;
    faulty.last_failing = skipped + count;
    return dfs;
}

static void assert_repairable(struct fixture *f, size_t replicas)
{
    struct dfs_check_result result;
    MUST(dfs_check(f->dfs, &(struct dfs_check_options){ .repair = true }, &result, &failure));
    assert_int_equal(result.faults_left, 0);
    assert_int_equal(count_replicas(f), replicas);
}

static const int fault_lengths[] = { 1, 1000000 };

static void a_file_is_replaced_whole_or_not_at_all(void **state)
{
    struct fixture *f = *state;
    struct slice old = sample_bytes(&f->arena, 5000, 1), new = sample_bytes(&f->arena, 6000, 2);
    configure(f->dfs, PRIVATE_FOLDER, 2);
    for (size_t i = 0; i < COUNT_OF(fault_lengths); i++) {
        int skipped = 0;
        do {
            MUST(try_put(f->dfs, "/f", old));
            struct dfs *dfs = open_faulty(f, skipped, fault_lengths[i]);
            int rc = try_put(dfs, "/f", new);
            dfs_close(dfs);
            if (rc < 0)
                FAILS(rc, ERR_IO, "injected fault");

            MUST(dfs_refresh(f->dfs, &failure));
            bool replaced = dfs_find(f->dfs, "/f")->size_bytes == new.size;
            assert_true(replaced || rc < 0);
            MUST(try_match(f->dfs, "/f", replaced ? new : old));
            assert_repairable(f, 2);
        } while (skipped++ < faulty.calls);
        assert_true(skipped > 30);
    }
}

static void a_failing_repair_keeps_the_last_sound_replica(void **state)
{
    struct fixture *f = *state;
    struct slice bytes = sample_bytes(&f->arena, 5000, 3);
    configure(f->dfs, PRIVATE_FOLDER, 2);
    for (size_t i = 0; i < COUNT_OF(fault_lengths); i++) {
        int skipped = 0;
        do {
            MUST(try_put(f->dfs, "/f", bytes));
            struct dfs_location places[DFS_MAX_REPLICAS];
            dfs_locate(f->dfs, dfs_find(f->dfs, "/f"), 0, &f->arena, places);
            flip_bit(places[0].container, places[0].offset + 100);

            struct dfs *dfs = open_faulty(f, skipped, fault_lengths[i]);
            struct dfs_check_result result;
            dfs_check(dfs, &(struct dfs_check_options){ .repair = true }, &result, &failure);
            dfs_close(dfs);
            MUST(dfs_refresh(f->dfs, &failure));
            MUST(try_match(f->dfs, "/f", bytes));
            assert_repairable(f, 2);
        } while (skipped++ < faulty.calls);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_file_is_replaced_whole_or_not_at_all),
        FIXTURE_TEST(a_failing_repair_keeps_the_last_sound_replica),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
