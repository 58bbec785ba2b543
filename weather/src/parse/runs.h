/* Collects a block's rows as they are parsed, and groups them into a run for each station. */
#ifndef WEATHER_PARSE_RUNS_H
#define WEATHER_PARSE_RUNS_H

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

struct runs {
    uint32_t *words; /* every row, in the order of the text */
    size_t word_count, word_capacity;
    struct stretch *stretches;
    size_t stretch_count, stretch_capacity;
    uint32_t last_station;
    struct run_station *stations;
    size_t station_count, station_capacity;
    struct memo station_by_id;
    struct arena arena; /* lasts until the flush */
};

void runs_init(struct runs *runs);
void runs_release(struct runs *runs);

/* The index, within this block, of the station with this id. */
uint32_t runs_station(struct runs *runs, struct slice id);

/* Makes room for `rows` more rows of any size. */
void runs_reserve(struct runs *runs, size_t rows);

static inline uint32_t *runs_next_row(const struct runs *runs)
{
    return runs->words + runs->word_count;
}

/* Keeps the row that was written at runs_next_row. */
static inline void runs_keep_row(struct runs *runs, uint32_t station, uint32_t words)
{
    runs->stretches[runs->stretch_count] = (struct stretch){ station, (uint32_t)runs->word_count };
    runs->stretch_count += station != runs->last_station;
    runs->last_station = station;
    runs->word_count += words;
}

/* Writes out the runs, and starts afresh. */
void runs_flush(struct runs *runs, uint32_t source_index, const struct wx_output *output);

#endif
