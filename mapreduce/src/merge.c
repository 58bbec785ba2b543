/* A heap of cursors, one for each run. A cursor on this rank's buffer walks its entries. Any other
 * walks windows, and asks another rank for the next while it is still reading the last. */
#include "merge.h"

#include <stdlib.h>
#include <zstd.h>

#include "base/cpu.h"

enum { MIN_WINDOW_BYTES = 16 << 10, MAX_WINDOW_BYTES = 1 << 20 };

struct cursor {
    const char *record;
    uint64_t prefix;
    const struct entry *next, *end;
    struct slice records, blocks; /* what is left of the window, unpacked and not */

    int rank;
    bool spilled, has_more;
    struct fetch fetch;
    uint64_t ticket; /* of the window on its way, or zero */
    struct buf window;
    struct unpacker unpacker;
};

void mr_merge_init(struct merge *merge, struct link *link, const struct runs *local)
{
    *merge = (struct merge){ .link = link, .local = local };
}

void mr_merge_release(struct merge *merge)
{
    for (size_t i = 0; i < merge->cursor_capacity; i++) {
        buf_release(&merge->cursors[i].window);
        buf_release(&merge->cursors[i].unpacker.records);
    }
    free(merge->cursors);
    free(merge->heap);
    ZSTD_freeDCtx(merge->zstd);
    mr_merge_init(merge, merge->link, merge->local);
}

static int next_window(struct merge *merge, struct cursor *cursor, struct error *err)
{
    struct slice window;
    uint64_t ticket = cursor->ticket;
    if (ticket) {
        cursor->ticket = 0;
        TRY(mr_runs_await(merge->link, cursor->rank, ticket, &cursor->fetch, &cursor->window,
                          &window, err));
        merge->fetched_bytes += window.size;
        if (cursor->fetch.position)
            cursor->ticket = mr_runs_ask(merge->link, cursor->rank, &cursor->fetch);
    } else {
        cursor->window.size = 0;
        TRY(mr_runs_fetch(merge->local, &cursor->fetch, &cursor->window, err));
        window = buf_slice(&cursor->window);
    }
    cursor->has_more = cursor->fetch.position != 0;
    *(cursor->spilled ? &cursor->blocks : &cursor->records) = window;
    return 0;
}

/* Returns 1 once the cursor has records to read, or 0 if its run has no more. */
static int refill(struct merge *merge, struct cursor *cursor, struct error *err)
{
    while (!cursor->records.size) {
        if (cursor->blocks.size)
            TRY(mr_spill_unpack(&cursor->unpacker, &cursor->blocks, &cursor->records, err));
        else if (cursor->has_more)
            TRY(next_window(merge, cursor, err));
        else
            return 0;
    }
    return 1;
}

/* Returns 1, or 0 past the range. */
static ALWAYS_INLINE int step(struct merge *merge, struct cursor *cursor, struct error *err)
{
    if (cursor->next != cursor->end) {
        prefetch_ahead(cursor->next, cursor->end);
        cursor->record = cursor->next++->record;
    } else {
        int rc = LIKELY(cursor->records.size) ? 1 : refill(merge, cursor, err);
        if (rc <= 0)
            return rc;
        cursor->record = cursor->records.data;
        cursor->records = slice_skip(cursor->records, record_size(cursor->record));
    }
    struct slice key = record_key(cursor->record);
    cursor->prefix = key_prefix(key);
    return cursor->prefix < merge->end_prefix || !range_ends_before(merge->range, key);
}

static bool breaks_tie(const struct cursor *a, const struct cursor *b)
{
    int order = slice_compare(record_key(a->record), record_key(b->record));
    if (order)
        return order < 0;
    /* A split that spans runs has them on one rank, so the cursors lie in their order. */
    uint32_t split_a = record_split(a->record), split_b = record_split(b->record);
    return split_a != split_b ? split_a < split_b : a < b;
}

static ALWAYS_INLINE bool precedes(const struct cursor *a, const struct cursor *b)
{
    return UNLIKELY(a->prefix == b->prefix) ? breaks_tie(a, b) : a->prefix < b->prefix;
}

