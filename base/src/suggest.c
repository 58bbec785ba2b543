#include "base/suggest.h"

#include <ctype.h>

#include "base/memory.h"

enum { LONGEST_WORD = 64 };

static bool same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, substitutions and swaps of neighbours. */
static int edit_distance(struct slice a, struct slice b)
{
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            int best = (int)MAX(i, j);
            if (i && j) {
                best = cost[i - 1][j - 1] + !same(a.data[i - 1], b.data[j - 1]);
                best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && same(a.data[i - 1], b.data[j - 2]) &&
                same(a.data[i - 2], b.data[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a.size][b.size];
}

int suggest_distance(struct slice typed, struct slice word)
{
    if (typed.size > LONGEST_WORD || word.size > LONGEST_WORD)
        return -1;
    if (typed.size >= 3 && typed.size < word.size && slice_starts_with(word, typed))
        return 1;
    int distance = edit_distance(typed, word);
    return distance <= (int)(typed.size + 1) / 3 ? distance : -1;
}

void suggest_consider(struct suggestion *suggestion, const char *word)
{
    int distance = suggest_distance(suggestion->typed, slice_from(word));
    if (distance >= 0 && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = word;
        suggestion->distance = distance;
    }
}
