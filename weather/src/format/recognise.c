/* From a file's first bytes to a `struct wx_source`: the header, then the spelling of the rows,
 * then the station. Whatever the file leaves open and no hint settles is an error, never a guess.
 */
#include "weather/source.h"

#include <stdlib.h>

#include "base/memory.h"
#include "format/preamble.h"
#include "format/search.h"
#include "format/spelling.h"
#include "parse/number.h"
#include "weather/text.h"

enum { MONTH_ENDS_OF_A_SUMMARY = 3, VOTES_AGAINST_FORMAT = 3 };

struct recognition {
    const struct wx_hints *hints;
    const struct format *format;
    struct found_header found;
    struct wx_layout layout;
    struct fields fields;
    struct arena scratch, *arena;
    struct wx_source *source;
};

static int refuse_summary(struct error *err)
{
    return error_set(err, ERR_INPUT,
                     "this is a monthly summary, not observations; load the daily export, from "
                     "which Isobar computes the months");
}

static int settle_date_order(struct recognition *r, const struct spelling_evidence *seen,
                             bool is_whole, struct error *err)
{
    enum wx_date_order *order = &r->layout.date_order;
    int votes = MAX(seen->day_first, seen->month_first);
    r->source->has_year_first = !seen->has_year_last;
    if (votes >= VOTES_AGAINST_FORMAT && !(seen->day_first && seen->month_first)) {
        *order = seen->day_first ? WX_DAY_FIRST : WX_MONTH_FIRST;
    } else if (r->hints->date_order) {
        /* Kept even if no date so far needs it, since a rebuild must read later ones alike. */
        *order = r->source->hints.date_order = r->hints->date_order;
    } else if (!votes && !*seen->either_order) {
        *order = (enum wx_date_order)r->format->date_order;
        /* Dates such as 01/01 say nothing, but those further on will. */
        return !*order && !is_whole && seen->has_year_last ? WX_NEEDS_MORE : 0;
    } else if (r->format->date_order && votes < VOTES_AGAINST_FORMAT) {
        *order = r->format->date_order; /* so that one mistyped date cannot turn the file around */
    } else if (seen->day_first != seen->month_first) {
        *order = seen->day_first > seen->month_first ? WX_DAY_FIRST : WX_MONTH_FIRST;
    } else if (!is_whole) {
        return WX_NEEDS_MORE;
    } else {
        return error_set(err, ERR_INPUT,
                         "its dates, such as %s, could have the day or the month first; give "
                         "--date-order dmy or --date-order mdy",
                         *seen->either_order ? seen->either_order : "01/02");
    }
    return 0;
}

static int settle_spelling(struct recognition *r, bool is_whole, struct error *err)
{
    const struct format *format = r->format;
    struct spelling_evidence seen;
    struct wx_layout trial = r->layout;
    spelling_learn(r->found.preamble, &trial, &r->fields, &seen);
    if (seen.has_values)
        return error_set(err, ERR_INPUT,
                         "it has rows above its header, as if it had been sorted with them; move "
                         "the header to the top");

    spelling_learn(r->found.rows, &r->layout, &r->fields, &seen);
    if (!is_whole && (seen.rows < MONTH_ENDS_OF_A_SUMMARY || seen.awaits_midnight))
        return WX_NEEDS_MORE;
    /* Some summaries have the very column names of the daily export. */
    if (format->monthly.count && seen.rows >= MONTH_ENDS_OF_A_SUMMARY &&
        seen.month_ends == seen.rows)
        return refuse_summary(err);

    bool whole_hours = format->day_rule != WX_RULE_NONE && format->day_rule != WX_RULE_REGULAR;
    r->layout.most_fields = MAX(r->layout.most_fields, r->layout.usual_fields);
    r->layout.short_is_minutes = seen.has_long_hours && !whole_hours;
    return settle_date_order(r, &seen, is_whole, err);
}

static struct slice id_in_file_name(const struct format *format, const char *file_name)
{
    regmatch_t groups[2];
    if (!format->id_in_file_name ||
        regexec(format->id_in_file_name, file_name, 2, groups, 0) != 0 || groups[1].rm_so < 0)
        return SLICE("");
    return slice_of(file_name + groups[1].rm_so, (size_t)(groups[1].rm_eo - groups[1].rm_so));
}

static int settle_station(struct recognition *r, const char *file_name, struct slice stated,
                          struct error *err)
{
    struct wx_source *source = r->source;
    struct slice id = stated;
    if (!id.size && !layout_has(&r->layout, ROLE_STATION)) {
        id = r->hints->station ? slice_from(r->hints->station)
                               : id_in_file_name(r->format, file_name);
        if (!id.size)
            return error_set(err, ERR_INPUT,
                             "this %s file does not name its station; give --station ID",
                             r->format->name);
        /* A file's name is not part of its content, so it counts as a hint. */
        source->hints.station = arena_copy(r->arena, id).data;
    }
    source->hints.station_prefix = r->hints->station_prefix;
    if (!id.size)
        return 0;

    const char *prefix = r->hints->station_prefix ? r->hints->station_prefix : "";
    source->station = slice_from(arena_printf(r->arena, "%s%.*s", prefix, SLICE_ARGS(id)));
    const char *fault = wx_station_id_fault(source->station);
    return fault ? error_set(err, ERR_INPUT, "the station id '%s' %s", source->station.data, fault)
                 : 0;
}

static struct slice clock_name(int offset_minutes, struct arena *arena)
{
    int size = abs(offset_minutes);
    return slice_from(size ? arena_printf(arena, "UTC%c%02d:%02d", offset_minutes < 0 ? '-' : '+',
                                          size / 60, size % 60)
                           : "UTC");
}

