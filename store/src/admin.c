/* Listing and changing namespaces, tables and regions. */
#include "base/memory.h"
#include "commit.h"
#include "compact.h"
#include "store/draft.h"
#include "view.h"

size_t store_list_namespaces(struct store_view *view, const char *const **out)
{
    *out = view->manifest->namespaces;
    return view->manifest->namespace_count;
}

size_t store_list_tables(struct store_view *view, const struct store_table **out)
{
    const struct manifest *manifest = view->manifest;
    struct store_table *tables =
        ARENA_ARRAY(&view->arena, struct store_table, manifest->table_count);
    for (size_t i = 0; i < manifest->table_count; i++)
        tables[i] = manifest->tables[i].schema;
    *out = tables;
    return manifest->table_count;
}

int store_list_regions(struct store_view *view, const char *name, const struct store_region **out,
                       struct error *err)
{
    struct table *table;
    TRY(table_require(view->manifest, name, TABLE_INSPECT, &table, err));
    struct store_region *regions =
        ARENA_ARRAY(&view->arena, struct store_region, table->region_count);
    for (size_t i = 0; i < table->region_count; i++) {
        regions[i] = (struct store_region){
            .id = table->regions[i].id,
            .start = table->regions[i].start,
            .end = region_end(table, i),
            .size_bytes = region_size_bytes(table, i),
            .file_count = region_file_count(table, i),
        };
    }
    *out = regions;
    return (int)table->region_count;
}

const struct store_table *store_find_table(struct store_view *view, const char *name)
{
    const struct table *table = table_find(view->manifest, name);
    return table ? &table->schema : NULL;
}

int store_require_table(struct store_view *view, const char *name, const struct store_table **out,
                        struct error *err)
{
    struct table *table;
    TRY(table_require(view->manifest, name, TABLE_INSPECT, &table, err));
    *out = &table->schema;
    return 0;
}

/* The arguments of any of the calls below. */
struct request {
    const char *name;
    const struct store_table *schema;
    const struct slice *keys;
    size_t key_count;
    bool flag;
};

static int create_namespace(struct store *store, struct manifest *draft, void *context,
                            struct error *err)
{
    const char *name = ((const struct request *)context)->name;
    bool found;
    (void)store;
    TRY(table_check_name("namespace", slice_from(name), err));
    size_t at = NAMES_FIND(draft->namespaces, draft->namespace_count, name, &found);
    if (found)
        return error_set(err, ERR_EXISTS, "Namespace already exists: %s!", name);
    LIST_SPLICE(&draft->arena, draft->namespaces, draft->namespace_count, at, 0, 1);
    draft->namespaces[at] = name;
    return 0;
}

int store_create_namespace(struct store *store, const char *name, struct error *err)
{
    return commit_change(store, AS_IT_IS, create_namespace, &(struct request){ .name = name }, err);
}

static int drop_namespace(struct store *store, struct manifest *draft, void *context,
                          struct error *err)
{
    const char *name = ((const struct request *)context)->name;
    bool found;
    (void)store;
    size_t at = NAMES_FIND(draft->namespaces, draft->namespace_count, name, &found);
    if (!found)
        return error_set(err, ERR_NOT_FOUND, "Unknown namespace %s!", name);
    if (strcmp(name, "default") == 0)
        return error_set(err, ERR_REFUSED, "Reserved namespace default cannot be removed.");
    struct slice prefix = slice_from(arena_printf(&draft->arena, "%s:", name));
    for (size_t i = 0; i < draft->table_count; i++)
        if (slice_starts_with(slice_from(draft->tables[i].schema.name), prefix))
            return error_set(err, ERR_REFUSED,
                             "Only empty namespaces can be removed. Namespace %s has table %s.",
                             name, draft->tables[i].schema.name);
    LIST_SPLICE(&draft->arena, draft->namespaces, draft->namespace_count, at, 1, 0);
    return 0;
}

int store_drop_namespace(struct store *store, const char *name, struct error *err)
{
    return commit_change(store, AS_IT_IS, drop_namespace, &(struct request){ .name = name }, err);
}

static int create_table(struct store *store, struct manifest *draft, void *context,
                        struct error *err)
{
    const struct request *request = context;
    (void)store;
    return table_create(draft, request->schema, request->keys, request->key_count, err);
}

int store_create_table(struct store *store, const struct store_table *table,
                       const struct slice *splits, size_t split_count, struct error *err)
{
    struct request request = { .schema = table, .keys = splits, .key_count = split_count };
    return commit_change(store, AS_IT_IS, create_table, &request, err);
}

/* Finds a table whose schema and state are the user's to change. */
static int require_own_table(const struct manifest *manifest, const char *name, struct table **out,
                             struct error *err)
{
    TRY(table_require(manifest, name, TABLE_INSPECT, out, err));
    return (*out)->schema.readonly_hint ? table_refuse_readonly(*out, err) : 0;
}

