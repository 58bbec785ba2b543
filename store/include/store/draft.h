/* A table's schema while it is put together from HBase's attributes, for store_create_table or
 * store_edit_table. Everything lives in the arena. */
#ifndef STORE_DRAFT_H
#define STORE_DRAFT_H

#include "base/arena.h"
#include "store/schema.h"

enum { STORE_DRAFT_MAX_FAMILIES = 1000 };

/* HBase's TTL for "never expires". */
#define STORE_TTL_FOREVER INT32_MAX

struct store_draft {
    struct store_table table;
    struct store_family *families; /* the table's, writable */
    size_t capacity;
    struct arena *arena;
};

/* Starts as a copy of `table`, which may have only a name. */
struct store_draft store_draft_of(const struct store_table *table, struct arena *arena);

/* Finds the family, or adds it with the defaults. `out` lasts until the next call. */
int store_draft_family(struct store_draft *draft, struct slice name, struct store_family **out,
                       struct error *err);
int store_draft_drop_family(struct store_draft *draft, struct slice name, struct error *err);

/* These set an attribute, such as VERSIONS or READONLY, from its text. One that only tunes HBase
 * is ignored, and one that would change answers in a way this store cannot is ERR_USAGE. An
 * unknown one is ERR_NOT_FOUND. */
int store_family_set(struct store_family *family, const char *attribute, struct slice value,
                     struct error *err);
int store_table_set(struct store_table *table, const char *attribute, struct slice value,
                    struct error *err);

/* Changes a draft. It runs while all writers wait, and must not call the store. */
typedef int store_editor(struct store_draft *draft, void *context, struct error *err);

/* Like store_alter_table, but starts from the schema as it is at that moment, so that it cannot
 * undo a change that somebody else has just made. */
int store_edit_table(struct store *store, const char *table, store_editor *edit, void *context,
                     struct error *err);

#endif
