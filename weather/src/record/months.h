/* Ascending stamps, divided into calendar months. */
#ifndef WEATHER_RECORD_MONTHS_H
#define WEATHER_RECORD_MONTHS_H

#include "base/arena.h"
#include "weather/calendar.h"

struct month {
    uint32_t end; /* the index after its last stamp; it starts where the month before ends */
    int year, number, length;
    wx_day first_day;
};

/* Only those that have a stamp. */
struct months {
    struct month *of;
    size_t count;
};

struct months months_of(const wx_stamp *stamps, size_t count, struct arena *arena);

#endif
