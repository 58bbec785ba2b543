/* A file in station order has a few long stretches, and any other a stretch for each row. Either
 * way a counting sort of the stretches lets each run be written once, from start to end. */
#include "parse/runs.h"

#include <stdlib.h>

#include "base/checksum.h"

enum { NO_STATION = -1, SHORT_COPY_BYTES = WX_TEXT_PADDING };

struct extent {
    uint32_t first_word, words;
};

void runs_init(struct runs *runs)
{
    *runs = (struct runs){ .last_station = (uint32_t)NO_STATION };
    memo_init(&runs->station_by_id);
}

void runs_release(struct runs *runs)
{
    free(runs->words);
    free(runs->stretches);
    free(runs->stations);
    memo_release(&runs->station_by_id);
    arena_release(&runs->arena);
}

uint32_t runs_station(struct runs *runs, struct slice id)
{
    struct digest digest = checksum128(id);
    struct memo_key key = { digest.low, digest.high };
    uint32_t index;
    if (memo_find(&runs->station_by_id, key, &index))
        return index;
    index = (uint32_t)runs->station_count;
    ARRAY_RESERVE(runs->stations, runs->station_capacity, runs->station_count + 1);
    runs->stations[runs->station_count++] =
        (struct run_station){ .id = arena_copy(&runs->arena, id) };
    memo_add(&runs->station_by_id, key, index);
    return index;
}

void runs_reserve(struct runs *runs, size_t rows)
{
    ARRAY_RESERVE(runs->words, runs->word_capacity, runs->word_count + (rows + 1) * ROW_MAX_WORDS);
    ARRAY_RESERVE(runs->stretches, runs->stretch_capacity, runs->stretch_count + rows + 1);
}

static struct extent *sort_stretches(struct runs *runs)
{
    const struct stretch *stretches = runs->stretches;
    uint32_t *next = ARENA_ARRAY(&runs->arena, uint32_t, runs->station_count), total = 0;
    for (size_t i = 0; i < runs->stretch_count; i++) {
        struct run_station *station = &runs->stations[stretches[i].station];
        station->words += stretches[i + 1].first_word - stretches[i].first_word;
        station->stretches++;
    }
    for (size_t s = 0; s < runs->station_count; s++) {
        next[s] = total;
        total += runs->stations[s].stretches;
    }
    struct extent *sorted = ARENA_ARRAY(&runs->arena, struct extent, total);
    for (size_t i = 0; i < runs->stretch_count; i++)
        sorted[next[stretches[i].station]++] =
            (struct extent){ stretches[i].first_word,
                             stretches[i + 1].first_word - stretches[i].first_word };
    return sorted;
}

static void write_run(const struct runs *runs, const struct run_station *station,
                      const struct extent *extents, uint32_t source_index,
                      const struct wx_output *output)
{
    size_t size = RUN_HEADER_BYTES + station->facts.size + (size_t)station->words * WORD_BYTES;
    char *out = output->begin_run(output->context, station->id, size);
    store_u32(out, source_index);
    store_u32(out + WORD_BYTES, (uint32_t)station->facts.size);
    out += RUN_HEADER_BYTES;
    if (station->facts.size)
        out = mempcpy(out, station->facts.data, station->facts.size);

    for (const struct extent *extent = extents; extent < extents + station->stretches; extent++) {
        size_t bytes = (size_t)extent->words * WORD_BYTES;
        /* A copy of fixed size is a few moves and no branch, and both sides have the room. */
        if (bytes <= SHORT_COPY_BYTES)
            memcpy(out, runs->words + extent->first_word, SHORT_COPY_BYTES);
        else
            memcpy(out, runs->words + extent->first_word, bytes);
        out += bytes;
    }
    output->end_run(output->context, size);
}

void runs_flush(struct runs *runs, uint32_t source_index, const struct wx_output *output)
{
    runs_reserve(runs, 0);
    runs->stretches[runs->stretch_count].first_word = (uint32_t)runs->word_count;
    const struct extent *extents = sort_stretches(runs);
    for (const struct run_station *station = runs->stations;
         station < runs->stations + runs->station_count; station++) {
        if (station->words || station->facts.size)
            write_run(runs, station, extents, source_index, output);
        extents += station->stretches;
    }
    runs->word_count = runs->stretch_count = runs->station_count = 0;
    runs->last_station = (uint32_t)NO_STATION;
    memo_clear(&runs->station_by_id);
    arena_reset(&runs->arena);
}
