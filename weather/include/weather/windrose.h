/* Wind roses: how often, and how hard, the wind comes from each direction. */
#ifndef WEATHER_WINDROSE_H
#define WEATHER_WINDROSE_H

#include <stdbool.h>
#include <stdint.h>

/* Speed classes are WX_ROSE_CLASS_WIDTH m/s wide, from 0; the last has no top. */
enum { WX_ROSE_MAX_SECTORS = 36, WX_ROSE_CLASSES = 6, WX_ROSE_CLASS_WIDTH = 2 };

struct wx_rose_sector {
    int64_t count;                    /* with a speed or without */
    int64_t classes[WX_ROSE_CLASSES]; /* of those with one */
};

/* Set `sector_count` and zero the rest. Sector 0 is centred on north; the others follow clockwise,
 * each holding the direction at which it starts. */
struct wx_rose {
    int sector_count;
    struct wx_rose_sector sectors[WX_ROSE_MAX_SECTORS];
    int64_t count;      /* every reading */
    int64_t calms;      /* reported as such, or of speed 0 */
    int64_t undirected; /* a wind with a speed but no direction */
    int64_t speed_count, vector_count;
    double speed_sum;
    double east, north;           /* sums of the vectors that point to where the wind is from */
    double unit_east, unit_north; /* the same, with every direction counting alike */
};

/* Either value may be NAN, for missing. A reading with nothing at all is ignored. */
void wx_rose_add(struct wx_rose *rose, double direction, double speed, bool calm);

/* What is undefined is NAN. */
struct wx_rose_summary {
    double mean_speed; /* calms included */
    /* The mean vector. Without any speeds it has only a direction. */
    double vector_direction, vector_speed;
    /* The commonest sector's centre, if it holds 1.6 times an even share of the readings that have
     * a direction: over 20% of them, with 8 sectors. */
    double prevailing_direction;
};

struct wx_rose_summary wx_rose_summarise(const struct wx_rose *rose);

#endif
