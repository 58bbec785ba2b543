#include "parse/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "format/preamble.h"
#include "parse/number.h"
#include "parse/time.h"

static bool all_digits(struct slice text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] < '0' || text.data[i] > '9')
            return false;
    return true;
}

static const char *spell_station(struct wx_parser *parser, struct slice text, struct buf *id)
{
    int64_t number;
    if (parser->source->hints.station_prefix)
        buf_add_text(id, parser->source->hints.station_prefix);
    if (!text.size)
        return "it has no station";
    if (parser->format->id_digits && all_digits(text))
        for (long size = MIN(strtol(parser->format->id_digits, NULL, 10), WX_MAX_STATION_BYTES);
             size > (long)text.size; size--)
            buf_add_text(id, "0");
    if (parser->format->numeric_ids && !all_digits(text) && number_read_whole(text, &number))
        buf_printf(id, "%" PRId64, number);
    else
        buf_add(id, text_in_utf8(text, &parser->grouper.arena));
    const char *fault = wx_station_id_fault(buf_slice(id));
    return fault ? parser_blame(parser, "the station", text, fault) : NULL;
}

const char *keys_read_station(struct wx_parser *parser, const struct line *line, uint32_t *station)
{
    struct slice text = line_text(line, parser->layout.roles[ROLE_STATION]);
    int64_t known = layout_has(&parser->layout, ROLE_STATION)
                        ? recall_text(&parser->keys.stations, text)
                        : parser->only_station;
    *station = (uint32_t)known;
    if (known != NOT_RECALLED)
        return NULL;
    parser->id.size = 0;
    const char *fault = spell_station(parser, slice_trim(text), &parser->id);
    if (fault)
        return fault;
    *station = grouper_station(&parser->grouper, buf_slice(&parser->id));
    memo_add(&parser->keys.stations, memo_key_of_text(text), *station);
    return NULL;
}

/* The last year is left out, since 24:00 would lead past its end. */
static bool is_loadable(struct wx_date date)
{
    return wx_date_valid(date) && date.year < WX_LAST_YEAR;
}

static void remember_month(struct wx_parser *parser, struct slice text,
                           const struct written_date *written)
{
    size_t size = (size_t)(written->rest.data - text.data);
    if (written->day_at < 0 || size > MEMO_KEY_BYTES)
        return;
    struct date_shape *shape = &parser->keys.shape;
    if (shape->size != size || shape->day_at != (size_t)written->day_at) {
        uint8_t keep[sizeof shape->without_day] = { 0 };
        memset(keep, 0xff, size);
        memset(keep + written->day_at, 0, 2);
        *shape = (struct date_shape){ size,
                                      (size_t)written->day_at,
                                      { load_u64(keep), load_u64(keep + 8) } };
    }
    struct wx_date first = { written->date.year, written->date.month, 1 };
    memo_add(&parser->keys.months, month_key(shape, text.data),
             (uint32_t)(wx_day_of_date(first) << MONTH_LENGTH_BITS |
                        wx_days_in_month(first.year, first.month)));
}

static const char *read_date_column(struct wx_parser *parser, const struct line *line,
                                    struct written_date *out)
{
    struct slice text = line_text(line, parser->layout.roles[ROLE_DATE]);
    if (!text.size)
        return "it has no date";
    const char *fault = date_read(text, parser->layout.date_order, out);
    if (!fault && !out->year_first && !parser->layout.date_order &&
        out->date.day != out->date.month)
        fault = "could have the day or the month first; give --date-order";
    if (!fault && !is_loadable(out->date))
        fault = "does not exist, or is not from 1600 to 2398";
    if (fault)
        return parser_blame(parser, "the date", text, fault);
    if (out->year_first || parser->layout.date_order)
        remember_month(parser, text, out);
    return NULL;
}

static const char *read_date_parts(struct wx_parser *parser, const struct line *line,
                                   struct written_date *out)
{
    int parts[3];
    for (int i = 0; i < 3; i++) {
        int position = parser->layout.roles[ROLE_YEAR + i];
        int64_t part =
            line_has(line, position) ? line->cells[line_token(line, position)] : CELL_TEXT;
        if (cell_tag((cell)part) == 0)
            part = cell_digits((cell)part);
        else if (!number_read_whole(line_text(line, position), &part))
            part = 0;
        parts[i] = (int)MIN(part, INT16_MAX);
    }
    *out = (struct written_date){ .date = { parts[0], parts[1], parts[2] },
                                  .rest = { line->text, 0 } };
    return is_loadable(out->date) ? NULL : "its year, month and day make no date from 1600 to 2398";
}

