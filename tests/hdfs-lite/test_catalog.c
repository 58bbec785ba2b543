#include <stdlib.h>

#include "catalog.h"
#include "fixture.h"

static struct buf sample_namespace(struct fixture *f)
{
    configure(f->dfs, PRIVATE_FOLDER, 2);
    MUST(try_put(f->dfs, "/a/one", sample_bytes(&f->arena, DFS_CHUNK_BYTES + 1, 1)));
    MUST(try_put(f->dfs, "/a/two", SLICE("2")));
    struct dfs_edit *edit;
    MUST(dfs_edit_begin(f->dfs, &edit, &failure));
    MUST(dfs_edit_pin(edit, "/a/two", "pinned", &failure));
    MUST(dfs_edit_set_attribute(edit, "/a/two", "name", SLICE("value"), &failure));
    MUST(dfs_edit_commit(edit, &failure));
    dfs_edit_close(edit);
    struct buf bytes = { 0 };
    const char *path = arena_printf(&f->arena, "%s/namespace", f->folder);
    MUST(vfs_read_file(vfs_system(), path, 1 << 20, &bytes, &failure));
    return bytes;
}

/* Decodes altered bytes under a checksum that fits them. */
static int decode_resealed(struct buf *bytes, struct arena *arena, struct catalog *out)
{
    size_t body = bytes->size - sizeof(uint64_t);
    store_u64(bytes->data + body, checksum64(slice_of(bytes->data, body)));
    return dfs_catalog_decode(buf_slice(bytes), arena, out, &failure);
}

static void whatever_decodes_is_safe_to_follow(void **state)
{
    struct fixture *f = *state;
    struct buf original = sample_namespace(f), bytes = { 0 };
    struct arena arena = { 0 };
    int accepted = 0, rounds = 20000;
    srand(1);
    for (int round = 0; round < rounds; round++, arena_reset(&arena)) {
        bytes.size = 0;
        buf_add(&bytes, buf_slice(&original));
        for (int changes = 1 + rand() % 3; changes; changes--)
            bytes.data[(size_t)rand() % bytes.size] = (char)rand();
        struct catalog catalog;
        if (decode_resealed(&bytes, &arena, &catalog) < 0)
            continue;
        accepted++;
        for (size_t i = 0; i < catalog.files.count; i++) {
            const struct dfs_file *file = catalog.files.items[i];
            struct slice value;
            dfs_file_attribute(file, "absent", &value);
            for (uint64_t chunk = 0; chunk < dfs_chunk_count(file->size_bytes); chunk++)
                assert_true(dfs_chunk_home(&catalog, file, chunk) < catalog.container_count);
        }
    }
    assert_in_range(accepted, 1, rounds - 1);
    arena_release(&arena);
    buf_release(&bytes);
    buf_release(&original);
}

static void a_newer_format_is_refused_as_such(void **state)
{
    struct fixture *f = *state;
    struct buf bytes = sample_namespace(f);
    struct catalog catalog;
    store_u32(bytes.data + 8, 2);
    FAILS(decode_resealed(&bytes, &f->arena, &catalog), ERR_VERSION, "newer release");
    buf_release(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(whatever_decodes_is_safe_to_follow),
        FIXTURE_TEST(a_newer_format_is_refused_as_such),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
