/* The loaded files, as hdfs-lite keeps them: /sources/NUMBER/NAME, pinned, with attributes that
 * say how each was read. That is all that a rebuild needs.
 *
 * The namespace and the store commit apart, so a source that is on its way in or out is marked as
 * pending first. The store's commit then decides, and archive_settle makes the namespace agree:
 * at once or, after a crash, at the start of the next load. */
#ifndef JOBS_LOAD_ARCHIVE_H
#define JOBS_LOAD_ARCHIVE_H

#include "base/arena.h"
#include "dfs/edit.h"
#include "store/store.h"

/* Each is text, and "" if it does not apply. */
enum attribute {
    ATTRIBUTE_NAME,   /* as the user gave it */
    ATTRIBUTE_ORIGIN, /* the path that it was loaded from, if that is in hdfs-lite */
    ATTRIBUTE_LOADED,
    ATTRIBUTE_FORCED, /* "yes" if the user chose the format */
    ATTRIBUTE_FORMAT,
    /* From here on, they decide what the file's bytes mean. */
    ATTRIBUTE_FORMAT_TEXT, /* of a user's own format */
    ATTRIBUTE_STATION,
    ATTRIBUTE_STATION_PREFIX,
    ATTRIBUTE_UNITS,
    ATTRIBUTE_DATE_ORDER,
    ATTRIBUTE_COUNT
};

extern const char *const attribute_names[ATTRIBUTE_COUNT];

struct archived {
    uint32_t number; /* its place in the order of loads */
    const char *path;
    uint64_t size_bytes;
    struct digest hash;
    const char *of[ATTRIBUTE_COUNT];
};

struct archive {
    struct archived *sources; /* by number */
    size_t count;
    bool differs; /* the store lacks one of them, or has one more: the tables need a rebuild */
};

/* Finishes or undoes whatever is pending, and lists the sources in `arena`. Needs the load lock. */
int archive_settle(struct dfs *dfs, struct store *store, struct arena *arena, struct archive *out,
                   struct error *err);

/* Names a source's place in the archive. */
char *archive_path(uint32_t number, const char *base_name, struct arena *arena);

/* Adds a pending source: the draft of that name or, if it has an origin, a link to that. */
int archive_add(struct dfs_edit *edit, struct dfs_drafts *drafts, const char *draft,
                const struct archived *source, struct error *err);

int archive_mark_pending(struct dfs_edit *edit, const struct archived *source, struct error *err);

#endif
