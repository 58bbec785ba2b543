/* The manifest: every table and snapshot, and the files they consist of. One that has been
 * published never changes; a commit edits a copy and replaces the file by renaming. */
#ifndef STORE_MANIFEST_H
#define STORE_MANIFEST_H

#include "hfile/hfile.h"
#include "store/schema.h"

/* Its first bytes, which include a checksum of the rest and so tell manifests apart. */
enum { MANIFEST_STAMP_BYTES = FORMAT_HEADER_BYTES + 8 };

struct file_id {
    uint64_t owner; /* the lease that it was written under, or 0 */
    uint64_t number;
};

/* A region's reference to a file, of which it sees only its own rows. */
struct file_ref {
    struct file_id id;
    uint64_t size_bytes;
    struct slice first_row, last_row;
    struct hfile *hfile; /* set by manifest_open_files */
    size_t ordinal;      /* in the manifest's `files` */
};

/* Oldest first. A marker hides entries only in the files before its own. */
struct file_list {
    struct file_ref *refs;
    size_t count;
};

struct region {
    uint64_t id;
    struct slice start;
    struct file_list *files; /* of each family */
};

struct table {
    struct store_table schema;
    uint64_t *family_ids; /* never reused, so the log's entries for dropped data match none */
    struct region *regions;
    size_t region_count;
};

struct snapshot {
    const char *name;
    int64_t created_ms;
    struct table table;
};

struct manifest {
    atomic_size_t users;
    struct arena arena;
    struct slice bytes; /* empty for a store that does not exist yet */

    uint64_t sequence; /* commits so far, not counting those in the current log */
    uint64_t log_id;   /* 0 if there is no log */
    uint64_t next_id;
    int64_t last_timestamp;
    const char **namespaces; /* each list is sorted by name */
    struct table *tables;
    struct snapshot *snapshots;
    size_t namespace_count, table_count, snapshot_count;

    struct file_ref *files; /* each file once, by id, as of decoding. These own the hfiles */
    size_t file_count;
};

struct manifest *manifest_new(void);
struct manifest *manifest_share(struct manifest *manifest);
void manifest_close(struct manifest *manifest); /* accepts NULL */

void manifest_encode(const struct manifest *manifest, struct buf *out);
/* Copies `bytes`. `path` is for messages. */
int manifest_decode(struct slice bytes, const char *path, struct manifest **out, struct error *err);

void file_ref_write(struct buf *out, const struct file_ref *ref);
struct file_ref file_ref_read(struct reader *in);

/* Calls `visit` with every reference of every table and snapshot. */
void manifest_visit_refs(struct manifest *manifest, void (*visit)(void *, struct file_ref *),
                         void *context);

/* NULL if it has no such file. */
const struct file_ref *manifest_find_file(const struct manifest *manifest, struct file_id id);

/* Gives each reference its hfile, sharing those that `previous` has, which may be NULL. */
void manifest_open_files(struct manifest *manifest, const struct manifest *previous, struct vfs *fs,
                         const char *folder);

/* A path on the heap. */
char *file_ref_path(const char *folder, struct file_id id);

#endif
