/* Rank 0 adds the small tables to what the reducers wrote, and publishes it all. archive.h says
 * how the two commits make one. */
#include "load/load.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "query/schema.h"
#include "weather/text.h"

enum { MAX_CELLS = 16 };

struct text_cell {
    struct slice qualifier, value;
};

struct station_entry {
    struct slice id, cells;
};

struct publication {
    struct load *load;
    struct store_bulk_writer *writer;
    struct buf receipts;
    struct station_entry *stations;
    size_t station_count, station_capacity;
};

/* For both structs above, which start with their key. */
static int compare_first_slice(const void *a, const void *b)
{
    return slice_compare(*(const struct slice *)a, *(const struct slice *)b);
}

static int write_row(struct publication *out, enum schema_table table, struct slice key,
                     struct text_cell *cells, size_t count, struct error *err)
{
    qsort(cells, count, sizeof *cells, compare_first_slice);
    for (size_t i = 0; i < count; i++) {
        struct store_cell cell = { .family = SLICE(SCHEMA_INFO),
                                   .qualifier = cells[i].qualifier,
                                   .value = cells[i].value,
                                   .timestamp = STORE_NOW };
        TRY(store_bulk_add_cell(out->writer, schema_tables[table].name, key, &cell, err));
    }
    return 0;
}

static void read_reports(struct publication *out, const struct mr_reduced *reduced)
{
    for (size_t p = 0; p < reduced->partition_count; p++) {
        struct reader in = reader_of(reduced->reports[p]);
        for (struct slice id; (id = read_string(&in)).size;) {
            ARRAY_RESERVE(out->stations, out->station_capacity, out->station_count + 1);
            out->stations[out->station_count++] = (struct station_entry){ id, read_string(&in) };
        }
        buf_add(&out->receipts, in.rest);
    }
}

static int write_stations(struct publication *out, struct error *err)
{
    if (out->station_count)
        qsort(out->stations, out->station_count, sizeof *out->stations, compare_first_slice);
    for (size_t i = 0; i < out->station_count; i++) {
        struct text_cell cells[MAX_CELLS];
        size_t count = 0;
        for (struct reader in = reader_of(out->stations[i].cells);
             in.rest.size && count < MAX_CELLS; count++) {
            cells[count].qualifier = read_string(&in);
            cells[count].value = read_string(&in);
        }
        TRY(write_row(out, SCHEMA_STATIONS, out->stations[i].id, cells, count, err));
    }
    return 0;
}

static int write_problem(struct publication *out, uint32_t number, const struct problem *problem,
                         struct error *err)
{
    char key[32];
    snprintf(key, sizeof key, SCHEMA_SET_ASIDE_KEY, number, problem->line);
    struct buf utf8 = { 0 };
    wx_text_to_utf8(problem->reason, &utf8);
    size_t split = utf8.size;
    wx_text_to_utf8(problem->text, &utf8);
    struct text_cell cells[] = {
        { SLICE("reason"), slice_of(utf8.data, split) },
        { SLICE("text"), slice_skip(buf_slice(&utf8), split) },
    };
    int rc = write_row(out, SCHEMA_SET_ASIDE, slice_from(key), cells, COUNT_OF(cells), err);
    buf_release(&utf8);
    return rc;
}

static int write_source(struct publication *out, const struct source *source, struct error *err)
{
    struct arena *arena = &out->load->arena;
    const struct archived *entry = &source->entry;
    struct text_cell cells[] = {
        { SLICE("name"), slice_from(entry->of[ATTRIBUTE_NAME]) },
        { SLICE("archive"), slice_from(entry->path) },
        { SLICE("format"), slice_from(entry->of[ATTRIBUTE_FORMAT]) },
        { SLICE("options"), slice_from(load_source_options(entry, arena)) },
        { SLICE("hash"), slice_from(arena_printf(arena, "%016" PRIx64 "%016" PRIx64,
                                                 entry->hash.high, entry->hash.low)) },
        { SLICE("bytes"), slice_from(arena_printf(arena, "%" PRIu64, entry->size_bytes)) },
        { SLICE("rows"), slice_from(arena_printf(arena, "%" PRIu64,
                                                 source->counts.rows + source->counts.described)) },
        { SLICE("set_aside"),
          slice_from(arena_printf(arena, "%" PRIu64, source->counts.set_aside)) },
        { SLICE("loaded"), slice_from(entry->of[ATTRIBUTE_LOADED]) },
    };
    struct slice key = slice_from(arena_printf(arena, SCHEMA_SOURCE_KEY, entry->number));
    TRY(write_row(out, SCHEMA_SOURCES, key, cells, COUNT_OF(cells), err));
    for (size_t i = 0; i < source->problem_count; i++)
        TRY(write_problem(out, entry->number, &source->problems[i], err));
    return 0;
}

