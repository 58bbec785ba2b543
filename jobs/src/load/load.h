/* The load job's state and its steps.
 *
 *   plan.c     rank 0   locks the warehouse, and decides which files to read
 *   sources.c  rank 0   recognises each of them
 *   map.c      all      parses blocks into runs, keyed by station
 *   review.c   rank 0   judges each file by what the maps found in it
 *   reduce.c   all      turns each station's runs into rows of every table
 *   commit.c   rank 0   publishes the archive and the tables
 *   summary.c  rank 0   says what happened
 */
#ifndef JOBS_LOAD_LOAD_H
#define JOBS_LOAD_LOAD_H

#include "jobs/load.h"
#include "load/archive.h"
#include "load/inputs.h"
#include "weather/assembler.h"
#include "weather/parser.h"

/* The warehouse's own thresholds, if it has any. */
#define LOAD_THRESHOLDS_FILE "qc.ini"

/* Each partition writes and syncs a file for every family, so it should be worth that. */
enum { MIN_PARTITION_BYTES = 12 << 20 };

/* A line that was set aside, or that had an unreadable cell. */
struct problem {
    uint64_t line; /* from 1 */
    struct slice reason, text;
};

/* One input, as rank 0 follows it through the job. */
struct source {
    struct archived entry; /* a new one is given its number and path by the review */
    const char *base_name;
    const char *draft; /* its name in hdfs-lite while it is copied there, or NULL */
    struct wx_source recognised;
    struct wx_line_counts counts;
    struct problem *problems;
    size_t problem_count, problem_capacity;
    bool is_skipped;
};

struct user_format {
    const char *name, *text;
    int index;
};

/* What only rank 0 has. */
struct coordinator {
    struct vfs_file *lock;
    bool made_root;
    const char *scratch;
    struct inputs inputs;
    struct archive archive;
    bool *leaving; /* for each source of the archive, whether it is being unloaded */
    struct wx_formats *formats;
    struct user_format *user_formats;
    size_t user_format_count, user_format_capacity;
    struct buf own_thresholds, thresholds; /* the user's text, and all that is in force */
    struct source *sources;
    size_t source_count, source_capacity;
    struct store_bulk *bulk;
    struct store_bulk_ticket ticket;
    struct buf notes; /* lines for the summary */
};

struct load {
    const struct job_context *context;
    const struct load_request *request;
    struct mr_job job;
    struct store *store;
    struct arena arena;
    struct coordinator rank0;

    /* From the plan. */
    bool from_scratch; /* the tables are replaced, not added to */
    struct wx_formats *formats;
    struct wx_thresholds thresholds;
    struct wx_source *sources;
    const char **names;
    size_t source_count;
    struct wx_parser *parser;

    /* From the review. */
    struct store_bulk_ticket ticket;
    const bool *is_skipped; /* for each source */
    struct reducer *reducer;
};

int load_plan(void *state, struct mr_plan *plan, struct error *err);
int load_setup(void *state, struct slice settings, struct error *err);
int load_map(void *state, struct mr_task *task, const struct mr_block *block, struct error *err);
int load_review(void *state, const struct mr_mapped *mapped, struct buf *verdict,
                struct error *err);
int load_prepare(void *state, struct slice verdict, struct error *err);
int load_reduce(void *state, struct mr_task *task, const struct mr_partition *partition,
                struct error *err);
int load_end_reduce(void *state, struct error *err);
int load_commit(void *state, const struct mr_reduced *reduced, struct error *err);

void load_unlock(struct load *load);
void load_reducer_free(struct reducer *reducer);
void load_summarise(const struct load *load, struct mr_summary *run, struct buf *out);

/* ---- sources.c ---- */

/* Recognise the files that the user gave, or those of the archive that stay, and plan them. */
int load_add_inputs(struct load *load, struct mr_plan *plan, struct error *err);
int load_add_archive(struct load *load, struct mr_plan *plan, struct error *err);

/* Fails with `err`, which is about a bad file, unless such files are to be skipped. */
int load_refuse_file(struct load *load, int rc, struct error *err);

/* The options that a source was read with, as they would be typed. */
const char *load_source_options(const struct archived *source, struct arena *arena);

/* ---- map.c ---- */

/* Adds a block's report to what is known of its source. Fails if the block spoils the file. */
int load_read_report(struct source *source, struct slice report, struct arena *arena,
                     struct error *err);

/* The names of the job's counters. Findings are counted as "failed range", "suspect step"... */
#define COUNTER_READ "rows read"
#define COUNTER_STORED "rows stored"
#define COUNTER_DUPLICATED "rows duplicated"
#define COUNTER_SET_ASIDE "lines set aside"
#define COUNTER_CLASHES "values replaced"
#define COUNTER_STATIONS "stations"

#endif
