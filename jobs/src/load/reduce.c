/* One station at a time, in memory that the last one left warm: assemble, lay over what is stored,
 * check, summarise, write. A partition's report is its stations' rows, which rank 0 writes since
 * they sort in another order, and then its files' receipts:
 *
 *     { id | row } ... | an empty id | receipts
 */
#include "load/load.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "load/changes.h"
#include "load/station_row.h"
#include "load/stored.h"
#include "load/syncing.h"
#include "load/tables.h"

struct tally {
    struct wx_merge_counts merged;
    int64_t stations, rows_stored;
    int64_t findings[2][WX_TEST_COUNT][WX_REJECTED + 1]; /* by failed, test and mark */
};

struct reducer {
    struct load *load;
    struct store_view *view; /* NULL if there is nothing to add to */
    struct wx_assembler *assembler;
    struct table_writer writer;
    struct syncing syncing;
    struct arena arena; /* of one station */
    struct stored_station stored;
    struct wx_findings stored_findings, findings;
    struct tally tally;
};

static int reducer_new(struct load *load, struct error *err)
{
    struct reducer *reducer = load->reducer = xcalloc(1, sizeof *reducer);
    reducer->load = load;
    reducer->assembler = wx_assembler_new(load->formats, load->sources, &load->thresholds);
    table_writer_init(&reducer->writer, &load->arena, &reducer->arena);
    return load->from_scratch ? 0 : store_view_open(load->store, &reducer->view, err);
}

void load_reducer_free(struct reducer *reducer)
{
    if (!reducer)
        return;
    syncing_wait(&reducer->syncing, &(struct error){ "" });
    store_view_close(reducer->view);
    wx_assembler_free(reducer->assembler);
    arena_release(&reducer->arena);
    buf_release(&reducer->writer.flags);
    wx_findings_release(&reducer->stored_findings);
    wx_findings_release(&reducer->findings);
    free(reducer);
}

/* Returns 1 with the new rows, or 0 if all the station's runs are of skipped sources. */
static int assemble(struct reducer *reducer, struct mr_task *task, struct slice id,
                    struct wx_record *out, struct error *err)
{
    const struct load *load = reducer->load;
    struct slice run;
    bool is_started = false;
    int rc;
    while ((rc = mr_next_value(task, &run, err)) > 0) {
        uint32_t source = wx_run_source(run);
        if (load->is_skipped[source])
            continue;
        if (!is_started && reducer->view)
            TRY(stored_station_find(reducer->view, id, &reducer->arena, &reducer->stored, err));
        if (!is_started)
            wx_assembler_start(reducer->assembler, id, &reducer->stored.facts, &reducer->arena);
        is_started = true;
        if (wx_assembler_add(reducer->assembler, run, err) < 0)
            return error_prefix(err, ERR_INPUT, "%s: station %.*s", load->names[source],
                                SLICE_ARGS(id));
    }
    if (rc == 0 && is_started)
        wx_assembler_finish(reducer->assembler, out, &reducer->tally.merged);
    return rc < 0 ? rc : is_started;
}

/* With `changes`, writes only those. */
static int write_station(struct reducer *reducer, struct slice id, const struct wx_record *record,
                         const struct changes *changes, struct error *err)
{
    const struct wx_findings *findings = &reducer->findings;
    for (const struct wx_finding *finding = findings->of; finding < findings->of + findings->count;
         finding++)
        reducer->tally.findings[finding->failed][finding->test][finding->mark] +=
            !changes || changes->rows[finding->row];
    TRY(table_write_observations(&reducer->writer, id, record, findings,
                                 changes ? changes->rows : NULL, err));

    struct wx_summary summaries[WX_PERIOD_COUNT];
    wx_summarise(record, findings, changes ? changes->first_year : WX_FIRST_YEAR,
                 changes ? changes->last_year : WX_LAST_YEAR, &reducer->arena, summaries);
    for (int period = 0; period < WX_PERIOD_COUNT; period++) {
        const uint8_t *chosen =
            changes ? changes_in_summary(changes, period, &summaries[period], &reducer->arena)
                    : NULL;
        TRY(table_write_summary(&reducer->writer, id, period, &summaries[period], chosen, err));
    }
    return 0;
}

