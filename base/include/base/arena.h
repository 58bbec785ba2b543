/* Memory for things that die together. A zeroed `struct arena` is empty and ready. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>

#include "base/error.h"
#include "base/slice.h"

struct arena {
    struct arena_block *blocks;
    size_t used_bytes; /* handed out since the last reset */
};

/* Aligned for any type, and not zeroed. */
void *arena_alloc(struct arena *arena, size_t bytes) __attribute__((returns_nonnull));
void *arena_calloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))

/* A copy, with a NUL after it. */
struct slice arena_copy(struct arena *arena, struct slice bytes);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(struct arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);

/* Frees what was handed out, but keeps the largest block, still warm, for reuse. */
void arena_reset(struct arena *arena);
void arena_release(struct arena *arena);

#endif
