#include "format/header.h"

#include "base/checksum.h"
#include "base/memory.h"
#include "parse/time.h"

uint64_t header_hash(const struct fields *fields)
{
    uint64_t hash = 0;
    for (int i = 0; i < MIN(fields->count, MAX_COLUMNS); i++) {
        struct name name = name_of(fields->of[i]);
        if (name.text[0])
            hash += checksum64(slice_from(name.text)) * (2 * (uint64_t)i + 1);
    }
    return hash;
}

static void heading_set(struct heading *heading, struct slice text)
{
    struct slice label;
    name_split_unit(text, &label, &heading->unit);
    heading->text = text;
    heading->whole = name_of(text);
    heading->label = name_of(label);
    heading->below = heading->first = SLICE("");
    heading->used = false;
}

struct header header_of(const struct slice *names, int count, struct arena *arena)
{
    count = MIN(count, MAX_COLUMNS);
    while (count > 0 && !names[count - 1].size)
        count--;
    /* One to spare, for header_unfuse. */
    struct header header = { ARENA_ARRAY(arena, struct heading, (size_t)count + 1), count };
    for (int i = 0; i < count; i++)
        heading_set(&header.of[i], arena_copy(arena, names[i]));
    return header;
}

static bool heading_matches(const struct heading *heading, const char *pattern)
{
    return name_matches(pattern, heading->whole.text) ||
           (heading->unit.size && name_matches(pattern, heading->label.text));
}

int header_find(const struct header *header, struct list patterns)
{
    for (int p = 0; p < patterns.count; p++)
        for (int i = 0; i < header->count; i++)
            if (!header->of[i].used && heading_matches(&header->of[i], patterns.items[p]))
                return i;
    return -1;
}

static bool has_all(const struct header *header, struct list patterns)
{
    for (int p = 0; p < patterns.count; p++)
        if (header_find(header, (struct list){ &patterns.items[p], 1 }) < 0)
            return false;
    return true;
}

int header_score(const struct header *header, const struct format *format, bool is_forced)
{
    bool recognised = is_forced;
    for (int i = 0; i < format->recogniser_count && !recognised; i++)
        recognised = has_all(header, format->recognisers[i]);
    if (!recognised || (!is_forced && header_find(header, format->unless) >= 0))
        return 0;

    int columns[ROLE_COUNT], roles = 0, variables = header_find(header, format->monthly) >= 0;
    bool has[ROLE_COUNT];
    for (int role = 0; role < ROLE_COUNT; role++) {
        columns[role] = header_find(header, format->columns[role]);
        roles += has[role] = columns[role] >= 0;
    }
    roles -= has[ROLE_HOUR] && columns[ROLE_HOUR] == columns[ROLE_DATE]; /* `time` may be either */
    for (int id = 0; id < WX_VARIABLE_COUNT; id++)
        variables += header_find(header, format->variables[id].columns) >= 0;

    if (format->rows == ROWS_STATIONS)
        return has[ROLE_STATION] ? roles : 0;
    bool has_date = has[ROLE_DATE] || (has[ROLE_YEAR] && has[ROLE_MONTH] && has[ROLE_DAY]);
    bool has_values = variables || (has[ROLE_ELEMENT] && has[ROLE_VALUE]);
    return has_date && has_values ? roles + variables : 0;
}

void header_unfuse(struct header *header, const struct format *format, struct arena *arena)
{
    if (!format->fused)
        return;
    struct name first = name_of(slice_from(format->fused));
    size_t size = strlen(first.text);
    for (int i = 0; i < header->count; i++) {
        if (strncmp(header->of[i].whole.text, first.text, size) != 0)
            continue;
        const char *second = header->of[i].whole.text + size;
        for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
            if (list_match(format->variables[id].columns, second) < 0)
                continue;
            struct slice second_text = arena_copy(arena, slice_from(second));
            memmove(&header->of[i + 1], &header->of[i],
                    (size_t)(header->count++ - i) * sizeof *header->of);
            heading_set(&header->of[i], slice_from(format->fused));
            heading_set(&header->of[i + 1], second_text);
            return;
        }
    }
}

/* The columns that a format found in a header, before they are given positions. */
struct binding {
    int roles[ROLE_COUNT];
    int variables[WX_VARIABLE_COUNT], flags[WX_VARIABLE_COUNT][MAX_FLAG_COLUMNS];
};

/* Finds a column and marks it as used. */
static int claim(struct header *header, struct list patterns, int *column, struct error *err)
{
    *column = header_find(header, patterns);
    if (*column < 0)
        return 0;
    struct heading *heading = &header->of[*column];
    heading->used = true;
    for (int i = *column + 1; i < header->count; i++)
        if (!strcmp(header->of[i].whole.text, heading->whole.text))
            return error_set(err, ERR_INPUT, "columns %d and %d are both named '%.*s'", *column + 1,
                             i + 1, SLICE_ARGS(heading->text));
    return 0;
}

/* In `year,month,day,time`, the column that might have held the date holds only the hour. */
static bool is_date_in_parts(const struct header *header, const struct format *format)
{
    for (int role = ROLE_YEAR; role <= ROLE_DAY; role++)
        if (header_find(header, format->columns[role]) < 0)
            return false;
    int date = header_find(header, format->columns[ROLE_DATE]);
    return date >= 0 && !clock_read(header->of[date].first, false, &(struct written_clock){ 0 });
}

static bool starts_with_date_and_time(const struct heading *heading)
{
    struct written_date written;
    return !date_read(heading->first, WX_DAY_FIRST, &written) &&
           memchr(written.rest.data, ':', written.rest.size);
}

