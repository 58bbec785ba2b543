/* A series is nearly a column of a store batch already: its values go to the store where they lie,
 * and only its rows are turned into a bitmap. Anything else is first made into such a series. */
#include "load/tables.h"

#include "base/memory.h"

enum { DATE_BYTES = 10 };
#define NOT_CHOSEN UINT32_MAX

_Static_assert((int)WX_STATISTIC_COUNT == QUERY_STATISTIC_COUNT, "the statistics are in one order");

/* The rows of one batch. */
struct draft {
    struct table_writer *writer;
    enum query_resolution by;
    enum store_bulk_mode mode;
    const wx_stamp *stamps;
    const uint32_t *place_of;    /* each source row's place among them; NULL if all are there */
    uint32_t first_row, end_row; /* the source rows that `place_of` finds them among */
    struct store_batch batch;
    struct store_values columns[WX_STATISTIC_COUNT * WX_VARIABLE_COUNT];
};

void table_writer_init(struct table_writer *writer, struct arena *arena, struct arena *scratch)
{
    writer->scratch = scratch;
    for (int statistic = 0; statistic < WX_STATISTIC_COUNT; statistic++)
        for (int id = 0; id < WX_VARIABLE_COUNT; id++)
            writer->qualifiers[statistic][id] = slice_from(arena_printf(
                arena, "%s%s", wx_variables[id].name, schema_statistic_suffixes[statistic]));
}

/* Keys of one pattern need no text. Only a station with both readings and whole days lacks one. */
static struct store_keys make_keys(struct slice station, enum query_resolution by,
                                   const wx_stamp *stamps, size_t count, struct arena *arena)
{
    size_t daily = 0;
    for (size_t row = 0; row < count; row++)
        daily += wx_stamp_span(stamps[row]);
    if (daily == 0 || daily == count) {
        uint64_t *digits = ARENA_ARRAY(arena, uint64_t, count);
        schema_keys_digits(by, stamps, count, digits);
        return (struct store_keys){ station, schema_key_pattern(by, daily ? WX_WHOLE_DAY : 0),
                                    .digits = digits };
    }
    struct slice *text = ARENA_ARRAY(arena, struct slice, count);
    for (size_t row = 0; row < count; row++) {
        char room[SCHEMA_KEY_BYTES];
        text[row] = arena_copy(arena, schema_key(station, by, stamps[row], room));
    }
    return (struct store_keys){ .text = text };
}

static void draft_start(struct draft *draft, struct slice station, const wx_stamp *stamps,
                        size_t count, const uint8_t *chosen)
{
    struct arena *arena = draft->writer->scratch;
    draft->place_of = NULL;
    if (chosen) {
        uint32_t *place_of = ARENA_ARRAY(arena, uint32_t, count), kept = 0;
        wx_stamp *kept_stamps = ARENA_ARRAY(arena, wx_stamp, count);
        draft->first_row = draft->end_row = 0;
        memset(place_of, 0xff, count * sizeof *place_of);
        for (const uint8_t *at = chosen; (at = memchr(at, true, count - (size_t)(at - chosen)));
             at++) {
            uint32_t row = (uint32_t)(at - chosen);
            place_of[row] = kept;
            draft->first_row = kept ? draft->first_row : row;
            draft->end_row = row + 1;
            kept_stamps[kept++] = stamps[row];
        }
        draft->place_of = place_of;
        stamps = kept_stamps;
        count = kept;
    }
    draft->stamps = stamps;
    draft->batch = (struct store_batch){ count, make_keys(station, draft->by, stamps, count, arena),
                                         draft->columns, 0 };
}

static int draft_write(struct draft *draft, const char *family, struct error *err)
{
    int rc = draft->batch.row_count
                 ? store_bulk_add(draft->writer->bulk, schema_tables[draft->by].name, family,
                                  &draft->batch, draft->mode, err)
                 : 0;
    draft->batch.column_count = 0;
    return rc;
}

