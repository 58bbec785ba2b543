#include "hfile/numbers.h"

#include "base/cpu.h"
#include "base/memory.h"

#if CPU_X86
#include <immintrin.h>
#endif

enum {
    QUAD_MAX_WIDTH = BITS_MAX_SHIFTED / 4, /* four such codes move as one word */
    MIN_VECTOR_COUNT = 8,
    DICTIONARY_MIN_WIDTH = 5,
    MIN_TELLING_COUNT = 32, /* a shorter run says little about the next */
    DICTIONARY_PAUSE_RUNS = 16,
};

/* Multiplying by the inverse of 5^n modulo 2^64 divides a multiple of 5^n exactly, and sends
 * every other number beyond the largest possible quotient. */
struct power_of_five {
    int64_t value;
    uint64_t inverse;
    int64_t max_quotient;
};

static const struct power_of_five powers_of_five[NUMBERS_MAX_EXPONENT + 1] = {
    { 1, 0x0000000000000001, INT64_MAX / 1 },
    { 5, 0xCCCCCCCCCCCCCCCD, INT64_MAX / 5 },
    { 25, 0x8F5C28F5C28F5C29, INT64_MAX / 25 },
    { 125, 0x1CAC083126E978D5, INT64_MAX / 125 },
    { 625, 0xD288CE703AFB7E91, INT64_MAX / 625 },
    { 3125, 0x5D4E8FB00BCBE61D, INT64_MAX / 3125 },
    { 15625, 0x790FB65668C26139, INT64_MAX / 15625 },
    { 78125, 0xE5032477AE8D46A5, INT64_MAX / 78125 },
    { 390625, 0xC767074B22E90E21, INT64_MAX / 390625 },
    { 1953125, 0x8E47CE423A2E9C6D, INT64_MAX / 1953125 },
    { 9765625, 0x4FA7F60D3ED61F49, INT64_MAX / 9765625 },
    { 48828125, 0x0FEE64690C913975, INT64_MAX / 48828125 },
    { 244140625, 0x3662E0E1CF503EB1, INT64_MAX / 244140625 },
    { 1220703125, 0xA47A2CF9F6433FBD, INT64_MAX / 1220703125 },
    { 6103515625, 0x54186F653140A659, INT64_MAX / 6103515625 },
    { 30517578125, 0x7738164770402145, INT64_MAX / 30517578125 },
    { 152587890625, 0xE4A4D1417CD9A041, INT64_MAX / 152587890625 },
    { 762939453125, 0xC75429D9E5C5200D, INT64_MAX / 762939453125 },
    { 3814697265625, 0xC1773B91FAC10669, INT64_MAX / 3814697265625 },
    { 19073486328125, 0x26B172506559CE15, INT64_MAX / 19073486328125 },
    { 95367431640625, 0xD489E3A9ADDEC2D1, INT64_MAX / 95367431640625 },
};

/* A run's values divided by a power of five, and what packing needs to know of them. */
struct quotients {
    int64_t values[STORE_BATCH_ROWS];
    size_t count;
    int64_t low, high;
    uint64_t any_bits;
};

static bool is_multiple(int64_t value, int fives)
{
    const struct power_of_five *power = &powers_of_five[fives];
    uint64_t limit = (uint64_t)power->max_quotient;
    return fives == 0 || (uint64_t)value * power->inverse + limit <= 2 * limit;
}

/* The highest power of five, up to `fives`, that divides all the values. */
static int common_fives(const int64_t *values, size_t count, int fives)
{
    for (size_t i = 0; i < count && fives > 0; i++)
        while (!is_multiple(values[i], fives))
            fives--;
    return fives;
}

#if CPU_X86
/* Multiplies whole groups of four, which it adds to the summary, and returns how many values. */
TARGET_AVX2 static size_t multiply_avx2(const int64_t *digits, uint64_t factor,
                                        struct quotients *out)
{
    const __m256i factor_low = _mm256_set1_epi64x((long long)factor);
    const __m256i factor_high = _mm256_srli_epi64(factor_low, 32);
    __m256i low = _mm256_set1_epi64x(INT64_MAX), high = _mm256_set1_epi64x(INT64_MIN);
    __m256i any_bits = _mm256_setzero_si256();
    size_t done = 0;
    for (size_t count = out->count; done + 4 <= count; done += 4) {
        __m256i value = _mm256_loadu_si256((const __m256i *)(digits + done));
        __m256i cross = _mm256_add_epi64(_mm256_mul_epu32(_mm256_srli_epi64(value, 32), factor_low),
                                         _mm256_mul_epu32(value, factor_high));
        value = _mm256_add_epi64(_mm256_mul_epu32(value, factor_low), _mm256_slli_epi64(cross, 32));
        _mm256_storeu_si256((__m256i *)(out->values + done), value);
        low = _mm256_blendv_epi8(low, value, _mm256_cmpgt_epi64(low, value));
        high = _mm256_blendv_epi8(high, value, _mm256_cmpgt_epi64(value, high));
        any_bits |= value;
    }
    for (int lane = 0; lane < 4; lane++) {
        out->low = MIN(out->low, low[lane]);
        out->high = MAX(out->high, high[lane]);
        out->any_bits |= (uint64_t)any_bits[lane];
    }
    return done;
}
#endif

