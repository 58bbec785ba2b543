/* "Did you mean ...?" */
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include "base/slice.h"

/* How many slips of the finger turn `typed` into `word`, without regard to ASCII case, or -1 if
 * too many for it to be what was meant. The start of a word is one slip. */
int suggest_distance(struct slice typed, struct slice word);

/* Finds the nearest of the words shown to it. Set `typed` and leave the rest zero. */
struct suggestion {
    struct slice typed;
    const char *best; /* NULL while none is near */
    int distance;
};

void suggest_consider(struct suggestion *suggestion, const char *word);

#endif
