#include "weather/windrose.h"

#include <math.h>

static void add_direction(struct wx_rose *rose, double direction, double speed)
{
    int place = (int)floor(direction * rose->sector_count / 360 + 0.5) % rose->sector_count;
    double east = sin(direction * M_PI / 180);
    double north = cos(direction * M_PI / 180);
    rose->sectors[place].count++;
    rose->unit_east += east;
    rose->unit_north += north;
    if (isnan(speed))
        return;
    rose->sectors[place].classes[(int)fmin(speed / WX_ROSE_CLASS_WIDTH, WX_ROSE_CLASSES - 1)]++;
    rose->east += speed * east;
    rose->north += speed * north;
    rose->vector_count++;
}

void wx_rose_add(struct wx_rose *rose, double direction, double speed, bool calm)
{
    if (calm || speed == 0) {
        speed = 0;
        rose->calms++;
        rose->vector_count++;
    } else if (!isnan(direction)) {
        add_direction(rose, direction, speed);
    } else if (!isnan(speed)) {
        rose->undirected++;
    } else {
        return;
    }
    rose->count++;
    if (!isnan(speed)) {
        rose->speed_sum += speed;
        rose->speed_count++;
    }
}

/* North is 360. Vectors that cancel, but for rounding, have no direction. */
static double direction_of(double east, double north, int64_t count)
{
    if (hypot(east, north) <= 1e-9 * (double)count)
        return NAN;
    double degrees = atan2(east, north) * 180 / M_PI;
    return degrees < 0.5 ? degrees + 360 : degrees;
}

struct wx_rose_summary wx_rose_summarise(const struct wx_rose *rose)
{
    int commonest = 0;
    for (int i = 1; i < rose->sector_count; i++)
        if (rose->sectors[i].count > rose->sectors[commonest].count)
            commonest = i;
    int64_t directed = rose->count - rose->calms - rose->undirected;
    struct wx_rose_summary summary = { NAN, NAN, NAN, NAN };
    if (5 * rose->sectors[commonest].count * rose->sector_count > 8 * directed)
        summary.prevailing_direction = commonest ? 360.0 * commonest / rose->sector_count : 360;

    if (rose->speed_count > rose->calms || directed == 0)
        summary.mean_speed = rose->speed_sum / (double)rose->speed_count;
    if (rose->vector_count > rose->calms) {
        summary.vector_direction = direction_of(rose->east, rose->north, directed);
        summary.vector_speed = hypot(rose->east, rose->north) / (double)rose->vector_count;
    } else {
        summary.vector_direction = direction_of(rose->unit_east, rose->unit_north, directed);
    }
    return summary;
}
