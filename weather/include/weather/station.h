/* What is known of a station, apart from its observations. */
#ifndef WEATHER_STATION_H
#define WEATHER_STATION_H

#include "base/bytes.h"

enum { WX_MAX_STATION_BYTES = 64 };

enum wx_fact {
    /* Descriptions: the latest source to give one wins. */
    WX_FACT_NAME,
    WX_FACT_LATITUDE,
    WX_FACT_LONGITUDE,
    WX_FACT_ALTITUDE,
    /* Identity: all the sources that give one must agree. */
    WX_FACT_AGENCY,
    WX_FACT_CLOCK,
    WX_FACT_DAY_RULE,
    WX_FACT_COUNT
};

extern const char *const wx_fact_names[WX_FACT_COUNT];

/* UTF-8 text, borrowed; empty where unknown. */
struct wx_facts {
    struct slice of[WX_FACT_COUNT];
};

void wx_facts_write(struct buf *out, const struct wx_facts *facts);
struct wx_facts wx_facts_read(struct reader *in);

/* Adds what a later source says. Fails with ERR_REFUSED if it speaks of another station. */
int wx_facts_merge(struct wx_facts *known, const struct wx_facts *later, struct error *err);

/* Why `id` cannot be a station's id, or NULL if it can. */
const char *wx_station_id_fault(struct slice id);

#endif
