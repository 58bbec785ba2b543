/* What the benchmark asks of each database. Any failure ends the program. */
#ifndef BENCH_STORE_ENGINE_H
#define BENCH_STORE_ENGINE_H

#include <stdio.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/memory.h"

/* The peers hold a weather row in the quickest form to decode: a mask of its variables, then an
 * int32 of millionths for each. */
enum { VARIABLE_COUNT = 17, SCALE = 6, MAX_ROW_BYTES = 4 + 4 * VARIABLE_COUNT };
extern const struct slice variables[VARIABLE_COUNT];

enum content { WEATHER, OPAQUE };

struct pair {
    struct slice key, value;
};

/* Of all that was read, which must come out the same for every engine. */
struct totals {
    uint64_t rows;
    uint64_t sums[VARIABLE_COUNT];
};

static inline void totals_add(struct totals *totals, enum content content, struct slice value)
{
    totals->rows++;
    if (content == OPAQUE) {
        for (size_t at = 0; at + 8 <= value.size; at += 64)
            totals->sums[0] += load_u64(value.data + at);
        return;
    }
    const char *at = value.data;
    for (uint32_t mask = load_u32(at); mask; mask &= mask - 1)
        totals->sums[__builtin_ctz(mask)] += (uint64_t)(int32_t)load_u32(at += 4);
}

struct engine {
    const char *name;
    void *(*open)(const char *folder, enum content content);
    void (*close)(void *db);
    /* One atomic write, which is on disk when it returns. */
    void (*write)(void *db, const struct pair *pairs, size_t count);
    /* Turns recent writes into a file, and with `merge` all files into one. May be NULL. */
    void (*flush)(void *db, bool merge);
    /* Reads share one snapshot, which this takes. */
    void (*start_reading)(void *db);
    void (*get)(void *db, struct slice key, struct totals *totals);
    void (*scan)(void *db, struct slice prefix, struct totals *totals);
};

extern const struct engine isobar_engine, isobar_cells_engine, lmdb_engine, rocksdb_engine,
    sqlite_engine;

/* Passes every row of the loaded weather table to `visit`, in order. */
void isobar_export(const char *folder, void (*visit)(void *, struct pair), void *context);

static inline void die(const char *who, const char *message)
{
    fprintf(stderr, "%s: %s\n", who, message);
    exit(1);
}

#endif