/* In `timestamp,date`, the rows may be readings, or days that were typed in at those times. */
static int check_one_date(const struct header *header, const struct format *format,
                          const struct binding *found, struct error *err)
{
    int date = found->roles[ROLE_DATE], other = header_find(header, format->columns[ROLE_DATE]);
    if (date < 0 || other < 0 || found->roles[ROLE_HOUR] >= 0 ||
        starts_with_date_and_time(&header->of[date]) ||
        !starts_with_date_and_time(&header->of[other]))
        return 0;
    return error_set(err, ERR_INPUT,
                     "columns '%.*s' and '%.*s' could each give a row's time; rename one of them",
                     SLICE_ARGS(header->of[date].text), SLICE_ARGS(header->of[other].text));
}

static int find_columns(struct header *header, const struct format *format, struct binding *found,
                        struct error *err)
{
    for (int role = 0; role < ROLE_COUNT; role++) {
        found->roles[role] = -1;
        if (role != ROLE_DATE || !is_date_in_parts(header, format))
            TRY(claim(header, format->columns[role], &found->roles[role], err));
    }
    TRY(check_one_date(header, format, found, err));

    for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
        const struct variable_definition *variable = &format->variables[id];
        for (int i = 0; i < MAX_FLAG_COLUMNS; i++) {
            bool named = i < variable->flag_columns.count;
            found->flags[id][i] =
                named ? header_find(header, (struct list){ &variable->flag_columns.items[i], 1 })
                      : -1;
        }
        found->variables[id] = -1;
        if (found->roles[ROLE_ELEMENT] >= 0)
            found->variables[id] = variable->columns.count ? found->roles[ROLE_VALUE] : -1;
        else if (!variable->needs_flag || found->flags[id][0] >= 0)
            TRY(claim(header, variable->columns, &found->variables[id], err));
    }

    /* Only now, as variables may share a flag column. */
    for (int id = 0; id < WX_VARIABLE_COUNT; id++)
        for (int i = 0; i < MAX_FLAG_COLUMNS; i++)
            if (found->variables[id] >= 0 && found->flags[id][i] >= 0)
                header->of[found->flags[id][i]].used = true;
    return 0;
}

static int assign_positions(const struct header *header, struct wx_layout *layout,
                            struct error *err)
{
    layout->column_count = header->count;
    for (int column = 0; column < header->count; column++) {
        if (layout_is_wide(layout) && !header->of[column].used)
            continue;
        if (layout->position_count == MAX_POSITIONS)
            return error_set(err, ERR_LIMIT, "a format can use at most %d columns", MAX_POSITIONS);
        layout->columns[layout->position_count++] = (uint16_t)column;
    }
    return 0;
}

static uint8_t position_of(const struct wx_layout *layout, int column)
{
    for (int position = 0; position < layout->position_count; position++)
        if (layout->columns[position] == column)
            return (uint8_t)position;
    return NOWHERE;
}

/* A unit that the file states comes first, then the user's word, then the format's. Returns whether
 * the user's word counted. */
static int choose_unit(const struct heading *heading, const struct format *format, int variable,
                       enum wx_units units, struct slice *unit, struct error *err)
{
    const struct variable_definition *definition = &format->variables[variable];
    /* A pattern that matches the whole name covers its unit, unless that is a symbol such as %. */
    bool is_symbol = !strcmp(heading->whole.text, heading->label.text);
    if (heading->unit.size &&
        (is_symbol || list_match(definition->columns, heading->whole.text) < 0)) {
        *unit = heading->unit;
        return 0;
    }
    *unit = slice_from(definition->unit ? definition->unit : wx_variables[variable].unit);
    if (format->units == UNITS_FIXED)
        return 0;
    if (heading->below.size && !slice_equal(heading->below, SLICE("-"))) {
        *unit = heading->below;
        return 0;
    }
    if (!unit_in_us(variable))
        return 0;
    if (units == WX_UNITS_US)
        *unit = slice_from(unit_in_us(variable));
    else if (units == WX_UNITS_UNSTATED && format->units == UNITS_REQUIRED)
        return error_set(
            err, ERR_INPUT,
            "this %s file does not state its units; give --units metric or --units us, "
            "or --units tenths if it writes 25.3 °C as 253",
            format->name);
    return units > WX_UNITS_METRIC || format->units == UNITS_REQUIRED;
}

int header_bind(struct header *header, const struct format *format, enum wx_units units,
                struct wx_layout *layout, bool *used_units, struct error *err)
{
    struct binding found;
    TRY(find_columns(header, format, &found, err));
    TRY(assign_positions(header, layout, err));
    for (int role = 0; role < ROLE_COUNT; role++)
        layout->roles[role] = position_of(layout, found.roles[role]);

    for (int position = 0; position < layout->position_count; position++) {
        const struct heading *heading = &header->of[layout->columns[position]];
        for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
            if (found.variables[id] != layout->columns[position])
                continue;
            struct slot *slot = &layout->slots[layout->slot_count++];
            slot->variable = (uint8_t)id;
            slot->position = (uint8_t)position;
            memcpy(slot->title, heading->text.data,
                   MIN(heading->text.size, sizeof slot->title - 1));
            for (int i = 0; i < MAX_FLAG_COLUMNS; i++)
                slot->flag_positions[i] = position_of(layout, found.flags[id][i]);

            struct slice unit;
            int by_hint = choose_unit(heading, format, id, units, &unit, err);
            TRY(by_hint);
            *used_units |= by_hint;
            if (conversion_find(unit, id, &slot->conversion, err) < 0)
                return error_prefix(err, ERR_INPUT, "column '%.*s'", SLICE_ARGS(heading->text));
            if (by_hint && units == WX_UNITS_TENTHS && !format->variables[id].unit)
                slot->conversion.denominator *= 10;
        }
    }
    return 0;
}
