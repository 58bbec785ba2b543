#include "load/load.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/args.h"
#include "base/memory.h"

enum { SHOWN_PROBLEMS = 5, SHOWN_COLUMN_LISTS = 8 };

struct totals {
    uint64_t files, bytes, rows, described, ignored, set_aside, unreadable, problems;
    bool used_station;
};

static struct totals add_up(const struct coordinator *rank0)
{
    struct totals totals = { 0 };
    for (const struct source *source = rank0->sources;
         source < rank0->sources + rank0->source_count; source++) {
        totals.used_station |= source->recognised.hints.station != NULL;
        if (source->is_skipped)
            continue;
        totals.files++;
        totals.bytes += source->entry.size_bytes;
        totals.rows += source->counts.rows;
        totals.described += source->counts.described;
        totals.ignored += source->counts.ignored;
        totals.set_aside += source->counts.set_aside;
        totals.problems += source->problem_count;
        for (int id = 0; id < WX_VARIABLE_COUNT; id++)
            totals.unreadable += source->counts.unreadable[id];
    }
    return totals;
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void list_problems(const struct coordinator *rank0, uint64_t total, struct buf *out)
{
    uint64_t shown = 0;
    for (const struct source *source = rank0->sources;
         source < rank0->sources + rank0->source_count; source++)
        for (size_t i = 0;
             !source->is_skipped && i < source->problem_count && shown < SHOWN_PROBLEMS;
             i++, shown++)
            buf_printf(out, "%s:%" PRIu64 ": %s\n", source->entry.of[ATTRIBUTE_NAME],
                       source->problems[i].line, source->problems[i].reason.data);
    if (shown < total)
        buf_printf(out, "and %" PRIu64 " more lines; 'isobar sources --set-aside' lists them\n",
                   total - shown);
}

/* Files of one kind ignore the same columns, which are listed once. */
static void list_ignored_columns(const struct coordinator *rank0, struct buf *out)
{
    const char *shown[SHOWN_COLUMN_LISTS];
    size_t count = 0;
    for (const struct source *source = rank0->sources;
         source < rank0->sources + rank0->source_count; source++) {
        const char *ignored = source->recognised.ignored;
        bool is_new = *ignored && !source->is_skipped && count < SHOWN_COLUMN_LISTS;
        for (size_t i = 0; i < count && is_new; i++)
            is_new = strcmp(shown[i], ignored) != 0;
        if (is_new)
            buf_printf(out, "%s: ignored columns: %s\n", source->entry.of[ATTRIBUTE_NAME],
                       shown[count++] = ignored);
    }
}

static void add_line(struct buf *out, const char *label, uint64_t count, const char *remark)
{
    buf_printf(out, "  %-17s %10" PRIu64 "%s%s\n", label, count, *remark ? "  " : "", remark);
}

static int compare_counters(const void *a, const void *b)
{
    return strcmp(((const struct mr_counter *)a)->name, ((const struct mr_counter *)b)->name);
}

/* Such as "values failed  12  range 9, spike 3". */
static void add_findings(struct buf *out, const struct mr_counters *counters, const char *label,
                         struct slice status)
{
    struct buf tests = { 0 };
    int64_t total = 0;
    for (const struct mr_counter *counter = counters->items;
         counter < counters->items + counters->count; counter++) {
        if (!slice_starts_with(slice_from(counter->name), status))
            continue;
        total += counter->value;
        buf_printf(&tests, "%s%s %" PRId64, tests.size ? ", " : "", counter->name + status.size,
                   counter->value);
    }
    add_line(out, label, (uint64_t)total, buf_text(&tests));
    buf_release(&tests);
}

static void add_heading(struct buf *out, const struct load *load, const struct totals *totals,
                        uint64_t stations)
{
    const struct coordinator *rank0 = &load->rank0;
    for (size_t i = 0; i < rank0->archive.count; i++)
        if (rank0->leaving[i])
            buf_printf(out, "Unloaded source %" PRIu32 ", %s\n", rank0->archive.sources[i].number,
                       rank0->archive.sources[i].of[ATTRIBUTE_NAME]);
    char size[SIZE_TEXT_BYTES];
    buf_printf(out, "%s %" PRIu64 " file%s (%s), %" PRIu64 " station%s\n",
               load->request->action == LOAD_FILES ? "Loaded" : "Rebuilt the tables from",
               totals->files, plural(totals->files), size_print(totals->bytes, size), stations,
               plural(stations));
}

void load_summarise(const struct load *load, struct mr_summary *run, struct buf *out)
{
    const struct coordinator *rank0 = &load->rank0;
    const struct totals totals = add_up(rank0);
    const bool is_load = load->request->action == LOAD_FILES;
    struct mr_counters *counters = &run->counters;
    buf_add(out, buf_slice(&rank0->notes));
    if (is_load && !totals.files) {
        buf_add_text(out, "Nothing has changed.\n");
        return;
    }
    if (is_load) {
        list_ignored_columns(rank0, out);
        list_problems(rank0, totals.problems, out);
    }
    if (load->request->hints.station && !totals.used_station)
        buf_add_text(out, "--station was not used, since each file names its own\n");

    char clashes[64] = "";
    int64_t replaced = mr_counters_get(counters, COUNTER_CLASHES);
    if (replaced)
        snprintf(clashes, sizeof clashes, "%" PRId64 " value%s replaced by a different one",
                 replaced, plural((uint64_t)replaced));
    add_heading(out, load, &totals, (uint64_t)mr_counters_get(counters, COUNTER_STATIONS));
    add_line(out, "rows read", totals.rows, "");
    add_line(out, "rows stored", (uint64_t)mr_counters_get(counters, COUNTER_STORED), "");
    add_line(out, "rows duplicated", (uint64_t)mr_counters_get(counters, COUNTER_DUPLICATED),
             clashes);
    add_line(out, "lines set aside", totals.set_aside, "");
    if (totals.ignored)
        add_line(out, "lines ignored", totals.ignored, "of variables that Isobar does not keep");
    if (totals.unreadable)
        add_line(out, "cells unreadable", totals.unreadable, "");
    qsort(counters->items, counters->count, sizeof *counters->items, compare_counters);
    add_findings(out, counters, "values failed", SLICE("failed "));
    add_findings(out, counters, "values suspect", SLICE("suspect "));
    mr_summary_describe(run, out);
}
