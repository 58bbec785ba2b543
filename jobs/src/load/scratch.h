/* Numbered files in a scratch folder. Nothing in it outlives the load, so nothing is synced. */
#ifndef JOBS_LOAD_SCRATCH_H
#define JOBS_LOAD_SCRATCH_H

#include <stdint.h>

#include "base/arena.h"

/* Set the first two members, and zero the rest. */
struct scratch {
    const char *wanted_folder;
    struct arena *arena; /* holds the paths */
    const char *folder;  /* absolute, once it has been made */
    char *block;
    size_t file_count;
};

/* Returns a count of bytes put in `out`, 0 at the end, or an error. */
typedef int64_t scratch_source(void *context, char *out, size_t size, struct error *err);

/* Writes all that `source` gives to a new file, or on failure leaves none. Later files have paths
 * that sort later. */
int scratch_store(struct scratch *scratch, scratch_source *source, void *context, const char **path,
                  struct error *err);

/* Frees the space of `path`, if it is a scratch file. */
void scratch_discard(const struct scratch *scratch, const char *path);

#endif
