#include "parse/squeeze.h"

#include "base/bytes.h"
#include "base/cpu.h"

#if CPU_X86
#include <immintrin.h>

static ALWAYS_INLINE TARGET_AVX2 uint64_t bytes_of(uint64_t bits)
{
    return _pdep_u64(bits, 0x0101010101010101) * 0xff;
}

static TARGET_AVX2 size_t squeeze_avx2(const char *in, size_t groups, char *out)
{
    char *next = out + groups;
#pragma GCC unroll 4
    for (size_t group = 0; group < groups; group++, in += SQUEEZE_GROUP_BYTES) {
        __m128i zeros = _mm_cmpeq_epi8(_mm_loadl_epi64((const void *)in), _mm_setzero_si128());
        uint32_t kept = (uint8_t)~_mm_movemask_epi8(zeros);
        store_u64(next, _pext_u64(load_u64(in), ~(uint64_t)_mm_cvtsi128_si64(zeros)));
        store_u8(out + group, (uint8_t)kept);
        next += _mm_popcnt_u32(kept);
    }
    return (size_t)(next - out);
}

static TARGET_AVX2 void unsqueeze_avx2(const char *in, size_t groups, char *out)
{
    const char *next = in + groups;
#pragma GCC unroll 4
    for (size_t group = 0; group < groups; group++, out += SQUEEZE_GROUP_BYTES) {
        uint64_t kept = load_u8(in + group);
        store_u64(out, _pdep_u64(load_u64(next), bytes_of(kept)));
        next += _mm_popcnt_u64(kept);
    }
}
#endif

size_t squeeze(const void *in, size_t groups, char *out)
{
#if CPU_X86
    if (cpu_has_avx2())
        return squeeze_avx2(in, groups, out);
#endif
    const char *byte = in;
    char *next = out + groups;
    for (size_t group = 0; group < groups; group++) {
        unsigned kept = 0;
        for (int i = 0; i < SQUEEZE_GROUP_BYTES; i++, byte++) {
            *next = *byte;
            kept |= (unsigned)(*byte != 0) << i;
            next += *byte != 0;
        }
        store_u8(out + group, (uint8_t)kept);
    }
    return (size_t)(next - out);
}

void unsqueeze(const char *in, size_t groups, void *out)
{
#if CPU_X86
    if (cpu_has_avx2()) {
        unsqueeze_avx2(in, groups, out);
        return;
    }
#endif
    const char *next = in + groups;
    char *byte = out;
    for (size_t group = 0; group < groups; group++) {
        for (int i = 0, kept = load_u8(in + group); i < SQUEEZE_GROUP_BYTES; i++, kept >>= 1) {
            *byte++ = (char)(*next & -(kept & 1));
            next += kept & 1;
        }
    }
}
