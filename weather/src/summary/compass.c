/* Directions by table. With sin, cos and atan2, wind alone would cost a load a tenth of its time.
 */
#include "summary/arithmetic.h"

#include <math.h>
#include <pthread.h>

#include "base/memory.h"

enum { SLOPE_STEPS = 128 }; /* so fine that a step is under one degree wide */

static struct heading_vector whole_degrees[361];
static double rounds_up_at[46];           /* the slope of each angle plus half a degree */
static uint8_t angle_at[SLOPE_STEPS + 1]; /* the rounded angle at the start of each step */

static struct heading_vector vector_at(double degrees)
{
    return (struct heading_vector){ sin(degrees * M_PI / 180), cos(degrees * M_PI / 180) };
}

static void fill_tables(void)
{
    for (int degrees = 1; degrees <= 360; degrees++)
        whole_degrees[degrees] = vector_at(degrees);
    for (int degrees = 0; degrees <= 45; degrees++)
        rounds_up_at[degrees] = tan((degrees + 0.5) * M_PI / 180);
    for (int step = 0; step <= SLOPE_STEPS; step++)
        angle_at[step] = (uint8_t)lround(atan((double)step / SLOPE_STEPS) * 180 / M_PI);
}

void compass_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
}

struct heading_vector compass_vector(wx_value direction)
{
    uint64_t degrees = (uint64_t)direction / WX_ONE;
    bool is_whole = degrees <= 360 && (wx_value)degrees * WX_ONE == direction;
    return is_whole ? whole_degrees[degrees] : vector_at((double)direction / WX_ONE);
}

wx_value resultant_direction(struct resultant sum)
{
    double across = fabs(sum.east), along = fabs(sum.north), longer = MAX(across, along);
    if (longer <= sum.length * 1e-9)
        return WX_NO_VALUE;
    double slope = MIN(across, along) / longer;
    int degrees = angle_at[(int)(slope * SLOPE_STEPS)];
    degrees += slope >= rounds_up_at[degrees];

    /* Unfold the octant. Wind is too changeable for branches. */
    degrees += (across > along) * (90 - 2 * degrees);
    degrees += (sum.north < 0) * (180 - 2 * degrees);
    degrees += (sum.east < 0) * (360 - 2 * degrees);
    return (degrees + (degrees == 0) * 360) * WX_ONE;
}
