/* Collects a block's rows as they are parsed, and groups them into a run for each station. */
#ifndef WEATHER_PARSE_GROUPER_H
#define WEATHER_PARSE_GROUPER_H

#include "base/memory.h"
#include "parse/memo.h"
#include "parse/run.h"
#include "weather/parser.h"

/* Consecutive rows of one station, which end where the next stretch starts. */
struct stretch {
    uint32_t station, first_word;
};

struct run_station {
    struct slice id, facts;
    uint32_t words, stretches;
};

/* Where the next row goes. A hot loop works on a copy, and puts it back. */
struct grouper_tail {
    uint32_t *words;
    struct stretch *stretches;
    uint32_t word_count, station;
};

struct grouper {
    struct grouper_tail tail;
    uint32_t *words; /* every row, in the order of the text */
    size_t word_capacity;
    struct stretch *stretches;
    size_t stretch_capacity;
    struct run_station *stations;
    size_t station_count, station_capacity;
    struct memo station_by_id;
    struct buf gathered;
    struct arena arena; /* lasts until the flush */
};

void grouper_init(struct grouper *grouper);
void grouper_release(struct grouper *grouper);

/* The index, within this block, of the station with this id. */
uint32_t grouper_station(struct grouper *grouper, struct slice id);

/* Makes room for `rows` more rows of any size. */
void grouper_reserve(struct grouper *grouper, size_t rows);

/* Keeps the row that was written at `tail->words`. */
static inline void grouper_keep_row(struct grouper_tail *tail, uint32_t station, uint32_t words)
{
    *tail->stretches = (struct stretch){ station, tail->word_count };
    tail->stretches += station != tail->station;
    tail->station = station;
    tail->words += words;
    tail->word_count += words;
}

/* Writes out the runs, and starts afresh. */
void grouper_flush(struct grouper *grouper, uint32_t source_index, const struct wx_output *output);

#endif
