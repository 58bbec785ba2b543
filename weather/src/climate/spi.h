#ifndef WEATHER_CLIMATE_SPI_H
#define WEATHER_CLIMATE_SPI_H

#include "base/arena.h"
#include "weather/normals.h"

/* Sets out[i] to the Standardised Precipitation Index of the `span` months that end with month i.
 * `totals` holds whole years. It is NAN where a month is missing, or where the calendar month has
 * too few base years, or too few wet ones to judge a wet total by. Fails with ERR_INPUT if every
 * calendar month has too few. */
int spi_of(struct wx_series totals, int span, struct wx_base base, struct arena *arena, double *out,
           struct error *err);

#endif