/* Returns false if the division was not exact. */
static bool divide(const int64_t *digits, size_t count, int fives, struct quotients *out)
{
    const struct power_of_five *power = &powers_of_five[fives];
    size_t i = 0;
    out->count = count;
    out->low = INT64_MAX;
    out->high = INT64_MIN;
    out->any_bits = 0;
#if CPU_X86
    if (count >= MIN_VECTOR_COUNT && cpu_has_avx2())
        i = multiply_avx2(digits, power->inverse, out);
#endif
    for (; i < count; i++) {
        int64_t quotient = out->values[i] = (int64_t)((uint64_t)digits[i] * power->inverse);
        out->low = MIN(out->low, quotient);
        out->high = MAX(out->high, quotient);
        out->any_bits |= (uint64_t)quotient;
    }
    return fives == 0 || (out->low >= -power->max_quotient && out->high <= power->max_quotient);
}

/* Divides by the highest power of five up to `most`, which is nearly always the previous run's. */
static int divide_by_fives(const int64_t *digits, size_t count, int most, struct numbers_hint *hint,
                           struct quotients *out)
{
    int fives = MIN(hint->fives, most);
    if (divide(digits, count, fives, out) &&
        (fives == most || !out->any_bits || !common_fives(out->values, count, 1)))
        return fives;
    fives = common_fives(digits, count, most);
    divide(digits, count, fives, out);
    hint->fives = (uint8_t)fives;
    return fives;
}

#if CPU_X86
/* Packs whole groups of eight, each of which fills `width` bytes, and returns how many values. */
TARGET_AVX2 static size_t pack_avx2(char *out, const int64_t *values, size_t count, int64_t low,
                                    unsigned shift, unsigned width)
{
    const __m256i base = _mm256_set1_epi64x(low), down = _mm256_set1_epi64x(shift);
    const __m256i lanes = _mm256_setr_epi64x(0, width, 2 * width, 3 * width);
    size_t done = 0;
    for (; done + 8 <= count; done += 8, out += width) {
        __m256i a = _mm256_loadu_si256((const __m256i *)(values + done));
        __m256i b = _mm256_loadu_si256((const __m256i *)(values + done + 4));
        a = _mm256_sllv_epi64(_mm256_srlv_epi64(_mm256_sub_epi64(a, base), down), lanes);
        b = _mm256_sllv_epi64(_mm256_srlv_epi64(_mm256_sub_epi64(b, base), down), lanes);
        __m256i pairs = _mm256_unpacklo_epi64(a, b) | _mm256_unpackhi_epi64(a, b);
        __m128i quads = _mm256_castsi256_si128(pairs) | _mm256_extracti128_si256(pairs, 1);
        store_u64(out, (uint64_t)quads[0] | (uint64_t)quads[1] << 4 * width);
        store_u64(out + 8, (uint64_t)quads[1] >> (64 - 4 * width));
    }
    return done;
}
#endif

/* Writes (value - low) >> shift of each value. */
static void pack(struct buf *out, const int64_t *values, size_t count, int64_t low, unsigned shift,
                 unsigned width)
{
    if (width == 0)
        return;
    struct bit_writer bits = bits_begin(out, count, width);
    size_t i = 0;
#if CPU_X86
    if (width <= QUAD_MAX_WIDTH && count >= MIN_VECTOR_COUNT && cpu_has_avx2()) {
        i = pack_avx2(bits.at, values, count, low, shift, width);
        bits.at += i / 8 * width;
    }
#endif
    for (; i < count; i++) {
        uint64_t code = ((uint64_t)values[i] - (uint64_t)low) >> shift;
        if (width <= BITS_MAX_SHIFTED)
            bits_put(&bits, code, width);
        else
            store_u64(bits.at + i * 8, code);
    }
}

struct dictionary {
    int64_t entries[STORE_BATCH_ROWS], indexes[STORE_BATCH_ROWS];
    size_t count;
};

/* The most entries with which a dictionary saves at least a few bytes. */
static size_t dictionary_limit(size_t count, unsigned width)
{
    enum { MIN_SAVED_BITS = 32 };
    size_t limit = 0;
    for (unsigned index_width = 1; index_width < MIN(width, 8); index_width++) {
        size_t spare_bits = count * (width - index_width), addressable = (size_t)1 << index_width;
        if (spare_bits < MIN_SAVED_BITS + addressable * width)
            return MAX(limit, (MAX(spare_bits, MIN_SAVED_BITS) - MIN_SAVED_BITS) / width);
        limit = addressable;
    }
    return limit;
}

