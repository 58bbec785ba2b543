/* Gets and scans of cells. Each chosen family has a merge; this joins them row by row, and applies
 * the read's columns, times, filter and versions, in that order. A get is a scan of one row. */
#include <stdlib.h>

#include "base/memory.h"
#include "filter/evaluator.h"
#include "read/bounds.h"
#include "state.h"
#include "view.h"

enum { SPARE_TEXT_BYTES = 64 << 10 };

struct family_scan {
    struct merge merge;
    struct slice name;
    struct slice *qualifiers; /* sorted; none means all */
    size_t qualifier_count, next_qualifier;
    bool is_at_row;
};

enum scan_state { SCAN_NEW, SCAN_IN_ROW, SCAN_ROW_DONE, SCAN_ENDED };

struct store_scan {
    struct store_read read;
    struct arena setup;
    struct bounds bounds;
    struct evaluator *evaluator;
    struct family_scan *families;
    size_t family_count, family_capacity;

    enum scan_state state;
    struct buf row, row_end;
    uint64_t rows_returned;
    bool row_has_cells;
    size_t family; /* the one being read */
    uint64_t column_serial;
    uint32_t versions_left;

    struct arena text;
    struct store_cell *cells;
    size_t cell_count, cell_capacity, cell_bytes;
    bool has_grown; /* too large to be kept as a spare */
};

static int compare_slices(const void *a, const void *b)
{
    return slice_compare(*(const struct slice *)a, *(const struct slice *)b);
}

/* Notes the family's chosen qualifiers, and returns whether any of it is chosen. */
static bool choose_columns(struct store_scan *scan, struct family_scan *family)
{
    const struct store_read *read = &scan->read;
    family->qualifier_count = 0;
    if (read->column_count == 0)
        return true;
    bool chosen = false;
    family->qualifiers = ARENA_ARRAY(&scan->setup, struct slice, read->column_count);
    for (const struct store_column *column = read->columns;
         column < read->columns + read->column_count; column++) {
        if (!slice_equal(column->family, family->name))
            continue;
        chosen = true;
        if (column->whole_family)
            family->qualifier_count = 0;
        else
            family->qualifiers[family->qualifier_count++] =
                arena_copy(&scan->setup, column->qualifier);
    }
    qsort(family->qualifiers, family->qualifier_count, sizeof(struct slice), compare_slices);
    return chosen;
}

static int choose_families(struct store_scan *scan, const struct store_view *view,
                           const struct table *table, struct error *err)
{
    size_t count = table->schema.family_count;
    for (size_t i = 0; i < scan->read.column_count; i++)
        TRY(table_require_family(table, scan->read.columns[i].family, err));
    if (count > scan->family_capacity) {
        scan->families = xrealloc(scan->families, count * sizeof *scan->families);
        memset(scan->families + scan->family_capacity, 0,
               (count - scan->family_capacity) * sizeof *scan->families);
        scan->family_capacity = count;
    }
    scan->family_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct family_scan *family = &scan->families[scan->family_count];
        family->name = slice_from(table->schema.families[i].name);
        if (!choose_columns(scan, family))
            continue;
        struct merge_input input = view_input(view, table, i);
        input.mode = scan->read.raw ? KEEP_ALL : KEEP_PUTS;
        merge_reset(&family->merge, &input);
        scan->family_count++;
    }
    return 0;
}

static void drop_filter(struct store_scan *scan)
{
    if (scan->evaluator)
        evaluator_close(scan->evaluator);
    scan->evaluator = NULL;
}

/* Sets up a scan that is zeroed, spare, or has been used on the same view. */
static int prepare(struct store_scan *scan, const struct store_view *view, const char *name,
                   struct store_range range, const struct store_read *read, struct error *err)
{
    struct table *table;
    TRY(table_require(view->manifest, name, TABLE_READ, &table, err));
    if (read->has_time_range && (read->min_time < 0 || read->max_time < read->min_time))
        return error_set(err, ERR_USAGE,
                         "a time range must not be negative, or end before it starts");
    scan->read = *read;
    scan->state = SCAN_NEW;
    scan->rows_returned = 0;
    arena_reset(&scan->setup);
    bounds_set(&scan->bounds, range, read->reversed);
    drop_filter(scan);
    if (read->filter) {
        struct slice low, high;
        TRY(evaluator_open(read->filter, read->reversed, &scan->evaluator, err));
        evaluator_bounds(scan->evaluator, &low, &high);
        bounds_narrow(&scan->bounds, low, high);
    }
    return choose_families(scan, view, table, err);
}

/* Each of these two leaves `row` empty at the end of the range. */
static int move_forward(struct store_scan *scan, struct error *err)
{
    struct slice least = { 0 };
    for (size_t i = 0; i < scan->family_count; i++) {
        struct merge *merge = &scan->families[i].merge;
        if (scan->state == SCAN_NEW)
            TRY(merge_seek(merge, buf_slice(&scan->bounds.low), buf_slice(&scan->bounds.high),
                           err));
        else if (scan->families[i].is_at_row)
            TRY(merge_next_row(merge, err));
        if (merge->has_row)
            least = earlier_end(merge->row, least);
    }
    buf_set(&scan->row, least);
    return 0;
}

