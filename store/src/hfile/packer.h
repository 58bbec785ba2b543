/* Gathers rows of entries for a packed block, as long as each would read back byte for byte. */
#ifndef STORE_HFILE_PACKER_H
#define STORE_HFILE_PACKER_H

#include "hfile/packed.h"

struct packer;

enum packer_verdict {
    PACKER_TAKEN,
    PACKER_NEEDS_NEW_BLOCK, /* its key has another prefix or pattern, or it replaces and they don't
                             */
    PACKER_REFUSED,
};

/* Keys that fit one of the vocabulary's patterns are stored by it. */
struct packer *packer_new(struct vocabulary_builder *vocabulary);
void packer_free(struct packer *packer);

/* Offers all the encoded entries of one row, while there are fewer than STORE_BATCH_ROWS. */
enum packer_verdict packer_add(struct packer *packer, struct slice entries);
size_t packer_row_count(const struct packer *packer);

/* Appends the block, and returns its last key, which is valid until the next row is added. */
struct slice packer_write(struct packer *packer, struct buf *out);
void packer_clear(struct packer *packer);

#endif
