/* Finding stations by what people type. */
#ifndef QUERY_SEARCH_H
#define QUERY_SEARCH_H

#include "query/station.h"

/* From the best. None of them minds case, accents or punctuation. */
enum search_rank {
    SEARCH_EXACT,    /* the id or the name, which may lack an ending such as " - RS" */
    SEARCH_START,    /* the start of either */
    SEARCH_WORDS,    /* every word occurs in them */
    SEARCH_MISSPELT, /* every word occurs, or is a slip or two from one that does */
    SEARCH_NONE,
};

struct search_match {
    const struct query_station *station;
    enum search_rank rank;
    double order; /* within a rank, from the lowest */
};

/* Returns the stations that match at all, from the best, and sets `count` to their number. */
struct search_match *search_stations(const struct query_station *stations, size_t *count,
                                     const char *text, struct arena *arena);

/* By rank, then order, then id. */
void search_sort(struct search_match *matches, size_t count);

#endif
