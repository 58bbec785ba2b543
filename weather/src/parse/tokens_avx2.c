/* The tokenizer on 64 bytes at a time. Each class of byte becomes a mask with a bit a byte, and
 * fields are found by arithmetic on the masks, so no branch depends on the text. The numbers are
 * then read four to a vector. tokens_portable.c states the same rules plainly. */
#include "parse/tokens.h"

#include "base/cpu.h"

#if CPU_X86
#include <immintrin.h>
#include <pthread.h>

#include "base/memory.h"
#include "parse/lines.h"

#define VECTOR_INLINE static ALWAYS_INLINE TARGET_AVX2

/* ---- Finding fields ---- */

/* For each byte, the indexes of its set bits. */
static uint16_t set_bits[256][8];

static void fill_set_bits(void)
{
    for (int byte = 0; byte < 256; byte++)
        for (int bit = 0, count = 0; bit < 8; bit++)
            if (byte >> bit & 1)
                set_bits[byte][count++] = (uint16_t)bit;
}

VECTOR_INLINE uint64_t mask_of(const char *block, char byte)
{
    __m256i wanted = _mm256_set1_epi8(byte);
    __m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)block), wanted);
    __m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(block + 32)), wanted);
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

/* Marks the byte after each marked one. `carry` passes from block to block, here and below. */
VECTOR_INLINE uint64_t following(uint64_t marks, uint64_t *carry)
{
    uint64_t moved = marks << 1 | *carry;
    *carry = marks >> 63;
    return moved;
}

/* Moves each mark on to the first byte that is not in `run`: adding to a run of ones carries a bit
 * to its far end. */
VECTOR_INLINE uint64_t past(uint64_t marks, uint64_t run, uint64_t *carry)
{
    unsigned long long sum;
    *carry = _addcarry_u64((unsigned char)*carry, marks, run, &sum);
    return sum & ~run;
}

/* Marks each opening quote and the bytes up to, but not including, its closing one. */
VECTOR_INLINE uint64_t between(uint64_t quotes, uint64_t *carry)
{
    __m128i parity =
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)quotes), _mm_set1_epi8(-1), 0);
    uint64_t inside = (uint64_t)_mm_cvtsi128_si64(parity) ^ -*carry;
    *carry = inside >> 63;
    return inside;
}

struct carries {
    uint64_t cr, quoted, word, field, lead, closed, start, end, filled;
};

struct block_marks {
    uint64_t delimiters, line_ends;
    uint64_t bounds;    /* each token's first byte, and the byte after its last */
    uint64_t filled;    /* the delimiters that follow a token */
    uint64_t irregular; /* where a line stops being plain */
};

