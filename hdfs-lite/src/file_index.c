#include "file_index.h"

#include <stdlib.h>

#include "base/memory.h"

/* The number of files that sort before `path`. */
static size_t count_before(const struct file_index *index, const char *path)
{
    size_t low = 0, high = index->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(index->items[middle]->path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct file_range dfs_index_find(const struct file_index *index, const char *path)
{
    size_t at = count_before(index, path);
    return (struct file_range){ at, at < index->count && !strcmp(index->items[at]->path, path) };
}

struct file_range dfs_index_list(const struct file_index *index, const char *path)
{
    if (strcmp(path, "/") == 0)
        return (struct file_range){ 0, index->count };
    struct file_range range = dfs_index_find(index, path);
    if (range.count)
        return range;
    char *bound = xasprintf("%s/", path);
    range.first = count_before(index, bound);
    bound[strlen(path)] = '/' + 1;
    range.count = count_before(index, bound) - range.first;
    free(bound);
    return range;
}

void dfs_index_insert(struct file_index *index, const struct dfs_file *file)
{
    size_t at = count_before(index, file->path);
    ARRAY_RESERVE(index->items, index->capacity, index->count + 1);
    memmove(index->items + at + 1, index->items + at, (index->count++ - at) * sizeof(void *));
    index->items[at] = file;
}

void dfs_index_remove(struct file_index *index, struct file_range range)
{
    index->count -= range.count;
    memmove(index->items + range.first, index->items + range.first + range.count,
            (index->count - range.first) * sizeof(void *));
}