/* Returns false as soon as there are more than `limit` distinct values. */
static bool dictionary_build(struct dictionary *dictionary, const struct quotients *run,
                             size_t limit)
{
    enum { SLOT_BITS = 11, SLOTS = 1 << SLOT_BITS };
    uint8_t slots[SLOTS] = { 0 }; /* an entry's index plus one */
    size_t count = 0;
    for (size_t i = 0; i < run->count && count <= limit; i++) {
        /* Entered in advance, so that a new value and a known one take the same branches. */
        int64_t value = dictionary->entries[count] = run->values[i];
        size_t slot = (uint64_t)value * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS), entry;
        for (;; slot = (slot + 1) % SLOTS) {
            entry = MIN((size_t)slots[slot] - 1, count);
            if (dictionary->entries[entry] == value)
                break;
        }
        slots[slot] = (uint8_t)(entry + 1);
        count += entry == count;
        dictionary->indexes[i] = (int64_t)entry;
    }
    dictionary->count = count;
    return count <= limit;
}

/* Where one did not pay, none is tried for a while unless the values get much wider. */
static bool dictionary_pays(struct dictionary *dictionary, const struct quotients *run,
                            unsigned width, struct numbers_hint *hint)
{
    if (width < DICTIONARY_MIN_WIDTH)
        return false;
    if (hint->dictionary_pause && width <= hint->paused_width + 2U) {
        hint->dictionary_pause--;
        return false;
    }
    size_t limit = dictionary_limit(run->count, width);
    if (limit && dictionary_build(dictionary, run, limit))
        return true;
    hint->dictionary_pause = run->count >= MIN_TELLING_COUNT ? DICTIONARY_PAUSE_RUNS : 0;
    hint->paused_width = (uint8_t)width;
    return false;
}

static void write_header(struct buf *out, unsigned width, int twos, int fives, int64_t base)
{
    unsigned base_bytes = bits_needed((uint64_t)(base < 0 ? ~base : base)) / 8 + 1;
    char *at = buf_reserve(out, NUMBERS_HEADER_BYTES + sizeof base);
    store_u8(at, (uint8_t)width);
    store_u16(at + 1, (uint16_t)((twos + NUMBERS_EXPONENT_BIAS) |
                                 (fives + NUMBERS_EXPONENT_BIAS) << 5 | (base_bytes - 1) << 10));
    store_i64(at + NUMBERS_HEADER_BYTES, base);
    out->size += NUMBERS_HEADER_BYTES + base_bytes;
}

void numbers_write(struct buf *out, const int64_t *digits, size_t count, int scale,
                   struct numbers_hint *hint)
{
    struct quotients run;
    struct dictionary dictionary;
    int most = scale + NUMBERS_EXPONENT_BIAS;
    int fives = divide_by_fives(digits, count, most, hint, &run);
    int twos = __builtin_ctzll(run.any_bits | (uint64_t)1 << most);
    unsigned width = bits_needed(((uint64_t)run.high - (uint64_t)run.low) >> twos);
    if (width > BITS_MAX_SHIFTED)
        width = 64;

    bool indexed = dictionary_pays(&dictionary, &run, width, hint);
    write_header(out, width | (indexed ? NUMBERS_DICTIONARY_FLAG : 0), scale - twos, scale - fives,
                 run.low >> twos);
    if (indexed) {
        write_u8(out, (uint8_t)(dictionary.count - 1));
        pack(out, dictionary.entries, dictionary.count, run.low, (unsigned)twos, width);
        pack(out, dictionary.indexes, count, 0, 0, bits_needed(dictionary.count - 1));
    } else {
        pack(out, run.values, count, run.low, (unsigned)twos, width);
    }
}

bool numbers_are_valid(struct slice bytes, size_t count)
{
    if (bytes.size <= NUMBERS_HEADER_BYTES || load_u16(bytes.data + 1) >> 10 >= 8)
        return false;
    struct numbers run = numbers_open(bytes.data);
    size_t size = run.entry_count
                      ? (size_t)(run.indexes - bytes.data) + bits_bytes(count, run.index_width)
                      : (size_t)(run.codes - bytes.data) + bits_bytes(count, run.width);
    return size == bytes.size && (run.width <= BITS_MAX_SHIFTED || run.width == 64) &&
           run.twos <= DECIMAL_MAX_SCALE && run.fives <= DECIMAL_MAX_SCALE;
}

