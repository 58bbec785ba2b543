/* XXH3 hashes, for finding damage and recognising content. They do not resist forgery. */
#ifndef BASE_CHECKSUM_H
#define BASE_CHECKSUM_H

#include <stdint.h>

#include "base/slice.h"

struct digest {
    uint64_t low, high;
};

uint64_t checksum64(struct slice bytes);
struct digest checksum128(struct slice bytes);

#endif
