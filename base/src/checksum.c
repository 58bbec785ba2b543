#include "base/checksum.h"

/* Compiled in, since a query process would spend longer loading the shared library than hashing. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/cpu.h"
#include "checksum_avx2.h"

static bool repays_avx2(struct slice bytes)
{
    return bytes.size >= 1024 && cpu_has_avx2();
}

uint64_t checksum64(struct slice bytes)
{
    return repays_avx2(bytes) ? checksum64_avx2(bytes) : XXH3_64bits(bytes.data, bytes.size);
}

struct digest checksum128(struct slice bytes)
{
    if (repays_avx2(bytes))
        return checksum128_avx2(bytes);
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return (struct digest){ hash.low64, hash.high64 };
}
