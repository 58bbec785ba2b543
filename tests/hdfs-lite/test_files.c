#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"

enum { CHUNK = DFS_CHUNK_BYTES };

static struct slice chunk_of(struct slice bytes, size_t index)
{
    return slice_of(bytes.data + index * CHUNK, MIN(bytes.size - index * CHUNK, CHUNK));
}

static struct dfs_writer *new_writer(struct dfs *dfs)
{
    struct dfs_writer *writer;
    MUST(dfs_writer_open(dfs, NULL, &writer, &failure));
    return writer;
}

static int try_commit(struct dfs *dfs, struct dfs_drafts *drafts, const char *path)
{
    struct dfs_edit *edit;
    MUST(dfs_edit_begin(dfs, &edit, &failure));
    MUST(dfs_edit_add(edit, drafts, "draft", path, &failure));
    int rc = dfs_edit_commit(edit, &failure);
    dfs_edit_close(edit);
    return rc;
}

static void any_range_of_any_size_reads_back(void **state)
{
    struct fixture *f = *state;
    const size_t sizes[] = { 0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 3 * CHUNK + 77 };
    struct dfs_reader *reader = dfs_reader_new(f->dfs);
    char *out = arena_alloc(&f->arena, 4 * CHUNK);
    srand(1);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct slice bytes = sample_bytes(&f->arena, sizes[i], i);
        MUST(try_put(f->dfs, "/f", bytes));
        MUST(try_match(f->dfs, "/f", bytes));
        for (int round = 0; round < 30; round++) {
            size_t offset = (size_t)rand() % (bytes.size + 1), size = (size_t)rand() % (2 * CHUNK);
            size_t expected = MIN(size, bytes.size - offset);
            assert_int_equal(dfs_read(reader, dfs_find(f->dfs, "/f"), offset, out, size, &failure),
                             expected);
            assert_memory_equal(out, bytes.data + offset, expected);
        }
    }
    dfs_reader_free(reader);
    assert_int_equal(f->calls, 0);
}

static void the_hash_does_not_depend_on_who_wrote_what(void **state)
{
    struct fixture *f = *state;
    struct slice bytes = sample_bytes(&f->arena, 4 * CHUNK, 7);
    struct dfs_writer *writers[] = { new_writer(f->dfs), new_writer(f->dfs) };
    struct dfs_drafts *drafts = dfs_drafts_new();
    const size_t order[] = { 3, 1, 0, 1, 2 };
    struct dfs_file draft;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        FAILS(dfs_drafts_find(drafts, "draft", &draft, &failure), ERR_NOT_FOUND, "not written");
        MUST(dfs_writer_append(writers[i % 2], "draft", order[i], chunk_of(bytes, order[i]),
                               order[i] == 3, &failure));
        MUST(try_deliver(writers[i % 2], drafts));
    }
    MUST(try_commit(f->dfs, drafts, "/scattered"));
    MUST(try_put(f->dfs, "/streamed", bytes));
    MUST(try_put(f->dfs, "/other", slice_of(bytes.data, bytes.size - 1)));
    MUST(try_match(f->dfs, "/scattered", bytes));
    const struct digest *hash = &dfs_find(f->dfs, "/scattered")->hash;
    assert_memory_equal(hash, &dfs_find(f->dfs, "/streamed")->hash, sizeof *hash);
    assert_memory_not_equal(hash, &dfs_find(f->dfs, "/other")->hash, sizeof *hash);

    MUST(dfs_writer_append(writers[0], "draft", 1, chunk_of(bytes, 2), false, &failure));
    MUST(try_deliver(writers[0], drafts));
    FAILS(dfs_drafts_find(drafts, "draft", &draft, &failure), ERR_INPUT, "changed");
    dfs_writer_close(writers[0]);
    dfs_writer_close(writers[1]);
    dfs_drafts_free(drafts);
}

static void a_running_writer_keeps_its_work_until_it_gives_up(void **state)
{
    struct fixture *f = *state;
    struct dfs_writer *writer = new_writer(f->dfs);
    struct dfs_drafts *drafts = dfs_drafts_new();
    MUST(dfs_writer_append(writer, "draft", 0, SLICE("slow"), true, &failure));
    MUST(try_deliver(writer, drafts));
    MUST(try_put(f->dfs, "/quick", SLICE("quick")));
    assert_int_equal(count_replicas(f), 2);

    dfs_writer_close(writer);
    assert_int_equal(count_replicas(f), 1);
    FAILS(try_commit(f->dfs, drafts, "/slow"), ERR_REFUSED, "given up");
    assert_null(dfs_find(f->dfs, "/slow"));
    dfs_drafts_free(drafts);
}

