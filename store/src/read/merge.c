/* A region has few files, so the least of their cursors is found by looking at each. */
#include "read/merge.h"

#include <stdlib.h>

#include "base/memory.h"

void merge_reset(struct merge *merge, const struct merge_input *input)
{
    const struct table *table = input->table;
    merge->input = *input;
    merge->has_row = false;
    visibility_reset(&merge->rule, &table->schema.families[input->family], input->mode,
                     input->now_ms);
    memstore_cursor_init(&merge->memory, input->memstore, table->family_ids[input->family],
                         input->memstore_count);
}

void merge_release(struct merge *merge)
{
    for (size_t i = 0; i < merge->capacity; i++)
        if (merge->pool[i])
            file_cursor_free(merge->pool[i]);
    free(merge->pool);
    free(merge->open);
    free(merge->at_row);
    visibility_release(&merge->rule);
    buf_release(&merge->scratch);
}

void merge_forget_files(struct merge *merge)
{
    for (size_t i = 0; i < merge->capacity; i++)
        if (merge->pool[i])
            merge->pool[i]->file = NULL;
}

static void reserve_cursors(struct merge *merge, size_t count)
{
    if (count <= merge->capacity)
        return;
    merge->pool = xrealloc(merge->pool, count * sizeof *merge->pool);
    merge->open = xrealloc(merge->open, count * sizeof *merge->open);
    merge->at_row = xrealloc(merge->at_row, count * sizeof *merge->at_row);
    while (merge->capacity < count)
        merge->pool[merge->capacity++] = NULL;
}

/* Gathers the cursors of the current region that may have rows from `low` to the limit. */
static int open_region(struct merge *merge, struct slice low, struct error *err)
{
    const struct merge_input *input = &merge->input;
    const struct file_list *files =
        input->files ? input->files : &input->table->regions[merge->region].files[input->family];
    merge->limit = earlier_end(region_end(input->table, merge->region), merge->high);
    reserve_cursors(merge, files->count + 1);
    merge->open_count = 0;
    if (input->memstore_count)
        merge->open[merge->open_count++] = &merge->memory.cursor;
    for (size_t i = files->count; i-- > 0;) {
        if (!file_overlaps(&files->refs[i], low, merge->limit))
            continue;
        if (!merge->pool[i])
            merge->pool[i] = file_cursor_new();
        struct file_cursor *file = merge->pool[i];
        TRY(file_cursor_bind(file, files->refs[i].hfile, err));
        file->file_ordinal = files->refs[i].ordinal;
        file->cursor.written = i + 1;
        merge->open[merge->open_count++] = &file->cursor;
    }
    return 0;
}

static int seek_in_region(struct merge *merge, struct slice low, struct error *err)
{
    TRY(open_region(merge, low, err));
    for (size_t i = 0; i < merge->open_count; i++)
        TRY(merge->open[i]->ops->seek(merge->open[i], low, merge->exact, err));
    return 0;
}

static bool find_least_row(struct merge *merge)
{
    size_t count = 0;
    for (size_t i = 0; i < merge->open_count; i++) {
        struct cursor *cursor = merge->open[i];
        if (!cursor->has_row)
            continue;
        int order = count ? row_compare(cursor->row, merge->row) : -1;
        if (order < 0) {
            merge->row = cursor->row;
            count = 0;
        }
        if (order <= 0)
            merge->at_row[count++] = cursor;
    }
    merge->at_row_count = count;
    return count && row_is_before(merge->row, merge->limit);
}

/* Finds the row that the cursors have come to, in this region or a later one. */
static int settle(struct merge *merge, struct error *err)
{
    while (!(merge->has_row = find_least_row(merge))) {
        struct slice end = region_end(merge->input.table, merge->region);
        if (end.size == 0 || !row_is_before(end, merge->high))
            break;
        merge->region++;
        TRY(seek_in_region(merge, end, err));
    }
    return 0;
}

int merge_seek(struct merge *merge, struct slice low, struct slice high, struct error *err)
{
    merge->has_row = false;
    merge->high = high;
    merge->exact =
        high.size == low.size + 1 && high.data[low.size] == '\0' && slice_starts_with(high, low);
    merge->region = table_find_region(merge->input.table, low);
    TRY(seek_in_region(merge, low, err));
    return settle(merge, err);
}

int merge_next_row(struct merge *merge, struct error *err)
{
    merge->has_row = false;
    if (merge->exact)
        return 0;
    for (size_t i = 0; i < merge->at_row_count; i++)
        TRY(merge->at_row[i]->ops->next_row(merge->at_row[i], err));
    return settle(merge, err);
}

