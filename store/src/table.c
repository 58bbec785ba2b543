#include "table.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/memory.h"
#include "entry.h"

enum { MAX_FAMILIES = 1000, MAX_SPLIT_KEYS = 10000 };

size_t names_find(const void *items, size_t count, size_t item_size, const char *name, bool *found)
{
    size_t low = 0;
    *found = false;
    while (low < count) {
        size_t middle = (low + count) / 2;
        int order = strcmp(*(const char *const *)((const char *)items + middle * item_size), name);
        if (order == 0) {
            *found = true;
            return middle;
        }
        if (order < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

void *list_splice(struct arena *arena, const void *items, size_t *count, size_t item_size,
                  size_t at, size_t removed, size_t added)
{
    size_t after = *count - at - removed;
    *count = at + added + after;
    char *copy = arena_alloc(arena, *count * item_size);
    if (at)
        memcpy(copy, items, at * item_size);
    if (after)
        memcpy(copy + (at + added) * item_size, (const char *)items + (at + removed) * item_size,
               after * item_size);
    return copy;
}

const char *table_plain_name(const char *name)
{
    static const char prefix[] = "default:";
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

struct table *table_find(const struct manifest *manifest, const char *name)
{
    bool found;
    size_t at = NAMES_FIND(manifest->tables, manifest->table_count, table_plain_name(name), &found);
    return found ? &manifest->tables[at] : NULL;
}

int table_refuse_readonly(const struct table *table, struct error *err)
{
    const char *hint = table->schema.readonly_hint;
    if (!table->schema.readonly)
        return 0;
    return error_set(err, ERR_REFUSED, "Table %s is READONLY.%s%s", table->schema.name,
                     hint ? " " : "", hint ? hint : "");
}

int table_require(const struct manifest *manifest, const char *name, enum table_use use,
                  struct table **out, struct error *err)
{
    struct table *table = *out = table_find(manifest, name);
    if (!table)
        return error_set(err, ERR_NOT_FOUND, "Unknown table %s!", name);
    if (use != TABLE_INSPECT && table->schema.disabled)
        return error_set(err, ERR_REFUSED, "Table %s is disabled. Enable it first.", name);
    return use == TABLE_WRITE ? table_refuse_readonly(table, err) : 0;
}

int table_find_family(const struct table *table, struct slice name)
{
    for (size_t i = 0; i < table->schema.family_count; i++)
        if (slice_equal(slice_from(table->schema.families[i].name), name))
            return (int)i;
    return -1;
}

int table_require_family(const struct table *table, struct slice name, struct error *err)
{
    int family = table_find_family(table, name);
    if (family >= 0)
        return family;
    struct buf valid = { 0 };
    for (size_t i = 0; i < table->schema.family_count; i++)
        buf_printf(&valid, "%s%s:*", i ? ", " : "", table->schema.families[i].name);
    int rc = error_set(err, ERR_NOT_FOUND, "Unknown column family! Valid column names: %s",
                       buf_text(&valid));
    buf_release(&valid);
    return rc;
}

size_t table_find_region(const struct table *table, struct slice row)
{
    size_t low = 0;
    for (size_t left = table->region_count; left > 1; left -= left / 2)
        low += (left / 2) & -(size_t)(row_compare(table->regions[low + left / 2].start, row) <= 0);
    return low;
}

uint64_t region_share_bytes(const struct table *table, size_t region, const struct file_ref *ref)
{
    struct slice start = table->regions[region].start, end = region_end(table, region);
    if (slice_compare(start, ref->first_row) <= 0 && row_is_before(ref->last_row, end))
        return ref->size_bytes;
    /* Damage is left for a reader of the file to report. */
    struct error ignored;
    size_t first, past;
    if (hfile_load(ref->hfile, &ignored) < 0 ||
        hfile_find_blocks(ref->hfile, start, end, &first, &past, &ignored) < 0)
        return ref->size_bytes;
    return ref->size_bytes / ref->hfile->block_count * (past - first);
}

uint64_t region_size_bytes(const struct table *table, size_t region)
{
    uint64_t bytes = 0;
    for (size_t family = 0; family < table->schema.family_count; family++) {
        const struct file_list *files = &table->regions[region].files[family];
        for (size_t i = 0; i < files->count; i++)
            bytes += region_share_bytes(table, region, &files->refs[i]);
    }
    return bytes;
}

size_t region_file_count(const struct table *table, size_t region)
{
    size_t count = 0;
    for (size_t family = 0; family < table->schema.family_count; family++)
        count += table->regions[region].files[family].count;
    return count;
}

static int check_name_size(const char *kind, struct slice name, struct error *err)
{
    if (name.size == 0 || name.size > STORE_MAX_NAME_BYTES)
        return error_set(err, ERR_USAGE, "A %s name must have 1 to %d bytes, not %zu.", kind,
                         STORE_MAX_NAME_BYTES, name.size);
    return 0;
}

int table_check_name(const char *kind, struct slice name, struct error *err)
{
    TRY(check_name_size(kind, name, err));
    for (size_t i = 0; i < name.size; i++) {
        unsigned char c = (unsigned char)name.data[i];
        if (!(isascii(c) && isalnum(c)) && c != '_' && !(i && (c == '-' || c == '.')))
            return error_set(err, ERR_USAGE,
                             "Illegal %s name '%.*s': use letters, digits and '_', and after the "
                             "first also '-' and '.'.",
                             kind, SLICE_ARGS(name));
    }
    return 0;
}

static int check_family(const struct store_family *family, struct error *err)
{
    TRY(check_name_size("family", slice_from(family->name), err));
    for (const char *c = family->name; *c; c++)
        if ((unsigned char)*c < ' ' || strchr(":/\\\x7f", *c) || *family->name == '.')
            return error_set(err, ERR_USAGE,
                             "Illegal family name '%s': it may not start with a dot, or hold a "
                             "colon, a slash, a backslash or a control character.",
                             family->name);
    if (family->min_versions > family->versions)
        return error_set(err, ERR_USAGE, "MIN_VERSIONS of family %s is more than its VERSIONS.",
                         family->name);
    return 0;
}

static int compare_families(const void *a, const void *b)
{
    return strcmp(((const struct store_family *)a)->name, ((const struct store_family *)b)->name);
}

static int copy_families(struct arena *arena, const struct store_table *schema,
                         const struct store_family **out, struct error *err)
{
    size_t count = schema->family_count;
    if (count == 0 || count > MAX_FAMILIES)
        return error_set(err, count ? ERR_LIMIT : ERR_USAGE,
                         "Table %s must have at least one column family, and at most %d.",
                         schema->name, MAX_FAMILIES);
    struct store_family *families = ARENA_ARRAY(arena, struct store_family, count);
    memcpy(families, schema->families, count * sizeof *families);
    qsort(families, count, sizeof *families, compare_families);
    for (size_t i = 0; i < count; i++) {
        families[i].versions = MAX(families[i].versions, 1);
        TRY(check_family(&families[i], err));
        if (i && compare_families(&families[i - 1], &families[i]) == 0)
            return error_set(err, ERR_USAGE, "Family %s is given twice.", families[i].name);
    }
    *out = families;
    return 0;
}

int table_set_schema(struct manifest *draft, struct table *table, const struct store_table *schema,
                     struct error *err)
{
    struct arena *arena = &draft->arena;
    const struct table old = *table;
    size_t count = schema->family_count;
    TRY(copy_families(arena, schema, &table->schema.families, err));
    table->schema.name = table_plain_name(schema->name);
    table->schema.family_count = count;
    table->schema.readonly = schema->readonly;
    table->schema.readonly_hint = schema->readonly ? schema->readonly_hint : NULL;

    int was[MAX_FAMILIES];
    table->family_ids = ARENA_ARRAY(arena, uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        was[i] = table_find_family(&old, slice_from(table->schema.families[i].name));
        table->family_ids[i] = was[i] < 0 ? draft->next_id++ : old.family_ids[was[i]];
    }
    for (size_t r = 0; r < table->region_count; r++) {
        struct file_list *files = arena_calloc(arena, count, sizeof *files);
        for (size_t i = 0; i < count; i++)
            if (was[i] >= 0)
                files[i] = table->regions[r].files[was[i]];
        table->regions[r].files = files;
    }
    return 0;
}

int table_insert(struct manifest *draft, const struct table *table, struct error *err)
{
    const char *name = table->schema.name, *colon = strchr(name, ':');
    bool found;
    TRY(table_check_name("table", slice_from(colon ? colon + 1 : name), err));
    if (colon) {
        const char *space = arena_copy(&draft->arena, slice_of(name, (size_t)(colon - name))).data;
        NAMES_FIND(draft->namespaces, draft->namespace_count, space, &found);
        if (!found || table_plain_name(name) != name)
            return error_set(err, ERR_NOT_FOUND, "Unknown namespace %s!", space);
    }
    size_t at = NAMES_FIND(draft->tables, draft->table_count, name, &found);
    if (found)
        return error_set(err, ERR_EXISTS, "Table already exists: %s!", name);
    LIST_SPLICE(&draft->arena, draft->tables, draft->table_count, at, 0, 1);
    draft->tables[at] = *table;
    return 0;
}

int table_remove(struct manifest *draft, const struct table *table, struct error *err)
{
    if (!table->schema.disabled)
        return error_set(err, ERR_REFUSED, "Table %s is enabled. Disable it first.",
                         table->schema.name);
    LIST_SPLICE(&draft->arena, draft->tables, draft->table_count, (size_t)(table - draft->tables),
                1, 0);
    return 0;
}

static int compare_regions(const void *a, const void *b)
{
    return slice_compare(((const struct region *)a)->start, ((const struct region *)b)->start);
}

int table_create(struct manifest *draft, const struct store_table *schema,
                 const struct slice *splits, size_t split_count, struct error *err)
{
    if (split_count > MAX_SPLIT_KEYS)
        return error_set(err, ERR_LIMIT, "%zu split keys are over the limit of %d", split_count,
                         MAX_SPLIT_KEYS);
    struct table table = { .region_count = split_count + 1 };
    table.regions = arena_calloc(&draft->arena, table.region_count, sizeof *table.regions);
    for (size_t i = 0; i < split_count; i++) {
        if (entry_check_row(splits[i], err) < 0)
            return error_prefix(err, ERR_USAGE, "split key %zu", i + 1);
        table.regions[i + 1].start = splits[i];
    }
    qsort(table.regions, table.region_count, sizeof *table.regions, compare_regions);
    for (size_t i = 0; i < table.region_count; i++) {
        table.regions[i].id = draft->next_id++;
        if (i && compare_regions(&table.regions[i - 1], &table.regions[i]) == 0)
            return error_set(err, ERR_USAGE, "Split key '%.*s' is given twice.",
                             SLICE_ARGS(table.regions[i].start));
    }
    TRY(table_set_schema(draft, &table, schema, err));
    return table_insert(draft, &table, err);
}

void table_renew_ids(struct manifest *draft, struct table *table)
{
    table->family_ids = ARENA_ARRAY(&draft->arena, uint64_t, table->schema.family_count);
    for (size_t i = 0; i < table->schema.family_count; i++)
        table->family_ids[i] = draft->next_id++;
    LIST_SPLICE(&draft->arena, table->regions, table->region_count, 0, 0, 0);
    for (size_t i = 0; i < table->region_count; i++)
        table->regions[i].id = draft->next_id++;
}

void table_clear(struct manifest *draft, struct table *table, bool keep_splits)
{
    if (!keep_splits)
        table->region_count = 1;
    table_renew_ids(draft, table);
    for (size_t i = 0; i < table->region_count; i++)
        table->regions[i].files =
            arena_calloc(&draft->arena, table->schema.family_count, sizeof(struct file_list));
}

static struct region part_of(struct manifest *draft, const struct region *whole,
                             size_t family_count, struct slice start, struct slice end)
{
    struct region part = { .id = draft->next_id++, .start = start };
    part.files = arena_calloc(&draft->arena, family_count, sizeof *part.files);
    for (size_t family = 0; family < family_count; family++) {
        const struct file_list *from = &whole->files[family];
        struct file_list *to = &part.files[family];
        to->refs = ARENA_ARRAY(&draft->arena, struct file_ref, from->count);
        for (size_t i = 0; i < from->count; i++)
            if (file_overlaps(&from->refs[i], start, end))
                to->refs[to->count++] = from->refs[i];
    }
    return part;
}

void table_split(struct manifest *draft, struct table *table, struct slice key)
{
    size_t at = table_find_region(table, key), family_count = table->schema.family_count;
    const struct region whole = table->regions[at];
    struct slice end = region_end(table, at);
    if (slice_equal(whole.start, key))
        return;
    key = arena_copy(&draft->arena, key);
    LIST_SPLICE(&draft->arena, table->regions, table->region_count, at, 1, 2);
    table->regions[at] = part_of(draft, &whole, family_count, whole.start, key);
    table->regions[at + 1] = part_of(draft, &whole, family_count, key, end);
}

void table_add_file(struct manifest *draft, struct table *table, size_t family,
                    const struct file_ref *ref)
{
    size_t last = table_find_region(table, ref->last_row);
    for (size_t region = table_find_region(table, ref->first_row); region <= last; region++) {
        struct file_list *files = &table->regions[region].files[family];
        LIST_SPLICE(&draft->arena, files->refs, files->count, files->count, 0, 1);
        files->refs[files->count - 1] = *ref;
    }
}
