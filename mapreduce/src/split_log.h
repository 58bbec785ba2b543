/* What mapping left besides records. A log is any number of entries, one for each split:
 *
 *     split varint | counters string | reports string: (offset varint | report string)... */
#ifndef MAPREDUCE_SPLIT_LOG_H
#define MAPREDUCE_SPLIT_LOG_H

#include "base/bytes.h"
#include "mapreduce/history.h"

struct split_entry {
    uint64_t split;
    struct slice counters, reports;
};

static inline void split_log_add(struct buf *log, uint32_t split,
                                 const struct mr_counters *counters, struct slice reports)
{
    struct buf encoded = { 0 };
    mr_counters_write(counters, &encoded);
    write_varint(log, split);
    write_string(log, buf_slice(&encoded));
    write_string(log, reports);
    buf_release(&encoded);
}

static inline bool split_log_next(struct reader *log, struct split_entry *entry)
{
    entry->split = read_varint(log);
    entry->counters = read_string(log);
    entry->reports = read_string(log);
    return !log->overrun;
}

#endif
