/* Rows are copied as they come, sorted by reference, and then decoded a tile at a time, each cell
 * going straight to the end of its series. The sort is stable, so of two rows for one stamp the
 * later is read last. Once a row's stamp is in its reference, that word of the copy says how to
 * decode the row.
 */
#include "weather/assembler.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "parse/squeeze.h"
#include "record/sort.h"
#include "record/tile.h"

/* The decoders of one layout, and what they have to read in the station at hand. */
struct codec {
    const struct wx_layout *layout;
    struct decoder decoders[WX_VARIABLE_COUNT];
    uint32_t slots_seen;
    size_t rows_seen[WX_SPAN_COUNT];
};

struct wx_assembler {
    const struct wx_formats *formats;
    const struct wx_source *sources;
    const struct wx_thresholds *thresholds;

    struct slice station;
    struct wx_facts facts;
    struct arena *arena;
    const struct wx_source *last_source;
    struct codec *codecs; /* kept from station to station, as most need the same */
    size_t codec_count, codecs_made, codec_capacity;
    uint32_t *words;
    size_t word_count, word_capacity;
    row_ref *refs;
    size_t ref_count, ref_capacity;
    bool is_sorted;
};

struct wx_assembler *wx_assembler_new(const struct wx_formats *formats,
                                      const struct wx_source *sources,
                                      const struct wx_thresholds *thresholds)
{
    struct wx_assembler *assembler = xcalloc(1, sizeof *assembler);
    assembler->formats = formats;
    assembler->sources = sources;
    assembler->thresholds = thresholds;
    return assembler;
}

void wx_assembler_free(struct wx_assembler *assembler)
{
    if (!assembler)
        return;
    free(assembler->codecs);
    free(assembler->words);
    free(assembler->refs);
    free(assembler);
}

uint32_t wx_run_source(struct slice run)
{
    return load_u32(run.data);
}

void wx_assembler_start(struct wx_assembler *assembler, struct slice station,
                        const struct wx_facts *known, struct arena *arena)
{
    assembler->station = station;
    assembler->facts = *known;
    assembler->arena = arena;
    assembler->last_source = NULL;
    assembler->codec_count = assembler->word_count = assembler->ref_count = 0;
    assembler->is_sorted = true;
}

/* Makes the last codec one for this layout. */
static void use_layout(struct wx_assembler *assembler, const struct wx_layout *layout)
{
    if (assembler->codec_count && assembler->codecs[assembler->codec_count - 1].layout == layout)
        return;
    ARRAY_RESERVE(assembler->codecs, assembler->codec_capacity, assembler->codec_count + 1);
    struct codec *codec = &assembler->codecs[assembler->codec_count++];
    if (assembler->codec_count > assembler->codecs_made || codec->layout != layout)
        for (int slot = 0; slot < layout->slot_count; slot++)
            decoder_init(&codec->decoders[slot], &layout->slots[slot],
                         assembler->formats->of[layout->format], assembler->thresholds);
    assembler->codecs_made = MAX(assembler->codecs_made, assembler->codec_count);
    codec->layout = layout;
    codec->slots_seen = 0;
    codec->rows_seen[WX_TIMED] = codec->rows_seen[WX_DAILY] = 0;
}

/* A source's first run of the station has its first row, which is the one that describes it. */
static int meet_source(struct wx_assembler *assembler, const struct wx_source *source,
                       struct slice row_facts, struct error *err)
{
    struct wx_facts facts = source->facts;
    if (!slice_equal(source->station, assembler->station))
        memset(facts.of, 0, DESCRIPTION_COUNT * sizeof *facts.of);
    struct reader in = reader_of(arena_copy(assembler->arena, row_facts));
    struct wx_facts described = wx_facts_read(&in);
    TRY(wx_facts_merge(&facts, &described, err));
    TRY(wx_facts_merge(&assembler->facts, &facts, err));
    use_layout(assembler, source->layout);
    assembler->last_source = source;
    return 0;
}

/* Makes a reference to each row from `word` on. */
static void index_rows(struct wx_assembler *assembler, size_t word)
{
    uint32_t *words = assembler->words, index = (uint32_t)assembler->codec_count - 1, headers = 0;
    row_ref *first = assembler->refs + assembler->ref_count, *ref = first;
    row_ref previous = assembler->ref_count ? first[-1] : 0;
    size_t daily = 0;
    bool is_sorted = true;
    for (size_t end = assembler->word_count; word < end; word += row_words(words[word + 1])) {
        *ref = row_ref_of(words[word], (uint32_t)word);
        is_sorted &= previous <= *ref;
        previous = *ref++;
        daily += wx_stamp_span(words[word]);
        headers |= words[word + 1];
        words[word] = index;
    }
    struct codec *codec = &assembler->codecs[index];
    codec->slots_seen |= row_slots(headers);
    codec->rows_seen[WX_DAILY] += daily;
    codec->rows_seen[WX_TIMED] += (size_t)(ref - first) - daily;
    assembler->ref_count += (size_t)(ref - first);
    assembler->is_sorted &= is_sorted;
}

