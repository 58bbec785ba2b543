/* New rows mostly come at the end, so the merge is in place: what precedes the first of them stays
 * where it is, and only the rest is lifted out and laid down again among them. */
#include "weather/record.h"

struct merge {
    uint32_t first_row;              /* those before it stay */
    uint32_t *earlier_to, *later_to; /* each row's place in the result */
    uint8_t *touched;
    struct wx_merge_counts *counts;
    struct arena *arena;
};

static const void *lift(const void *items, size_t count, size_t size, struct arena *arena)
{
    return arena_copy(arena, slice_of(items, count * size)).data;
}

static void merge_rows(struct wx_record *record, const struct wx_record *later, struct merge *merge)
{
    uint32_t row = merge->first_row, *moved_to = merge->earlier_to + row;
    const wx_stamp *old =
        lift(record->stamps + row, record->row_count - row, sizeof *old, merge->arena);
    const wx_stamp *old_end = old + (record->row_count - row);
    for (size_t l = 0; l <= later->row_count; l++) {
        wx_stamp next = l < later->row_count ? later->stamps[l] : UINT32_MAX;
        for (; old < old_end && *old <= next; row++) {
            record->stamps[row] = *old++;
            *moved_to++ = row;
        }
        if (l == later->row_count)
            break;
        if (row > 0 && record->stamps[row - 1] == next) {
            merge->counts->duplicates++;
        } else {
            merge->touched[row] = true;
            record->stamps[row++] = next;
        }
        merge->later_to[l] = row - 1;
    }
    record->row_count = row;
}

static void offer_later(struct wx_series *series, uint32_t row, wx_value value, enum wx_mark mark,
                        struct merge *merge)
{
    size_t count = series->count;
    wx_value old_value = count ? series->values[count - 1] : 0;
    uint8_t old_mark = count ? series->marks[count - 1] : 0;
    merge->counts->clashes += wx_series_offer(series, row, value, mark);
    if (series->count != count || series->values[count - 1] != old_value ||
        series->marks[count - 1] != old_mark)
        merge->touched[row] = true;
}

static void merge_series(struct wx_series *series, const struct wx_series *later,
                         struct merge *merge)
{
    size_t first = wx_series_seek(series, merge->first_row), count = series->count - first;
    const uint32_t *rows = lift(series->rows + first, count, sizeof *rows, merge->arena);
    const wx_value *values = lift(series->values + first, count, sizeof *values, merge->arena);
    const uint8_t *marks = lift(series->marks + first, count, sizeof *marks, merge->arena);
    series->count = first;

    for (size_t e = 0, l = 0; l <= later->count; l++) {
        uint32_t row = l < later->count ? merge->later_to[later->rows[l]] : UINT32_MAX;
        for (; e < count && merge->earlier_to[rows[e]] <= row; e++) {
            series->marks[series->count] = marks[e];
            wx_series_append(series, merge->earlier_to[rows[e]], values[e]);
        }
        if (l < later->count)
            offer_later(series, row, later->values[l], later->marks[l], merge);
    }
}

void wx_record_merge(struct wx_record *record, const struct wx_record *later, struct arena *arena,
                     uint8_t **touched, uint32_t **moved_to, struct wx_merge_counts *counts)
{
    struct merge merge = {
        .first_row = wx_record_seek(record, later->row_count ? later->stamps[0] : UINT32_MAX),
        .earlier_to = *moved_to = ARENA_ARRAY(arena, uint32_t, record->row_count),
        .later_to = ARENA_ARRAY(arena, uint32_t, later->row_count),
        .touched = *touched = arena_calloc(arena, record->row_count + later->row_count, 1),
        .counts = counts,
        .arena = arena,
    };
    for (uint32_t row = 0; row < merge.first_row; row++)
        merge.earlier_to[row] = row;
    merge_rows(record, later, &merge);

    for (int span = 0; span < WX_SPAN_COUNT; span++) {
        for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
            struct wx_series *series = &record->series[span][id];
            if (!series->rows && later->series[span][id].count)
                *series = wx_series_new(later->series[span][id].count, arena);
            if (series->rows)
                merge_series(series, &later->series[span][id], &merge);
        }
    }
    record->facts = later->facts;
    record->day_rule = wx_record_day_rule(record);
}
