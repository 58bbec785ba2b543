/* Invented weather, written as INMET exports that of its conventional stations: for trying Isobar,
 * for tests and for benchmarks. As in real archives, there are gaps; one row in a thousand is
 * written twice; and one in a thousand holds an impossible value. */
#ifndef WEATHER_SAMPLE_H
#define WEATHER_SAMPLE_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

enum {
    WX_SAMPLE_FIRST_YEAR = 1961,
    WX_SAMPLE_FIRST_STATION = 90001, /* ids count up from here, clear of INMET's own */
    WX_SAMPLE_MAX_YEARS = 400,
    WX_SAMPLE_MAX_STATIONS = 1000000,
};

/* Every order holds the same lines. */
enum wx_sample_order { WX_SAMPLE_BY_STATION, WX_SAMPLE_BY_TIME, WX_SAMPLE_SHUFFLED };

enum wx_sample_gaps {
    WX_SAMPLE_GAPS_RARE,   /* most years are complete */
    WX_SAMPLE_GAPS_COMMON, /* as in INMET's whole archive: outages, and years without a sensor */
};

struct wx_sample {
    int stations, years; /* from 1 to the maxima above */
    /* Distinct rows in all. Each station then covers its share of them, somewhere within the
     * years. Zero means that every station covers all the years. */
    uint64_t rows;
    uint64_t seed;
    enum wx_sample_order order;
    enum wx_sample_gaps gaps;
};

/* Writes the observations, in constant memory. Fails with ERR_USAGE if the rows do not fit. */
int wx_sample_write(const struct wx_sample *sample, FILE *out, struct error *err);

/* Writes the stations' names and positions, as an INMET catalogue. */
int wx_sample_write_catalogue(const struct wx_sample *sample, FILE *out, struct error *err);

#endif
