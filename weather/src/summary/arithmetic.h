/* Means of numbers and of directions, rounded as they are stored. */
#ifndef WEATHER_SUMMARY_ARITHMETIC_H
#define WEATHER_SUMMARY_ARITHMETIC_H

#include "base/decimal.h"
#include "weather/record.h"

static inline wx_value mean_of(wx_value sum, int count)
{
    const wx_value step = WX_ONE / 10000;
    return divide_rounded(sum, count * step) * step;
}

/* A sum of vectors, each pointing to where its wind comes from. A zeroed one is empty. */
struct resultant {
    double east, north, length; /* `length` is that of all the parts */
};

struct heading_vector {
    double east, north;
};

/* Call before the others. */
void compass_prepare(void);

/* The unit vector of a direction in degrees. That of a calm, which is 0, has no length. */
struct heading_vector compass_vector(wx_value direction);

static inline void resultant_add(struct resultant *sum, struct heading_vector unit, double length)
{
    sum->east += unit.east * length;
    sum->north += unit.north * length;
    sum->length += length;
}

/* To a whole degree from 1 to 360, or WX_NO_VALUE if the parts cancel. */
wx_value resultant_direction(struct resultant sum);

#endif
