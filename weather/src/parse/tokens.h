/* The fast path: finding the fields of many plain lines at once, and reading them as numbers.
 *
 * It knows nothing of columns. A token is a field that is not blank, without its quotes and
 * leading spaces. Every token is read as a number, whatever it is, since doing them all in vectors
 * costs less than choosing. A line is plain if each quote in it opens or closes a whole field,
 * or, where spaces separate, if it has no quote and no tab. The others are left to libcsv. */
#ifndef WEATHER_PARSE_TOKENS_H
#define WEATHER_PARSE_TOKENS_H

#include "base/bytes.h"
#include "parse/run.h"

enum {
    BATCH_BYTES = 8192, /* so that the text and all that is made of it stay in the first cache */
    BATCH_TOKENS = BATCH_BYTES / 2,
    BATCH_SLACK = 64, /* vector code overshoots the ends of the arrays */
};

struct span {
    uint16_t start, end;
};

struct tokens {
    size_t count;
    struct span spans[BATCH_TOKENS + BATCH_SLACK];
    cell cells[BATCH_TOKENS + BATCH_SLACK]; /* CELL_TEXT unless like -12.5, in 8 bytes or fewer */
    /* A bit for each field: whether it has a token, and whether it is the last of its line. */
    uint8_t filled[BATCH_BYTES / 8 + BATCH_SLACK], last[BATCH_BYTES / 8 + BATCH_SLACK];
    size_t line_count, text_bytes; /* of the whole, plain lines at the start of the text */
};

/* At least 57 bits of `filled` or `last`, from the given field on. */
static inline uint64_t field_bits(const uint8_t *bits, size_t field)
{
    return load_u64(bits + field / 8) >> field % 8;
}

/* Reads at most BATCH_BYTES of `text`, which starts a line and is padded as for wx_parse. The LF
 * of a CR LF counts as a space of the next line. Either decimal mark is taken, except that a number
 * with three decimals after the one that is not `decimal_mark` is left as text. */
void tokens_read_portable(struct slice text, char separator, char decimal_mark, struct tokens *out);
void tokens_read_avx2(struct slice text, char separator, char decimal_mark, struct tokens *out);

#endif
