#include "load/changes.h"

#include "base/memory.h"

enum { MONTH_COUNT = (WX_LAST_YEAR + 1 - WX_FIRST_YEAR) * 12 };

static uint64_t cell_of(uint32_t row, int variable)
{
    return (uint64_t)row << 8 | (uint64_t)variable;
}

void changes_compare_findings(struct changes *changes, const struct wx_findings *old,
                              const uint32_t *moved_to, const struct wx_findings *new)
{
    for (size_t o = 0, n = 0; o < old->count || n < new->count;) {
        uint64_t before =
            o < old->count ? cell_of(moved_to[old->of[o].row], old->of[o].variable) : UINT64_MAX;
        uint64_t after = n < new->count ? cell_of(new->of[n].row, new->of[n].variable) : UINT64_MAX;
        /* A new value or mark has changed its row already. */
        if (before != after || old->of[o].test != new->of[n].test ||
            old->of[o].failed != new->of[n].failed)
            changes->rows[MIN(before, after) >> 8] = true;
        o += before <= after;
        n += after <= before;
    }
}

static int month_of(wx_day day)
{
    struct wx_date date = wx_date_of_day(MAX(day, 0));
    return (date.year - WX_FIRST_YEAR) * 12 + date.month - 1;
}

void changes_find_months(struct changes *changes, const struct wx_record *record, bool all,
                         struct arena *arena)
{
    /* A row may end the day before it, and have a say in the interval of the months a day to either
     * side. That interval decides whether such a month's first row ends the month before. */
    int months_back = record->day_rule == WX_RULE_SYNOPTIC || record->day_rule == WX_RULE_REGULAR;
    changes->months = arena_calloc(arena, MONTH_COUNT, 1);
    changes->first_year = WX_LAST_YEAR;
    changes->last_year = WX_FIRST_YEAR;
    wx_day marked = -1;
    for (size_t row = 0; row < record->row_count; row++) {
        wx_day day = wx_stamp_day(record->stamps[row]);
        if (!(all || changes->rows[row]) || day == marked)
            continue;
        marked = day;
        int first = MAX(month_of(day - 1) - months_back, 0), last = month_of(day + 1);
        memset(changes->months + first, true, (size_t)(last - first) + 1);
        changes->first_year = MIN(changes->first_year, WX_FIRST_YEAR + first / 12);
        changes->last_year = WX_FIRST_YEAR + last / 12;
    }
}

uint8_t *changes_in_summary(const struct changes *changes, enum wx_period period,
                            const struct wx_summary *summary, struct arena *arena)
{
    uint8_t *chosen = arena_alloc(arena, summary->row_count);
    for (size_t row = 0; row < summary->row_count; row++) {
        const uint8_t *first = changes->months + month_of(wx_stamp_day(summary->stamps[row]));
        chosen[row] = memchr(first, true, period == WX_YEARS ? 12 : 1) != NULL;
    }
    return chosen;
}
