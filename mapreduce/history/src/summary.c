#include <inttypes.h>
#include <stdlib.h>

#include "mapreduce/history.h"

const char *mr_state_name(enum mr_state state)
{
    static const char *const names[] = { "running", "succeeded", "failed", "killed" };
    return names[state];
}

const char *mr_phase_name(enum mr_phase phase)
{
    static const char *const names[] = { "plan", "map", "shuffle", "reduce", "commit" };
    return names[phase];
}

double mr_summary_total_s(const struct mr_summary *summary)
{
    double total = 0;
    for (int phase = 0; phase < MR_PHASE_COUNT; phase++)
        total += summary->phase_s[phase];
    return total;
}

void mr_summary_describe(const struct mr_summary *summary, struct buf *out)
{
    buf_printf(out, "%.2f s on %d rank%s", mr_summary_total_s(summary), summary->ranks,
               summary->ranks == 1 ? "" : "s");
    for (enum mr_phase phase = 0; phase < MR_PHASE_COUNT; phase++)
        buf_printf(out, "%s %s %.2f", phase ? "," : ":", mr_phase_name(phase),
                   summary->phase_s[phase]);
    buf_add_char(out, '\n');

    const struct mr_counters *counters = &summary->counters;
    int64_t splits = mr_counters_get(counters, "splits reused");
    int64_t partitions = mr_counters_get(counters, "partitions reused");
    if (splits || partitions)
        buf_printf(out,
                   "Resumed an earlier run: reused %" PRId64 " of %" PRId64 " splits and %" PRId64
                   " of %" PRId64 " partitions\n",
                   splits, mr_counters_get(counters, "splits"), partitions,
                   mr_counters_get(counters, "partitions"));
}

void mr_summary_release(struct mr_summary *summary)
{
    free(summary->name);
    free(summary->title);
    free(summary->failure);
    mr_counters_release(&summary->counters);
    *summary = (struct mr_summary){ 0 };
}
