/* A file in station order has a few long stretches, and any other a stretch for each row. Either
 * way a counting sort of the stretches lets each run be written once, from start to end. */
#include "parse/grouper.h"

#include <stdlib.h>

#include "parse/squeeze.h"

#define NO_STATION UINT32_MAX
enum { SHORT_COPY_BYTES = 64 };

struct extent {
    uint32_t first_word, words;
};

static void start_afresh(struct grouper *grouper)
{
    grouper->tail = (struct grouper_tail){ grouper->words, grouper->stretches, 0, NO_STATION };
    grouper->station_count = 0;
}

void grouper_init(struct grouper *grouper)
{
    *grouper = (struct grouper){ 0 };
    ARRAY_RESERVE(grouper->stretches, grouper->stretch_capacity, 1);
    start_afresh(grouper);
    memo_init(&grouper->station_by_id);
}

void grouper_release(struct grouper *grouper)
{
    buf_release(&grouper->gathered);
    free(grouper->words);
    free(grouper->stretches);
    free(grouper->stations);
    memo_release(&grouper->station_by_id);
    arena_release(&grouper->arena);
}

uint32_t grouper_station(struct grouper *grouper, struct slice id)
{
    struct memo_key key = memo_key_of_hash(id);
    uint32_t index;
    if (memo_find(&grouper->station_by_id, key, &index))
        return index;
    index = (uint32_t)grouper->station_count;
    ARRAY_RESERVE(grouper->stations, grouper->station_capacity, grouper->station_count + 1);
    grouper->stations[grouper->station_count++] =
        (struct run_station){ .id = arena_copy(&grouper->arena, id) };
    memo_add(&grouper->station_by_id, key, index);
    return index;
}

void grouper_reserve(struct grouper *grouper, size_t rows)
{
    struct grouper_tail *tail = &grouper->tail;
    size_t stretch_count = (size_t)(tail->stretches - grouper->stretches);
    ARRAY_RESERVE(grouper->words, grouper->word_capacity,
                  tail->word_count + (rows + 1) * ROW_MAX_WORDS);
    ARRAY_RESERVE(grouper->stretches, grouper->stretch_capacity, stretch_count + rows + 1);
    tail->words = grouper->words + tail->word_count;
    tail->stretches = grouper->stretches + stretch_count;
}

static struct extent *sort_stretches(struct grouper *grouper)
{
    const struct stretch *stretches = grouper->stretches;
    const size_t count = (size_t)(grouper->tail.stretches - stretches);
    uint32_t *next = ARENA_ARRAY(&grouper->arena, uint32_t, grouper->station_count), total = 0;
    for (size_t i = 0; i < count; i++) {
        struct run_station *station = &grouper->stations[stretches[i].station];
        station->words += stretches[i + 1].first_word - stretches[i].first_word;
        station->stretches++;
    }
    for (size_t s = 0; s < grouper->station_count; s++) {
        next[s] = total;
        total += grouper->stations[s].stretches;
    }
    struct extent *sorted = ARENA_ARRAY(&grouper->arena, struct extent, total);
    for (size_t i = 0; i < count; i++)
        sorted[next[stretches[i].station]++] =
            (struct extent){ stretches[i].first_word,
                             stretches[i + 1].first_word - stretches[i].first_word };
    return sorted;
}

/* The station's rows end to end, with room after them to fill the last group. */
static const void *gather_rows(struct grouper *grouper, const struct run_station *station,
                               const struct extent *extents)
{
    if (station->stretches == 1)
        return grouper->words + extents->first_word;
    char *out =
        buf_reserve(&grouper->gathered, (size_t)station->words * WORD_BYTES + SHORT_COPY_BYTES);
    for (const struct extent *extent = extents; extent < extents + station->stretches; extent++) {
        size_t bytes = (size_t)extent->words * WORD_BYTES;
        /* A copy of fixed size is a few moves and no branch, and both sides have the room. */
        if (bytes <= SHORT_COPY_BYTES)
            memcpy(out, grouper->words + extent->first_word, SHORT_COPY_BYTES);
        else
            memcpy(out, grouper->words + extent->first_word, bytes);
        out += bytes;
    }
    store_u32(out, 0);
    return grouper->gathered.data;
}

static void write_run(struct grouper *grouper, const struct run_station *station,
                      const struct extent *extents, uint32_t source_index,
                      const struct wx_output *output)
{
    size_t groups = squeeze_groups((size_t)station->words * WORD_BYTES),
           head = RUN_HEADER_BYTES + station->facts.size;
    char *out = output->begin_run(output->context, station->id, head + squeeze_bound(groups));
    store_u32(out, source_index);
    store_u32(out + RUN_FACTS_BYTES_AT, (uint32_t)station->facts.size);
    store_u32(out + RUN_WORDS_AT, station->words);
    if (station->facts.size)
        memcpy(out + RUN_HEADER_BYTES, station->facts.data, station->facts.size);
    output->end_run(output->context,
                    head + squeeze(gather_rows(grouper, station, extents), groups, out + head));
}

void grouper_flush(struct grouper *grouper, uint32_t source_index, const struct wx_output *output)
{
    grouper_reserve(grouper, 0);
    *grouper->tail.words = 0;
    grouper->tail.stretches->first_word = grouper->tail.word_count;
    const struct extent *extents = sort_stretches(grouper);
    for (const struct run_station *station = grouper->stations;
         station < grouper->stations + grouper->station_count; station++) {
        if (station->words || station->facts.size)
            write_run(grouper, station, extents, source_index, output);
        extents += station->stretches;
    }
    start_afresh(grouper);
    memo_clear(&grouper->station_by_id);
    arena_reset(&grouper->arena);
}
