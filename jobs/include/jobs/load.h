/* The weather load: files in, tables out, in one commit. Unloading and rebuilding are the same job
 * with the archive as its input. */
#ifndef JOBS_LOAD_H
#define JOBS_LOAD_H

#include "jobs/context.h"
#include "weather/source.h"

/* Where in hdfs-lite the loaded files are kept. */
#define LOAD_ARCHIVE_FOLDER "/sources"

enum load_action { LOAD_FILES, LOAD_UNLOAD, LOAD_REBUILD };

struct load_request {
    enum load_action action;
    /* Paths to load, or sources to unload by number or by name. Ends with NULL. */
    const char *const *arguments;

    /* For LOAD_FILES. */
    const char *format;    /* a built-in format's name, or a format file's path; or NULL */
    struct wx_hints hints; /* its format is ignored */
    bool skip_bad_files;

    /* For LOAD_REBUILD: a file of thresholds, which the warehouse keeps; or NULL. */
    const char *thresholds_path;
};

/* Collective. On rank 0, appends what happened to `summary`, as lines for a person to read. */
int job_load(const struct job_context *context, const struct load_request *request,
             struct buf *summary, struct error *err);

/* Roughly how much work it is to load this much into the warehouse, as bytes of a first load. */
uint64_t load_work_bytes(const char *root, uint64_t input_bytes);

#endif
