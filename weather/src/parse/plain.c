/* The hot loop. The tokenizer has already made each number a cell, so a row is three memo lookups
 * and a copy of the cells that the layout wants. Any line that needs more goes to general.c. Each
 * step is a loop of its own over the batch, so that all it needs stays in registers. */
#include "parse/state.h"

#include "base/cpu.h"

/* Copies the cells at `wanted` positions and gives their slots. False if any of them is text. */
typedef bool cell_copier(const cell *cells, uint64_t filled, uint64_t wanted, cell *out,
                         uint32_t *slots);

static inline bool copy_cells_portable(const cell *cells, uint64_t filled, uint64_t wanted,
                                       cell *out, uint32_t *slots)
{
    bool any_text = false;
    *slots = 0;
    uint32_t slot = 1;
    for (uint64_t rest = wanted | filled; rest; rest &= rest - 1) {
        uint64_t bit = rest & -rest;
        if (bit & wanted & filled) {
            any_text |= cell_tag(*cells) == CELL_TEXT;
            *out++ = *cells;
            *slots |= slot;
        }
        cells += (bit & filled) != 0;
        slot <<= (bit & wanted) != 0;
    }
    return !any_text;
}

static uint64_t bit_of(const struct wx_layout *layout, enum role role)
{
    return (uint64_t)layout_has(layout, role) << layout->roles[role];
}

/* Returns how many lines there are before any with too many fields. */
static ALWAYS_INLINE size_t find_lines(struct wx_parser *parser)
{
    const struct tokens *tokens = &parser->tokens;
    const struct wx_layout *layout = &parser->layout;
    const uint64_t keys =
        bit_of(layout, ROLE_STATION) | bit_of(layout, ROLE_DATE) | bit_of(layout, ROLE_HOUR);
    const uint64_t keys_and_overflow = keys | UINT64_MAX << layout->column_count;
    const size_t columns = parser->may_be_plain ? (size_t)layout->column_count : SIZE_MAX / 2;
    const size_t spare = (size_t)(layout->most_fields - layout->column_count);
    size_t field = 0, token = 0, count = 0;
    for (size_t most = tokens->line_count; count < most; count++) {
        size_t fields = (size_t)__builtin_ctzll(field_bits(tokens->last, field) |
                                                UINT64_C(1) << MAX_POSITIONS) +
                        1;
        if (UNLIKELY(fields > MAX_POSITIONS))
            break;
        struct batch_line *line = &parser->lines[count];
        uint64_t filled = line->filled =
            field_bits(tokens->filled, field) & ((UINT64_C(1) << fields) - 1);
        line->first_token = (uint32_t)token;
        line->field_count = (uint8_t)fields;
        line->is_plain = (fields - columns <= spare) & ((filled & keys_and_overflow) == keys);
        field += fields;
        token += (size_t)__builtin_popcountll(filled);
    }
    return count;
}

/* The text of a plain line's key, which the positions in `before` precede. */
static ALWAYS_INLINE struct slice key_text(const char *text, const struct span *spans,
                                           const struct batch_line *line, uint64_t before)
{
    struct span span =
        spans[(size_t)line->first_token + (size_t)__builtin_popcountll(line->filled & before)];
    return slice_of(text + span.start, (size_t)span.end - span.start);
}

static ALWAYS_INLINE void recall_stations(struct wx_parser *parser, const char *text, size_t first,
                                          size_t count)
{
    const struct memo stations = parser->keys.stations;
    const uint64_t bit = bit_of(&parser->layout, ROLE_STATION);
    for (struct batch_line *line = parser->lines + first, *end = parser->lines + count; line < end;
         line++)
        if (LIKELY(line->is_plain))
            line->station =
                bit ? recall_text(&stations, key_text(text, parser->tokens.spans, line, bit - 1))
                    : parser->only_station;
}

static ALWAYS_INLINE void recall_stamps(struct wx_parser *parser, const char *text, size_t first,
                                        size_t count, bool has_hour)
{
    const struct key_memos memos = parser->keys;
    const uint64_t before_date = bit_of(&parser->layout, ROLE_DATE) - 1,
                   before_hour = bit_of(&parser->layout, ROLE_HOUR) - 1;
    const struct span *spans = parser->tokens.spans;
    for (struct batch_line *line = parser->lines + first, *end = parser->lines + count; line < end;
         line++) {
        if (UNLIKELY(!line->is_plain))
            continue;
        struct slice hour = has_hour ? key_text(text, spans, line, before_hour) : SLICE("");
        line->stamp =
            recall_stamp(&memos, key_text(text, spans, line, before_date), has_hour ? &hour : NULL);
    }
}

