/* HDF5 wants every chunk of a dataset to unpack to the same size, but the last chunk of a file is
 * short. Its frame is therefore stretched with run-length blocks of zeros, at four bytes each and
 * no work, and cut back before we unpack it. RFC 8878 gives the layout:
 *
 *     magic u32 | descriptor u8 | window u8 | content size u32 | blocks | padding blocks
 *     block:  u24 of (size << 3 | type << 1 | last) | `size` bytes, or the one byte of a run */
#include "frame.h"

#include <stdlib.h>
#define ZSTD_STATIC_LINKING_ONLY /* for the switch that compresses literals */
#include <zstd.h>

#include "base/bytes.h"
#include "base/memory.h"

enum {
    CONTENT_SIZE_AT = 6,
    HEADER_BYTES = 10,
    DESCRIPTOR = 0x80,       /* a content size of four bytes, and nothing else */
    WINDOW = (18 - 10) << 3, /* 2^18 bytes */
    BLOCK_HEADER_BYTES = 3,
    BLOCK_LAST = 1,
    RUN_BLOCK_BYTES = BLOCK_HEADER_BYTES + 1,
};
enum block_type { BLOCK_RAW, BLOCK_RUN };
_Static_assert(DFS_CHUNK_BYTES == 1 << 18, "WINDOW must cover a chunk");

/* In tables of numbers, searching for repeats takes most of the time and saves a third of the
 * bytes. So the default mode searches only one part in PROBE_INTERVAL, and goes on searching for
 * as long as chunks shrink by WORTHY_RATIO. The rest is only Huffman coded. */
enum { PROBE_INTERVAL = 128, WORTHY_RATIO = 6, LEVEL_WITHOUT_SEARCH = -1000 };

struct frame_packer {
    ZSTD_CCtx *searching, *literal; /* the second only in the default mode */
    int64_t bytes_to_probe;
    char frame[FRAME_MAX_BYTES];
};

static ZSTD_CCtx *new_context(int level)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        abort();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context, ZSTD_c_contentSizeFlag, 0);
    ZSTD_CCtx_setParameter(context, ZSTD_c_literalCompressionMode, ZSTD_ps_enable);
    return context;
}

struct frame_packer *dfs_packer_new(int level)
{
    struct frame_packer *packer = xcalloc(1, sizeof *packer);
    packer->searching = new_context(level ? level : 1);
    packer->literal = level ? NULL : new_context(LEVEL_WITHOUT_SEARCH);
    return packer;
}

void dfs_packer_free(struct frame_packer *packer)
{
    if (!packer)
        return;
    ZSTD_freeCCtx(packer->searching);
    ZSTD_freeCCtx(packer->literal);
    free(packer);
}

static void write_block_header(char *block, enum block_type type, size_t size, bool last)
{
    uint32_t header = (uint32_t)size << 3 | type << 1 | last;
    memcpy(block, &header, BLOCK_HEADER_BYTES);
}

static char *next_block(char *block)
{
    uint32_t header = 0;
    memcpy(&header, block, BLOCK_HEADER_BYTES);
    return block + BLOCK_HEADER_BYTES + ((header >> 1 & 3) == BLOCK_RUN ? 1 : header >> 3);
}

/* Stretches the blocks that end at `end` by `zeros` bytes, and returns their new end. */
static char *add_padding(char *block, char *end, size_t zeros)
{
    if (!zeros)
        return end;
    while (!(*block & BLOCK_LAST))
        block = next_block(block);
    *block &= ~BLOCK_LAST;
    for (size_t run; zeros; zeros -= run, end += RUN_BLOCK_BYTES) {
        run = MIN(zeros, ZSTD_BLOCKSIZE_MAX);
        write_block_header(end, BLOCK_RUN, run, run == zeros);
        end[BLOCK_HEADER_BYTES] = 0;
    }
    return end;
}

/* Returns the size of the blocks. libzstd's header, which has no content size, precedes them. */
static int64_t compress(ZSTD_CCtx *context, struct slice chunk, char *blocks, struct error *err)
{
    size_t size = ZSTD_compress2(context, blocks - CONTENT_SIZE_AT,
                                 ZSTD_COMPRESSBOUND(DFS_CHUNK_BYTES), chunk.data, chunk.size);
    if (ZSTD_isError(size))
        return error_set(err, ERR_IO, "cannot compress: %s", ZSTD_getErrorName(size));
    return (int64_t)size - CONTENT_SIZE_AT;
}

static int64_t write_blocks(struct frame_packer *packer, struct slice chunk, char *blocks,
                            struct error *err)
{
    if (packer->literal && packer->bytes_to_probe > 0) {
        packer->bytes_to_probe -= (int64_t)chunk.size;
        return compress(packer->literal, chunk, blocks, err);
    }
    int64_t size = compress(packer->searching, chunk, blocks, err);
    if (size * WORTHY_RATIO > (int64_t)chunk.size)
        packer->bytes_to_probe = (int64_t)chunk.size * PROBE_INTERVAL;
    return size;
}

int dfs_frame_pack(struct frame_packer *packer, struct slice chunk, struct slice *frame,
                   struct error *err)
{
    char *blocks = packer->frame + HEADER_BYTES;
    int64_t size = write_blocks(packer, chunk, blocks, err);
    if (size < 0)
        return (int)size;
    store_u32(packer->frame, ZSTD_MAGICNUMBER);
    store_u16(packer->frame + sizeof(uint32_t), WINDOW << 8 | DESCRIPTOR);
    store_u32(packer->frame + CONTENT_SIZE_AT, DFS_CHUNK_BYTES);
    char *end = add_padding(blocks, blocks + size, DFS_CHUNK_BYTES - chunk.size);
    *frame = slice_of(packer->frame, (size_t)(end - packer->frame));
    return 0;
}

struct frame_unpacker *dfs_unpacker_new(void)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context)
        abort();
    return (struct frame_unpacker *)context;
}

void dfs_unpacker_free(struct frame_unpacker *unpacker)
{
    ZSTD_freeDCtx((ZSTD_DCtx *)unpacker);
}

bool dfs_frame_unpack(struct frame_unpacker *unpacker, struct buf *frame, char *out, size_t size)
{
    size_t runs = (DFS_CHUNK_BYTES - size + ZSTD_BLOCKSIZE_MAX - 1) / ZSTD_BLOCKSIZE_MAX;
    if (frame->size < HEADER_BYTES + runs * RUN_BLOCK_BYTES)
        return false;
    if (runs) {
        /* An empty last block takes the padding's place. */
        frame->size -= runs * RUN_BLOCK_BYTES;
        write_block_header(frame->data + frame->size, BLOCK_RAW, 0, true);
        frame->size += BLOCK_HEADER_BYTES;
        store_u32(frame->data + CONTENT_SIZE_AT, (uint32_t)size);
    }
    return ZSTD_decompressDCtx((ZSTD_DCtx *)unpacker, out, size, frame->data, frame->size) == size;
}