/* Whether the block holds a quote, or any byte up to a space but LF: most files have none. */
VECTOR_INLINE bool has_clutter(const char *block)
{
    __m256i found = _mm256_setzero_si256();
    for (int half = 0; half < 64; half += 32) {
        __m256i bytes = _mm256_loadu_si256((const void *)(block + half));
        __m256i low = _mm256_cmpgt_epi8(_mm256_set1_epi8('"' + 1), bytes);
        found = _mm256_or_si256(
            found, _mm256_andnot_si256(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n')), low));
    }
    return _mm256_movemask_epi8(found);
}

/* For a block without clutter, after another such. */
VECTOR_INLINE struct block_marks mark_bare_block(const char *block, char separator,
                                                 uint64_t *field_carry)
{
    uint64_t line_ends = mask_of(block, '\n'), delimiters = line_ends | mask_of(block, separator);
    uint64_t field_starts = following(delimiters, field_carry);
    return (struct block_marks){ delimiters, line_ends, field_starts ^ delimiters,
                                 delimiters & ~field_starts, 0 };
}

VECTOR_INLINE struct block_marks mark_block(const char *block, char separator,
                                            struct carries *carry)
{
    uint64_t cr = mask_of(block, '\r'), lf = mask_of(block, '\n'), quotes = mask_of(block, '"');
    uint64_t separators = mask_of(block, separator), tabs = mask_of(block, '\t');
    uint64_t second_halves = lf & following(cr, &carry->cr);
    uint64_t blanks = mask_of(block, ' ') | tabs | second_halves;

    struct block_marks marks = { .line_ends = (cr | lf) & ~second_halves };
    if (separator == SEPARATOR_SPACES) {
        separators &= following(~(blanks | marks.line_ends), &carry->word);
        marks.irregular = quotes | tabs;
    }
    uint64_t quoted = between(quotes, &carry->quoted);
    marks.delimiters = (separators & ~quoted) | marks.line_ends;
    uint64_t padding = blanks & ~marks.delimiters;
    uint64_t field_starts = following(marks.delimiters, &carry->field);

    uint64_t misplaced_open = quotes & quoted & ~past(field_starts, padding, &carry->lead);
    uint64_t after_close = following(quotes & ~quoted, &carry->closed) & ~marks.delimiters;
    marks.irregular |= misplaced_open | after_close | (marks.line_ends & quoted);

    uint64_t starts = past(field_starts, padding | quotes, &carry->start) & ~marks.delimiters;
    marks.bounds = starts | past(starts, ~(marks.delimiters | quotes), &carry->end);
    marks.filled = past(starts, ~marks.delimiters, &carry->filled);
    return marks;
}

/* Appends the offsets of the marked bytes, eight bytes of text a step. */
VECTOR_INLINE char *append_offsets(char *out, uint64_t marks, size_t block_offset)
{
    __m128i base = _mm_set1_epi16((short)block_offset);
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++, marks >>= 8) {
        __m128i offsets = _mm_loadu_si128((const void *)set_bits[marks & 0xff]);
        _mm_storeu_si128((void *)out, _mm_add_epi16(offsets, base));
        base = _mm_add_epi16(base, _mm_set1_epi16(8));
        out += sizeof(uint16_t) * (size_t)_mm_popcnt_u64(marks & 0xff);
    }
    return out;
}

/* Writes `bits` from bit `at` on, and zeros after them. */
VECTOR_INLINE void append_bits(uint8_t *stream, size_t at, uint64_t bits)
{
    uint8_t *first = stream + at / 8;
    store_u64(first, _bzhi_u64(*first, at % 8) | bits << at % 8);
    first[8] = (uint8_t)(bits >> 1 >> (63 - at % 8));
}

/* What has been found so far. */
struct finds {
    char *offsets;
    size_t fields, lines, text_bytes;
};

VECTOR_INLINE void keep_block(struct block_marks marks, size_t at, struct finds *finds,
                              struct tokens *out)
{
    finds->offsets = append_offsets(finds->offsets, marks.bounds, at);
    append_bits(out->filled, finds->fields, _pext_u64(marks.filled, marks.delimiters));
    append_bits(out->last, finds->fields, _pext_u64(marks.line_ends, marks.delimiters));
    finds->fields += (size_t)_mm_popcnt_u64(marks.delimiters);
    finds->lines += (size_t)_mm_popcnt_u64(marks.line_ends);
    finds->text_bytes = marks.line_ends ? at + 64 - _lzcnt_u64(marks.line_ends) : finds->text_bytes;
}

VECTOR_INLINE void find_fields(struct slice text, char separator, struct tokens *out)
{
    struct finds finds = { .offsets = (char *)out->spans };
    size_t size = MIN(text.size, BATCH_BYTES), at = 0;
    uint64_t at_field = 1;
    for (; at + 64 <= size && !has_clutter(text.data + at); at += 64)
        keep_block(mark_bare_block(text.data + at, separator, &at_field), at, &finds, out);

    struct carries carry = {
        .field = at_field, .word = !at_field, .end = !at_field, .filled = !at_field
    };
    for (bool is_plain = true; at < size && is_plain; at += 64) {
        struct block_marks marks = mark_block(text.data + at, separator, &carry);
        uint64_t plain =
            _bzhi_u64(UINT64_MAX, (unsigned)MIN(size - at, _tzcnt_u64(marks.irregular)));
        is_plain = !marks.irregular;
        marks.delimiters &= plain;
        marks.line_ends &= plain;
        marks.bounds &= plain;
        keep_block(marks, at, &finds, out);
    }
    out->count = (size_t)(finds.offsets - (char *)out->spans) / sizeof(struct span);
    out->line_count = finds.lines;
    out->text_bytes = finds.text_bytes;
}

/* ---- Reading numbers ---- */

/* Four tokens, one in each 64-bit lane. */
struct lanes {
    __m256i halves;   /* the number's first four digits and its last four, in 32 bits each */
    __m256i scales;   /* CELL_TEXT if it is no number */
    __m256i positive; /* all ones, or zero */
};

VECTOR_INLINE __m256i bytes_equal(__m256i bytes, char byte)
{
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte));
}

VECTOR_INLINE __m256i lanes_zero(__m256i lanes)
{
    return _mm256_cmpeq_epi64(lanes, _mm256_setzero_si256());
}

/* The eight bytes that end each token, and a mask of those that belong to it: none if it is longer.
 */
