/* Borrowed bytes. */
#ifndef BASE_SLICE_H
#define BASE_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct slice {
    const char *data; /* may be NULL when empty */
    size_t size;
};

#define SLICE(literal) ((struct slice){ "" literal, sizeof(literal) - 1 })
/* The arguments for printf's "%.*s". */
#define SLICE_ARGS(s) (int)(s).size, (s).size ? (s).data : ""

static inline struct slice slice_of(const void *data, size_t size)
{
    return (struct slice){ data, size };
}

static inline struct slice slice_from(const char *text)
{
    return (struct slice){ text, strlen(text) };
}

/* Orders by unsigned bytes; a prefix comes first. */
static inline int slice_compare(struct slice a, struct slice b)
{
    size_t common = a.size < b.size ? a.size : b.size;
    int order = common ? memcmp(a.data, b.data, common) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static inline bool slice_starts_with(struct slice s, struct slice prefix)
{
    return s.size >= prefix.size && (!prefix.size || !memcmp(s.data, prefix.data, prefix.size));
}

static inline bool slice_equal(struct slice a, struct slice b)
{
    return a.size == b.size && slice_starts_with(a, b);
}

/* How many bytes the two have in common at their start. */
static inline size_t slice_common_prefix(struct slice a, struct slice b)
{
    size_t count = 0;
    while (count < a.size && count < b.size && a.data[count] == b.data[count])
        count++;
    return count;
}

/* What follows the first `count` bytes, which must exist. */
static inline struct slice slice_skip(struct slice s, size_t count)
{
    return count ? (struct slice){ s.data + count, s.size - count } : s;
}

/* Without ASCII white space at either end. */
struct slice slice_trim(struct slice s);

/* Returns what precedes the first `separator`, or everything, and moves `rest` past it. */
struct slice slice_cut(struct slice *rest, char separator);

/* A terminated copy, for the caller to free. */
char *slice_dup(struct slice s);

#endif
