#include "base/checksum.h"

/* Compiled in, since a query process would spend longer loading the shared library than hashing. */
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t checksum64(struct slice bytes)
{
    return XXH3_64bits(bytes.data, bytes.size);
}

struct digest checksum128(struct slice bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return (struct digest){ hash.low64, hash.high64 };
}