static int move_backward(struct store_scan *scan, struct error *err)
{
    struct bounds *bounds = &scan->bounds;
    if (scan->state != SCAN_NEW)
        buf_set(&bounds->high, buf_slice(&scan->row));
    scan->row.size = 0;
    for (size_t i = 0; i < scan->family_count; i++)
        TRY(merge_find_last_row(&scan->families[i].merge, buf_slice(&bounds->low),
                                buf_slice(&bounds->high), &scan->row, err));
    buf_set(&scan->row_end, buf_slice(&scan->row));
    buf_add_char(&scan->row_end, '\0');
    for (size_t i = 0; i < scan->family_count && scan->row.size; i++)
        TRY(merge_seek(&scan->families[i].merge, buf_slice(&scan->row), buf_slice(&scan->row_end),
                       err));
    return 0;
}

/* Starts on the first family from `from` on that has the row. */
static int enter_family(struct store_scan *scan, size_t from, struct error *err)
{
    scan->family = from;
    while (scan->family < scan->family_count && !scan->families[scan->family].is_at_row)
        scan->family++;
    if (scan->family == scan->family_count)
        return 0;
    struct family_scan *family = &scan->families[scan->family];
    family->next_qualifier = 0;
    scan->column_serial = family->merge.rule.column_serial;
    return merge_start_row(&family->merge, err);
}

static int next_chosen_entry(struct family_scan *family, const struct entry **out,
                             struct error *err)
{
    int rc;
    while ((rc = merge_next_entry(&family->merge, out, err)) > 0) {
        if (family->qualifier_count == 0 || (*out)->type == STORE_DELETE_FAMILY)
            break;
        int order;
        while ((order = slice_compare(family->qualifiers[family->next_qualifier],
                                      (*out)->qualifier)) < 0)
            if (++family->next_qualifier == family->qualifier_count)
                return 0;
        if (order == 0)
            break;
        TRY(merge_skip_to_column(&family->merge, family->qualifiers[family->next_qualifier], err));
    }
    return rc;
}

/* Returns 1 and the row's next cell of the chosen columns and times, or 0. */
static int next_candidate(struct store_scan *scan, struct store_cell *out, struct error *err)
{
    const struct store_read *read = &scan->read;
    while (scan->family < scan->family_count) {
        struct family_scan *family = &scan->families[scan->family];
        const struct entry *entry;
        int found = next_chosen_entry(family, &entry, err);
        TRY(found);
        if (!found) {
            TRY(enter_family(scan, scan->family + 1, err));
        } else if (!read->has_time_range ||
                   (entry->timestamp >= read->min_time && entry->timestamp < read->max_time)) {
            *out = (struct store_cell){ family->name, entry->qualifier, entry->value,
                                        entry->timestamp, entry->type };
            return 1;
        }
    }
    return 0;
}

/* Gives the filter's verdict on the row as a whole. It reads the row, which is then read again, so
 * that no filter needs a row in memory. */
static int judge_row(struct store_scan *scan, struct error *err)
{
    struct store_cell cell;
    TRY(enter_family(scan, 0, err));
    int found = next_candidate(scan, &cell, err);
    if (found <= 0)
        return found < 0 ? found : FILTER_NEXT_ROW;
    int verdict = evaluator_begin_row(scan->evaluator, buf_slice(&scan->row), err);
    if (verdict != FILTER_KEEP || !evaluator_previews(scan->evaluator))
        return verdict;
    for (; found > 0; found = next_candidate(scan, &cell, err))
        TRY(evaluator_preview(scan->evaluator, &cell, err));
    return found < 0 ? found : evaluator_end_preview(scan->evaluator);
}

static void obey(struct store_scan *scan, int verdict)
{
    scan->state = verdict == FILTER_STOP       ? SCAN_ENDED
                  : verdict == FILTER_NEXT_ROW ? SCAN_ROW_DONE
                                               : SCAN_IN_ROW;
}

static int start_next_row(struct store_scan *scan, struct error *err)
{
    if (scan->read.limit && scan->rows_returned == scan->read.limit)
        scan->row.size = 0;
    else
        TRY(scan->read.reversed ? move_backward(scan, err) : move_forward(scan, err));
    if (scan->row.size == 0) {
        scan->state = SCAN_ENDED;
        return 0;
    }
    for (size_t i = 0; i < scan->family_count; i++) {
        const struct merge *merge = &scan->families[i].merge;
        scan->families[i].is_at_row =
            merge->has_row && slice_equal(merge->row, buf_slice(&scan->row));
    }
    scan->row_has_cells = false;
    int verdict = scan->evaluator ? judge_row(scan, err) : FILTER_KEEP;
    TRY(verdict);
    obey(scan, verdict);
    struct slice low, high;
    if (verdict == FILTER_NEXT_ROW &&
        evaluator_jump(scan->evaluator, buf_slice(&scan->row), &low, &high)) {
        bounds_narrow(&scan->bounds, low, high);
        scan->state = SCAN_NEW;
    }
    return scan->state == SCAN_IN_ROW ? enter_family(scan, 0, err) : 0;
}

