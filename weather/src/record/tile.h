/* Turning rows into series, a few dozen rows at a time and a column at a time. Row by row, every
 * cell would have another decoder and another series than the last, and every row a loop of a
 * length that cannot be predicted. */
#ifndef WEATHER_RECORD_TILE_H
#define WEATHER_RECORD_TILE_H

#include "record/decoder.h"

enum { TILE_ROWS = 64 };

/* Successive rows of one layout and one span, in order of time. */
struct tile {
    size_t count;
    const uint32_t *words[TILE_ROWS]; /* each as it lies in its run */
    uint32_t rows[TILE_ROWS];         /* each one's row in the record */
    uint64_t repeats;                 /* a bit for each that has the row of the one before it */
};

/* `decoders` are by slot, and `series` by variable. Returns how many cells clash. */
uint64_t tile_decode(const struct tile *tile, const struct decoder *decoders,
                     struct wx_series *series);

#endif