/* By way of a byte for each row: setting bits one by one would make each wait for the last. */
static const uint64_t *bitmap_of(const struct draft *draft, const uint32_t *rows, size_t count)
{
    size_t words = draft->batch.row_count / 64 + 1;
    uint8_t *bitmap = arena_alloc(draft->writer->scratch, words * 8);
    struct buf *room = &draft->writer->flags;
    char *flags = memset(buf_reserve(room, words * 64), 0, words * 64);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        flags[rows[i]] = 1;
    for (size_t byte = 0; byte < words * 8; byte++) /* the product gathers eight flags in its top */
        bitmap[byte] = (uint8_t)(load_u64(flags + 8 * byte) * 0x0102040810204080U >> 56);
    return (const uint64_t *)bitmap;
}

/* The cells of the chosen rows, renumbered. */
static struct wx_series chosen_cells(const struct draft *draft, const struct wx_series *series)
{
    if (!draft->place_of || !series->count)
        return *series;
    struct wx_series out = wx_series_new(draft->batch.row_count, draft->writer->scratch);
    for (size_t i = wx_series_seek(series, draft->first_row);
         i < series->count && series->rows[i] < draft->end_row; i++)
        if (draft->place_of[series->rows[i]] != NOT_CHOSEN)
            wx_series_append(&out, draft->place_of[series->rows[i]], series->values[i]);
    return out;
}

static void add_column(struct draft *draft, struct slice qualifier, struct wx_series series)
{
    if (series.count)
        draft->columns[draft->batch.column_count++] = (struct store_values){
            .qualifier = qualifier,
            .kind = STORE_DECIMALS,
            .digits = series.values,
            .scale = WX_SCALE,
            .present = series.count == draft->batch.row_count
                           ? NULL
                           : bitmap_of(draft, series.rows, series.count),
        };
}

static struct wx_series union_of(struct wx_series a, struct wx_series b, struct arena *arena)
{
    if (!a.count || !b.count)
        return a.count ? a : b;
    struct wx_series out = wx_series_new(a.count + b.count, arena);
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        bool from_a = j == b.count || (i < a.count && a.rows[i] < b.rows[j]);
        wx_series_append(&out, from_a ? a.rows[i] : b.rows[j], from_a ? a.values[i] : b.values[j]);
        i += from_a;
        j += !from_a;
    }
    return out;
}

static void add_wind_columns(struct draft *draft, struct wx_series all)
{
    struct wx_series directions = wx_series_new(all.count, draft->writer->scratch);
    struct wx_series calms = wx_series_new(all.count, draft->writer->scratch);
    for (size_t i = 0; i < all.count; i++) {
        /* Written to both and kept in one, as calms come and go unpredictably. */
        directions.rows[directions.count] = calms.rows[calms.count] = all.rows[i];
        directions.values[directions.count] = all.values[i];
        calms.values[calms.count] = WX_ONE;
        directions.count += all.values[i] != 0;
        calms.count += all.values[i] == 0;
    }
    add_column(draft, draft->writer->qualifiers[WX_VALUE][WX_WIND_DIRECTION], directions);
    add_column(draft, draft->writer->qualifiers[WX_VALUE][WX_WIND_CALM], calms);
}

static void add_info_columns(struct draft *draft, struct slice station)
{
    const uint32_t date_at = (uint32_t)station.size + 1, hour_at = date_at + DATE_BYTES + 1;
    struct store_values *columns = draft->columns;
    columns[0] = (struct store_values){ SLICE("station_id"), STORE_KEY_PART,
                                        .key_size = (uint32_t)station.size };
    columns[1] = (struct store_values){ SLICE("date"), STORE_KEY_PART, .key_offset = date_at,
                                        .key_size = DATE_BYTES };
    columns[2] = (struct store_values){ SLICE("hour"), STORE_KEY_PART, .key_offset = hour_at };
    draft->batch.column_count = 3;

    const struct store_keys *keys = &draft->batch.keys;
    if (keys->digits) {
        columns[2].key_size = (uint32_t)(station.size + keys->pattern.size) - hour_at;
        return;
    }
    struct slice *hours = ARENA_ARRAY(draft->writer->scratch, struct slice, draft->batch.row_count);
    for (size_t row = 0; row < draft->batch.row_count; row++)
        hours[row] = slice_skip(keys->text[row], hour_at);
    columns[2].kind = STORE_TEXT;
    columns[2].text = hours;
}

