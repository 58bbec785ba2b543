/* A list of blocks, newest first, each at least twice the size of the one before. Large ones
 * are on huge pages, which spares a walk over many arrays its misses in the TLB. */
#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

enum { FIRST_BLOCK_BYTES = 4096, HUGE_BLOCK_BYTES = 2 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t used, capacity;
    alignas(max_align_t) char bytes[];
};

void *arena_alloc(struct arena *arena, size_t bytes)
{
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct arena_block *block = arena->blocks;
    if (!block || block->capacity - block->used < bytes) {
        size_t capacity = MAX(bytes, block ? block->capacity * 2 : FIRST_BLOCK_BYTES);
        block = (capacity < HUGE_BLOCK_BYTES ? xmalloc : pages_alloc)(sizeof *block + capacity);
        *block = (struct arena_block){ .older = arena->blocks, .capacity = capacity };
        arena->blocks = block;
    }
    block->used += bytes;
    arena->used_bytes += bytes;
    return block->bytes + block->used - bytes;
}

void *arena_calloc(struct arena *arena, size_t count, size_t size)
{
    return memset(arena_alloc(arena, count * size), 0, count * size);
}

struct slice arena_copy(struct arena *arena, struct slice bytes)
{
    char *copy = arena_alloc(arena, bytes.size + 1);
    if (bytes.size)
        memcpy(copy, bytes.data, bytes.size);
    copy[bytes.size] = '\0';
    return slice_of(copy, bytes.size);
}

char *arena_vprintf(struct arena *arena, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    char *text = arena_alloc(arena, size);
    vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *older = block->older;
        if (block->capacity < HUGE_BLOCK_BYTES)
            free(block);
        else
            pages_free(block, sizeof *block + block->capacity);
        block = older;
    }
}

void arena_reset(struct arena *arena)
{
    if (arena->blocks) {
        free_blocks(arena->blocks->older);
        arena->blocks->older = NULL;
        arena->blocks->used = 0;
    }
    arena->used_bytes = 0;
}

void arena_release(struct arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (struct arena){ 0 };
}
