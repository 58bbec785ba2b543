/* A general block holds any entries, and a row may go on in the next block.
 *
 *   BLOCK_GENERAL u8 | entries        or        BLOCK_GENERAL_ZSTD u8 | a zstd frame of entries */
#ifndef STORE_HFILE_GENERAL_H
#define STORE_HFILE_GENERAL_H

#include "base/buf.h"

enum { GENERAL_MAX_BLOCK_BYTES = 1 << 20 }; /* what a writer may aim for; one cell may add to it */

/* Zeroed ones are ready. */
struct general_encoder {
    struct ZSTD_CCtx_s *zstd;
    unsigned pause; /* blocks to go before compression is tried again */
};

struct general_decoder {
    struct ZSTD_DCtx_s *zstd;
    struct buf entries;
};

/* Without an encoder it does not compress. */
void general_write(struct general_encoder *encoder, struct slice entries, struct buf *out);
void general_encoder_release(struct general_encoder *encoder);

/* The entries borrow from the block or the decoder. Returns false if the block is malformed. */
bool general_open(struct general_decoder *decoder, struct slice block, struct slice *entries);
void general_decoder_release(struct general_decoder *decoder);

#endif