static ALWAYS_INLINE void recall_keys(struct wx_parser *parser, const char *text, size_t first,
                                      size_t count)
{
    recall_stations(parser, text, first, count);
    if (layout_has(&parser->layout, ROLE_HOUR))
        recall_stamps(parser, text, first, count, true);
    else
        recall_stamps(parser, text, first, count, false);
}

/* Keeps rows from line `at` on, and returns the first line that it cannot take; or `count`. */
static ALWAYS_INLINE size_t keep_rows(struct wx_parser *parser, size_t at, size_t count,
                                      cell_copier *copy_cells)
{
    const uint64_t wanted = parser->value_positions;
    struct grouper_tail tail = parser->grouper.tail;
    for (const struct batch_line *line = parser->lines + at; at < count; at++, line++) {
        uint32_t slots, *row = tail.words;
        if (UNLIKELY(!line->is_plain || (line->station | line->stamp) < 0 ||
                     !copy_cells(parser->tokens.cells + line->first_token, line->filled, wanted,
                                 row + ROW_HEADER_WORDS, &slots)))
            break;
        uint32_t words = ROW_HEADER_WORDS + (uint32_t)__builtin_popcount(slots);
        row[0] = (wx_stamp)line->stamp;
        row[1] = row_header_of(slots, words);
        grouper_keep_row(&tail, (uint32_t)line->station, words);
    }
    parser->grouper.tail = tail;
    return at;
}

static ALWAYS_INLINE size_t take_lines(struct wx_parser *parser, const char *text,
                                       cell_copier *copy_cells)
{
    const size_t count = find_lines(parser);
    for (size_t at = 0, misses = 0;; at++, parser->line_number++) {
        /* The first miss is mostly a new file's station, which the lines after it share. */
        if (misses++ < 2)
            recall_keys(parser, text, at, count);
        size_t kept = keep_rows(parser, at, count, copy_cells) - at;
        parser->counts->rows += kept;
        parser->line_number += kept;
        if ((at += kept) == count)
            return count;
        const struct batch_line *line = &parser->lines[at];
        general_take_line(
            parser, &(struct line){
                        text, parser->tokens.spans + line->first_token,
                        parser->tokens.cells + line->first_token, line->filled, line->field_count,
                        .overflows = line->filled >> parser->layout.column_count != 0 });
    }
}

#if CPU_X86
#include <immintrin.h>

/* Copies those of eight cells that `chosen` has a bit for. Returns the bits of any that are text.
 */
static ALWAYS_INLINE TARGET_AVX2 uint64_t copy_eight(const cell *cells, uint64_t chosen, cell **out)
{
    const __m256i text = _mm256_set1_epi32(CELL_TEXT);
    __m256i eight = _mm256_loadu_si256((const void *)cells);
    uint64_t order = _pext_u64(0x0706050403020100, _pdep_u64(chosen, 0x0101010101010101) * 0xff);
    _mm256_storeu_si256((void *)*out,
                        _mm256_permutevar8x32_epi32(
                            eight, _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)order))));
    *out += _mm_popcnt_u64(chosen & 0xff);
    __m256i is_text = _mm256_cmpeq_epi32(_mm256_and_si256(eight, text), text);
    return chosen & (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(is_text));
}

static inline TARGET_AVX2 bool copy_cells_avx2(const cell *cells, uint64_t filled, uint64_t wanted,
                                               cell *out, uint32_t *slots)
{
    *slots = (uint32_t)_pext_u64(filled, wanted);
    uint64_t chosen = _pext_u64(wanted, filled);
    /* Two steps cover most lines, and cost less than a branch that depends on the line. */
    uint64_t text = copy_eight(cells, chosen, &out);
    text |= copy_eight(cells + 8, chosen >> 8, &out);
    for (int at = 16; UNLIKELY(chosen >> at); at += 8)
        text |= copy_eight(cells + at, chosen >> at, &out);
    return !text;
}

static TARGET_AVX2 size_t take_lines_avx2(struct wx_parser *parser, const char *text)
{
    return take_lines(parser, text, copy_cells_avx2);
}
#endif

size_t plain_take_lines(struct wx_parser *parser, const char *text)
{
#if CPU_X86
    if (cpu_has_avx2())
        return take_lines_avx2(parser, text);
#endif
    return take_lines(parser, text, copy_cells_portable);
}
