/* From the paths that a user gives to the plain files that a load reads.
 *
 * A path is a file, a folder, a pipe, "-" for stdin, or a file or folder in hdfs-lite. A folder or
 * an archive stands for the files in it, at any depth, in byte order of path, without the hidden
 * ones. Packing is recognised by content: gzip, zstd, xz, bzip2, zip and tar. Whatever cannot be
 * read in place (a pipe, packed bytes, UTF-16) becomes a plain UTF-8 file in a scratch folder. */
#ifndef JOBS_LOAD_INPUTS_H
#define JOBS_LOAD_INPUTS_H

#include "base/arena.h"
#include "dfs/dfs.h"

struct input {
    const char *name;      /* for people: "2019.zip/INMET_NE_PE_A307.CSV", "dfs:/raw/a.csv" */
    const char *base_name; /* its last part, less any ".gz" and the like; "" for a pipe */
    const char *path;      /* absolute: in hdfs-lite if `in_dfs`, else local */
    bool in_dfs;
    uint64_t size_bytes;
    /* Why the file cannot be read, without its name, or NULL. If set, there is no `path`. */
    const char *problem;
};

/* A zeroed `struct inputs` is empty and ready. */
struct inputs {
    struct input *files;
    size_t count, capacity;
    struct arena arena; /* holds the strings */
};

struct input_places {
    const struct dfs *dfs;
    const char *warehouse; /* never entered, should a folder contain it; need not exist */
    /* This load's alone, and readable by every rank. It is made, with its parents, only if it is
     * needed. The caller removes it, also after a failure. */
    const char *scratch;
};

/* Appends what `paths`, which ends with NULL, stand for. A damaged or unreadable file is listed
 * with its `problem`. A path that does not exist, a folder without files, or a failure to write
 * to the scratch folder fails the call. Only the process that holds stdin and the pipes can call.
 */
int inputs_gather(struct inputs *inputs, const char *const *paths,
                  const struct input_places *places, struct error *err);

void inputs_release(struct inputs *inputs);

#endif