static ALWAYS_INLINE void sift_down(struct merge *merge, size_t place)
{
    struct cursor **heap = merge->heap, *moving = heap[place];
    for (size_t child; (child = 2 * place + 1) < merge->heap_count; place = child) {
        child += child + 1 < merge->heap_count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], moving))
            break;
        heap[place] = heap[child];
    }
    heap[place] = moving;
}

static void show_least(struct merge *merge)
{
    merge->record = merge->heap_count ? merge->heap[0]->record : NULL;
    merge->prefix = merge->heap_count ? merge->heap[0]->prefix : 0;
}

static void open_cursor(struct merge *merge, const struct run_address *run, size_t window_bytes)
{
    struct cursor *cursor = &merge->cursors[merge->cursor_count++];
    bool is_local = run->rank == mr_link_rank(merge->link);
    *cursor = (struct cursor){
        .rank = run->rank,
        .spilled = run->spilled,
        .has_more = run->spilled || !is_local,
        /* A local spill is read a block at a time, which stays in the cache. */
        .fetch = { run->run, merge->range, .window_bytes = is_local ? 1 : window_bytes },
        .window = cursor->window,
        .unpacker = { &merge->zstd, cursor->unpacker.records },
    };
    if (!is_local)
        cursor->ticket = mr_runs_ask(merge->link, run->rank, &cursor->fetch);
    else if (!run->spilled)
        mr_runs_find_entries(merge->local, merge->range, &cursor->next, &cursor->end);
}

static int seek(struct merge *merge, struct cursor *cursor, struct error *err)
{
    int rc;
    do
        rc = step(merge, cursor, err);
    while (rc > 0 && slice_compare(record_key(cursor->record), merge->range.start) < 0);
    if (rc > 0)
        merge->heap[merge->heap_count++] = cursor;
    return rc;
}

int mr_merge_begin(struct merge *merge, const struct run_address *runs, size_t count,
                   struct key_range range, size_t memory_bytes, struct error *err)
{
    if (count > merge->cursor_capacity) {
        mr_merge_release(merge);
        merge->cursors = xcalloc(count, sizeof *merge->cursors);
        merge->heap = xcalloc(count, sizeof(struct cursor *));
        merge->cursor_capacity = count;
    }
    char end[8] = { 0 };
    if (range.end.size)
        memcpy(end, range.end.data, MIN(range.end.size, sizeof end));
    merge->end_prefix = range.end.size ? key_prefix(slice_of(end, sizeof end)) : UINT64_MAX;
    merge->range = range;
    merge->fetched_bytes = 0;

    /* Each run has a window being read, one arriving, and one leaving for some other rank. */
    size_t window_bytes = memory_bytes / 3 / MAX(count, 1);
    window_bytes = MIN(MAX(window_bytes, MIN_WINDOW_BYTES), MAX_WINDOW_BYTES);
    for (size_t i = 0; i < count; i++)
        if (slice_compare(runs[i].last, range.start) >= 0 &&
            !range_ends_before(range, runs[i].first))
            open_cursor(merge, &runs[i], window_bytes);

    for (size_t i = 0; i < merge->cursor_count; i++)
        TRY(seek(merge, &merge->cursors[i], err));
    for (size_t place = merge->heap_count / 2; place-- > 0;)
        sift_down(merge, place);
    show_least(merge);
    return 0;
}

int mr_merge_advance(struct merge *merge, struct error *err)
{
    int rc = step(merge, merge->heap[0], err);
    if (UNLIKELY(rc < 0)) {
        merge->record = NULL;
        return rc;
    }
    if (UNLIKELY(rc == 0))
        merge->heap[0] = merge->heap[--merge->heap_count];
    sift_down(merge, 0);
    show_least(merge);
    return 0;
}

void mr_merge_end(struct merge *merge)
{
    for (size_t i = 0; i < merge->cursor_count; i++) {
        struct cursor *cursor = &merge->cursors[i];
        if (cursor->ticket)
            mr_link_await(merge->link, cursor->rank, cursor->ticket, &cursor->window);
    }
    merge->cursor_count = merge->heap_count = 0;
    merge->record = NULL;
}