/* As in "Date/Time (UTC)". */
static bool is_headed_utc(const struct recognition *r, enum role role)
{
    if (!layout_has(&r->layout, role))
        return false;
    const struct heading *heading = &r->found.header.of[r->layout.columns[r->layout.roles[role]]];
    return !strcmp(name_of(heading->unit).text, "utc");
}

static void settle_facts(struct recognition *r, const struct slice preamble[ROLE_COUNT])
{
    const struct format *format = r->format;
    struct slice *facts = r->source->facts.of;
    for (int role = 0; role < DESCRIPTION_COUNT; role++)
        facts[role] = description_read(role, preamble[role], r->arena);

    struct decimal offset_s;
    if (format->agency)
        facts[WX_FACT_AGENCY] = slice_from(format->agency);
    if (format->day_rule != WX_RULE_NONE)
        facts[WX_FACT_DAY_RULE] = slice_from(wx_day_rule_names[format->day_rule]);
    if (r->layout.has_offset)
        facts[WX_FACT_CLOCK] = clock_name(r->layout.offset_minutes, r->arena);
    else if (number_read(preamble[ROLE_UTC_OFFSET], '.', &offset_s) == NUMBER_OK && !offset_s.scale)
        facts[WX_FACT_CLOCK] = clock_name((int)(offset_s.digits % 86400 / 60), r->arena);
    else if (is_headed_utc(r, ROLE_DATE) || is_headed_utc(r, ROLE_HOUR))
        facts[WX_FACT_CLOCK] = clock_name(0, r->arena);
    else if (format->clock)
        facts[WX_FACT_CLOCK] = slice_from(format->clock);
}

static const char *list_ignored(struct recognition *r)
{
    struct buf list = { 0 };
    for (int i = 0; i < r->found.header.count; i++) {
        const struct heading *heading = &r->found.header.of[i];
        if (!heading->used && heading->text.size && !r->format->row_pattern)
            buf_printf(&list, "%s%.*s", list.size ? "; " : "", SLICE_ARGS(heading->text));
    }
    const char *text = arena_copy(r->arena, text_in_utf8(buf_slice(&list), &r->scratch)).data;
    buf_release(&list);
    return text;
}

static int bind_header(struct recognition *r, struct error *err)
{
    if (header_find(&r->found.header, r->format->monthly) >= 0)
        return refuse_summary(err);
    r->layout.format = r->found.format;
    r->layout.separator = r->found.separator;
    r->layout.header_hash = r->found.hash;
    r->layout.most_fields = r->format->rows == ROWS_STATIONS
                                ? MAX_COLUMNS
                                : MAX(r->found.field_count, r->found.header.count);
    bool used_units = false;
    TRY(header_bind(&r->found.header, r->format, r->hints->units, &r->layout, &used_units, err));
    r->source->hints.units = used_units ? r->hints->units : WX_UNITS_UNSTATED;
    return 0;
}

static int recognise(struct recognition *r, const struct wx_formats *formats, const char *file_name,
                     struct slice head, bool is_whole, struct error *err)
{
    struct slice text = wx_text_skip_bom(head);
    int rc =
        header_search(formats, r->hints, text, is_whole, &r->fields, &r->scratch, &r->found, err);
    if (rc != 0)
        return rc;
    r->format = formats->of[r->found.format];
    *r->source = (struct wx_source){
        .hints = { .has_format = true,
                   .is_forced = r->hints->is_forced,
                   .format = r->found.format },
        .rows_offset = head.size - r->found.rows.size,
    };
    TRY(bind_header(r, err));
    if (r->format->rows != ROWS_STATIONS && (rc = settle_spelling(r, is_whole, err)) != 0)
        return rc;

    struct slice preamble[ROLE_COUNT];
    preamble_read(r->found.preamble, r->format, r->layout.separator, &r->fields, &r->scratch,
                  preamble);
    TRY(settle_station(r, file_name, preamble[ROLE_STATION], err));
    settle_facts(r, preamble);
    r->source->ignored = list_ignored(r);
    r->source->layout =
        memcpy(arena_alloc(r->arena, sizeof r->layout), &r->layout, sizeof r->layout);
    return 0;
}

static struct slice whole_lines(struct slice text)
{
    size_t size = text.size;
    while (size && text.data[size - 1] != '\n' && text.data[size - 1] != '\r')
        size--;
    /* A line that is too long already stays, to be refused. */
    return text.size - size > WX_MAX_LINE_BYTES ? text : slice_of(text.data, size);
}

int wx_source_recognise(const struct wx_formats *formats, const char *file_name, struct slice head,
                        bool is_whole, const struct wx_hints *hints, struct arena *arena,
                        struct wx_source *out, struct error *err)
{
    enum { BINARY_SNIFF_BYTES = 1024 };
    if (is_whole && !slice_trim(head).size)
        return error_set(err, ERR_INPUT, "the file is empty");
    if (head.size && memchr(head.data, '\0', MIN(head.size, BINARY_SNIFF_BYTES)))
        return error_set(err, ERR_INPUT, "this is a binary file, not CSV text");
    if (!is_whole) /* its last line is cut short */
        head = whole_lines(head);

    struct recognition *r = xcalloc(1, sizeof *r);
    r->hints = hints;
    r->arena = arena;
    r->source = out;
    int rc = recognise(r, formats, file_name, head, is_whole, err);
    fields_release(&r->fields);
    arena_release(&r->scratch);
    free(r);
    return rc;
}
