#include "record/tile.h"

#include "base/bytes.h"
#include "base/cpu.h"

/* Swaps rows and columns in two 32 x 32 matrices of bits at once, one in each half of the words. */
static void transpose(uint64_t bits[32])
{
    uint64_t mask = 0x0000ffff0000ffff;
#pragma GCC unroll 5
    for (int width = 16; width > 0; width /= 2, mask ^= mask << width) {
        for (int block = 0; block < 32; block += 2 * width) {
            for (int i = block; i < block + width; i++) {
                uint64_t swapped = (bits[i] >> width ^ bits[i + width]) & mask;
                bits[i] ^= swapped << width;
                bits[i + width] ^= swapped;
            }
        }
    }
}

/* The digits of a wide cell, whose tail comes after those of any wide cells before it. */
static int64_t tail_of(const uint32_t *words, const cell *wide)
{
    const cell *cells = words + ROW_HEADER_WORDS;
    const cell *tail = cells + __builtin_popcount(row_slots(words[1]));
    for (; cells < wide; cells++)
        tail += cell_tag(*cells) == CELL_WIDE ? 2 : 0;
    return load_i64(tail);
}

/* Whether the row has a wind speed, and that is 0. */
static bool is_still(const struct decoder *decoders, const uint32_t *words)
{
    const cell *next = words + ROW_HEADER_WORDS;
    for (uint32_t slots = row_slots(words[1]); slots; slots &= slots - 1, next++)
        if (decoders[__builtin_ctz(slots)].variable == WX_WIND_SPEED)
            return cell_tag(*next) != CELL_WIDE && cell_digits(*next) == 0;
    return false;
}

/* The general way. Returns whether the cell clashes with an earlier one. */
static bool offer_cell(const struct decoder *decoders, int slot, const uint32_t *words,
                       const cell *written, uint32_t row, struct wx_series *series)
{
    const struct decoder *decoder = &decoders[slot];
    struct decimal number = { cell_digits(*written), cell_tag(*written) };
    enum wx_mark mark = WX_PLAIN;
    if (cell_tag(*written) == CELL_WIDE) {
        number = (struct decimal){ tail_of(words, written), wide_cell_scale(*written) };
        mark = wide_cell_mark(*written);
    }
    wx_value value;
    if (!decoder_read_usual(decoder, *written, &value) &&
        !decoder_read(decoder, number, &value, &mark))
        return false;
    /* Where a direction of 0 may mean north, it is still a calm if there is no wind. */
    if (decoder->variable == WX_WIND_DIRECTION && !number.digits && mark == WX_PLAIN &&
        is_still(decoders, words))
        value = 0;
    return wx_series_offer(&series[decoder->series], row, value, mark);
}

/* Appends cells for as long as they are usual ones of new rows. Returns the rows that are left. */
static uint64_t append_usual(const struct tile *tile, const struct decoder *decoder,
                             uint64_t present, const cell **next, struct wx_series *series)
{
    const uint64_t repeats = present & tile->repeats, before_repeat = (repeats & -repeats) - 1;
    uint32_t *rows = series->rows;
    wx_value *values = series->values;
    size_t count = series->count;
    uint64_t rest = present & before_repeat;
    for (; rest; rest &= rest - 1, count++) {
        size_t i = (unsigned)__builtin_ctzll(rest);
        const cell *written = next[i];
        wx_value value;
        if (UNLIKELY(!decoder_read_usual(decoder, *written, &value)))
            break;
        next[i] = written + 1;
        rows[count] = tile->rows[i];
        values[count] = value;
    }
    series->count = count;
    return rest | (present & ~before_repeat);
}

static uint64_t decode_by_rows(const struct tile *tile, const struct decoder *decoders,
                               struct wx_series *series)
{
    uint64_t clashes = 0;
    for (size_t i = 0; i < tile->count; i++) {
        const cell *next = tile->words[i] + ROW_HEADER_WORDS;
        for (uint32_t slots = row_slots(tile->words[i][1]); slots; slots &= slots - 1)
            clashes += offer_cell(decoders, __builtin_ctz(slots), tile->words[i], next++,
                                  tile->rows[i], series);
    }
    return clashes;
}

uint64_t tile_decode(const struct tile *tile, const struct decoder *decoders,
                     struct wx_series *series)
{
    const cell *next[TILE_ROWS];  /* each row's first cell that has not been read */
    uint64_t present[32] = { 0 }; /* for each slot, a bit for each row */
    uint32_t slots = 0;
    for (size_t i = 0; i < tile->count; i++) {
        next[i] = tile->words[i] + ROW_HEADER_WORDS;
        present[i % 32] |= (uint64_t)row_slots(tile->words[i][1]) << (i & 32);
        slots |= tile->words[i][1];
    }
    /* Calms join the series of directions, which must be filled in order of rows. */
    for (uint32_t rest = row_slots(slots); rest; rest &= rest - 1)
        if (decoders[__builtin_ctz(rest)].variable == WX_WIND_CALM)
            return decode_by_rows(tile, decoders, series);
    transpose(present);

    uint64_t clashes = 0;
    for (slots = row_slots(slots); slots; slots &= slots - 1) {
        const struct decoder *decoder = &decoders[__builtin_ctz(slots)];
        struct wx_series *to = &series[decoder->series];
        for (uint64_t rest = present[__builtin_ctz(slots)];
             (rest = append_usual(tile, decoder, rest, next, to)); rest &= rest - 1) {
            int i = __builtin_ctzll(rest);
            clashes += offer_cell(decoders, __builtin_ctz(slots), tile->words[i], next[i]++,
                                  tile->rows[i], series);
        }
    }
    return clashes;
}