static int alter_table(struct store *store, struct manifest *draft, void *context,
                       struct error *err)
{
    const struct request *request = context;
    struct table *table;
    (void)store;
    TRY(require_own_table(draft, request->schema->name, &table, err));
    TRY(table_set_schema(draft, table, request->schema, err));
    return request->flag ? 0 : COMMIT_NOTHING;
}

static bool keeps_more(const struct store_family *now, const struct store_family *before)
{
    bool longer = now->ttl_s == 0 || now->ttl_s > before->ttl_s;
    return now->versions > before->versions ||
           (before->ttl_s && (longer || now->min_versions > before->min_versions));
}

/* Removes for good what the old limits evicted and the new ones would show again. */
static int settle_evictions(struct store *store, const struct store_table *schema,
                            struct error *err)
{
    for (size_t i = 0; i < schema->family_count; i++) {
        const struct store_family *family = &schema->families[i];
        const struct table *table = table_find(store->state.manifest, schema->name);
        int old = table_find_family(table, slice_from(family->name));
        if (old >= 0 && keeps_more(family, &table->schema.families[old]))
            TRY(compact_family_now(store, schema->name, family->name, err));
    }
    return 0;
}

/* Called with the commit lock held. */
static int edit_table(struct store *store, const char *name, store_editor *edit, void *context,
                      struct arena *arena, struct error *err)
{
    struct table *table;
    TRY(require_own_table(store->state.manifest, name, &table, err));
    struct store_draft draft = store_draft_of(&table->schema, arena);
    TRY(edit(&draft, context, err));

    struct request trial = { .schema = &draft.table },
                   real = { .schema = &draft.table, .flag = true };
    TRY(commit_edit(store, alter_table, &trial, err));
    TRY(settle_evictions(store, &draft.table, err));
    return commit_edit(store, alter_table, &real, err);
}

int store_edit_table(struct store *store, const char *table, store_editor *edit, void *context,
                     struct error *err)
{
    TRY(commit_lock(store, err));
    struct arena arena = { 0 };
    int rc = edit_table(store, table, edit, context, &arena, err);
    arena_release(&arena);
    commit_unlock(store);
    return rc;
}

static int replace_schema(struct store_draft *draft, void *context, struct error *err)
{
    (void)err;
    draft->table = *((const struct request *)context)->schema;
    return 0;
}

int store_alter_table(struct store *store, const struct store_table *table, struct error *err)
{
    return store_edit_table(store, table->name, replace_schema,
                            &(struct request){ .schema = table }, err);
}

static int enable_table(struct store *store, struct manifest *draft, void *context,
                        struct error *err)
{
    const struct request *request = context;
    struct table *table;
    (void)store;
    TRY(require_own_table(draft, request->name, &table, err));
    if (table->schema.disabled != request->flag)
        return error_set(err, ERR_REFUSED, "Table %s is already %s.", request->name,
                         request->flag ? "enabled" : "disabled");
    table->schema.disabled = !request->flag;
    return 0;
}

int store_enable_table(struct store *store, const char *table, bool enabled, struct error *err)
{
    struct request request = { .name = table, .flag = enabled };
    return commit_change(store, AS_IT_IS, enable_table, &request, err);
}

static int drop_table(struct store *store, struct manifest *draft, void *context, struct error *err)
{
    const char *name = ((const struct request *)context)->name;
    struct table *table;
    (void)store;
    TRY(require_own_table(draft, name, &table, err));
    return table_remove(draft, table, err);
}

int store_drop_table(struct store *store, const char *table, struct error *err)
{
    return commit_change(store, AS_IT_IS, drop_table, &(struct request){ .name = table }, err);
}

static int truncate_table(struct store *store, struct manifest *draft, void *context,
                          struct error *err)
{
    const struct request *request = context;
    struct table *table;
    (void)store;
    TRY(table_require(draft, request->name, TABLE_INSPECT, &table, err));
    TRY(table_refuse_readonly(table, err));
    table_clear(draft, table, request->flag);
    table->schema.disabled = false;
    return 0;
}

int store_truncate_table(struct store *store, const char *table, bool keep_splits,
                         struct error *err)
{
    struct request request = { .name = table, .flag = keep_splits };
    return commit_change(store, AS_IT_IS, truncate_table, &request, err);
}

static int split_table(struct store *store, struct manifest *draft, void *context,
                       struct error *err)
{
    const struct request *request = context;
    struct table *table;
    (void)store;
    TRY(table_require(draft, request->name, TABLE_READ, &table, err));
    if (request->keys->size == 0) {
        int rc = split_large_regions(draft, table, 0, err);
        return MIN(rc, 0);
    }
    TRY(entry_check_row(*request->keys, err));
    table_split(draft, table, *request->keys);
    return 0;
}

int store_split(struct store *store, const char *table, struct slice key, struct error *err)
{
    struct request request = { .name = table, .keys = &key };
    return commit_change(store, key.size ? AS_IT_IS : FLUSH_FIRST, split_table, &request, err);
}
