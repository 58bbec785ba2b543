#include <glob.h>

#include "fixture.h"

/* The sample fills one container with each chunk. */
enum { CONTAINERS = 8 };

static struct slice put_sample(struct fixture *f, const char *folder, int replicas)
{
    struct slice bytes = sample_bytes(&f->arena, CONTAINERS * DFS_CHUNK_BYTES, 1);
    configure(f->dfs, folder, replicas);
    MUST(try_put(f->dfs, "/sample", bytes));
    return bytes;
}

static void assert_check(struct fixture *f, bool repair, int found, int left, int lost)
{
    struct dfs_check_result result;
    MUST(dfs_check(f->dfs, &(struct dfs_check_options){ .repair = repair }, &result, &failure));
    assert_int_equal(result.faults_found, found);
    assert_int_equal(result.faults_left, left);
    assert_int_equal(result.files_lost, lost);
}

static void assert_repairs(struct fixture *f, int faults)
{
    assert_check(f, false, faults, faults, 0);
    assert_check(f, true, faults, 0, 0);
    assert_check(f, false, 0, 0, 0);
}

static glob_t replicas_on(struct fixture *f, const char *node)
{
    glob_t found = { 0 };
    glob(arena_printf(&f->arena, "%s/node%s/disk/*/*.h5", f->root, node), 0, NULL, &found);
    return found;
}

/* Returns how many replicas went with it. */
static int lose_disk(struct fixture *f, const char *node)
{
    glob_t found = replicas_on(f, node);
    int count = (int)found.gl_pathc;
    globfree(&found);
    const char *disk = arena_printf(&f->arena, "%s/node%s/disk", f->root, node);
    MUST(vfs_remove_tree(vfs_system(), disk, &failure));
    return count;
}

static void any_one_disk_may_be_lost(void **state)
{
    struct fixture *f = *state;
    struct slice bytes = put_sample(f, PRIVATE_FOLDER, 2);
    for (const char *const *node = (const char *[]){ "0", "1", "2", NULL }; *node; node++) {
        int lost = lose_disk(f, *node);
        MUST(try_match(f->dfs, "/sample", bytes));
        struct dfs_usage usage;
        dfs_usage(f->dfs, &f->arena, &usage);
        assert_int_equal(usage.under_replicated, lost);
        assert_int_equal(usage.unavailable, 0);
        assert_repairs(f, lost);
        assert_int_equal(count_replicas(f), 2 * CONTAINERS);
    }
    MUST(try_remove(f->dfs, "/sample"));
    assert_int_equal(count_replicas(f), 0);
}

static void a_flipped_bit_is_found_wherever_it_is(void **state)
{
    struct fixture *f = *state;
    struct slice bytes = sample_bytes(&f->arena, 3000, 2);
    configure(f->dfs, PRIVATE_FOLDER, NODES);
    MUST(try_put(f->dfs, "/small", bytes));
    glob_t local = replicas_on(f, "0");
    struct vfs_stat info;
    MUST(vfs_system()->stat(vfs_system(), local.gl_pathv[0], &info, &failure));
    for (uint64_t offset = 0; offset < info.size_bytes; offset += 37) {
        flip_bit(local.gl_pathv[0], offset);
        MUST(try_match(f->dfs, "/small", bytes));
        assert_check(f, false, 1, 1, 0);
        flip_bit(local.gl_pathv[0], offset);
    }
    flip_bit(local.gl_pathv[0], 0);
    assert_repairs(f, 1);
    globfree(&local);
}

static void with_every_replica_gone_the_error_names_the_file(void **state)
{
    struct fixture *f = *state;
    struct slice bytes = put_sample(f, PRIVATE_FOLDER, 2);
    assert_int_equal(lose_disk(f, "0") + lose_disk(f, "1") + lose_disk(f, "2"), 2 * CONTAINERS);
    FAILS(try_match(f->dfs, "/sample", bytes), ERR_CORRUPT, "dfs:/sample");
    assert_check(f, true, CONTAINERS, CONTAINERS, 1);
    MUST(try_remove(f->dfs, "/sample"));
    assert_check(f, false, 0, 0, 0);
}

static void a_repair_from_one_node_forgets_no_replica(void **state)
{
    struct fixture *f = *state;
    struct slice bytes = put_sample(f, PRIVATE_FOLDER, 2);
    struct fixture alone = { 0 };
    MUST(dfs_open(f->folder, NULL, &alone.dfs, &failure));
    assert_check(&alone, true, CONTAINERS, CONTAINERS, 0);
    FAILS(try_put(alone.dfs, "/more", bytes), ERR_REFUSED, "2 replicas need 2 data folders");
    dfs_close(alone.dfs);
    assert_check(f, false, 0, 0, 0);
}

