/* Reading files. Every chunk is checked against its hash. One that is damaged or out of reach is
 * taken from the next replica, this node's first; if none serves, the error names the file. */
#ifndef DFS_READ_H
#define DFS_READ_H

#include "dfs/dfs.h"

/* Scratch space and open containers, good for any number of files. One for each thread. */
struct dfs_reader;

struct dfs_reader *dfs_reader_new(const struct dfs *dfs);
void dfs_reader_free(struct dfs_reader *reader);

/* Copies up to `size` bytes from `offset` and returns their count, which is short only at the end
 * of the file. Whole chunks are unpacked straight into `out`. The last chunk read in part is
 * kept, so small reads in sequence unpack it once. */
int64_t dfs_read(struct dfs_reader *reader, const struct dfs_file *file, uint64_t offset, void *out,
                 size_t size, struct error *err);

#endif
