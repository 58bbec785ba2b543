/* A chunk as a standard zstd frame, which HDF5's zstd filter can read. */
#ifndef DFS_FRAME_H
#define DFS_FRAME_H

#include "dfs/dfs.h"

enum { FRAME_MAX_BYTES = DFS_CHUNK_BYTES + (4 << 10) };

struct frame_packer;

/* `level` is as in dfs_writer_options. */
struct frame_packer *dfs_packer_new(int level);
void dfs_packer_free(struct frame_packer *packer);

/* Packs 1 to DFS_CHUNK_BYTES bytes. The frame borrows from the packer until its next use. */
int dfs_frame_pack(struct frame_packer *packer, struct slice chunk, struct slice *frame,
                   struct error *err);

struct frame_unpacker;

struct frame_unpacker *dfs_unpacker_new(void);
void dfs_unpacker_free(struct frame_unpacker *unpacker);

/* Whether `frame`, which is spoiled in the process, unpacks to a chunk of `size` bytes. */
bool dfs_frame_unpack(struct frame_unpacker *unpacker, struct buf *frame, char *out, size_t size);

#endif
