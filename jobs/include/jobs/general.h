/* Jobs on lines of any text. Each is collective, and fills `summary` as mr_run does. */
#ifndef JOBS_GENERAL_H
#define JOBS_GENERAL_H

#include "jobs/context.h"
#include "store/read.h"

struct job_source {
    /* What a load takes (a file, a folder, an archive, "-", "dfs:/path"), or "table:NAME". A table
     * reads as a line for each newest cell: row, family:qualifier and value, between tabs. */
    const char *path;
    struct store_range rows; /* of a table */
};

/* A folder, or "dfs:/folder", of files part-00000 and on. It appears whole or not at all. */
struct job_target {
    const char *path;
    bool overwrite; /* replace a folder that holds nothing but such files */
};

struct job_files {
    struct job_source in;
    struct job_target out;
};

/* The name in "table:NAME", or NULL for any other path. */
const char *job_table_name(const char *path);

/* The lines in byte order. */
int job_sort(const struct job_context *context, const struct job_files *files,
             struct mr_summary *summary, struct error *err);

/* "WORD\tCOUNT" in byte order, for words between ASCII white space. */
int job_wordcount(const struct job_context *context, const struct job_files *files,
                  struct mr_summary *summary, struct error *err);

struct grep_options {
    const char *pattern; /* PCRE2's syntax */
    bool ignore_case, invert;
};

/* The lines that match, in the order of the input. */
int job_grep(const struct job_context *context, const struct job_files *files,
             const struct grep_options *options, struct mr_summary *summary, struct error *err);

struct stream_options {
    const char *mapper, *reducer; /* for the shell; NULL passes lines through */
    uint32_t reducers;            /* zero goes by the size of the input */
    uint64_t split_bytes;         /* what one run of the mapper reads; zero is 16 MiB */
};

/* Runs commands that speak Hadoop Streaming's line protocol. */
int job_stream(const struct job_context *context, const struct job_files *files,
               const struct stream_options *options, struct mr_summary *summary, struct error *err);

struct importtsv_options {
    const char *table;   /* made if it is absent */
    const char *columns; /* "HBASE_ROW_KEY,family:qualifier,..." */
    char separator;
    bool has_header, skip_bad_lines;
};

/* Bulk-loads delimited lines in one commit. An empty field is no cell, and where lines give the
 * same cell, the later one wins. */
int job_importtsv(const struct job_context *context, const struct job_source *in,
                  const struct importtsv_options *options, struct mr_summary *summary,
                  struct error *err);

#endif
