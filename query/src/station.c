#include "query/station.h"

#include "base/buf.h"
#include "base/checksum.h"
#include "base/memory.h"
#include "query/schema.h"
#include "search.h"

_Static_assert(WX_VARIABLE_COUNT <= 32, "a station's variables are the bits of a uint32_t");

enum { MOST_SUGGESTIONS = 5 };

static const char *text_cell(const struct store_row *row, const char *name, struct arena *arena)
{
    struct slice value = schema_cell(row, name);
    return value.size ? arena_copy(arena, value).data : NULL;
}

static wx_day day_cell(const struct store_row *row, const char *name)
{
    struct slice value = schema_cell(row, name);
    struct query_range day;
    struct error ignored;
    return value.size && query_time_parse(value, &day, &ignored) == 0 ? wx_stamp_day(day.first) : 0;
}

static struct query_station station_of_row(const struct store_row *row, struct arena *arena)
{
    struct query_cell rows = schema_number(row, "rows");
    struct query_station station = {
        .id = arena_copy(arena, row->key).data,
        .name = text_cell(row, "name", arena),
        .agency = text_cell(row, "agency", arena),
        .clock = text_cell(row, "clock", arena),
        .day_rule = text_cell(row, "day_rule", arena),
        .latitude = schema_number(row, "latitude"),
        .longitude = schema_number(row, "longitude"),
        .altitude = schema_number(row, "altitude"),
        .rows = rows.kind == QUERY_CELL_NUMBER ? rows.number.digits : 0,
        .first = day_cell(row, "first"),
        .last = day_cell(row, "last"),
    };
    for (struct slice rest = schema_cell(row, "variables"); rest.size;) {
        int id = wx_variable_find(slice_cut(&rest, ','));
        station.variables |= id < 0 ? 0 : UINT32_C(1) << id;
    }
    return station;
}

struct station_list {
    struct arena *arena;
    struct buf stations;
};

static int add_station(void *context, const struct store_row *row, struct error *err)
{
    (void)err;
    struct station_list *list = context;
    struct query_station station = station_of_row(row, list->arena);
    buf_append(&list->stations, &station, sizeof station);
    return 0;
}

int query_station_list(struct store_view *view, struct arena *arena, struct query_station **out,
                       size_t *count, struct error *err)
{
    struct station_list list = { .arena = arena };
    int rc = 0;
    if (schema_exists(view))
        rc = schema_scan(view, schema_tables[SCHEMA_STATIONS].name, (struct store_range){ 0 }, NULL,
                         add_station, &list, err);
    *out = (struct query_station *)arena_copy(arena, buf_slice(&list.stations)).data;
    *count = list.stations.size / sizeof **out;
    buf_release(&list.stations);
    return rc;
}

static int no_such_station(const char *text, const struct search_match *matches, size_t count,
                           struct error *err)
{
    if (!count)
        return error_set(err, ERR_NOT_FOUND, "unknown station '%s'; 'isobar stations' lists them",
                         text);
    struct buf list = { 0 };
    for (size_t i = 0; i < MIN(count, MOST_SUGGESTIONS); i++) {
        const struct query_station *station = matches[i].station;
        buf_printf(&list, "%s%s", i ? ", " : "", station->id);
        if (station->name)
            buf_printf(&list, " (%s)", station->name);
    }
    if (matches[0].rank == SEARCH_EXACT)
        error_set(err, ERR_NOT_FOUND, "several stations are called '%s'; give an id: %s", text,
                  buf_text(&list));
    else
        error_set(err, ERR_NOT_FOUND, "unknown station '%s'; did you mean %s?", text,
                  buf_text(&list));
    buf_release(&list);
    return ERR_NOT_FOUND;
}

static int find_by_name(struct store_view *view, const char *text, struct arena *arena,
                        struct query_station *out, struct error *err)
{
    struct query_station *stations;
    size_t count;
    TRY(query_station_list(view, arena, &stations, &count, err));
    struct search_match *matches = search_stations(stations, &count, text, arena);
    size_t exact = 0;
    while (exact < count && matches[exact].rank == SEARCH_EXACT)
        exact++;
    /* A namesake that only a catalogue lists is no rival to a station with data. */
    while (exact > 1 && matches[0].station->rows && !matches[exact - 1].station->rows)
        exact--;
    if (exact != 1)
        return no_such_station(text, matches, exact ? exact : count, err);
    *out = *matches[0].station;
    return 0;
}

int query_station_find(struct store_view *view, const char *id, struct arena *arena,
                       struct query_station *out, struct error *err)
{
    TRY(schema_require(view, err));
    struct slice key = slice_from(id);
    struct store_row row;
    int found = 0;
    if (key.size && key.size <= SCHEMA_MAX_STATION_BYTES)
        TRY(found = store_get(view, schema_tables[SCHEMA_STATIONS].name, key, NULL, &row, err));
    if (!found)
        return find_by_name(view, id, arena, out, err);
    *out = station_of_row(&row, arena);
    return 0;
}

int query_station_find_cached(struct store_view *view, struct query_station_cache *cache,
                              const char *id, struct arena *arena, struct query_station *out,
                              struct error *err)
{
    if (!cache)
        return query_station_find(view, id, arena, out, err);
    const struct query_station **slot =
        &cache->slots[checksum64(slice_from(id)) % COUNT_OF(cache->slots)];
    if (!*slot || strcmp((*slot)->id, id) != 0) {
        struct query_station *station = arena_alloc(&cache->arena, sizeof *station);
        TRY(query_station_find(view, id, &cache->arena, station, err));
        *slot = station;
    }
    *out = **slot;
    return 0;
}

/* Asks the yearly counts of days, since day rules derive variables that were never observed. */
static int find_daily_variables(struct store_view *view, const char *station, uint32_t *out,
                                struct error *err)
{
    struct query_field fields[WX_VARIABLE_COUNT];
    struct query_series_request request = { station, QUERY_BY_YEAR, QUERY_ALL_TIME, fields, 0 };
    for (enum wx_variable_id id = 0; id < WX_VARIABLE_COUNT; id++) {
        if (wx_variables[id].daily == id)
            fields[request.field_count++] = (struct query_field){ id, QUERY_DAYS };
    }
    struct query_series *series;
    TRY(query_series_open(view, &request, &series, err));
    struct query_batch batch;
    int rc;
    *out = 0;
    while ((rc = query_series_next(series, &batch, err)) > 0) {
        for (size_t i = 0; i < request.field_count; i++) {
            for (size_t row = 0; row < batch.count; row++)
                *out |= (uint32_t)(batch.values[i][row] != QUERY_MISSING) << fields[i].variable;
        }
    }
    query_series_close(series);
    return rc;
}

int query_station_variables(struct store_view *view, const struct query_station *station,
                            enum query_resolution by, uint32_t *out, struct error *err)
{
    *out = station->variables;
    return by == QUERY_BY_OBSERVATION ? 0 : find_daily_variables(view, station->id, out, err);
}
