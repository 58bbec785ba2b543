#include "hfile/numbers.h"

#include "base/cpu.h"
#include "base/memory.h"

#if CPU_X86
#include <immintrin.h>
#endif

enum {
    QUAD_MAX_WIDTH = BITS_MAX_SHIFTED / 4, /* four such codes move as one word */
    DICTIONARY_MIN_WIDTH = 5,
    DICTIONARY_ALWAYS_WIDTH = 12,
    DICTIONARY_PAUSE_RUNS = 24,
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

/* Returns false if the division was not exact. */
static bool divide(const int64_t *digits, size_t count, int fives, struct quotients *out)
{
    const struct power_of_five *power = &powers_of_five[fives];
    uint64_t inverse = power->inverse, any_bits = 0;
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        int64_t quotient = (int64_t)((uint64_t)digits[i] * inverse);
        out->values[i] = quotient;
        low = MIN(low, quotient);
        high = MAX(high, quotient);
        any_bits |= (uint64_t)quotient;
    }
    out->count = count;
    out->low = low;
    out->high = high;
    out->any_bits = any_bits;
    return fives == 0 || (low >= -power->max_quotient && high <= power->max_quotient);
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

/* Writes (value - low) >> shift of each value. */
static ALWAYS_INLINE void pack_codes(struct buf *out, const int64_t *values, size_t count,
                                     int64_t low, unsigned shift, unsigned width)
{
    const uint64_t *from = (const uint64_t *)values, base = (uint64_t)low;
    struct bit_writer bits = bits_begin(out, count, width);
    size_t i = 0;
    for (; width <= QUAD_MAX_WIDTH && i + 4 <= count; i += 4) {
        uint64_t first = (from[i] - base) >> shift | (from[i + 1] - base) >> shift << width;
        uint64_t second = (from[i + 2] - base) >> shift | (from[i + 3] - base) >> shift << width;
        bits_put(&bits, first | second << 2 * width, 4 * width);
    }
    for (; width <= BITS_MAX_SHIFTED && i < count; i++)
        bits_put(&bits, (from[i] - base) >> shift, width);
    for (; i < count; i++)
        store_u64(bits.at + i * 8, (from[i] - base) >> shift);
}

#if CPU_X86
/* The same code, with BMI2's shifts. */
TARGET_AVX2 static void pack_bmi(struct buf *out, const int64_t *values, size_t count, int64_t low,
                                 unsigned shift, unsigned width)
{
    pack_codes(out, values, count, low, shift, width);
}
#endif

static void pack(struct buf *out, const int64_t *values, size_t count, int64_t low, unsigned shift,
                 unsigned width)
{
    if (width == 0)
        return;
#if CPU_X86
    if (cpu_has_avx2()) {
        pack_bmi(out, values, count, low, shift, width);
        return;
    }
#endif
    pack_codes(out, values, count, low, shift, width);
}

struct dictionary {
    int64_t entries[STORE_BATCH_ROWS], indexes[STORE_BATCH_ROWS];
    size_t count;
};

/* Returns false as soon as it is clear that a dictionary would not be smaller. */
static bool dictionary_build(struct dictionary *dictionary, const struct quotients *run,
                             unsigned width)
{
    enum { SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS };
    uint8_t slots[SLOTS] = { 0 }; /* an entry's index plus one */
    size_t count = 0;
    for (size_t i = 0; i < run->count; i++) {
        int64_t value = run->values[i];
        size_t slot = (uint64_t)value * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS);
        while (slots[slot] && dictionary->entries[slots[slot] - 1] != value)
            slot = (slot + 1) % SLOTS;
        if (!slots[slot]) {
            if ((count + 1) * width + run->count * bits_needed(count) + 16 >= run->count * width)
                return false;
            dictionary->entries[count++] = value;
            slots[slot] = (uint8_t)count;
        }
        dictionary->indexes[i] = slots[slot] - 1;
    }
    dictionary->count = count;
    return true;
}

static bool dictionary_pays(struct dictionary *dictionary, const struct quotients *run,
                            unsigned width, struct numbers_hint *hint)
{
    if (width < DICTIONARY_MIN_WIDTH)
        return false;
    if (width < DICTIONARY_ALWAYS_WIDTH && hint->dictionary_pause) {
        hint->dictionary_pause--;
        return false;
    }
    bool pays = dictionary_build(dictionary, run, width);
    if (width < DICTIONARY_ALWAYS_WIDTH && !pays)
        hint->dictionary_pause = DICTIONARY_PAUSE_RUNS;
    return pays;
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
    const __m256i base = _mm256_set1_epi64x((long long)((uint64_t)run->base * step));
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
    } else if (count == 1) {
        *out = (int64_t)(steps_at(&run, first) * step);
    } else {
        unpack(&run, first, count, step, out);
    }
    return true;
}
