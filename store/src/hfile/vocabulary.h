/* The qualifiers and key patterns of one HFile, which its packed blocks name by number. */
#ifndef STORE_HFILE_VOCABULARY_H
#define STORE_HFILE_VOCABULARY_H

#include "base/arena.h"
#include "hfile/numbers.h"
#include "hfile/pattern.h"

/* Small, since opening a file reads them all. What does not fit takes the general layout. */
enum { VOCABULARY_MAX_NAMES = 1024, VOCABULARY_MAX_NAME_BYTES = 64, VOCABULARY_MAX_PATTERNS = 32 };

struct vocabulary {
    struct slice *names;
    struct pattern *patterns;
    size_t name_count, pattern_count;
};

/* A zeroed one is empty and ready. */
struct vocabulary_builder {
    struct vocabulary words;
    struct arena arena;
    uint16_t slots[2 * VOCABULARY_MAX_NAMES]; /* a hash table of name numbers plus one */
    uint16_t ranks[VOCABULARY_MAX_NAMES];     /* each name's place in sorted order */
    struct numbers_hint hints[VOCABULARY_MAX_NAMES];
};

/* Returns the name's number, or -1 if it does not fit. */
int vocabulary_add_name(struct vocabulary_builder *builder, struct slice name);

/* Returns the pattern's number, from 1, or 0 if it does not fit. */
unsigned vocabulary_add_pattern(struct vocabulary_builder *builder, const struct pattern *pattern);

void vocabulary_write(struct buf *out, const struct vocabulary *words);

/* The names borrow from the input. Anything malformed sets `in->overrun`. */
void vocabulary_read(struct reader *in, struct arena *arena, struct vocabulary *out);

#endif
