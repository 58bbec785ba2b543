/* The data model's smallest part, and its limits. */
#ifndef STORE_CELL_H
#define STORE_CELL_H

#include <stdint.h>

#include "base/error.h"
#include "base/slice.h"

struct store;
struct store_view;

enum {
    STORE_MAX_ROW_BYTES = 32767,
    STORE_MAX_CELL_BYTES = 10 << 20, /* qualifier and value together */
    STORE_MAX_NAME_BYTES = 127,      /* of a family, namespace, snapshot or unqualified table */
    STORE_MAX_WRITE_BYTES = 1 << 30, /* of one call that writes */
};

/* As the timestamp of a write: the store's clock, which strictly increases from call to call.
 * Other timestamps are milliseconds since 1970, and not negative. */
#define STORE_NOW INT64_MAX

/* A delete hides only what was written before it. */
enum store_cell_type {
    STORE_PUT,
    STORE_DELETE,                /* one version of a column; at STORE_NOW, its newest */
    STORE_DELETE_COLUMN,         /* a column's versions up to and including the timestamp */
    STORE_DELETE_FAMILY_VERSION, /* that version of every column; no qualifier */
    STORE_DELETE_FAMILY,         /* every column, up to and including the timestamp; no qualifier */
};

struct store_cell {
    struct slice family, qualifier, value;
    int64_t timestamp;
    enum store_cell_type type;
};

/* HBase's name for the type, such as "DeleteColumn". */
const char *store_cell_type_name(enum store_cell_type type);

#endif
