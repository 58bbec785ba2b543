/* The row keys of a packed block.
 *
 *   pattern number u8, or 0 | prefix size u8 | prefix | then one of:
 *   plain      end u16 of each row's suffix | suffixes
 *   patterned  shift u8 | inner count u8 | outer count - 1 u8 | inner u16... | grid | runs
 *
 * A patterned key's digits are outer << shift | inner, such as a date and a time of day. Few inner
 * values occur, and the outer ones come in runs (gap varint | length - 1 u8). The grid has a bit
 * for each pair of them, set if that key exists, so a series takes about two bits a row.
 * If the set bits are unbroken, the top bit of `shift` says so, and the grid is just the place of
 * the first, as a u8. */
#ifndef STORE_HFILE_KEYS_H
#define STORE_HFILE_KEYS_H

#include "hfile/bits.h"
#include "hfile/pattern.h"

enum {
    KEYS_MAX_BYTES = 240, /* of one key; rows with longer ones are not packed */
    KEYS_ROOM_BYTES = 256 + STORE_MAX_PATTERN_BYTES,
};

struct keys {
    size_t count;
    struct slice prefix;
    const struct pattern *pattern; /* NULL if plain */
    const char *ends, *suffixes;
    unsigned shift, inner_count, outer_count;
    unsigned first_cell; /* the grid's bits before it do not count */
    const char *inner, *grid, *runs;
};

/* A row of a block, or its end. The other fields serve patterned keys. */
struct key_position {
    size_t row;
    uint64_t outer;
    unsigned inner, cell, left_in_run;
    const char *next_run;
};

void keys_write_plain(struct buf *out, const struct slice *keys, size_t count);
void keys_write_patterned(struct buf *out, struct slice prefix, const struct pattern *pattern,
                          unsigned pattern_number, const uint64_t *digits, size_t count);

/* Whether `bytes` is exactly `count` keys. The rest may be used only if so. */
bool keys_are_valid(struct slice bytes, size_t count, const struct pattern *patterns,
                    size_t pattern_count);
void keys_open(struct keys *keys, const char *bytes, size_t count, const struct pattern *patterns);

/* Finds the first row at or after `key`. */
void keys_seek(const struct keys *keys, struct slice key, struct key_position *out);
void keys_step(const struct keys *keys, struct key_position *at);

/* Builds the key of a row that exists, in KEYS_ROOM_BYTES of room. */
struct slice keys_text(const struct keys *keys, const struct key_position *at, char *room);

/* Moves past the rows before `limit`, which may be empty for none, but not beyond row `end`.
 * Returns their count.
 * Patterned keys leave their digits in `digits`, which has room for STORE_BATCH_ROWS. */
size_t keys_take(const struct keys *shared, struct key_position *position, struct slice limit,
                 size_t end, uint64_t *digits);

#endif
