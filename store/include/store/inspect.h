/* Verifying a store, and showing what its files hold. */
#ifndef STORE_INSPECT_H
#define STORE_INSPECT_H

#include <stdio.h>

#include "base/vfs.h"
#include "store/cell.h"

struct store_check_totals {
    uint64_t files, bytes, blocks, cells;
    uint64_t damaged_files;
};

/* Told of each damaged or missing file, in a message that names it. */
typedef void store_damage_handler(void *context, const char *message);

/* Reads the manifest, the log and every block of every table and snapshot, verifying checksums,
 * structure and order. Changes nothing. Damage is counted and reported, and is not a failure. */
int store_check(struct store *store, store_damage_handler *report, void *context,
                struct store_check_totals *totals, struct error *err);

enum store_dump_detail {
    STORE_DUMP_SUMMARY, /* version, key range, counts, and bytes by layout */
    STORE_DUMP_BLOCKS,  /* also each block's place and layout, and how its columns are packed */
    STORE_DUMP_CELLS,   /* also every cell */
};

/* Describes the HFile at `path`, which need not belong to a store. */
int store_dump_hfile(struct vfs *fs, const char *path, enum store_dump_detail detail, FILE *out,
                     struct error *err);

struct buf;

/* Appends bytes as HBase shows them: printable ASCII but the backslash as it is, the rest \xHH. */
void store_escape(struct buf *out, struct slice bytes);

#endif
