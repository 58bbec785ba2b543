#include <stdlib.h>
#include <zstd.h>

#include "fixture.h"
#include "frame.h"

/* Bytes of `symbols` values, of which each is about `skew` times rarer than the one before. */
static void fill(char *bytes, size_t size, int symbols, int skew)
{
    for (size_t i = 0; i < size; i++) {
        int symbol = skew ? 0 : rand() % symbols;
        while (skew && symbol < symbols - 1 && rand() % skew == 0)
            symbol++;
        bytes[i] = (char)(symbol * 37);
    }
}

/* zstd itself must see the chunk and then zeros, as HDF5's filter does, and we the chunk alone. */
static size_t assert_round_trip(struct frame_packer *packer, struct slice chunk)
{
    static char out[DFS_CHUNK_BYTES];
    static const char zeros[DFS_CHUNK_BYTES];
    struct slice frame;
    MUST(dfs_frame_pack(packer, chunk, &frame, &failure));
    assert_int_equal(ZSTD_getFrameContentSize(frame.data, frame.size), DFS_CHUNK_BYTES);
    memset(out, 1, sizeof out);
    assert_int_equal(ZSTD_decompress(out, sizeof out, frame.data, frame.size), DFS_CHUNK_BYTES);
    assert_true(slice_equal(slice_of(out, chunk.size), chunk));
    assert_true(memcmp(out + chunk.size, zeros, DFS_CHUNK_BYTES - chunk.size) == 0);

    struct buf copy = { 0 };
    struct frame_unpacker *unpacker = dfs_unpacker_new();
    buf_add(&copy, frame);
    memset(out, 1, sizeof out);
    assert_true(dfs_frame_unpack(unpacker, &copy, out, chunk.size));
    assert_true(slice_equal(slice_of(out, chunk.size), chunk));
    dfs_unpacker_free(unpacker);
    buf_release(&copy);
    return frame.size;
}

static void frames_are_standard_for_any_bytes(void **state)
{
    (void)state;
    static char bytes[DFS_CHUNK_BYTES];
    const size_t sizes[] = {
        1, 2, 300, 1024, 16383, 16385, 131071, 131072, 131073, 262143, 262144
    };
    const int alphabets[][2] = { { 1, 0 },   { 2, 0 },   { 3, 0 },  { 14, 0 },
                                 { 128, 0 }, { 256, 0 }, { 40, 2 }, { 256, 9 } };
    srand(1);
    for (int level = 0; level <= 3; level += 3) {
        struct frame_packer *packer = dfs_packer_new(level);
        for (size_t a = 0; a < COUNT_OF(alphabets); a++) {
            fill(bytes, sizeof bytes, alphabets[a][0], alphabets[a][1]);
            for (size_t s = 0; s < COUNT_OF(sizes); s++)
                assert_round_trip(packer, slice_of(bytes, sizes[s]));
        }
        dfs_packer_free(packer);
    }
}

static void the_default_mode_still_finds_long_repeats(void **state)
{
    (void)state;
    static char bytes[DFS_CHUNK_BYTES];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(i % 97);
    struct frame_packer *packer = dfs_packer_new(0);
    for (int i = 0; i < 3; i++)
        assert_in_range(assert_round_trip(packer, slice_of(bytes, sizeof bytes)), 1, 1000);
    dfs_packer_free(packer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_standard_for_any_bytes),
        cmocka_unit_test(the_default_mode_still_finds_long_repeats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
