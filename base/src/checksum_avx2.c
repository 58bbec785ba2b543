/* xxhash picks its vector code as it is compiled, so the build gives this file -mavx2 on x86. */
#include "checksum_avx2.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t checksum64_avx2(struct slice bytes)
{
    return XXH3_64bits(bytes.data, bytes.size);
}

struct digest checksum128_avx2(struct slice bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return (struct digest){ hash.low64, hash.high64 };
}