/* Counts a put against the read's versions, and returns whether it is within them. */
static bool take_version(struct store_scan *scan)
{
    struct merge *merge = &scan->families[scan->family].merge;
    if (scan->column_serial != merge->rule.column_serial) {
        scan->column_serial = merge->rule.column_serial;
        scan->versions_left = MAX(scan->read.versions, 1);
    }
    if (scan->versions_left == 0)
        return false;
    /* A filter may yet judge the row or the scan by the older versions. */
    if (--scan->versions_left == 0 && !scan->evaluator)
        merge_end_column(merge);
    return true;
}

static void keep_cell(struct store_scan *scan, const struct store_cell *cell)
{
    ARRAY_RESERVE(scan->cells, scan->cell_capacity, scan->cell_count + 1);
    struct store_cell *kept = &scan->cells[scan->cell_count++];
    *kept = *cell;
    kept->qualifier = arena_copy(&scan->text, cell->qualifier);
    kept->value = arena_copy(&scan->text, cell->value);
    scan->cell_bytes += cell->qualifier.size + cell->value.size;
}

/* Reads to the end of the row, or until the batch is full. */
static int gather_cells(struct store_scan *scan, struct error *err)
{
    size_t most = scan->read.batch ? scan->read.batch : SIZE_MAX;
    size_t most_bytes = scan->read.max_bytes ? scan->read.max_bytes : SIZE_MAX;
    while (scan->state == SCAN_IN_ROW && scan->cell_count < most &&
           scan->cell_bytes <= most_bytes) {
        struct store_cell cell;
        int found = next_candidate(scan, &cell, err);
        TRY(found);
        int verdict = found ? FILTER_KEEP : FILTER_NEXT_ROW;
        if (found && scan->evaluator)
            TRY(verdict = evaluator_cell(scan->evaluator, &cell, &scan->text, err));
        if (verdict != FILTER_KEEP)
            obey(scan, verdict);
        else if (cell.type != STORE_PUT || take_version(scan))
            keep_cell(scan, &cell);
    }
    if (scan->cell_bytes > most_bytes && !scan->read.batch)
        return error_set(err, ERR_LIMIT,
                         "a row is past the limit of %zu bytes; choose fewer columns or versions, "
                         "or scan it in batches",
                         most_bytes);
    return 0;
}

int store_scan_next(struct store_scan *scan, struct store_row *out, struct error *err)
{
    scan->cell_count = scan->cell_bytes = 0;
    arena_reset(&scan->text);
    while (scan->cell_count == 0) {
        if (scan->state == SCAN_ENDED)
            return 0;
        int rc = scan->state == SCAN_IN_ROW ? gather_cells(scan, err) : start_next_row(scan, err);
        if (rc < 0) {
            scan->state = SCAN_ENDED;
            return rc;
        }
    }
    *out = (struct store_row){ buf_slice(&scan->row), scan->cells, scan->cell_count,
                               .continued = scan->row_has_cells };
    scan->rows_returned += !scan->row_has_cells;
    scan->row_has_cells = true;
    return 1;
}

int store_scan_open(struct store_view *view, const char *table, struct store_range range,
                    const struct store_read *read, struct store_scan **out, struct error *err)
{
    struct store_scan *scan = xcalloc(1, sizeof *scan);
    int rc = prepare(scan, view, table, range, read ? read : &(struct store_read){ 0 }, err);
    if (rc < 0)
        store_scan_close(scan);
    else
        *out = scan;
    return rc;
}

void store_scan_close(struct store_scan *scan)
{
    if (!scan)
        return;
    for (size_t i = 0; i < scan->family_capacity; i++)
        merge_release(&scan->families[i].merge);
    drop_filter(scan);
    bounds_release(&scan->bounds);
    buf_release(&scan->row);
    buf_release(&scan->row_end);
    arena_release(&scan->setup);
    arena_release(&scan->text);
    free(scan->families);
    free(scan->cells);
    free(scan);
}

int store_get(struct store_view *view, const char *table, struct slice row,
              const struct store_read *read, struct store_row *out, struct error *err)
{
    TRY(entry_check_row(row, err));
    struct store_read whole = read ? *read : (struct store_read){ 0 };
    whole.reversed = false;
    whole.batch = 0;
    if (!view->getter)
        view->getter = atomic_exchange(&view->store->spare_getter, NULL);
    if (!view->getter)
        view->getter = xcalloc(1, sizeof *view->getter);
    TRY(prepare(view->getter, view, table, (struct store_range){ .start = row, .stop = row },
                &whole, err));
    int rc = store_scan_next(view->getter, out, err);
    view->getter->has_grown |= view->getter->text.used_bytes > SPARE_TEXT_BYTES;
    return rc;
}

void view_release_getter(struct store_view *view)
{
    struct store_scan *scan = view->getter;
    if (scan && !scan->has_grown) {
        drop_filter(scan);
        for (size_t i = 0; i < scan->family_capacity; i++)
            merge_forget_files(&scan->families[i].merge);
        scan = atomic_exchange(&view->store->spare_getter, scan);
    }
    store_scan_close(scan);
}