int wx_assembler_add(struct wx_assembler *assembler, struct slice run, struct error *err)
{
    const struct wx_source *source = &assembler->sources[wx_run_source(run)];
    struct slice facts =
        slice_of(run.data + RUN_HEADER_BYTES, load_u32(run.data + RUN_FACTS_BYTES_AT));
    if (source != assembler->last_source)
        TRY(meet_source(assembler, source, facts, err));

    struct slice rows = slice_skip(run, RUN_HEADER_BYTES + facts.size);
    size_t first = assembler->word_count, count = load_u32(run.data + RUN_WORDS_AT);
    if (count == 0)
        return 0;
    if (first + count > UINT32_MAX)
        return error_set(err, ERR_LIMIT, "one load can give a station at most 16 GiB of rows");
    ARRAY_RESERVE(assembler->words, assembler->word_capacity, first + count + 1);
    ARRAY_RESERVE(assembler->refs, assembler->ref_capacity,
                  assembler->ref_count + count / ROW_HEADER_WORDS);
    unsqueeze(rows.data, squeeze_groups(count * WORD_BYTES), assembler->words + first);
    assembler->word_count += count;
    index_rows(assembler, first);
    return 0;
}

/* Makes each series large enough for every row that could give it a cell. */
static void allocate_series(const struct wx_assembler *assembler, struct wx_record *out)
{
    for (int span = 0; span < WX_SPAN_COUNT; span++) {
        size_t capacity[WX_VARIABLE_COUNT] = { 0 };
        for (const struct codec *codec = assembler->codecs;
             codec < assembler->codecs + assembler->codec_count; codec++)
            for (uint32_t slots = codec->slots_seen; slots; slots &= slots - 1)
                capacity[codec->decoders[__builtin_ctz(slots)].series] += codec->rows_seen[span];
        for (int id = 0; id < WX_VARIABLE_COUNT; id++)
            if (capacity[id])
                out->series[span][id] = wx_series_new(capacity[id], assembler->arena);
    }
}

static void read_rows(const struct wx_assembler *assembler, const row_ref *refs,
                      struct wx_record *out, struct wx_merge_counts *counts)
{
    const row_ref *end = refs + assembler->ref_count;
    uint32_t row = UINT32_MAX;
    wx_stamp previous = UINT32_MAX;
    for (const row_ref *ref = refs; ref < end;) {
        const uint32_t index = assembler->words[(uint32_t)*ref];
        const enum wx_span span = wx_stamp_span(row_ref_stamp(*ref));
        const struct codec *codec = &assembler->codecs[index];
        struct tile tile;
        tile.count = 0;
        tile.repeats = 0;
        for (; ref < end && tile.count < TILE_ROWS; ref++, tile.count++) {
            const uint32_t *words = assembler->words + (uint32_t)*ref;
            wx_stamp stamp = row_ref_stamp(*ref);
            if (UNLIKELY(words[0] != index || wx_stamp_span(stamp) != span))
                break;
            tile.repeats |= (uint64_t)(stamp == previous) << tile.count;
            row += stamp != previous;
            out->stamps[row] = previous = stamp;
            tile.rows[tile.count] = row;
            tile.words[tile.count] = words;
        }
        if (!layout_has(codec->layout, ROLE_ELEMENT))
            counts->duplicates += (uint64_t)__builtin_popcountll(tile.repeats);
        counts->clashes += tile_decode(&tile, codec->decoders, out->series[span]);
    }
    out->row_count = (uint32_t)(row + 1);
}

void wx_assembler_finish(struct wx_assembler *assembler, struct wx_record *out,
                         struct wx_merge_counts *counts)
{
    *out = (struct wx_record){
        .facts = assembler->facts,
        .stamps = ARENA_ARRAY(assembler->arena, wx_stamp, assembler->ref_count),
    };
    allocate_series(assembler, out);
    const row_ref *refs =
        assembler->is_sorted
            ? assembler->refs
            : row_refs_sort(assembler->refs, assembler->ref_count, assembler->arena);
    read_rows(assembler, refs, out, counts);
    out->day_rule = wx_record_day_rule(out);
}
