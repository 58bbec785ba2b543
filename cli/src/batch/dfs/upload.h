/* New files, written one after another and published together or not at all. */
#ifndef CLI_DFS_UPLOAD_H
#define CLI_DFS_UPLOAD_H

#include "session.h"

#define UPLOAD_PARAMS                                                                           \
    { "force", NULL, "Replace files that exist", PARAM_FLAG, .letter = 'f' },                   \
    {                                                                                           \
        "level", "N", "Compress harder, at this zstd level", PARAM_INTEGER, .min = 1, .max = 19 \
    }

struct upload_file {
    const char *path;
    const char *source; /* whatever `fill` needs */
};

typedef int upload_filler(struct dfs_session *session, const char *source,
                          struct dfs_stream *stream, struct error *err);

/* Sorts the files and has `fill` write each. Obeys UPLOAD_PARAMS, and says on stderr what was
 * stored. */
int upload(struct dfs_session *session, struct upload_file *files, size_t count,
           upload_filler *fill, struct error *err);

#endif
