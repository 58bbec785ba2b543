/* Writes zstd blocks that hold nothing but Huffman-coded literals, for any zstd to read.
 *
 * libzstd can be made to write such blocks too, but it counts the bytes of every block and codes
 * them one by one. This keeps a code for as long as it fits, and looks up two bytes at a time. */
#ifndef DFS_HUFFMAN_H
#define DFS_HUFFMAN_H

#include "dfs/dfs.h"

/* Room for the blocks of one chunk, even in a code that suits it badly. */
enum { HUFFMAN_MAX_BYTES = DFS_CHUNK_BYTES / 2 * 3 };

struct huffman;

struct huffman *dfs_huffman_new(void);
void dfs_huffman_free(struct huffman *huffman);

/* Writes the chunk as all the blocks of a frame, and returns their size. Returns 0, leaving the
 * chunk to libzstd, if it is very short, is not ASCII, or does not shrink. */
size_t dfs_huffman_pack(struct huffman *huffman, struct slice chunk, char *out);

#endif
