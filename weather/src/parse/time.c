#include "parse/time.h"

#include <ctype.h>

#include "parse/number.h"

static const char NOT_A_DATE[] = "is not a date like 1961-01-31 or 31/01/1961";
static const char NOT_A_TIME[] = "is not a time of day like 12:00 or 1200";

struct digits {
    int value, count;
};

static struct digits take_digits(struct slice *text, int most)
{
    struct digits digits = { 0 };
    while (digits.count < most && text->size && isdigit((unsigned char)text->data[0])) {
        digits.value = digits.value * 10 + (text->data[0] - '0');
        digits.count++;
        *text = slice_skip(*text, 1);
    }
    return digits;
}

/* Consumes the next byte if it is one of `set`. */
static bool take_one_of(struct slice *text, const char *set)
{
    bool found = text->size && text->data[0] && strchr(set, text->data[0]);
    *text = slice_skip(*text, found);
    return found;
}

/* Consumes `word`, in either case, from the end. */
static bool take_suffix(struct slice *text, const char *word)
{
    size_t size = strlen(word);
    if (text->size < size || strncasecmp(text->data + text->size - size, word, size) != 0)
        return false;
    *text = slice_trim(slice_of(text->data, text->size - size));
    return true;
}

static struct wx_date date_of_number(int64_t yyyymmdd)
{
    return (struct wx_date){ (int)(yyyymmdd / 10000), (int)(yyyymmdd / 100 % 100),
                             (int)(yyyymmdd % 100) };
}

static const char *read_three_parts(struct slice text, enum wx_date_order order,
                                    struct written_date *out)
{
    struct digits parts[3];
    int starts[3];
    out->rest = text;
    for (int i = 0; i < 3; i++) {
        if (i > 0 && !take_one_of(&out->rest, "-/."))
            return parts[0].count == 4 && !out->rest.size
                       ? "is a month or a year; monthly and yearly summaries are computed, not "
                         "loaded"
                       : NOT_A_DATE;
        starts[i] = (int)(text.size - out->rest.size);
        parts[i] = take_digits(&out->rest, 5);
        if (!parts[i].count)
            return NOT_A_DATE;
    }

    out->year_first = parts[0].count == 4;
    int year = out->year_first ? 0 : 2;
    int day = out->year_first ? 2 : order == WX_MONTH_FIRST;
    int month = 3 - year - day;
    if (parts[day].count > 2 || parts[month].count > 2)
        return NOT_A_DATE;
    if (parts[year].count != 4)
        return "has no four-digit year, so its century is unknown";
    out->date = (struct wx_date){ parts[year].value, parts[month].value, parts[day].value };
    out->day_at = parts[day].count == 2 ? starts[day] : -1;
    return NULL;
}

const char *date_read(struct slice text, enum wx_date_order order, struct written_date *out)
{
    text = slice_trim(text);
    *out = (struct written_date){ .year_first = true, .day_at = -1, .rest = text };
    struct digits compact = take_digits(&out->rest, 8);
    int64_t whole;
    if (number_read_whole(text, &whole) && whole >= 10000000 && whole <= 99999999) {
        out->date = date_of_number(whole); /* perhaps spelled 19610131.0 */
        out->day_at = text.size == 8 && compact.count == 8 ? 6 : -1;
        out->rest.size = 0;
    } else if (compact.count == 8) {
        out->date = date_of_number(compact.value);
        out->day_at = 6;
    } else {
        return read_three_parts(text, order, out);
    }
    return NULL;
}

/* Reads what may follow the minutes: seconds, and an offset from UTC. */
static bool read_clock_tail(struct slice text, struct written_clock *out)
{
    if (take_one_of(&text, ":") && take_digits(&text, 2).count != 2)
        return false;
    if (take_one_of(&text, ".") && !take_digits(&text, 9).count)
        return false;
    text = slice_trim(text);
    int sign = slice_starts_with(text, SLICE("-")) ? -1 : 1;
    if (take_one_of(&text, "+-")) {
        struct digits hours = take_digits(&text, 2);
        take_one_of(&text, ":");
        out->has_offset = true;
        out->offset_minutes = sign * (hours.value * 60 + take_digits(&text, 2).value);
        return hours.count == 2 && !text.size;
    }
    return !text.size;
}

const char *clock_read(struct slice text, bool short_is_minutes, struct written_clock *out)
{
    *out = (struct written_clock){ 0 };
    text = slice_trim(text);
    take_one_of(&text, "T");
    out->has_offset = take_suffix(&text, "UTC") || take_suffix(&text, "Z");
    bool morning = take_suffix(&text, "AM"), afternoon = take_suffix(&text, "PM");

    struct slice rest = text;
    struct digits lead = take_digits(&rest, 5);
    int hour = lead.value, minute = 0;
    int64_t whole;
    if (lead.count && take_one_of(&rest, ":")) {
        struct digits minutes = take_digits(&rest, 2);
        if (minutes.count != 2 || !read_clock_tail(rest, out))
            return NOT_A_TIME;
        minute = minutes.value;
    } else if (number_read_whole(text, &whole) && whole <= 2400) {
        out->bare_digits = whole >= 100 && lead.count < 3 ? 4 : lead.count;
        bool has_minutes = out->bare_digits > 2 || short_is_minutes;
        hour = (int)(has_minutes ? whole / 100 : whole);
        minute = (int)(has_minutes ? whole % 100 : 0);
    } else {
        return NOT_A_TIME;
    }

    if (morning || afternoon)
        hour = hour >= 1 && hour <= 12 ? hour % 12 + 12 * afternoon : 99;
    out->minute = hour * 60 + minute;
    return minute < 60 && out->minute <= WX_MINUTES_PER_DAY ? NULL : NOT_A_TIME;
}