static int write_small_tables(struct publication *out, struct error *err)
{
    const struct coordinator *rank0 = &out->load->rank0;
    TRY(write_stations(out, err));
    for (size_t i = 0; i < rank0->source_count; i++)
        if (!rank0->sources[i].is_skipped)
            TRY(write_source(out, &rank0->sources[i], err));
    struct text_cell thresholds = { SLICE("text"), buf_slice(&rank0->thresholds) };
    if (out->load->from_scratch)
        TRY(write_row(out, SCHEMA_SETTINGS, SLICE(SCHEMA_THRESHOLDS_KEY), &thresholds, 1, err));
    return store_bulk_writer_finish(out->writer, &out->receipts, err);
}

static int stage_source(struct load *load, struct dfs_edit *edit, struct dfs_drafts *drafts,
                        const struct source *source, struct error *err)
{
    const struct archived *entry = &source->entry;
    const struct dfs_file *origin =
        source->draft ? NULL : dfs_find(load->context->options.dfs, entry->of[ATTRIBUTE_ORIGIN]);
    if (!source->draft && (!origin || memcmp(&origin->hash, &entry->hash, sizeof entry->hash) != 0))
        return error_set(err, ERR_INPUT, "%s changed while it was being loaded",
                         entry->of[ATTRIBUTE_NAME]);
    return archive_add(edit, drafts, source->draft, entry, err);
}

/* Marks what is coming or going as pending. */
static int stage_archive(struct load *load, struct dfs_drafts *drafts, struct error *err)
{
    const struct coordinator *rank0 = &load->rank0;
    if (load->request->action == LOAD_REBUILD)
        return 0;
    struct dfs_edit *edit;
    TRY(dfs_edit_begin(load->context->options.dfs, &edit, err));
    int rc = 0;
    for (size_t i = 0; i < rank0->archive.count && rc == 0; i++)
        if (rank0->leaving[i])
            rc = archive_mark_pending(edit, &rank0->archive.sources[i], err);
    for (size_t i = 0; load->request->action == LOAD_FILES && i < rank0->source_count && rc == 0;
         i++)
        if (!rank0->sources[i].is_skipped)
            rc = stage_source(load, edit, drafts, &rank0->sources[i], err);
    if (rc == 0)
        rc = dfs_edit_commit(edit, err);
    dfs_edit_close(edit);
    return rc;
}

static int publish(struct load *load, struct slice receipts, struct dfs_drafts *drafts,
                   struct error *err)
{
    struct store_bulk_table tables[SCHEMA_TABLE_COUNT];
    for (int t = 0; t < SCHEMA_TABLE_COUNT; t++)
        tables[t] =
            (struct store_bulk_table){ schema_tables[t],
                                       .truncate = load->from_scratch || t == SCHEMA_FORECASTS };
    int rc = stage_archive(load, drafts, err);
    if (rc == 0)
        rc = store_bulk_commit(
            load->rank0.bulk,
            &(struct store_bulk_commit){ receipts, tables, SCHEMA_TABLE_COUNT, .privileged = true },
            err);
    /* Whether or not that worked. Should this fail, the next load does it. */
    archive_settle(load->context->options.dfs, load->store, &load->arena, &(struct archive){ 0 },
                   &(struct error){ "" });
    if (rc < 0 || !load->request->thresholds_path)
        return rc;
    const char *path = arena_printf(&load->arena, "%s/" LOAD_THRESHOLDS_FILE, load->context->root);
    return vfs_replace_file(vfs_system(), path, buf_slice(&load->rank0.own_thresholds), err);
}

int load_commit(void *state, const struct mr_reduced *reduced, struct error *err)
{
    struct load *load = state;
    bool has_news = load->request->action != LOAD_FILES;
    for (size_t i = 0; i < load->rank0.source_count; i++)
        has_news |= !load->rank0.sources[i].is_skipped;
    if (!has_news)
        return 0;

    struct publication out = { .load = load,
                               .writer = store_bulk_writer_new(load->store, load->ticket) };
    read_reports(&out, reduced);
    int rc = write_small_tables(&out, err);
    if (rc == 0)
        rc = publish(load, buf_slice(&out.receipts), reduced->mapped->drafts, err);
    store_bulk_writer_free(out.writer);
    buf_release(&out.receipts);
    free(out.stations);
    return rc;
}
