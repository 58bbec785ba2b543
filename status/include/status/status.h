/* The state of a warehouse, as the command and the web page both show it. */
#ifndef STATUS_STATUS_H
#define STATUS_STATUS_H

#include "dfs/dfs.h"
#include "query/operation.h"

/* Writes the tables "rows" (the store's tables), "regions", "nodes" (hdfs-lite's data folders) and
 * "storage" (its totals and replica health), and a note on anything that needs attention. */
int status_write(const struct query_call *call, const struct dfs *dfs, struct error *err);

/* Writes the table of data folders alone, under `name`. */
int status_write_nodes(const struct query_call *call, const struct dfs *dfs, const char *name,
                       struct error *err);

#endif
