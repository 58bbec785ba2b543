/* What the numbers of one column mean: their unit, their sentinels and their possible range. */
#ifndef WEATHER_RECORD_DECODER_H
#define WEATHER_RECORD_DECODER_H

#include "format/layout.h"
#include "parse/run.h"
#include "weather/qc.h"

enum meaning { MEANS_MISSING, MEANS_TRACE, MEANS_CALM };

struct sentinel {
    wx_value written;
    enum meaning meaning;
};

struct decoder {
    /* The usual cell is its digits times the factor for its tag. That holds if there is a factor,
     * and the product is from `low` to `low + width`, where no sentinel lies. */
    int64_t factors[CELL_TAGS];
    wx_value low;
    uint64_t width;

    enum wx_variable_id variable, series; /* they differ for wind_calm */
    struct conversion conversion;
    const struct wx_limits *limits;
    wx_value add_1000_below;
    int sentinel_count;
    struct sentinel sentinels[MAX_SENTINELS];
};

void decoder_init(struct decoder *decoder, const struct slot *slot, const struct format *format,
                  const struct wx_thresholds *thresholds);

static inline bool decoder_read_usual(const struct decoder *decoder, cell written, wx_value *value)
{
    int64_t factor = decoder->factors[written % CELL_TAGS];
    return factor && !__builtin_mul_overflow((int64_t)cell_digits(written), factor, value) &&
           (uint64_t)*value - (uint64_t)decoder->low <= decoder->width;
}

/* Reads any number, which comes with the mark of its flag. Returns false if it means no value. */
bool decoder_read(const struct decoder *decoder, struct decimal written, wx_value *value,
                  enum wx_mark *mark);

#endif
