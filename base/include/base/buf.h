/* Owned, growing bytes. A zeroed `struct buf` is empty and ready. */
#ifndef BASE_BUF_H
#define BASE_BUF_H

#include "base/error.h"
#include "base/slice.h"

struct buf {
    char *data;
    size_t size, capacity;
};

void buf_grow(struct buf *buf, size_t extra);
void buf_release(struct buf *buf);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);

/* Returns room for `extra` more bytes. The caller adds what it used to `size`. */
static inline char *buf_reserve(struct buf *buf, size_t extra)
{
    if (!buf->data || buf->capacity - buf->size < extra)
        buf_grow(buf, extra);
    return buf->data + buf->size;
}

static inline void buf_append(struct buf *buf, const void *data, size_t size)
{
    if (size)
        memcpy(buf_reserve(buf, size), data, size);
    buf->size += size;
}

static inline void buf_add(struct buf *buf, struct slice bytes)
{
    buf_append(buf, bytes.data, bytes.size);
}

/* Replaces the contents with bytes from elsewhere. */
static inline void buf_set(struct buf *buf, struct slice bytes)
{
    buf->size = 0;
    buf_add(buf, bytes);
}

static inline void buf_add_text(struct buf *buf, const char *text)
{
    buf_append(buf, text, strlen(text));
}

static inline void buf_add_char(struct buf *buf, char c)
{
    *buf_reserve(buf, 1) = c;
    buf->size++;
}

static inline struct slice buf_slice(const struct buf *buf)
{
    return (struct slice){ buf->data, buf->size };
}

/* The contents as a C string, valid until the next change. */
static inline char *buf_text(struct buf *buf)
{
    *buf_reserve(buf, 1) = '\0';
    return buf->data;
}

#endif
