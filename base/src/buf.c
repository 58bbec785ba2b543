#include "base/buf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

void buf_grow(struct buf *buf, size_t extra)
{
    buf->data = array_grow(buf->data, &buf->capacity, MAX(buf->size + extra, 64), 1);
}

void buf_release(struct buf *buf)
{
    free(buf->data);
    *buf = (struct buf){ 0 };
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    for (size_t room = 64;;) {
        char *end = buf_reserve(buf, room);
        room = buf->capacity - buf->size;
        va_list args;
        va_start(args, format);
        int length = vsnprintf(end, room, format, args);
        va_end(args);
        if (length < 0)
            return;
        if ((size_t)length < room) {
            buf->size += (size_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}
