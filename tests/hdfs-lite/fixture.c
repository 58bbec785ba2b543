#include "fixture.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct error failure;

static void enter_node(struct fixture *fixture, int node)
{
    const char *home = arena_printf(&fixture->arena, "%s/node%d", fixture->root, node);
    mkdir(home, 0777);
    assert_int_equal(chdir(home), 0);
}

static int call(void *context, int node, struct slice request, struct buf *reply, struct error *err)
{
    (void)err;
    struct fixture *fixture = context;
    assert_in_range(node, 1, NODES - 1);
    fixture->calls++;
    enter_node(fixture, node);
    dfs_serve(vfs_system(), request, reply);
    enter_node(fixture, 0);
    return 0;
}

int fixture_setup(void **state)
{
    struct fixture *fixture = *state = xcalloc(1, sizeof *fixture);
    const char *temporary = getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    fixture->root = mkdtemp(arena_printf(&fixture->arena, "%s/isobar-dfs-XXXXXX", temporary));
    fixture->folder = arena_printf(&fixture->arena, "%s/dfs", fixture->root);
    fixture->network = (struct dfs_network){ NODES, 0, call, fixture };
    enter_node(fixture, 0);
    struct dfs_options options = { .network = &fixture->network };
    return dfs_open(fixture->folder, &options, &fixture->dfs, &failure);
}

int fixture_teardown(void **state)
{
    struct fixture *fixture = *state;
    dfs_close(fixture->dfs);
    int rc = vfs_remove_tree(vfs_system(), fixture->root, &failure);
    arena_release(&fixture->arena);
    free(fixture);
    return rc;
}

void configure(struct dfs *dfs, const char *folder, int replicas)
{
    struct dfs_edit *edit;
    MUST(dfs_edit_begin(dfs, &edit, &failure));
    MUST(dfs_edit_configure(edit, &(struct dfs_settings){ &folder, 1, replicas }, &failure));
    MUST(dfs_edit_commit(edit, &failure));
    dfs_edit_close(edit);
}

struct slice sample_bytes(struct arena *arena, size_t size, uint64_t seed)
{
    char *bytes = arena_alloc(arena, size + 1);
    for (size_t i = 0; i < size; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        bytes[i] = "0123456789;;;;.\n"[seed >> 60];
    }
    return slice_of(bytes, size);
}

int try_deliver(struct dfs_writer *writer, struct dfs_drafts *drafts)
{
    struct buf receipt = { 0 };
    int rc = dfs_writer_flush(writer, &receipt, &failure);
    if (rc == 0)
        rc = dfs_drafts_receive(drafts, buf_slice(&receipt), &failure);
    buf_release(&receipt);
    return rc;
}

/* Removes what is at `path`, and puts the draft of that name there unless `drafts` is NULL. */
static int try_replace(struct dfs *dfs, const char *path, struct dfs_drafts *drafts)
{
    struct dfs_edit *edit;
    TRY(dfs_edit_begin(dfs, &edit, &failure));
    int rc = drafts && !dfs_find(dfs, path) ? 0 : dfs_edit_remove(edit, path, &failure);
    if (rc == 0 && drafts)
        rc = dfs_edit_add(edit, drafts, path, path, &failure);
    if (rc == 0)
        rc = dfs_edit_commit(edit, &failure);
    dfs_edit_close(edit);
    return rc;
}

int try_put(struct dfs *dfs, const char *path, struct slice bytes)
{
    struct dfs_stream stream = { .name = path };
    struct dfs_writer_options options = { .container_bytes = 100000 };
    TRY(dfs_writer_open(dfs, &options, &stream.writer, &failure));
    struct dfs_drafts *drafts = dfs_drafts_new();
    int rc = dfs_stream_close_after(&stream, dfs_stream_write(&stream, bytes, &failure), &failure);
    if (rc == 0)
        rc = try_deliver(stream.writer, drafts);
    if (rc == 0)
        rc = try_replace(dfs, path, drafts);
    dfs_writer_close(stream.writer);
    dfs_drafts_free(drafts);
    return rc;
}

int try_remove(struct dfs *dfs, const char *path)
{
    return try_replace(dfs, path, NULL);
}

int try_match(const struct dfs *dfs, const char *path, struct slice bytes)
{
    const struct dfs_file *file = dfs_find(dfs, path);
    assert_non_null(file);
    struct dfs_reader *reader = dfs_reader_new(dfs);
    char *copy = xmalloc(bytes.size + 1);
    int64_t size = dfs_read(reader, file, 0, copy, bytes.size + 1, &failure);
    assert_true(size < 0 || slice_equal(slice_of(copy, (size_t)size), bytes));
    free(copy);
    dfs_reader_free(reader);
    return (int)MIN(size, 0);
}

size_t count_replicas(const struct fixture *fixture)
{
    size_t count = 0;
    const char *const places[] = { "dfs/data", "shared/*", "node*/disk/*" };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char *pattern = xasprintf("%s/%s/*.h5*", fixture->root, places[i]);
        glob_t found = { 0 };
        glob(pattern, 0, NULL, &found);
        count += found.gl_pathc;
        globfree(&found);
        free(pattern);
    }
    return count;
}

void flip_bit(const char *path, uint64_t offset)
{
    struct vfs *fs = vfs_system();
    struct vfs_file *file;
    char byte;
    MUST(fs->open(fs, path, VFS_UPDATE, &file, &failure));
    assert_int_equal(fs->read(file, offset, &byte, 1, &failure), 1);
    byte ^= 4;
    MUST(
        vfs_close_after(fs, file, fs->write(file, offset, slice_of(&byte, 1), &failure), &failure));
}
