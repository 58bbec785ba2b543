/* A run: the rows that one block of text holds for one station, as they travel from a parser to a
 * record. They are in the file's order, its columns and its units. Fields are 32-bit words:
 *
 *     run    source | facts bytes | row words | facts, if the rows give any | rows, squeezed
 *     row    stamp | slots << 7 | words | a cell for each slot ... | a tail for each wide cell ...
 *     cell   digits << 4 | scale, or else a tag in place of the scale
 *     tail   the digits of a wide cell, in two words
 *
 * `slots` has a bit for each of the layout's slots that the row gives. `words` counts them all. */
#ifndef WEATHER_PARSE_RUN_H
#define WEATHER_PARSE_RUN_H

#include "base/decimal.h"
#include "weather/record.h"

typedef uint32_t cell;

enum {
    WORD_BYTES = 4,
    RUN_FACTS_BYTES_AT = 4,
    RUN_WORDS_AT = 8,
    RUN_HEADER_BYTES = 12,
    ROW_HEADER_WORDS = 2,
    ROW_SLOT_BITS = 25,
    ROW_WORDS_BITS = 32 - ROW_SLOT_BITS,
    ROW_MAX_WORDS = ROW_HEADER_WORDS + 3 * ROW_SLOT_BITS,

    CELL_TAG_BITS = 4,
    CELL_TAGS = 1 << CELL_TAG_BITS,
    CELL_MAX_SCALE = 7,
    CELL_WIDE = 8,  /* too long for a word, or marked; holds mark << 5 | scale */
    CELL_TEXT = 15, /* not a plain number; never in a run */
    WIDE_SCALE_BITS = 5,
};
_Static_assert((int)WX_VARIABLE_COUNT <= ROW_SLOT_BITS, "a row has a bit for each variable");

static inline int cell_tag(cell c)
{
    return (int)(c % CELL_TAGS);
}

static inline int32_t cell_digits(cell c)
{
    return (int32_t)c >> CELL_TAG_BITS;
}

static inline cell cell_of(int32_t digits, int tag)
{
    return (cell)digits << CELL_TAG_BITS | (cell)tag;
}

static inline bool cell_can_hold(struct decimal number)
{
    return number.scale <= CELL_MAX_SCALE &&
           cell_digits(cell_of((int32_t)number.digits, 0)) == number.digits;
}

static inline cell wide_cell_of(enum wx_mark mark, int scale)
{
    return cell_of((int32_t)mark << WIDE_SCALE_BITS | scale, CELL_WIDE);
}

static inline enum wx_mark wide_cell_mark(cell c)
{
    return (enum wx_mark)(cell_digits(c) >> WIDE_SCALE_BITS);
}

static inline int wide_cell_scale(cell c)
{
    return cell_digits(c) % (1 << WIDE_SCALE_BITS);
}

static inline uint32_t row_header_of(uint32_t slots, uint32_t words)
{
    return slots << ROW_WORDS_BITS | words;
}

static inline uint32_t row_words(uint32_t header)
{
    return header % (1U << ROW_WORDS_BITS);
}

static inline uint32_t row_slots(uint32_t header)
{
    return header >> ROW_WORDS_BITS;
}

#endif
