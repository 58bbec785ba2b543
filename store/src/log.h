/* The write-ahead log, which all processes share. Each keeps its own memstore up to date by
 * replaying what the others have appended.
 *
 *   header | records | end mark | zeros
 *   record:  size u32 | payload's checksum u64 | checksum of those and of the place u32 | payload
 *
 * A record is one group of commits. Only after it is synced does its writer add the end mark, an
 * empty record that the next one overwrites. So whatever precedes a valid record or mark was once
 * whole on disk: if it is unreadable it is damaged, and not a write that a crash cut short. */
#ifndef STORE_LOG_H
#define STORE_LOG_H

#include "base/vfs.h"
#include "memstore.h"

/* How far one process has read a log. Zeros with an id mean not at all. */
struct log {
    uint64_t id;
    uint64_t offset, record_count;
    uint64_t padded_bytes; /* the file is known to be this long */
    int64_t last_timestamp;
    bool is_marked; /* the end mark stands at `offset`; if not, nothing may be appended */
};

/* A zeroed one is empty and ready. */
struct log_record {
    struct buf bytes;
    struct buf row; /* of the previous entry */
    int64_t timestamp;
};

void log_record_add(struct log_record *record, uint64_t family_id, const struct entry *entry);
void log_record_release(struct log_record *record);

/* A path on the heap. */
char *log_path(const char *folder, uint64_t id);

/* Durably makes an empty log with the id that `log` has. */
int log_create(struct log *log, struct vfs *fs, const char *folder, struct error *err);

/* Appends and syncs a record, whose entries are in the memstore already. */
int log_append(struct log *log, struct vfs *fs, const char *folder, struct log_record *record,
               int64_t last_timestamp, struct error *err);

/* Whether the log's open file still ends where it was last read to. In doubt it does not. */
bool log_is_caught_up(const struct log *log, struct vfs *fs, struct vfs_file *file);

/* Adds the records that are new since the last call. After a failure the memstore is useless. */
int log_replay(struct log *log, struct vfs *fs, const char *folder, struct memstore *memstore,
               struct error *err);

#endif
