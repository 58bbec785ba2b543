/* Between map and reduce, every file has been read and hashed once, and nothing is written yet.
 * The verdict is the bulk load's ticket, and a byte for each source that says to skip it. */
#include "load/load.h"

#include <inttypes.h>
#include <search.h>

#include "base/memory.h"

enum { TOLERATED_ONE_IN = 10 };

/* Fails with the first of the source's problems whose reason holds `clue`. */
static int refuse(const struct source *source, const char *clue, uint64_t bad, uint64_t all,
                  const char *what, struct error *err)
{
    const struct problem *problem = source->problems, *end = problem + source->problem_count;
    while (problem + 1 < end && !strstr(problem->reason.data, clue))
        problem++;
    return error_set(err, ERR_INPUT,
                     "%s:%" PRIu64 ": %s; over a tenth of the file's %s are unreadable (%" PRIu64
                     " of %" PRIu64 ")",
                     source->entry.of[ATTRIBUTE_NAME], problem->line, problem->reason.data, what,
                     bad, all);
}

static int judge_lines(const struct source *source, struct arena *arena, struct error *err)
{
    const struct wx_line_counts *counts = &source->counts;
    uint64_t lines = counts->rows + counts->described + counts->ignored + counts->set_aside;
    if (counts->set_aside * TOLERATED_ONE_IN > lines)
        return refuse(source, "", counts->set_aside, lines, "rows", err);
    for (int id = 0; id < WX_VARIABLE_COUNT; id++)
        if (counts->unreadable[id] * TOLERATED_ONE_IN > counts->rows)
            return refuse(source, wx_variables[id].name, counts->unreadable[id], counts->rows,
                          arena_printf(arena, "cells of %s", wx_variables[id].name), err);
    if (!lines)
        return error_set(err, ERR_INPUT, "%s: the file has a header, but no rows",
                         source->entry.of[ATTRIBUTE_NAME]);
    return 0;
}

static int compare_content(const void *a, const void *b)
{
    const struct archived *first = a, *second = b;
    return memcmp(&first->hash, &second->hash, sizeof first->hash);
}

static bool reads_the_same(const struct source *source, const struct archived *b)
{
    const struct archived *a = &source->entry;
    bool same =
        *a->of[ATTRIBUTE_FORMAT_TEXT] || !strcmp(a->of[ATTRIBUTE_FORMAT], b->of[ATTRIBUTE_FORMAT]);
    for (int i = ATTRIBUTE_FORMAT_TEXT; i < ATTRIBUTE_COUNT; i++)
        same &= !strcmp(a->of[i], b->of[i]) ||
                (i == ATTRIBUTE_DATE_ORDER && source->recognised.has_year_first);
    return same;
}

struct admission {
    void *by_content; /* a search tree of every source so far */
    uint32_t last_number;
};

/* Gives a new source its place in the archive, unless its content is there already. */
static int admit(struct load *load, struct admission *admission, struct dfs_drafts *drafts,
                 struct source *source, struct error *err)
{
    struct archived *entry = &source->entry;
    if (source->draft) {
        struct dfs_file draft;
        TRY(dfs_drafts_find(drafts, source->draft, &draft, err));
        entry->size_bytes = draft.size_bytes;
        entry->hash = draft.hash;
    }
    const struct archived *twin =
        *(const struct archived **)tsearch(entry, &admission->by_content, compare_content);
    if (twin == entry) {
        entry->number = ++admission->last_number;
        entry->path = archive_path(entry->number, source->base_name, &load->arena);
        return 0;
    }
    if (!reads_the_same(source, twin)) {
        const char *options = load_source_options(twin, &load->arena);
        return error_set(err, ERR_INPUT,
                         "%s has the content of source %" PRIu32
                         " (%s), which was loaded with other options: "
                         "format %s%s%s. To change them, run 'isobar unload %" PRIu32 "' first",
                         entry->of[ATTRIBUTE_NAME], twin->number, twin->of[ATTRIBUTE_NAME],
                         twin->of[ATTRIBUTE_FORMAT], *options ? ", " : "", options, twin->number);
    }
    source->is_skipped = true;
    buf_printf(&load->rank0.notes, "%s is already loaded, as source %" PRIu32 "\n",
               entry->of[ATTRIBUTE_NAME], twin->number);
    return 0;
}

static int judge_sources(struct load *load, const struct mr_mapped *mapped,
                         struct admission *admission, struct error *err)
{
    struct coordinator *rank0 = &load->rank0;
    const struct mr_block_report *report = mapped->reports, *end = report + mapped->report_count;
    size_t good = 0;
    for (uint32_t i = 0; i < rank0->source_count; i++) {
        struct source *source = &rank0->sources[i];
        int rc = 0;
        for (; report < end && report->input == i; report++)
            rc = rc < 0 ? rc : load_read_report(source, report->bytes, &load->arena, err);
        if (rc == 0)
            rc = judge_lines(source, &load->arena, err);
        if (rc == 0 && load->request->action == LOAD_FILES)
            rc = admit(load, admission, mapped->drafts, source, err);
        source->is_skipped |= rc < 0;
        good += rc == 0;
        TRY(rc < 0 ? load_refuse_file(load, rc, err) : 0);
    }
    return good || !rank0->source_count ? 0 : error_set(err, ERR_INPUT, "no file could be loaded");
}

/* The work of a small addition lies in the stations that it touches, not in its own bytes. */
static void share_out_small_addition(struct load *load)
{
    uint32_t ranks = (uint32_t)mr_world_size(load->context->world);
    uint64_t bytes = 0;
    for (size_t i = 0; i < load->rank0.source_count; i++)
        bytes += load->rank0.sources[i].entry.size_bytes;
    if (!load->from_scratch && bytes < 2 * (uint64_t)MIN_PARTITION_BYTES * ranks) {
        load->job.partitions = ranks;
        load->job.min_partition_bytes = 1;
    }
}

static void keep_node(void *node)
{
    (void)node;
}

int load_review(void *state, const struct mr_mapped *mapped, struct buf *verdict, struct error *err)
{
    struct load *load = state;
    struct coordinator *rank0 = &load->rank0;
    struct admission admission = { 0 };
    for (size_t i = 0; i < rank0->archive.count; i++) {
        tsearch(&rank0->archive.sources[i], &admission.by_content, compare_content);
        admission.last_number = rank0->archive.sources[i].number;
    }
    int rc = judge_sources(load, mapped, &admission, err);
    tdestroy(admission.by_content, keep_node);
    TRY(rc);

    share_out_small_addition(load);
    TRY(store_bulk_begin(load->store, &rank0->bulk, &rank0->ticket, err));
    buf_append(verdict, &rank0->ticket, sizeof rank0->ticket);
    for (size_t i = 0; i < rank0->source_count; i++)
        write_u8(verdict, rank0->sources[i].is_skipped);
    return 0;
}

int load_prepare(void *state, struct slice verdict, struct error *err)
{
    (void)err;
    struct load *load = state;
    memcpy(&load->ticket, verdict.data, sizeof load->ticket);
    load->is_skipped =
        (const bool *)arena_copy(&load->arena, slice_skip(verdict, sizeof load->ticket)).data;
    return 0;
}
