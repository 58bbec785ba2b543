/* The hot loop. The tokenizer has already made each number a cell, so a row is three memo lookups
 * and a copy of the cells that the layout wants. Any line that needs more goes to general.c. */
#include "parse/state.h"

#include "base/cpu.h"

/* Copies the cells at `wanted` positions and gives their slots. False if any of them is text. */
typedef bool cell_copier(const struct line *line, uint64_t wanted, cell *out, uint32_t *slots);

static inline bool copy_cells_portable(const struct line *line, uint64_t wanted, cell *out,
                                       uint32_t *slots)
{
    const cell *next = line->cells;
    bool any_text = false;
    *slots = 0;
    uint32_t slot = 1;
    for (uint64_t rest = wanted | line->filled; rest; rest &= rest - 1) {
        uint64_t bit = rest & -rest;
        if (bit & wanted & line->filled) {
            any_text |= cell_tag(*next) == CELL_TEXT;
            *out++ = *next;
            *slots |= slot;
        }
        next += (bit & line->filled) != 0;
        slot <<= (bit & wanted) != 0;
    }
    return !any_text;
}

static ALWAYS_INLINE bool take_plain_line(struct wx_parser *parser, const struct line *line,
                                          cell_copier *copy_cells)
{
    uint32_t station, slots, *row = grouper_next_row(&parser->grouper);
    if (line->field_count < parser->layout.column_count || line->overflows ||
        !keys_recall_station(parser, line, &station) || !keys_recall_stamp(parser, line, &row[0]) ||
        !copy_cells(line, parser->value_positions, row + ROW_HEADER_WORDS, &slots))
        return false;
    uint32_t words = ROW_HEADER_WORDS + (uint32_t)__builtin_popcount(slots);
    row[1] = row_header_of(slots, words);
    grouper_keep_row(&parser->grouper, station, words);
    return true;
}

static ALWAYS_INLINE size_t take_lines(struct wx_parser *parser, const char *text,
                                       cell_copier *copy_cells)
{
    const struct tokens *tokens = &parser->tokens;
    const uint64_t first_number = parser->line_number;
    size_t taken = 0, plain = 0;
    for (size_t field = 0, token = 0, count = tokens->line_count; taken < count; taken++) {
        int field_count =
            __builtin_ctzll(field_bits(tokens->last, field) | UINT64_C(1) << MAX_POSITIONS) + 1;
        if (UNLIKELY(field_count > MAX_POSITIONS))
            break;
        uint64_t filled = field_bits(tokens->filled, field) & ((UINT64_C(1) << field_count) - 1);
        struct line line = {
            text,   tokens->spans + token, tokens->cells + token,
            filled, field_count,           .overflows = filled >> parser->layout.column_count != 0,
        };
        if (LIKELY(parser->may_be_plain && take_plain_line(parser, &line, copy_cells))) {
            plain++;
        } else {
            struct line copy = line; /* so that `line` can stay in registers */
            parser->line_number = first_number + taken;
            general_take_line(parser, &copy);
        }
        field += (size_t)field_count;
        token += (size_t)__builtin_popcountll(filled);
    }
    parser->line_number = first_number + taken;
    parser->counts->rows += plain;
    return taken;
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

static inline TARGET_AVX2 bool copy_cells_avx2(const struct line *line, uint64_t wanted, cell *out,
                                               uint32_t *slots)
{
    *slots = (uint32_t)_pext_u64(line->filled, wanted);
    uint64_t chosen = _pext_u64(wanted, line->filled);
    /* Two steps cover most lines, and cost less than a branch that depends on the line. */
    uint64_t text = copy_eight(line->cells, chosen, &out);
    text |= copy_eight(line->cells + 8, chosen >> 8, &out);
    for (int at = 16; UNLIKELY(chosen >> at); at += 8)
        text |= copy_eight(line->cells + at, chosen >> at, &out);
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