/* Lays `record` over the stored station, and makes it the result. */
static int update_station(struct reducer *reducer, struct slice id, struct wx_record *record,
                          struct error *err)
{
    const struct wx_record later = *record;
    TRY(stored_station_read(reducer->view, id, &reducer->stored, later.row_count, &reducer->arena,
                            record, &reducer->stored_findings, err));
    enum wx_day_rule old_rule = record->day_rule;
    struct changes changes;
    uint32_t *moved_to;
    wx_record_merge(record, &later, &reducer->arena, &changes.rows, &moved_to,
                    &reducer->tally.merged);
    wx_qc_run(record, &reducer->load->thresholds, &reducer->arena, &reducer->findings);
    changes_compare_findings(&changes, &reducer->stored_findings, moved_to, &reducer->findings);
    changes_find_months(&changes, record, record->day_rule != old_rule, &reducer->arena);
    return changes.first_year <= changes.last_year
               ? write_station(reducer, id, record, &changes, err)
               : 0;
}

static int reduce_station(struct reducer *reducer, struct mr_task *task, struct slice id,
                          struct error *err)
{
    arena_reset(&reducer->arena);
    struct wx_record record;
    int rc = assemble(reducer, task, id, &record, err);
    if (rc <= 0)
        return rc;

    if (reducer->stored.row_count) {
        TRY(update_station(reducer, id, &record, err));
    } else if (record.row_count) {
        wx_qc_run(&record, &reducer->load->thresholds, &reducer->arena, &reducer->findings);
        TRY(write_station(reducer, id, &record, NULL, err));
    }
    reducer->tally.stations++;
    reducer->tally.rows_stored += (int64_t)(record.row_count - reducer->stored.row_count);
    station_row_write(mr_task_report(task), id, &record);
    return 0;
}

static void count_tally(const struct tally *tally, struct mr_task *task)
{
    mr_task_count(task, COUNTER_STATIONS, tally->stations);
    mr_task_count(task, COUNTER_STORED, tally->rows_stored);
    mr_task_count(task, COUNTER_DUPLICATED, (int64_t)tally->merged.duplicates);
    mr_task_count(task, COUNTER_CLASHES, (int64_t)tally->merged.clashes);
    for (int failed = 0; failed < 2; failed++) {
        for (int test = 0; test < WX_TEST_COUNT; test++) {
            for (int mark = 0; mark <= WX_REJECTED; mark++) {
                struct wx_finding kind = { .mark = (uint8_t)mark,
                                           .test = (uint8_t)test,
                                           .failed = failed };
                char name[64];
                snprintf(name, sizeof name, "%s %s", wx_finding_status(&kind),
                         wx_finding_test(&kind));
                if (tally->findings[failed][test][mark])
                    mr_task_count(task, name, tally->findings[failed][test][mark]);
            }
        }
    }
}

int load_reduce(void *state, struct mr_task *task, const struct mr_partition *partition,
                struct error *err)
{
    (void)partition;
    struct load *load = state;
    if (!load->reducer)
        TRY(reducer_new(load, err));
    struct reducer *reducer = load->reducer;
    reducer->tally = (struct tally){ 0 };
    reducer->writer.bulk = store_bulk_writer_new(load->store, load->ticket);

    struct slice key;
    int rc;
    while ((rc = mr_next_key(task, &key, err)) > 0 &&
           (rc = reduce_station(reducer, task, slice_of(key.data, key.size - 1), err)) == 0)
        continue;
    write_string(mr_task_report(task), SLICE(""));
    if (rc == 0)
        rc = store_bulk_writer_seal(reducer->writer.bulk, mr_task_report(task), err);
    if (rc == 0)
        rc = syncing_wait(&reducer->syncing, err);
    if (rc == 0)
        syncing_start(&reducer->syncing, reducer->writer.bulk);
    else
        store_bulk_writer_free(reducer->writer.bulk);
    count_tally(&reducer->tally, task);
    return rc;
}

int load_end_reduce(void *state, struct error *err)
{
    const struct load *load = state;
    return load->reducer ? syncing_wait(&load->reducer->syncing, err) : 0;
}