/* Works out what the time of day adds to the stamp of its date's midnight. */
static const char *read_time_of_day(struct wx_parser *parser, struct slice text, uint32_t *out)
{
    const struct wx_layout *layout = &parser->layout;
    *out = layout->bare_date_is_midnight ? 0 : WX_WHOLE_DAY;
    if (!slice_trim(text).size)
        return (parser->format->rows == ROWS_TIMES && *out) || layout_has(layout, ROLE_HOUR)
                   ? "it has no hour"
                   : NULL;

    struct written_clock clock;
    const char *fault = clock_read(text, layout->short_is_minutes, &clock);
    if (!fault && clock.has_offset && clock.offset_minutes != layout->offset_minutes)
        fault = "has another offset from UTC than the first row; a station keeps one clock";
    if (!fault && parser->format->rows == ROWS_DAYS && clock.minute)
        fault = "is not midnight, in a file of whole days";
    if (fault)
        return parser_blame(parser, "the time", text, fault);
    if (parser->format->rows != ROWS_DAYS)
        *out = wx_stamp_of(clock.minute / WX_MINUTES_PER_DAY, clock.minute % WX_MINUTES_PER_DAY);
    return NULL;
}

/* Beside a column of hours, a time in the date is a spreadsheet's 00:00, or else the same time,
 * perhaps with its minutes. */
static const char *refine_by_date(struct wx_parser *parser, struct slice text,
                                  uint32_t *time_of_day)
{
    struct written_clock clock;
    if (!text.size || clock_read(text, false, &clock) || !clock.minute)
        return NULL;
    int stated = wx_stamp_minute(*time_of_day);
    if (stated != clock.minute && stated != clock.minute / 60 * 60)
        return parser_blame(parser, "the date's time", text, "is not that in the column of hours");
    *time_of_day += (uint32_t)(clock.minute - stated);
    return NULL;
}

static const char *refine_by_minute(struct wx_parser *parser, struct slice text, wx_stamp *stamp)
{
    int64_t minute;
    int stated = wx_stamp_minute(*stamp) % 60;
    if (wx_stamp_span(*stamp) == WX_DAILY)
        return text.size ? "it has a minute, but no hour" : NULL;
    if (!number_read_whole(text, &minute) || minute >= 60 || (stated && stated != minute))
        return parser_blame(parser, "the minute", text, "is not one of the row's hour");
    *stamp += (wx_stamp)(minute - stated);
    return NULL;
}

static const char *read_date_and_hour(struct wx_parser *parser, const struct line *line,
                                      wx_stamp *stamp)
{
    const struct wx_layout *layout = &parser->layout;
    struct slice text = line_text(line, layout->roles[ROLE_HOUR]);
    int64_t known = recall_stamp(&parser->keys, line_text(line, layout->roles[ROLE_DATE]),
                                 layout_has(layout, ROLE_HOUR) ? &text : NULL);
    *stamp = (wx_stamp)known;
    if (known != NOT_RECALLED)
        return NULL;

    struct written_date written;
    const char *fault = layout_has(layout, ROLE_DATE) ? read_date_column(parser, line, &written)
                                                      : read_date_parts(parser, line, &written);
    if (fault)
        return fault;
    if (!layout_has(layout, ROLE_HOUR))
        text = written.rest;
    known = recall_text(&parser->keys.clocks, text);
    uint32_t time_of_day = (uint32_t)known;
    if (known == NOT_RECALLED && (fault = read_time_of_day(parser, text, &time_of_day)))
        return fault;
    if (known == NOT_RECALLED)
        memo_add(&parser->keys.clocks, memo_key_of_text(text), time_of_day);
    if (layout_has(layout, ROLE_HOUR))
        fault = refine_by_date(parser, written.rest, &time_of_day);
    *stamp = wx_stamp_of(wx_day_of_date(written.date), 0) + time_of_day;
    return fault;
}

const char *keys_read_stamp(struct wx_parser *parser, const struct line *line, wx_stamp *stamp)
{
    const char *fault = read_date_and_hour(parser, line, stamp);
    return fault || !layout_has(&parser->layout, ROLE_MINUTE)
               ? fault
               : refine_by_minute(parser, line_text(line, parser->layout.roles[ROLE_MINUTE]),
                                  stamp);
}
