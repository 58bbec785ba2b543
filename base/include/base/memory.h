/* Allocation that aborts instead of failing, so sizes from outside must be bounded first. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

void *xmalloc(size_t bytes) __attribute__((returns_nonnull, malloc));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull, malloc));
void *xrealloc(void *old, size_t bytes) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull, malloc));
char *xasprintf(const char *format, ...) __attribute__((returns_nonnull, format(printf, 1, 2)));

/* Makes room for `count` elements in the heap array `items`, which has room for `capacity`. */
#define ARRAY_RESERVE(items, capacity, count) \
    ((void)((size_t)(count) > (capacity) &&   \
            ((items) = array_grow(items, &(capacity), count, sizeof *(items)))))
void *array_grow(void *items, size_t *capacity, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Zeroed memory on huge pages where the system has them, whose first touch is several times
 * faster than malloc's. For buffers of megabytes. `pages_free` takes the same size, or NULL. */
void *pages_alloc(size_t bytes) __attribute__((returns_nonnull));
void pages_free(void *pages, size_t bytes);

#endif
