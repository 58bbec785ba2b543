/* A format applied to one file's header: where each thing is, and how it is spelled. */
#ifndef WEATHER_FORMAT_LAYOUT_H
#define WEATHER_FORMAT_LAYOUT_H

#include "format/definition.h"
#include "format/unit.h"
#include "parse/lines.h"

/* A line's fields are found by position, one bit each in a word. In most files a position is the
 * column's index. In a wider one, only the columns that are used have positions. */
enum { MAX_POSITIONS = 56, NOWHERE = 63 };

/* One variable of the file. */
struct slot {
    struct conversion conversion;
    uint8_t variable, position, flag_positions[MAX_FLAG_COLUMNS];
    char title[44]; /* the start of the column's name, for messages */
};

/* Plain data, zeroed before it is filled, so layouts can be compared and sent as bytes. */
struct wx_layout {
    int format;
    int column_count; /* up to the last that has a name */
    int usual_fields; /* of its first rows; 0 if unknown */
    int most_fields;  /* a row with more has had its values shifted by a stray separator */
    uint64_t header_hash;
    char separator;
    char decimal_mark; /* 0 if unknown */
    bool short_is_minutes, bare_date_is_midnight, has_offset;
    int offset_minutes;
    enum wx_date_order date_order;
    uint8_t roles[ROLE_COUNT]; /* positions */
    int slot_count;
    struct slot slots[WX_VARIABLE_COUNT]; /* by position */
    uint16_t columns[MAX_POSITIONS];      /* the column at each position */
    int position_count;
};

static inline bool layout_has(const struct wx_layout *layout, enum role role)
{
    return layout->roles[role] != NOWHERE;
}

static inline bool layout_is_wide(const struct wx_layout *layout)
{
    return layout->column_count >= MAX_POSITIONS;
}

/* The field at a position of a split line; empty if there is none. */
static inline struct slice layout_field(const struct wx_layout *layout, const struct fields *fields,
                                        int position)
{
    bool exists = position != NOWHERE && layout->columns[position] < fields->count;
    return exists ? fields->of[layout->columns[position]] : SLICE("");
}

/* Identifies a header line, however it is quoted or padded. */
uint64_t header_hash(const struct fields *fields);

#endif