static void the_next_writer_clears_up_after_a_killed_one(void **state)
{
    struct fixture *f = *state;
    pid_t child = fork();
    if (child == 0) {
        dfs_writer_append(new_writer(f->dfs), "draft", 0, SLICE("doomed"), true, &failure);
        raise(SIGKILL);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_int_equal(count_replicas(f), 1);
    dfs_writer_close(new_writer(f->dfs));
    assert_int_equal(count_replicas(f), 0);
}

static void concurrent_processes_lose_nothing(void **state)
{
    struct fixture *f = *state;
    enum { PROCESSES = 4, FILES = 10 };
    for (int p = 0; p < PROCESSES; p++) {
        if (fork() != 0)
            continue;
        for (int i = 0; i < FILES; i++) {
            const char *path = arena_printf(&f->arena, "/%d/%d", p, i);
            if (try_put(f->dfs, path, slice_from(path)) < 0)
                _exit(1);
        }
        _exit(0);
    }
    for (int status; wait(&status) > 0;)
        assert_int_equal(status, 0);
    MUST(dfs_refresh(f->dfs, &failure));
    const struct dfs_file *files;
    assert_int_equal(dfs_list(f->dfs, "/", &files), PROCESSES * FILES);
    for (int i = 0; i < PROCESSES * FILES; i++)
        MUST(try_match(f->dfs, files[i].path, slice_from(files[i].path)));
}

static void edits_respect_folders_and_pins(void **state)
{
    struct fixture *f = *state;
    const char *const paths[] = { "/a.csv", "/a/x", "/a/y/z", "/a0" };
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        MUST(try_put(f->dfs, paths[i], slice_from(paths[i])));
    const struct dfs_file *files;
    assert_int_equal(dfs_list(f->dfs, "/a", &files), 2);

    struct dfs_edit *edit;
    MUST(dfs_edit_begin(f->dfs, &edit, &failure));
    FAILS(dfs_edit_rename(edit, "/a0", "/a", &failure), ERR_EXISTS, "already exists");
    FAILS(dfs_edit_rename(edit, "/a0", "/a/x/b", &failure), ERR_EXISTS, "/a/x is a file");
    FAILS(dfs_edit_rename(edit, "/a", "/a/b", &failure), ERR_USAGE, "into itself");
    FAILS(dfs_edit_rename(edit, "/a", "/b/../c", &failure), ERR_USAGE, "'..'");
    FAILS(dfs_edit_remove(edit, "/b", &failure), ERR_NOT_FOUND, "dfs:/b");
    MUST(dfs_edit_pin(edit, "/a/y/z", "it is needed", &failure));
    FAILS(dfs_edit_remove(edit, "/", &failure), ERR_REFUSED, "dfs:/a/y/z: it is needed");
    FAILS(dfs_edit_rename(edit, "/a", "/b", &failure), ERR_REFUSED, "it is needed");
    MUST(dfs_edit_pin(edit, "/a/y/z", NULL, &failure));
    MUST(dfs_edit_rename(edit, "/a", "/b", &failure));
    MUST(dfs_edit_link(edit, "/a0", "/twin", &failure));
    MUST(dfs_edit_remove(edit, "/a0", &failure));
    assert_null(dfs_find(f->dfs, "/twin"));
    MUST(dfs_edit_commit(edit, &failure));
    dfs_edit_close(edit);

    MUST(try_match(f->dfs, "/b/y/z", SLICE("/a/y/z")));
    MUST(try_match(f->dfs, "/twin", SLICE("/a0")));
    assert_string_equal(files[0].path, "/a/x");
    MUST(try_remove(f->dfs, "/"));
    assert_int_equal(count_replicas(f), 0);
}

static void attributes_are_set_replaced_and_cleared(void **state)
{
    struct fixture *f = *state;
    MUST(try_put(f->dfs, "/f", SLICE("")));
    struct dfs_edit *edit;
    MUST(dfs_edit_begin(f->dfs, &edit, &failure));
    MUST(dfs_edit_set_attribute(edit, "/f", "kept", SLICE("old"), &failure));
    MUST(dfs_edit_set_attribute(edit, "/f", "gone", SLICE("x"), &failure));
    MUST(dfs_edit_set_attribute(edit, "/f", "kept", SLICE("n\0w"), &failure));
    MUST(dfs_edit_set_attribute(edit, "/f", "gone", SLICE(""), &failure));
    MUST(dfs_edit_commit(edit, &failure));
    dfs_edit_close(edit);

    struct slice value;
    assert_false(dfs_file_attribute(dfs_find(f->dfs, "/f"), "gone", &value));
    assert_true(dfs_file_attribute(dfs_find(f->dfs, "/f"), "kept", &value));
    assert_true(slice_equal(value, SLICE("n\0w")));
}

static void a_damaged_or_lost_namespace_is_never_taken_for_empty(void **state)
{
    struct fixture *f = *state;
    MUST(try_put(f->dfs, "/f", SLICE("precious")));
    const char *path = arena_printf(&f->arena, "%s/namespace", f->folder);
    struct vfs_stat info;
    MUST(vfs_system()->stat(vfs_system(), path, &info, &failure));
    struct dfs *other;
    for (uint64_t offset = 0; offset < info.size_bytes; offset++) {
        flip_bit(path, offset);
        FAILS(dfs_open(f->folder, NULL, &other, &failure), ERR_CORRUPT, path);
        flip_bit(path, offset);
    }
    assert_int_equal(unlink(path), 0);
    FAILS(dfs_open(f->folder, NULL, &other, &failure), ERR_CORRUPT, "missing");
    FAILS(try_put(f->dfs, "/g", SLICE("new")), ERR_CORRUPT, "missing");
    MUST(try_match(f->dfs, "/f", SLICE("precious")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(any_range_of_any_size_reads_back),
        FIXTURE_TEST(the_hash_does_not_depend_on_who_wrote_what),
        FIXTURE_TEST(a_running_writer_keeps_its_work_until_it_gives_up),
        FIXTURE_TEST(the_next_writer_clears_up_after_a_killed_one),
        FIXTURE_TEST(concurrent_processes_lose_nothing),
        FIXTURE_TEST(edits_respect_folders_and_pins),
        FIXTURE_TEST(attributes_are_set_replaced_and_cleared),
        FIXTURE_TEST(a_damaged_or_lost_namespace_is_never_taken_for_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
