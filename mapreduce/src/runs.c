#include "runs.h"

#include <stdlib.h>

#include "collective.h"

void mr_runs_add_spill(struct runs *runs, struct spill *spill)
{
    ARRAY_RESERVE(runs->spills, runs->spill_capacity, runs->spill_count + 1);
    runs->spills[runs->spill_count++] = spill;
}

void mr_runs_release(struct runs *runs)
{
    for (size_t i = 0; i < runs->spill_count; i++)
        mr_spill_close(runs->spills[i]);
    free(runs->spills);
    mr_buffer_release(&runs->buffer);
    *runs = (struct runs){ 0 };
}

bool mr_runs_address(const struct runs *runs, int rank, uint32_t run, struct run_address *out)
{
    *out = (struct run_address){ rank, run, .spilled = run < runs->spill_count };
    size_t count = out->spilled ? runs->spills[run]->block_count : runs->buffer.count;
    if (count && out->spilled) {
        out->first = runs->spills[run]->blocks[0].first;
        out->last = runs->spills[run]->blocks[count - 1].last;
    } else if (count) {
        out->first = short_key(record_key(runs->buffer.sorted[0].record));
        out->last = short_key(record_key(runs->buffer.sorted[count - 1].record));
    }
    return count > 0;
}

/* The first of `count` rising keys that is at least `bound`. */
static size_t lower_bound(const void *items, size_t count, struct slice bound,
                          struct slice (*key_at)(const void *items, size_t index))
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (slice_compare(key_at(items, middle), bound) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct slice entry_key(const void *entries, size_t index)
{
    return record_key(((const struct entry *)entries)[index].record);
}

static struct slice block_last_key(const void *blocks, size_t index)
{
    return ((const struct spill_block *)blocks)[index].last;
}

void mr_runs_find_entries(const struct runs *runs, struct key_range range,
                          const struct entry **first, const struct entry **end)
{
    const struct entry *entries = runs->buffer.sorted;
    size_t count = runs->buffer.count;
    *first = entries + lower_bound(entries, count, range.start, entry_key);
    *end = entries + (range.end.size ? lower_bound(entries, count, range.end, entry_key) : count);
}

static void fetch_records(const struct runs *runs, struct fetch *fetch, struct buf *out)
{
    const struct entry *next, *end;
    mr_runs_find_entries(runs, fetch->range, &next, &end);
    if (fetch->position)
        next = runs->buffer.sorted + fetch->position;
    for (size_t full = out->size + fetch->window_bytes; next < end && out->size < full; next++) {
        prefetch_ahead(next, end);
        buf_append(out, next->record, record_size(next->record));
    }
    fetch->position = next < end ? next - runs->buffer.sorted : 0;
}

static int fetch_blocks(const struct spill *spill, struct fetch *fetch, struct buf *out,
                        struct error *err)
{
    const struct spill_block *blocks = spill->blocks;
    size_t first = fetch->position;
    if (!first)
        first = lower_bound(blocks, spill->block_count, fetch->range.start, block_last_key);
    size_t end = first;
    fetch->position = 0;
    for (; end < spill->block_count && !range_ends_before(fetch->range, blocks[end].first); end++) {
        if (blocks[end].offset - blocks[first].offset >= fetch->window_bytes) {
            fetch->position = end;
            break;
        }
    }
    return end > first ? mr_spill_read(spill, first, end, out, err) : 0;
}

int mr_runs_fetch(const struct runs *runs, struct fetch *fetch, struct buf *out, struct error *err)
{
    if (fetch->run < runs->spill_count)
        return fetch_blocks(runs->spills[fetch->run], fetch, out, err);
    fetch_records(runs, fetch, out);
    return 0;
}

/*   Request:  run | position | window size | start string | end string
 *   Reply:    outcome | position u64 | window | padding */
uint64_t mr_runs_ask(struct link *link, int rank, const struct fetch *fetch)
{
    struct buf request = { 0 };
    write_varint(&request, fetch->run);
    write_varint(&request, fetch->position);
    write_varint(&request, fetch->window_bytes);
    write_string(&request, fetch->range.start);
    write_string(&request, fetch->range.end);
    uint64_t ticket = mr_link_call(link, rank, SERVICE_FETCH, buf_slice(&request));
    buf_release(&request);
    return ticket;
}

void mr_runs_serve(void *context, int caller, struct slice request, struct buf *reply)
{
    (void)caller;
    struct reader in = reader_of(request);
    struct fetch fetch = { .run = read_varint(&in) };
    fetch.position = read_varint(&in);
    fetch.window_bytes = read_varint(&in);
    fetch.range.start = read_string(&in);
    fetch.range.end = read_string(&in);

    struct error err;
    mr_write_outcome(reply, 0, &err);
    size_t position_at = reply->size;
    write_u64(reply, 0);
    int rc = mr_runs_fetch(context, &fetch, reply, &err);
    if (rc < 0) {
        reply->size = 0;
        mr_write_outcome(reply, rc, &err);
        return;
    }
    store_u64(reply->data + position_at, fetch.position);
    buf_append(reply, (char[MR_PADDING_BYTES]){ 0 }, MR_PADDING_BYTES);
}

int mr_runs_await(struct link *link, int rank, uint64_t ticket, struct fetch *fetch,
                  struct buf *reply, struct slice *window, struct error *err)
{
    mr_link_await(link, rank, ticket, reply);
    struct reader in = reader_of(buf_slice(reply));
    TRY(mr_read_outcome(&in, err));
    fetch->position = read_u64(&in);
    *window = slice_of(in.rest.data, in.rest.size - MR_PADDING_BYTES);
    return 0;
}