static void replicas_damaged_in_different_chunks_heal_each_other(void **state)
{
    struct fixture *f = *state;
    struct slice bytes = sample_bytes(&f->arena, DFS_CHUNK_BYTES + 900, 3);
    memset((char *)bytes.data + 900, 'x', DFS_CHUNK_BYTES - 900); /* so both fit one container */
    configure(f->dfs, PRIVATE_FOLDER, 2);
    MUST(try_put(f->dfs, "/f", bytes));
    glob_t copies = replicas_on(f, "*");
    assert_int_equal(copies.gl_pathc, 2);
    for (uint64_t i = 0; i < 2; i++) {
        struct dfs_location places[DFS_MAX_REPLICAS];
        assert_int_equal(dfs_locate(f->dfs, dfs_find(f->dfs, "/f"), i, &f->arena, places), 2);
        flip_bit(copies.gl_pathv[i], places[0].offset + 100);
    }
    globfree(&copies);
    assert_repairs(f, 1);
    MUST(try_match(f->dfs, "/f", bytes));
    assert_int_equal(count_replicas(f), 2);
}

static void a_repair_applies_new_settings(void **state)
{
    struct fixture *f = *state;
    struct slice bytes = sample_bytes(&f->arena, CONTAINERS * DFS_CHUNK_BYTES, 4);
    MUST(try_put(f->dfs, "/sample", bytes));
    configure(f->dfs, PRIVATE_FOLDER, 3);
    MUST(try_match(f->dfs, "/sample", bytes));
    assert_repairs(f, CONTAINERS);
    assert_int_equal(count_replicas(f), 3 * CONTAINERS);
    configure(f->dfs, PRIVATE_FOLDER, 1);
    assert_check(f, true, 0, 0, 0);
    assert_int_equal(count_replicas(f), CONTAINERS);
    MUST(try_match(f->dfs, "/sample", bytes));
}

static void a_reader_follows_what_a_repair_moves(void **state)
{
    struct fixture *f = *state;
    struct slice bytes = put_sample(f, arena_printf(&f->arena, "%s/old", f->root), 1);
    struct dfs *earlier;
    MUST(dfs_open(f->folder, NULL, &earlier, &failure));
    configure(f->dfs, arena_printf(&f->arena, "%s/new", f->root), 1);
    assert_repairs(f, CONTAINERS);
    MUST(try_match(earlier, "/sample", bytes));

    MUST(try_put(f->dfs, "/sample", sample_bytes(&f->arena, bytes.size, 99)));
    FAILS(try_match(earlier, "/sample", bytes), ERR_NOT_FOUND, "removed or replaced");
    dfs_close(earlier);
}

static void a_folder_that_nodes_share_counts_once(void **state)
{
    struct fixture *f = *state;
    const char *shared = arena_printf(&f->arena, "%s/shared", f->root);
    struct slice bytes = put_sample(f, shared, 1);
    for (int node = 0; node < NODES; node++)
        assert_true(dfs_chunk_is_on(f->dfs, dfs_find(f->dfs, "/sample"), 0, node));
    configure(f->dfs, shared, 2);
    FAILS(try_put(f->dfs, "/more", bytes), ERR_REFUSED, "but 1 is in reach");
}

static void a_writer_keeps_the_first_replica_and_reads_it_unaided(void **state)
{
    struct fixture *f = *state;
    struct slice bytes = put_sample(f, PRIVATE_FOLDER, 2);
    const struct dfs_file *file = dfs_find(f->dfs, "/sample");
    for (uint64_t i = 0; i < CONTAINERS; i++) {
        assert_true(dfs_chunk_is_on(f->dfs, file, i, 0));
        assert_true(dfs_chunk_is_on(f->dfs, file, i, 1) != dfs_chunk_is_on(f->dfs, file, i, 2));
    }
    f->calls = 0;
    MUST(try_match(f->dfs, "/sample", bytes));
    assert_int_equal(f->calls, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(any_one_disk_may_be_lost),
        FIXTURE_TEST(a_flipped_bit_is_found_wherever_it_is),
        FIXTURE_TEST(with_every_replica_gone_the_error_names_the_file),
        FIXTURE_TEST(a_repair_from_one_node_forgets_no_replica),
        FIXTURE_TEST(replicas_damaged_in_different_chunks_heal_each_other),
        FIXTURE_TEST(a_repair_applies_new_settings),
        FIXTURE_TEST(a_reader_follows_what_a_repair_moves),
        FIXTURE_TEST(a_folder_that_nodes_share_counts_once),
        FIXTURE_TEST(a_writer_keeps_the_first_replica_and_reads_it_unaided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
