#include "format/spelling.h"

#include <stdio.h>

#include "base/checksum.h"
#include "parse/number.h"
#include "parse/time.h"

enum { ENOUGH_ROWS = 8, ENOUGH_VOTES = 5, ROWS_FOR_MARK = 2000 };

struct learner {
    struct wx_layout *layout;
    const struct fields *fields;
    struct spelling_evidence *evidence;
    int last_month, width_lead;
    bool knows_midnight;
    struct {
        uint64_t station_day;
        uint32_t slots; /* 0 if there is no such row */
        int next_minute;
    } bare; /* a row whose date has no time */
};

static struct slice role_text(const struct learner *learner, enum role role)
{
    return layout_field(learner->layout, learner->fields, learner->layout->roles[role]);
}

static void learn_date_order(struct learner *learner, struct wx_date day_first)
{
    struct spelling_evidence *evidence = learner->evidence;
    struct wx_date month_first = { day_first.year, day_first.day, day_first.month };
    bool as_day_first = wx_date_valid(day_first), as_month_first = wx_date_valid(month_first);
    evidence->day_first += as_day_first && !as_month_first;
    evidence->month_first += as_month_first && !as_day_first;
    if (as_day_first && as_month_first && day_first.day != day_first.month &&
        !*evidence->either_order)
        snprintf(evidence->either_order, sizeof evidence->either_order, "%.*s",
                 SLICE_ARGS(role_text(learner, ROLE_DATE)));
}

/* Returns the minute, or 0 if the row has none. */
static int learn_clock(struct learner *learner, struct slice text)
{
    struct written_clock clock;
    if (!text.size || clock_read(text, false, &clock))
        return 0;
    learner->evidence->has_long_hours |= clock.bare_digits > 2;
    learner->evidence->has_short_hours |=
        clock.bare_digits > 0 && clock.bare_digits <= 2 && clock.minute;
    if (learner->evidence->rows == 0) {
        learner->layout->has_offset = clock.has_offset;
        learner->layout->offset_minutes = clock.offset_minutes;
    }
    return clock.minute;
}

/* A bit for each variable that the row gives a number for. */
static uint32_t numbered_slots(const struct learner *learner)
{
    const struct wx_layout *layout = learner->layout;
    uint32_t slots = 0;
    for (int i = 0; i < layout->slot_count; i++)
        if (number_read(layout_field(layout, learner->fields, layout->slots[i].position), '.',
                        &(struct decimal){ 0 }) == NUMBER_OK)
            slots |= 1U << i;
    return slots;
}

/* R writes 00:00 as the date alone. Such a row is no whole day: it starts its date's readings of
 * the same variables, and keeps their rhythm. */
static void learn_midnight(struct learner *learner, const struct written_date *written, int minute)
{
    struct wx_date date = written->date;
    uint64_t station_day = checksum64(role_text(learner, ROLE_STATION)) +
                           (uint64_t)(date.year * 10000 + date.month * 100 + date.day);
    if (!written->rest.size) {
        learner->bare.station_day = station_day;
        learner->bare.slots = numbered_slots(learner);
        learner->bare.next_minute = 0;
        return;
    }
    learner->knows_midnight = minute % WX_MINUTES_PER_DAY == 0;
    if (minute && station_day == learner->bare.station_day &&
        (learner->bare.slots & numbered_slots(learner))) {
        int step = learner->bare.next_minute;
        learner->bare.next_minute = minute;
        learner->knows_midnight = step > 0;
        learner->layout->bare_date_is_midnight = minute == 2 * step;
    }
    learner->evidence->awaits_midnight = !learner->knows_midnight;
}

static void learn_row(struct learner *learner)
{
    struct wx_layout *layout = learner->layout;
    struct written_date written = { .year_first = true };
    if (layout_has(layout, ROLE_DATE)
            ? date_read(role_text(learner, ROLE_DATE), WX_DAY_FIRST, &written) != NULL
            : role_text(learner, ROLE_YEAR).size < 4)
        return;
    learner->evidence->has_year_last |= !written.year_first;
    if (!written.year_first)
        learn_date_order(learner, written.date);
    int minute = learn_clock(learner, layout_has(layout, ROLE_HOUR) ? role_text(learner, ROLE_HOUR)
                                                                    : written.rest);
    if (layout_has(layout, ROLE_DATE) && !layout_has(layout, ROLE_HOUR) && !learner->knows_midnight)
        learn_midnight(learner, &written, minute);
    learner->evidence->has_values = learner->evidence->has_values || numbered_slots(learner);

    struct wx_date date = written.date;
    int month = date.year * 12 + date.month;
    if (wx_date_valid(date) && date.day == wx_days_in_month(date.year, date.month) && !minute &&
        month != learner->last_month)
        learner->evidence->month_ends++;
    learner->last_month = month;

    for (int i = 0; i < layout->slot_count && !layout->decimal_mark; i++)
        layout->decimal_mark =
            number_proves_mark(layout_field(layout, learner->fields, layout->slots[i].position));
    learner->evidence->awaits_midnight &= learner->evidence->rows < ROWS_FOR_MARK;
    /* Boyer and Moore's majority vote. */
    if (!learner->width_lead)
        layout->usual_fields = learner->fields->count;
    learner->width_lead += layout->usual_fields == learner->fields->count ? 1 : -1;
    learner->evidence->rows++;
}

static bool has_learnt_all(const struct learner *learner)
{
    const struct spelling_evidence *evidence = learner->evidence;
    return evidence->rows >= ENOUGH_ROWS && !evidence->awaits_midnight &&
           (!evidence->has_year_last || evidence->day_first >= ENOUGH_VOTES ||
            evidence->month_first >= ENOUGH_VOTES) &&
           (learner->layout->decimal_mark || evidence->rows >= ROWS_FOR_MARK) &&
           (evidence->has_long_hours || !evidence->has_short_hours ||
            evidence->rows >= ROWS_FOR_MARK);
}

void spelling_learn(struct slice rows, struct wx_layout *layout, struct fields *fields,
                    struct spelling_evidence *evidence)
{
    *evidence = (struct spelling_evidence){ 0 };
    struct learner learner = { .layout = layout, .fields = fields, .evidence = evidence };
    while (rows.size && !has_learnt_all(&learner))
        if (fields_split(fields, line_cut(&rows), layout->separator) &&
            fields->count >= layout->column_count)
            learn_row(&learner);
}
