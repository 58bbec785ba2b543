/* File formats as data: how to recognise an agency's files and what their columns mean.
 * docs/formats.md describes the text that a format is read from. */
#ifndef WEATHER_FORMAT_H
#define WEATHER_FORMAT_H

#include "base/error.h"
#include "base/slice.h"

/* How readings make a day; see docs/rules.md. */
enum wx_day_rule {
    WX_RULE_NONE, /* the source gives whole days, or follows the station's rule */
    WX_RULE_INMET,
    WX_RULE_HOURLY,
    WX_RULE_HOUR_ENDING,
    WX_RULE_SYNOPTIC,
    WX_RULE_REGULAR,
    WX_RULE_COUNT
};

extern const char *const wx_day_rule_names[WX_RULE_COUNT];

/* Whether a reading at 00:00 is the last of the day before, not the first of its own date. */
static inline bool wx_rule_closes_at_midnight(enum wx_day_rule rule)
{
    return rule == WX_RULE_INMET || rule == WX_RULE_HOUR_ENDING;
}

/* A set of formats, each known by its index. */
struct wx_formats;

/* The built-in formats, which are compiled from configs/formats. */
int wx_formats_new(struct wx_formats **out, struct error *err);
void wx_formats_free(struct wx_formats *formats);

/* Adds a user's format, which is used only when asked for. Returns its index. */
int wx_formats_add(struct wx_formats *formats, const char *name, struct slice text,
                   struct error *err);

/* The index of a built-in format. The error lists their names. */
int wx_formats_find(const struct wx_formats *formats, const char *name, struct error *err);

const char *wx_format_name(const struct wx_formats *formats, int index);

#endif
