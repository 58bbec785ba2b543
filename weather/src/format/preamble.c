/* A preamble has lines of `Key: value` or `Key,value`, or is a small table of its own. */
#include "format/preamble.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/memory.h"
#include "format/names.h"
#include "parse/number.h"
#include "weather/text.h"

static bool is_ascii(struct slice text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!isascii(text.data[i]))
            return false;
    return true;
}

struct slice text_in_utf8(struct slice text, struct arena *arena)
{
    if (is_ascii(text))
        return text;
    struct buf utf8 = { 0 };
    wx_text_to_utf8(text, &utf8);
    text = arena_copy(arena, buf_slice(&utf8));
    buf_release(&utf8);
    return text;
}

struct slice description_read(enum role role, struct slice text, struct arena *arena)
{
    static const int64_t bounds[] = {
        [ROLE_LATITUDE] = 90, [ROLE_LONGITUDE] = 360, [ROLE_ALTITUDE] = 9000
    };
    enum { LOWEST_LAND_M = -450, MAX_NAME = 200 };

    text = slice_trim(text);
    if (role == ROLE_NAME)
        return text.size <= MAX_NAME ? arena_copy(arena, text_in_utf8(text, arena)) : SLICE("");

    /* Nobody writes a thousands mark in a coordinate, so either mark is the decimal one. */
    struct decimal number;
    int64_t whole;
    char mark = text.size && memchr(text.data, ',', text.size) ? ',' : '.';
    if (number_read(text, mark, &number) != NUMBER_OK || !decimal_rescale(number, 0, &whole) ||
        llabs(whole) > bounds[role] || whole < LOWEST_LAND_M)
        return SLICE("");
    char plain[DECIMAL_TEXT_BYTES];
    return arena_copy(arena, slice_of(plain, decimal_print(number, plain)));
}

static int role_named(const struct format *format, struct slice key)
{
    struct name name = name_of(key);
    for (int role = 0; role < ROLE_COUNT; role++)
        if (list_match(format->preamble[role], name.text) >= 0)
            return role;
    return -1;
}

/* Without the quotes and separators that a spreadsheet puts around it. */
static struct slice bare(struct slice value)
{
    static const char wrapping[] = " \t\",;";
    while (value.size && strchr(wrapping, value.data[0]))
        value = slice_skip(value, 1);
    while (value.size && strchr(wrapping, value.data[value.size - 1]))
        value.size--;
    return value;
}

/* Reads a line of keys and the line of values under it, if that is what they are. */
static bool read_table(struct slice line, struct slice next, const struct format *format,
                       char separator, struct fields *fields, struct arena *arena,
                       struct slice values[ROLE_COUNT])
{
    int columns[ROLE_COUNT], keys = 0;
    memset(columns, -1, sizeof columns);
    fields_split(fields, line, separator);
    for (int i = 0; i < MIN(fields->count, MAX_COLUMNS); i++) {
        int role = role_named(format, fields->of[i]);
        if (role >= 0) {
            columns[role] = i;
            keys++;
        }
    }
    if (keys < 3)
        return false;
    fields_split(fields, next, separator);
    for (int role = 0; role < ROLE_COUNT; role++)
        if (columns[role] >= 0 && columns[role] < fields->count)
            values[role] = arena_copy(arena, fields->of[columns[role]]);
    return true;
}

static void read_lines(struct slice rest, const struct format *format, char separator,
                       struct fields *fields, struct arena *arena, struct slice values[ROLE_COUNT])
{
    memset(values, 0, ROLE_COUNT * sizeof *values);
    while (rest.size) {
        struct slice line = line_cut(&rest), after = rest;
        if (read_table(line, line_cut(&after), format, separator, fields, arena, values)) {
            rest = after;
            continue;
        }
        size_t key_size = 0;
        while (key_size < line.size && line.data[key_size] != ':' &&
               line.data[key_size] != separator)
            key_size++;
        int role = key_size < line.size ? role_named(format, slice_of(line.data, key_size)) : -1;
        if (role >= 0 && !values[role].size)
            values[role] = arena_copy(arena, bare(slice_skip(line, key_size + 1)));
    }
}

/* Takes the id out of a name such as "SANTA MARIA - RS (OMM: 83936)". */
static void split_name(const char *marker, struct slice values[ROLE_COUNT])
{
    struct slice name = values[ROLE_NAME];
    const char *found = name.size ? memmem(name.data, name.size, marker, strlen(marker)) : NULL;
    if (!found)
        return;
    values[ROLE_NAME].size = (size_t)(found - name.data);
    struct slice rest = slice_skip(name, values[ROLE_NAME].size + strlen(marker));
    values[ROLE_STATION] = slice_trim(slice_cut(&rest, ')'));
}

void preamble_read(struct slice text, const struct format *format, char separator,
                   struct fields *fields, struct arena *arena, struct slice values[ROLE_COUNT])
{
    read_lines(text, format, separator, fields, arena, values);
    /* A name alone is too short to tell its encoding by. */
    if (!is_ascii(values[ROLE_NAME]) || !is_ascii(values[ROLE_STATION]))
        read_lines(text_in_utf8(text, arena), format, separator, fields, arena, values);
    if (format->id_in_name)
        split_name(format->id_in_name, values);
}
