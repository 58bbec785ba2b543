/* One node of an HFile's two-level index: the last key and the place of each child.
 *
 *   count u32 | prefix size u32 | offset of the first child u64
 *   for each child:  head 16 bytes | child's end u32 | tail's end u32
 *   prefix | tails
 *
 * A head is a number made of the 15 bytes after the common prefix, and their count. Heads order as
 * the keys do, so a search compares integers and reads a tail only to break a tie. */
#ifndef STORE_HFILE_INDEX_H
#define STORE_HFILE_INDEX_H

#include "base/bytes.h"

struct extent {
    uint64_t offset, size;
};

/* A zeroed one is empty and ready. */
struct index_builder {
    struct buf keys;
    struct index_child *children;
    size_t count, capacity;
};

/* Children follow each other in the file, and take less than 4 GiB together. */
void index_builder_add(struct index_builder *builder, struct slice last_key, uint64_t size);

/* The key added last. It stays valid until the next is added. */
struct slice index_builder_last_key(const struct index_builder *builder);

/* Appends the node and empties the builder. */
void index_builder_write(struct index_builder *builder, uint64_t first_offset, struct buf *out);
void index_builder_release(struct index_builder *builder);

struct index {
    size_t count;
    uint64_t first_offset;
    struct slice prefix;
    const char *slots;
};

/* Whether `bytes` starts with a node whose children lie before `limit` and each exceed a checksum.
 * The rest may be used only if so. */
bool index_is_valid(struct slice bytes, uint64_t limit);
struct index index_open(const char *bytes);

/* The first child whose last key is at or after `key`, or `count`. */
size_t index_find(const struct index *index, struct slice key);
struct extent index_extent(const struct index *index, size_t child);

/* Replaces the contents of `out`. */
void index_last_key(const struct index *index, size_t child, struct buf *out);

#endif
