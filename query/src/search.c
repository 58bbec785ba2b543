#include "search.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "query/text.h"

enum { MOST_WORDS = 16 };

/* How many slips `word` is from occurring in `text`, or -1 for too many. */
static int count_slips(struct slice word, struct slice text)
{
    if (memmem(text.data, text.size, word.data, word.size))
        return 0;
    int fewest = -1;
    while (text.size) {
        int slips = suggest_distance(word, slice_cut(&text, ' '));
        if (slips >= 0 && (fewest < 0 || slips < fewest))
            fewest = slips;
    }
    return fewest;
}

/* INMET's names end in their state, which nobody types. */
static const char *without_state(const char *name, struct arena *arena)
{
    const char *dash = strstr(name, " - ");
    return dash ? arena_copy(arena, slice_of(name, (size_t)(dash - name))).data : name;
}

static struct search_match match_station(const struct query_station *station, const char *wanted,
                                         struct arena *scratch)
{
    const char *full_name = station->name ? station->name : station->id;
    const char *id = query_fold(station->id, scratch), *name = query_fold(full_name, scratch);
    struct slice words = slice_from(wanted);
    if (slice_starts_with(slice_from(id), words) || slice_starts_with(slice_from(name), words)) {
        bool exact = !strcmp(id, wanted) || !strcmp(name, wanted) ||
                     !strcmp(query_fold(without_state(full_name, scratch), scratch), wanted);
        return (struct search_match){ station, exact && *wanted ? SEARCH_EXACT : SEARCH_START, 0 };
    }

    struct slice both = slice_from(arena_printf(scratch, "%s %s", id, name));
    int total = 0;
    for (int count = 0; words.size; count++) {
        int slips = count_slips(slice_cut(&words, ' '), both);
        if (slips < 0 || count == MOST_WORDS)
            return (struct search_match){ station, SEARCH_NONE, 0 };
        total += slips;
    }
    return (struct search_match){ station, total ? SEARCH_MISSPELT : SEARCH_WORDS, total };
}

static int compare_matches(const void *left, const void *right)
{
    const struct search_match *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return strcmp(a->station->id, b->station->id);
}

void search_sort(struct search_match *matches, size_t count)
{
    qsort(matches, count, sizeof *matches, compare_matches);
}

struct search_match *search_stations(const struct query_station *stations, size_t *count,
                                     const char *text, struct arena *arena)
{
    struct search_match *matches = ARENA_ARRAY(arena, struct search_match, *count);
    const char *wanted = query_fold(text, arena);
    bool only_marks = !*wanted && slice_trim(slice_from(text)).size;
    struct arena scratch = { 0 };
    size_t found = 0;
    for (size_t i = 0; i < *count && !only_marks; i++) {
        matches[found] = match_station(&stations[i], wanted, &scratch);
        matches[found].order += stations[i].rows ? 0 : 0.5; /* those with data first */
        found += matches[found].rank != SEARCH_NONE;
        arena_reset(&scratch);
    }
    arena_release(&scratch);
    search_sort(matches, found);
    *count = found;
    return matches;
}
