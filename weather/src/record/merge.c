/* The later record is mostly far the smaller, so the earlier one is copied in stretches. */
#include "weather/record.h"

struct merge {
    uint32_t *earlier_to, *later_to; /* each row's place in the result */
    uint8_t *touched;
    struct wx_merge_counts *counts;
};

static void merge_rows(const struct wx_record *earlier, const struct wx_record *later,
                       struct merge *merge, struct wx_record *out)
{
    size_t e = 0;
    uint32_t row = 0;
    for (size_t l = 0; l <= later->row_count; l++) {
        wx_stamp next = l < later->row_count ? later->stamps[l] : UINT32_MAX;
        for (; e < earlier->row_count && earlier->stamps[e] <= next; e++, row++) {
            out->stamps[row] = earlier->stamps[e];
            merge->earlier_to[e] = row;
        }
        if (l == later->row_count)
            break;
        if (row > 0 && out->stamps[row - 1] == next) {
            merge->counts->duplicates++;
        } else {
            merge->touched[row] = true;
            out->stamps[row++] = next;
        }
        merge->later_to[l] = row - 1;
    }
    out->row_count = row;
}

/* Appends the cells from `*next` on whose rows come no later than `last_row`. */
static void copy_through(const struct wx_series *from, size_t *next, uint32_t last_row,
                         const uint32_t *moved_to, struct wx_series *out)
{
    size_t first = *next, end = first;
    uint32_t *rows = out->rows + out->count;
    for (; end < from->count && moved_to[from->rows[end]] <= last_row; end++)
        *rows++ = moved_to[from->rows[end]];
    if (end > first) {
        memcpy(out->values + out->count, from->values + first, (end - first) * sizeof *out->values);
        memcpy(out->marks + out->count, from->marks + first, end - first);
    }
    out->count += end - first;
    *next = end;
}

static void merge_series(const struct wx_series *earlier, const struct wx_series *later,
                         struct merge *merge, struct wx_series *out)
{
    size_t next = 0;
    for (size_t l = 0; l < later->count; l++) {
        uint32_t row = merge->later_to[later->rows[l]];
        copy_through(earlier, &next, row, merge->earlier_to, out);
        size_t count = out->count;
        wx_value value = count ? out->values[count - 1] : 0;
        uint8_t mark = count ? out->marks[count - 1] : 0;
        merge->counts->clashes += wx_series_offer(out, row, later->values[l], later->marks[l]);
        if (out->count != count || out->values[count - 1] != value || out->marks[count - 1] != mark)
            merge->touched[row] = true;
    }
    copy_through(earlier, &next, UINT32_MAX, merge->earlier_to, out);
}

void wx_record_merge(const struct wx_record *earlier, const struct wx_record *later,
                     struct arena *arena, struct wx_record *out, uint8_t **touched,
                     uint32_t **moved_to, struct wx_merge_counts *counts)
{
    size_t most = earlier->row_count + later->row_count;
    struct merge merge = {
        .earlier_to = *moved_to = ARENA_ARRAY(arena, uint32_t, earlier->row_count),
        .later_to = ARENA_ARRAY(arena, uint32_t, later->row_count),
        .touched = *touched = arena_calloc(arena, most, 1),
        .counts = counts,
    };
    *out =
        (struct wx_record){ .facts = later->facts, .stamps = ARENA_ARRAY(arena, wx_stamp, most) };
    merge_rows(earlier, later, &merge, out);

    for (int span = 0; span < WX_SPAN_COUNT; span++) {
        for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
            const struct wx_series *old = &earlier->series[span][id],
                                   *new = &later->series[span][id];
            if (old->count + new->count == 0)
                continue;
            out->series[span][id] = wx_series_new(old->count + new->count, arena);
            merge_series(old, new, &merge, &out->series[span][id]);
        }
    }
    out->day_rule = wx_record_day_rule(out);
}