int merge_find_last_row(struct merge *merge, struct slice low, struct slice high, struct buf *best,
                        struct error *err)
{
    const struct table *table = merge->input.table;
    merge->has_row = false;
    merge->high = high;
    merge->region = high.size ? table_find_region(table, high) : table->region_count - 1;
    for (;; merge->region--) {
        struct slice start = table->regions[merge->region].start;
        bool is_last = row_compare(start, low) <= 0;
        if (is_last)
            start = low;
        TRY(open_region(merge, start, err));
        for (size_t i = 0; i < merge->open_count; i++) {
            struct cursor *cursor = merge->open[i];
            TRY(cursor->ops->row_before(cursor, merge->limit, &merge->scratch, err));
            struct slice row = buf_slice(&merge->scratch);
            if (row_compare(row, start) >= 0 && row_is_before(row, merge->limit) &&
                row_compare(row, buf_slice(best)) > 0)
                buf_set(best, row);
        }
        if (is_last || row_compare(buf_slice(best), start) >= 0)
            return 0;
    }
}

int merge_start_row(struct merge *merge, struct error *err)
{
    visibility_start_row(&merge->rule);
    merge->shown = NULL;
    for (size_t i = 0; i < merge->at_row_count; i++)
        TRY(merge->at_row[i]->ops->first_entry(merge->at_row[i], err));
    return 0;
}

static struct cursor *find_least_entry(const struct merge *merge)
{
    struct cursor *least = NULL;
    for (size_t i = 0; i < merge->at_row_count; i++) {
        struct cursor *cursor = merge->at_row[i];
        if (cursor->has_entry &&
            (!least || entry_compare_in_row(&cursor->entry, &least->entry) < 0))
            least = cursor;
    }
    return least;
}

/* A busy counter has thousands of evicted versions, which must not slow down reading it. */
static int skip_rest_of_column(struct merge *merge, struct cursor *cursor, struct error *err)
{
    buf_set(&merge->scratch, cursor->entry.qualifier);
    buf_add_char(&merge->scratch, '\0');
    return cursor->ops->skip_to_column(cursor, buf_slice(&merge->scratch), err);
}

int merge_next_entry(struct merge *merge, const struct entry **out, struct error *err)
{
    if (merge->shown)
        TRY(merge->shown->ops->next_entry(merge->shown, err));
    for (struct cursor *least; (least = merge->shown = find_least_entry(merge));) {
        enum visibility_verdict verdict =
            visibility_judge(&merge->rule, &least->entry, least->written);
        if (verdict == ENTRY_KEPT) {
            *out = &least->entry;
            return 1;
        }
        TRY(verdict == ENTRY_DROPPED ? least->ops->next_entry(least, err)
                                     : skip_rest_of_column(merge, least, err));
    }
    return 0;
}

int merge_skip_to_column(struct merge *merge, struct slice qualifier, struct error *err)
{
    merge->shown = NULL;
    for (size_t i = 0; i < merge->at_row_count; i++)
        if (merge->at_row[i]->has_entry)
            TRY(merge->at_row[i]->ops->skip_to_column(merge->at_row[i], qualifier, err));
    return 0;
}

int merge_find_stretch(struct merge *merge, struct stretch *out, struct error *err)
{
    struct cursor *newest = merge->at_row[0];
    if (newest == &merge->memory.cursor || merge->rule.expired_before)
        return 0;
    struct file_cursor *file = (struct file_cursor *)newest;
    if (!file->is_packed || (merge->at_row_count > 1 && !file->packed.replacing))
        return 0;

    *out = (struct stretch){ file, merge->limit };
    bool hides = false;
    for (size_t i = 0; i < merge->open_count && !merge->exact; i++) {
        struct cursor *other = merge->open[i];
        if (other == newest) {
            hides = file->packed.replacing;
            continue;
        }
        while (hides && other->has_row && file_cursor_block_has(file, other->row))
            TRY(other->ops->next_row(other, err));
        if (other->has_row)
            out->limit = earlier_end(other->row, out->limit);
    }
    merge->at_row_count = 1;
    return 1;
}

int merge_leave_stretch(struct merge *merge, const struct key_position *to, struct error *err)
{
    merge->has_row = false;
    if (merge->exact)
        return 0;
    TRY(file_cursor_move((struct file_cursor *)merge->at_row[0], to, err));
    return settle(merge, err);
}
