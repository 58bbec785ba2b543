#include "hfile/general.h"

#include <zstd.h>

#include "hfile/packed.h"

enum {
    LEVEL = 1,
    PAUSE_BLOCKS = 32,
    MIN_COMPRESSED_BYTES = 256,
    MAX_ENTRIES_BYTES = STORE_MAX_CELL_BYTES + 2 * GENERAL_MAX_BLOCK_BYTES,
};

/* Every read of the block pays for unpacking it, so it has to save a quarter. */
static bool write_compressed(struct general_encoder *encoder, struct slice entries, struct buf *out)
{
    if (!encoder->zstd && !(encoder->zstd = ZSTD_createCCtx()))
        return false;
    size_t room = entries.size / 4 * 3;
    char *block = buf_reserve(out, 1 + room);
    size_t size =
        ZSTD_compressCCtx(encoder->zstd, block + 1, room, entries.data, entries.size, LEVEL);
    if (ZSTD_isError(size))
        return false;
    *block = BLOCK_GENERAL_ZSTD;
    out->size += 1 + size;
    return true;
}

void general_write(struct general_encoder *encoder, struct slice entries, struct buf *out)
{
    if (encoder && encoder->pause) {
        encoder->pause--;
    } else if (encoder && entries.size >= MIN_COMPRESSED_BYTES) {
        if (write_compressed(encoder, entries, out))
            return;
        encoder->pause = PAUSE_BLOCKS;
    }
    write_u8(out, BLOCK_GENERAL);
    buf_add(out, entries);
}

void general_encoder_release(struct general_encoder *encoder)
{
    ZSTD_freeCCtx(encoder->zstd);
}

bool general_open(struct general_decoder *decoder, struct slice block, struct slice *entries)
{
    struct slice body = slice_skip(block, 1);
    *entries = body;
    if (block.data[0] == BLOCK_GENERAL)
        return body.size > 0;
    unsigned long long size = ZSTD_getFrameContentSize(body.data, body.size);
    if (size == 0 || size > MAX_ENTRIES_BYTES ||
        (!decoder->zstd && !(decoder->zstd = ZSTD_createDCtx())))
        return false;
    char *room = buf_reserve(&decoder->entries, size);
    *entries = slice_of(room, size);
    return ZSTD_decompressDCtx(decoder->zstd, room, size, body.data, body.size) == size;
}

void general_decoder_release(struct general_decoder *decoder)
{
    ZSTD_freeDCtx(decoder->zstd);
    buf_release(&decoder->entries);
}