static void add_findings_column(struct draft *draft, const struct wx_findings *findings,
                                int variable, size_t most, struct buf *text)
{
    struct arena *arena = draft->writer->scratch;
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, most);
    struct slice *cells = ARENA_ARRAY(arena, struct slice, most);
    size_t count = 0;
    for (const struct wx_finding *finding = findings->of; finding < findings->of + findings->count;
         finding++) {
        if (finding->variable != variable || draft->place_of[finding->row] == NOT_CHOSEN)
            continue;
        text->size = 0;
        wx_finding_print(finding, text);
        rows[count] = draft->place_of[finding->row];
        cells[count++] = arena_copy(arena, buf_slice(text));
    }
    if (count)
        draft->columns[draft->batch.column_count++] =
            (struct store_values){ draft->writer->qualifiers[WX_VALUE][variable], STORE_TEXT,
                                   bitmap_of(draft, rows, count), .text = cells };
}

static int write_findings(struct draft *draft, struct slice station, const struct wx_record *record,
                          const struct wx_findings *findings, struct error *err)
{
    size_t counts[WX_VARIABLE_COUNT] = { 0 };
    for (size_t i = 0; i < findings->count; i++)
        counts[findings->of[i].variable]++;
    if (!draft->place_of) { /* a new station has nothing to replace, so few rows are needed */
        uint8_t *has_finding = arena_calloc(draft->writer->scratch, record->row_count, 1);
        for (size_t i = 0; i < findings->count; i++)
            has_finding[findings->of[i].row] = true;
        draft_start(draft, station, record->stamps, record->row_count, has_finding);
    }
    struct buf text = { 0 };
    for (int id = 0; id < WX_VARIABLE_COUNT; id++)
        if (counts[id])
            add_findings_column(draft, findings, id, counts[id], &text);
    buf_release(&text);
    return draft_write(draft, SCHEMA_QC, err);
}

int table_write_observations(struct table_writer *writer, struct slice station,
                             const struct wx_record *record, const struct wx_findings *findings,
                             const uint8_t *chosen, struct error *err)
{
    struct draft draft;
    draft.writer = writer;
    draft.by = QUERY_BY_OBSERVATION;
    draft.mode = STORE_BULK_MERGE; /* a row's `info` never changes */
    draft_start(&draft, station, record->stamps, record->row_count, chosen);
    add_info_columns(&draft, station);
    TRY(draft_write(&draft, SCHEMA_INFO, err));

    draft.mode = chosen ? STORE_BULK_REPLACE : STORE_BULK_MERGE;
    for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
        struct wx_series series =
            union_of(chosen_cells(&draft, &record->series[WX_TIMED][id]),
                     chosen_cells(&draft, &record->series[WX_DAILY][id]), writer->scratch);
        if (id == WX_WIND_DIRECTION)
            add_wind_columns(&draft, series);
        else
            add_column(&draft, writer->qualifiers[WX_VALUE][id], series);
    }
    TRY(draft_write(&draft, SCHEMA_MEASUREMENTS, err));
    return chosen || findings->count ? write_findings(&draft, station, record, findings, err) : 0;
}

int table_write_summary(struct table_writer *writer, struct slice station, enum wx_period period,
                        const struct wx_summary *summary, const uint8_t *chosen, struct error *err)
{
    struct draft draft;
    draft.writer = writer;
    draft.by = QUERY_BY_DAY + (int)period;
    draft.mode = chosen ? STORE_BULK_REPLACE : STORE_BULK_MERGE;
    draft_start(&draft, station, summary->stamps, summary->row_count, chosen);
    for (int id = 0; id < WX_VARIABLE_COUNT; id++)
        for (int statistic = 0; statistic < WX_STATISTIC_COUNT; statistic++)
            add_column(&draft, writer->qualifiers[statistic][id],
                       chosen_cells(&draft, &summary->series[statistic][id]));
    return draft_write(&draft, SCHEMA_MEASUREMENTS, err);
}
