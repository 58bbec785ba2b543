/* Rank 0's record of the reduce phase: its partitions, and the result of each that is finished.
 * It is kept on disk for a later run, and its lock keeps two identical jobs apart. */
#ifndef MAPREDUCE_JOURNAL_H
#define MAPREDUCE_JOURNAL_H

#include "partition.h"

struct journal;

/* ERR_REFUSED if another process has it open. */
int mr_journal_open(const char *path, struct journal **out, struct error *err);
/* Accepts NULL. */
void mr_journal_close(struct journal *journal, bool keep_file);

/* If an earlier run came to this verdict, fills the empty `partitions` with its own, takes over
 * those results that `job->reuse` accepts, and returns true. */
bool mr_journal_resume(struct journal *journal, const struct mr_job *job, struct slice verdict,
                       struct partitions *partitions);

/* Starts the file again, with any results that were taken over. */
void mr_journal_begin(struct journal *journal, struct slice verdict,
                      const struct partitions *partitions);

/* A result is: partition varint | counters | report. */
void mr_journal_encode_result(uint32_t partition, const struct mr_counters *counters,
                              struct slice report, struct buf *out);
/* Records the result in a request. The context is the journal. */
link_handler mr_journal_serve;

/* These two are for when no result can arrive. */
bool mr_journal_has_result(const struct journal *journal, size_t partition);
/* Adds the partition's counters to `counters`, and returns its report. */
struct slice mr_journal_read_result(const struct journal *journal, size_t partition,
                                    struct mr_counters *counters);

#endif
