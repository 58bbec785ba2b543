#include "summary/compass.h"

#include <pthread.h>

struct compass wx_compass;

struct heading_vector compass_exact_vector(double degrees)
{
    return (struct heading_vector){ sin(degrees * M_PI / 180), cos(degrees * M_PI / 180) };
}

static void fill_tables(void)
{
    for (int degrees = 1; degrees <= 360; degrees++)
        wx_compass.whole_degrees[degrees] = compass_exact_vector(degrees);
    for (int degrees = 0; degrees <= 45; degrees++)
        wx_compass.rounds_up_at[degrees] = tan((degrees + 0.5) * M_PI / 180);
    for (int step = 0; step <= SLOPE_STEPS; step++)
        wx_compass.angle_at[step] = (uint8_t)lround(atan((double)step / SLOPE_STEPS) * 180 / M_PI);
}

void compass_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
}
