/* Which files of a folder a load takes. */
#ifndef JOBS_LOAD_FOLDER_H
#define JOBS_LOAD_FOLDER_H

#include "base/arena.h"

struct path_list {
    const char **paths; /* the array is the caller's to free */
    size_t count, capacity;
};

/* Whether a path within a folder or an archive is hidden, or is a system's own clutter. */
bool path_is_hidden(const char *path);

/* Lists the files at any depth under `folder`, through links, in byte order of path. Leaves out
 * hidden files, devices, pipes and the folder `avoid`. A file that cannot be examined is listed,
 * so that opening it tells why; a folder that cannot be read is an error. */
int folder_list(const char *folder, const char *avoid, struct arena *arena, struct path_list *out,
                struct error *err);

#endif