VECTOR_INLINE __m256i load_tokens(const char *text, const struct span *spans, __m256i *own)
{
    __m256i both = _mm256_cvtepu32_epi64(_mm_loadu_si128((const void *)spans));
    __m256i foreign_bits =
        _mm256_madd_epi16(both, _mm256_set1_epi64x(0xfff80008)); /* 8 (start - end) */
    foreign_bits = _mm256_add_epi32(foreign_bits, _mm256_set1_epi64x(64));
    *own = _mm256_sllv_epi64(_mm256_set1_epi8(-1), foreign_bits);
    text -= 8;
    return _mm256_and_si256(
        *own, _mm256_setr_epi64x(load_i64(text + spans[0].end), load_i64(text + spans[1].end),
                                 load_i64(text + spans[2].end), load_i64(text + spans[3].end)));
}

VECTOR_INLINE struct lanes read_lanes(const char *text, const struct span *spans, char other_mark)
{
    const __m256i ones = _mm256_set1_epi8(1);
    __m256i own, bytes = load_tokens(text, spans, &own);
    __m256i first = _mm256_andnot_si256(_mm256_slli_epi64(own, 8), own);
    __m256i minus = _mm256_and_si256(bytes_equal(bytes, '-'), first);
    __m256i marks = bytes_equal(_mm256_or_si256(bytes, _mm256_set1_epi8('.' ^ ',')), '.');
    __m256i digits = _mm256_sub_epi8(bytes, _mm256_set1_epi8('0'));
    __m256i is_digit = _mm256_cmpeq_epi8(_mm256_min_epu8(digits, _mm256_set1_epi8(9)), digits);
    digits = _mm256_and_si256(digits, is_digit);

    /* Close up the mark's place by moving the digits before it one byte on. */
    __m256i mark_bit = _mm256_and_si256(marks, ones);
    __m256i before = _mm256_add_epi64(mark_bit, _mm256_set1_epi64x(-1)); /* all, if no mark */
    __m256i decimals = _mm256_andnot_si256(before, is_digit);
    __m256i moving = _mm256_andnot_si256(lanes_zero(marks), _mm256_and_si256(before, digits));
    digits = _mm256_or_si256(_mm256_xor_si256(digits, moving), _mm256_slli_epi64(moving, 8));
    __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(0x010a));

    __m256i strange =
        _mm256_xor_si256(own, _mm256_or_si256(is_digit, _mm256_or_si256(minus, marks)));
    __m256i second_mark = _mm256_and_si256(mark_bit, before);
    __m256i thousands =
        _mm256_and_si256(bytes_equal(bytes, other_mark), _mm256_set1_epi64x(0xffLL << 32));
    __m256i faults = _mm256_or_si256(strange, _mm256_or_si256(second_mark, thousands));
    __m256i valid = _mm256_andnot_si256(lanes_zero(is_digit), lanes_zero(faults));
    __m256i scales = _mm256_sad_epu8(_mm256_and_si256(decimals, ones), _mm256_setzero_si256());
    return (struct lanes){
        .halves = _mm256_and_si256(valid, _mm256_madd_epi16(pairs, _mm256_set1_epi32(0x00010064))),
        .scales =
            _mm256_or_si256(scales, _mm256_andnot_si256(valid, _mm256_set1_epi64x(CELL_TEXT))),
        .positive = lanes_zero(minus),
    };
}

/* The low halves of two vectors' lanes, in the order that packing gives: a0 a1 b0 b1 a2 a3 b2 b3.
 */
VECTOR_INLINE __m256i narrow(__m256i a, __m256i b)
{
    return _mm256_castps_si256(
        _mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), 0x88));
}

VECTOR_INLINE void read_numbers(const char *text, char decimal_mark, struct tokens *out)
{
    char other_mark = decimal_mark == '.' ? ',' : '.';
    memset(out->spans + out->count, 0, 8 * sizeof *out->spans);
    for (size_t i = 0, count = out->count; i < count; i += 8) {
        struct lanes a = read_lanes(text, out->spans + i, other_mark);
        struct lanes b = read_lanes(text, out->spans + i + 4, other_mark);
        __m256i sizes = _mm256_madd_epi16(_mm256_packus_epi32(a.halves, b.halves),
                                          _mm256_set1_epi32(0x00012710));
        __m256i positive = narrow(a.positive, b.positive);
        __m256i numbers = _mm256_sub_epi32(positive, _mm256_xor_si256(sizes, positive));
        __m256i cells =
            _mm256_or_si256(_mm256_slli_epi32(numbers, CELL_TAG_BITS), narrow(a.scales, b.scales));
        _mm256_storeu_si256((void *)(out->cells + i), _mm256_permute4x64_epi64(cells, 0xd8));
    }
}

TARGET_AVX2 void tokens_read_avx2(struct slice text, char separator, char decimal_mark,
                                  struct tokens *out)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_set_bits);
    find_fields(text, separator, out);
    read_numbers(text.data, decimal_mark, out);
}

#endif
