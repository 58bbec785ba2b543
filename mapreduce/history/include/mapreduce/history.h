/* What jobs have run, with their counters and the time of each phase. This is a library of its
 * own, isobar::history, so that a status page can read it without MPI or HDF5. */
#ifndef MAPREDUCE_HISTORY_H
#define MAPREDUCE_HISTORY_H

#include <stdint.h>

#include "base/buf.h"

enum { MR_HISTORY_KEPT = 200, MR_MAX_COUNTERS = 1000 };

enum mr_state { MR_RUNNING, MR_SUCCEEDED, MR_FAILED, MR_KILLED };
enum mr_phase { MR_PLAN, MR_MAP, MR_SHUFFLE, MR_REDUCE, MR_COMMIT, MR_PHASE_COUNT };

const char *mr_state_name(enum mr_state state);
const char *mr_phase_name(enum mr_phase phase);

/* Named totals, in order of first use. A zeroed struct is empty and ready. */
struct mr_counters {
    struct mr_counter {
        char *name;
        int64_t value;
    } * items;
    size_t count, capacity;
};

/* Names after the first MR_MAX_COUNTERS are added up as "other counters". */
void mr_counters_add(struct mr_counters *counters, struct slice name, int64_t amount);
/* Zero for a name that was never counted. */
int64_t mr_counters_get(const struct mr_counters *counters, const char *name);
void mr_counters_release(struct mr_counters *counters);

struct reader;
void mr_counters_write(const struct mr_counters *counters, struct buf *out);
/* Adds what mr_counters_write wrote. */
void mr_counters_read(struct mr_counters *counters, struct reader *in);

/* One run of a job. It owns its strings, none of which is NULL once it is filled. */
struct mr_summary {
    char *name, *title;
    enum mr_state state;
    char *failure;      /* the message, or empty */
    int64_t started_ms; /* since 1970 */
    int ranks;
    double phase_s[MR_PHASE_COUNT];
    struct mr_counters counters;
};

double mr_summary_total_s(const struct mr_summary *summary);
/* Appends a line such as "1.20 s on 2 ranks: plan 0.01, map 0.70, ...", and another that says
 * how much of an earlier run was reused, if any was. */
void mr_summary_describe(const struct mr_summary *summary, struct buf *out);
void mr_summary_release(struct mr_summary *summary);

struct mr_history {
    struct mr_summary *runs; /* newest first */
    size_t count, capacity;
};

/* Reads the runs recorded in `folder`. An absent folder has none, and a damaged record is left
 * out. The caller releases `history` whatever the result. */
int mr_history_read(const char *folder, struct mr_history *history, struct error *err);
void mr_history_release(struct mr_history *history);

/* The record of a run in progress. If its process ends first, it reads as MR_KILLED. */
struct mr_history_entry;

/* Records a new run, and forgets all but the newest MR_HISTORY_KEPT. */
int mr_history_begin(const char *folder, const struct mr_summary *summary,
                     struct mr_history_entry **out, struct error *err);
/* Records the outcome if it can, and frees `entry`, which may be NULL. */
void mr_history_end(struct mr_history_entry *entry, const struct mr_summary *summary);

#endif
