/* What a table should hold, kept the naive way: every write is applied at once, and whatever is
 * deleted, evicted or expired is gone. Plain data, so a copy is a snapshot. */
#ifndef TESTS_STORE_MODEL_H
#define TESTS_STORE_MODEL_H

#include "support.h"

enum { MODEL_ROWS = 48, MODEL_FAMILIES = 2, MODEL_COLUMNS = 4, MODEL_MAX_VERSIONS = 3 };
enum { MODEL_ROWS_PER_PREFIX = 20, MODEL_PATTERNED_ROWS = 2 * MODEL_ROWS_PER_PREFIX };
#define MODEL_PATTERN "#00-0"

struct version {
    int64_t timestamp;
    uint8_t size;
    char value[23];
};

struct model_column {
    size_t count;
    struct version versions[MODEL_MAX_VERSIONS + 1]; /* newest first */
};

struct model {
    char table[16]; /* empty until it is created */
    struct store_family families[MODEL_FAMILIES];
    struct model_column columns[MODEL_ROWS][MODEL_FAMILIES][MODEL_COLUMNS];
};

/* Each in ascending order. */
struct slice model_row(size_t row);
extern const char *const model_families[MODEL_FAMILIES];
extern const char *const model_qualifiers[MODEL_COLUMNS];

static inline struct slice version_value(const struct version *version)
{
    return slice_of(version->value, version->size);
}

void model_apply(struct model_column *column, const struct store_family *family,
                 enum store_cell_type type, int64_t timestamp, struct slice value);

/* Drops what the families' limits no longer keep. */
void model_expire(struct model *model, int64_t now_ms);

/* Whether the view holds exactly the model's schema and cells. */
bool model_matches(const struct model *model, struct store_view *view);

/* Fails the test unless a random scan, get and typed scan give what the model says. */
void model_check_random_reads(const struct model *model, struct store_view *view, uint64_t *random);

#endif
