/* Means of directions, by table. With sin, cos and atan2, wind alone would cost a load a tenth of
 * its time. */
#ifndef WEATHER_SUMMARY_COMPASS_H
#define WEATHER_SUMMARY_COMPASS_H

#include <math.h>

#include "base/memory.h"
#include "weather/record.h"

enum { SLOPE_STEPS = 128 }; /* so fine that a step is under one degree wide */

struct heading_vector {
    double east, north;
};

/* A sum of vectors, each pointing to where its wind comes from. A zeroed one is empty. */
struct resultant {
    double east, north, length; /* `length` is that of all the parts */
};

extern struct compass {
    struct heading_vector whole_degrees[361];
    double rounds_up_at[46];           /* the slope of each angle plus half a degree */
    uint8_t angle_at[SLOPE_STEPS + 1]; /* the rounded angle at the start of each step */
} wx_compass;

/* Fills the tables, once. Call it before the rest. */
void compass_prepare(void);

struct heading_vector compass_exact_vector(double degrees);

/* The unit vector of a direction in degrees. That of a calm, which is 0, has no length. */
static inline struct heading_vector compass_vector(wx_value direction)
{
    uint64_t degrees = (uint64_t)direction / WX_ONE;
    bool is_whole = degrees <= 360 && (wx_value)degrees * WX_ONE == direction;
    return is_whole ? wx_compass.whole_degrees[degrees]
                    : compass_exact_vector((double)direction / WX_ONE);
}

static inline void resultant_add(struct resultant *sum, struct heading_vector unit, double length)
{
    sum->east += unit.east * length;
    sum->north += unit.north * length;
    sum->length += length;
}

/* To a whole degree from 1 to 360, or WX_NO_VALUE if the parts cancel. */
static inline wx_value resultant_direction(struct resultant sum)
{
    double across = fabs(sum.east), along = fabs(sum.north), longer = MAX(across, along);
    if (longer <= sum.length * 1e-9)
        return WX_NO_VALUE;
    double slope = MIN(across, along) / longer;
    int degrees = wx_compass.angle_at[(int)(slope * SLOPE_STEPS)];
    degrees += slope >= wx_compass.rounds_up_at[degrees];

    /* Unfold the octant. Wind is too changeable for branches. */
    degrees += (across > along) * (90 - 2 * degrees);
    degrees += (sum.north < 0) * (180 - 2 * degrees);
    degrees += (sum.east < 0) * (360 - 2 * degrees);
    return (degrees + (degrees == 0) * 360) * WX_ONE;
}

#endif