/* A value in steps. Unsigned, since the sum may wrap. */
static inline uint64_t steps_at(const struct numbers *run, size_t index)
{
    if (run->entry_count) {
        size_t entry = bits_get(run->indexes, index, run->index_width);
        index = MIN(entry, run->entry_count - 1);
    }
    return (uint64_t)run->base + bits_get(run->codes, index, run->width);
}

struct decimal numbers_get(const struct numbers *run, size_t index)
{
    int scale = MAX(0, MAX(run->twos, run->fives));
    uint64_t step = (uint64_t)powers_of_five[scale - run->fives].value << (scale - run->twos);
    return (struct decimal){ (int64_t)(steps_at(run, index) * step), scale };
}

/* The run's step in units of `scale`, if that is whole and no code can overflow by it. */
static inline bool find_safe_step(const struct numbers *run, int scale, uint64_t *step)
{
    int twos = scale - run->twos, fives = scale - run->fives;
    if (twos < 0 || fives < 0)
        return false;
    const struct power_of_five *power = &powers_of_five[fives];
    uint64_t magnitude = (uint64_t)(run->base < 0 ? ~run->base : run->base);
    *step = (uint64_t)power->value << twos;
    return (magnitude | bits_mask(run->width)) < (uint64_t)power->max_quotient >> (twos + 1);
}

#if CPU_X86
TARGET_AVX2 static void unpack_avx2(const struct numbers *run, size_t first, size_t count,
                                    uint64_t step, int64_t *out)
{
    const char *codes = run->codes;
    long long width = run->width;
    const __m256i lanes = _mm256_setr_epi64x(0, width, 2 * width, 3 * width);
    const __m256i mask = _mm256_set1_epi64x((long long)bits_mask(run->width));
    const uint64_t scaled_base = (uint64_t)run->base * step;
    const __m256i base = _mm256_set1_epi64x((long long)scaled_base);
    const __m256i step_low = _mm256_set1_epi64x((long long)step);
    const __m256i step_high = _mm256_srli_epi64(step_low, 32);
    for (size_t i = 0, at = first * (size_t)width; i < count; i += 4, at += 4 * (size_t)width) {
        __m256i quad = _mm256_set1_epi64x((long long)(load_u64(codes + at / 8) >> at % 8));
        quad = _mm256_and_si256(_mm256_srlv_epi64(quad, lanes), mask);
        __m256i low = _mm256_add_epi64(_mm256_mul_epu32(quad, step_low), base);
        __m256i high = _mm256_slli_epi64(_mm256_mul_epu32(quad, step_high), 32);
        _mm256_storeu_si256((__m256i *)(out + i), _mm256_add_epi64(low, high));
    }
}
#endif

static void unpack_dictionary(const struct numbers *run, size_t first, size_t count, uint64_t step,
                              int64_t *out)
{
    int64_t values[STORE_BATCH_ROWS];
    unsigned width = run->index_width;
    uint64_t mask = bits_mask(width);
    for (size_t i = 0; i < run->entry_count; i++)
        values[i] = (int64_t)(((uint64_t)run->base + bits_get(run->codes, i, run->width)) * step);
    memset(values + run->entry_count, 0, (mask + 1 - run->entry_count) * sizeof *values);
    for (size_t i = 0, at = first * width; i < count; i += 4, at += 4 * width) {
        uint64_t quad = load_u64(run->indexes + at / 8) >> at % 8;
#pragma GCC unroll 4
        for (size_t lane = 0; lane < 4; lane++, quad >>= width)
            out[i + lane] = values[quad & mask];
    }
}

static void unpack(const struct numbers *run, size_t first, size_t count, uint64_t step,
                   int64_t *out)
{
#if CPU_X86
    if (!run->entry_count && run->width <= QUAD_MAX_WIDTH && cpu_has_avx2()) {
        unpack_avx2(run, first, count, step, out);
        return;
    }
#endif
    if (run->entry_count && count >= run->entry_count) {
        unpack_dictionary(run, first, count, step, out);
        return;
    }
    for (size_t i = 0; i < count; i++)
        out[i] = (int64_t)(steps_at(run, first + i) * step);
}

bool numbers_read(const char *bytes, size_t first, size_t count, int scale, int64_t *out)
{
    struct numbers run = numbers_open(bytes);
    uint64_t step;
    if (UNLIKELY(!find_safe_step(&run, scale, &step))) {
        for (size_t i = 0; i < count; i++)
            if (!decimal_rescale(numbers_get(&run, first + i), scale, &out[i]))
                return false;
    } else {
        unpack(&run, first, count, step, out);
    }
    return true;
}

bool numbers_read_one(const char *bytes, size_t index, int scale, int64_t *out)
{
    const struct numbers run = numbers_open(bytes);
    uint64_t step;
    if (UNLIKELY(!find_safe_step(&run, scale, &step)))
        return numbers_read(bytes, index, 1, scale, out);
    *out = (int64_t)(steps_at(&run, index) * step);
    return true;
}
