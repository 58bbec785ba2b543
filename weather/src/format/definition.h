/* A format, as its file defines it. docs/formats.md explains each key. */
#ifndef WEATHER_FORMAT_DEFINITION_H
#define WEATHER_FORMAT_DEFINITION_H

#include <regex.h>

#include "base/arena.h"
#include "weather/format.h"
#include "weather/source.h"

/* Texts in order of preference. Those that name columns are folded patterns; see names.h. */
struct list {
    const char **items;
    int count;
};

/* What a column holds, other than a variable. The descriptions follow enum wx_fact. */
enum role {
    ROLE_NAME,
    ROLE_LATITUDE,
    ROLE_LONGITUDE,
    ROLE_ALTITUDE,
    ROLE_STATION,
    ROLE_DATE,
    ROLE_YEAR,
    ROLE_MONTH,
    ROLE_DAY,
    ROLE_HOUR,
    ROLE_MINUTE,
    ROLE_ELEMENT, /* in a long format, which variable the row gives */
    ROLE_VALUE,
    ROLE_UTC_OFFSET, /* only in a preamble */
    ROLE_COUNT
};
enum { DESCRIPTION_COUNT = ROLE_STATION };

/* What an agency's flag says of its value, from the gravest down. */
enum flag { FLAG_MISSING, FLAG_FAILED, FLAG_SUSPECT, FLAG_TRACE, FLAG_NONE };

enum rows { ROWS_DAYS, ROWS_TIMES, ROWS_EITHER, ROWS_STATIONS };
enum units_rule { UNITS_FIXED, UNITS_OPTIONAL, UNITS_REQUIRED };

enum { MAX_FLAG_COLUMNS = 2, MAX_RECOGNISERS = 8, MAX_SENTINELS = 12 };

struct variable_definition {
    struct list columns;
    const char *unit;
    struct list missing, trace, calm; /* as written in the file */
    const char *add_1000_below;
    struct list flag_columns, flags[FLAG_NONE];
    int needs_flag;
};

struct format {
    const char *name, *agency, *clock;
    int rows, day_rule, date_order, units; /* enums */
    struct list recognisers[MAX_RECOGNISERS], unless, monthly;
    int recogniser_count;
    struct list columns[ROLE_COUNT], preamble[ROLE_COUNT];
    const char *id_in_name, *id_digits, *fused;
    int numeric_ids;
    struct list header; /* for files without one, which `row_pattern` recognises */
    regex_t *row_pattern, *id_in_file_name;
    struct variable_definition variables[WX_VARIABLE_COUNT];
};

struct wx_formats {
    struct arena arena;
    struct format **of;
    size_t count, capacity, builtin_count;
};

/* The index of the first pattern that matches a folded name, or -1. */
int list_match(struct list patterns, const char *name);

#endif
