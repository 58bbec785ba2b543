#include "store/draft.h"

#include <strings.h>

#include "base/decimal.h"
#include "base/memory.h"

static const char *const family_tuning[] = {
    "BLOCKCACHE",
    "BLOCKSIZE",
    "BLOOMFILTER",
    "CACHE_BLOOMS_ON_WRITE",
    "CACHE_DATA_ON_WRITE",
    "CACHE_INDEX_ON_WRITE",
    "COMPRESSION",
    "COMPRESSION_COMPACT",
    "CONFIGURATION",
    "DATA_BLOCK_ENCODING",
    "EVICT_BLOCKS_ON_CLOSE",
    "INDEX_BLOCK_ENCODING",
    "IN_MEMORY",
    "IN_MEMORY_COMPACTION",
    "IS_MOB",
    "METADATA",
    "MOB_THRESHOLD",
    "NEW_VERSION_BEHAVIOR",
    "PREFETCH_BLOCKS_ON_OPEN",
    "REPLICATION_SCOPE",
    NULL,
};

static const char *const table_tuning[] = {
    "COMPACTION_ENABLED", "CONFIGURATION",      "DURABILITY",    "MAX_FILESIZE",
    "MEMSTORE_FLUSHSIZE", "MERGE_ENABLED",      "METADATA",      "NORMALIZATION_ENABLED",
    "PRIORITY",           "REGION_REPLICATION", "SPLIT_ENABLED", NULL,
};

static void reserve_families(struct store_draft *draft, size_t capacity)
{
    draft->families = ARENA_ARRAY(draft->arena, struct store_family, capacity);
    for (size_t i = 0; i < draft->table.family_count; i++)
        draft->families[i] = draft->table.families[i];
    draft->table.families = draft->families;
    draft->capacity = capacity;
}

struct store_draft store_draft_of(const struct store_table *table, struct arena *arena)
{
    struct store_draft draft = { .table = *table, .arena = arena };
    draft.table.name = arena_copy(arena, slice_from(table->name)).data;
    reserve_families(&draft, table->family_count + 4);
    for (size_t i = 0; i < table->family_count; i++)
        draft.families[i].name = arena_copy(arena, slice_from(table->families[i].name)).data;
    return draft;
}

static struct store_family *find_family(const struct store_draft *draft, struct slice name)
{
    for (size_t i = 0; i < draft->table.family_count; i++)
        if (slice_equal(slice_from(draft->families[i].name), name))
            return &draft->families[i];
    return NULL;
}

int store_draft_family(struct store_draft *draft, struct slice name, struct store_family **out,
                       struct error *err)
{
    if ((*out = find_family(draft, name)))
        return 0;
    const char *copy = arena_copy(draft->arena, name).data;
    if (strlen(copy) != name.size)
        return error_set(err, ERR_USAGE, "A family's name cannot hold a NUL byte");
    if (draft->table.family_count >= STORE_DRAFT_MAX_FAMILIES)
        return error_set(err, ERR_LIMIT, "A table is limited to %d families",
                         STORE_DRAFT_MAX_FAMILIES);
    if (draft->table.family_count == draft->capacity)
        reserve_families(draft, 2 * draft->capacity);
    *out = &draft->families[draft->table.family_count++];
    **out = (struct store_family){ .name = copy };
    return 0;
}

int store_draft_drop_family(struct store_draft *draft, struct slice name, struct error *err)
{
    struct store_family *family = find_family(draft, name);
    if (!family)
        return error_set(err, ERR_NOT_FOUND,
                         "Family '%.*s' does not exist, so it cannot be deleted", SLICE_ARGS(name));
    *family = draft->families[--draft->table.family_count];
    return 0;
}

static bool is_word(struct slice value, const char *word)
{
    return value.size == strlen(word) && !strncasecmp(value.data, word, value.size);
}

static int set_count(uint32_t *count, int least, const char *attribute, struct slice value,
                     struct error *err)
{
    int64_t number;
    if (!integer_parse(value, &number) || number < least || number > INT32_MAX)
        return error_set(err, ERR_USAGE, "%s must be a whole number from %d to %d", attribute,
                         least, INT32_MAX);
    *count = (uint32_t)number;
    return 0;
}

/* Zero for no unit of time. */
static int64_t seconds_in(struct slice unit)
{
    unit.size -= unit.size > 1 && (unit.data[unit.size - 1] | 0x20) == 's';
    return is_word(unit, "DAY")      ? 86400
           : is_word(unit, "HOUR")   ? 3600
           : is_word(unit, "MINUTE") ? 60
                                     : !unit.size || is_word(unit, "SECOND");
}

/* "60", "1 DAY 2 HOURS", "FOREVER", or as HBase describes it: "60 SECONDS (1 MINUTE)". */
static int set_ttl(struct store_family *family, struct slice value, struct error *err)
{
    int64_t ttl_s = is_word(value, "FOREVER") ? STORE_TTL_FOREVER : 0;
    struct slice rest = ttl_s ? SLICE("") : slice_trim(slice_cut(&value, '('));
    bool valid = true;
    while (valid && rest.size) {
        int64_t count = 0;
        valid = integer_parse(slice_cut(&rest, ' '), &count) && count >= 0 && count <= INT32_MAX;
        int64_t unit_s = seconds_in(slice_cut(&rest, ' '));
        ttl_s += valid ? count * unit_s : 0;
        valid = valid && unit_s && ttl_s <= STORE_TTL_FOREVER;
    }
    if (!valid || !ttl_s)
        return error_set(err, ERR_USAGE,
                         "TTL must be from 1 to %d seconds, a time such as '30 DAYS', or 'FOREVER'",
                         STORE_TTL_FOREVER);
    family->ttl_s = ttl_s == STORE_TTL_FOREVER ? 0 : (uint32_t)ttl_s;
    return 0;
}

static int ignore_tuning(const char *const *tuning, const char *attribute, struct error *err)
{
    for (; *tuning; tuning++)
        if (!strcmp(*tuning, attribute))
            return 0;
    return error_set(err, ERR_NOT_FOUND, "Unknown attribute %s", attribute);
}

int store_family_set(struct store_family *family, const char *attribute, struct slice value,
                     struct error *err)
{
    if (!strcmp(attribute, "VERSIONS"))
        return set_count(&family->versions, 1, attribute, value, err);
    if (!strcmp(attribute, "MIN_VERSIONS"))
        return set_count(&family->min_versions, 0, attribute, value, err);
    if (!strcmp(attribute, "TTL"))
        return set_ttl(family, value, err);
    if (!strcmp(attribute, "KEEP_DELETED_CELLS"))
        return is_word(value, "false")
                   ? 0
                   : error_set(err, ERR_USAGE, "%s is not supported", attribute);
    if (!strcmp(attribute, "ENCRYPTION"))
        return error_set(err, ERR_USAGE, "%s is not supported", attribute);
    return ignore_tuning(family_tuning, attribute, err);
}

int store_table_set(struct store_table *table, const char *attribute, struct slice value,
                    struct error *err)
{
    if (strcmp(attribute, "READONLY") != 0)
        return ignore_tuning(table_tuning, attribute, err);
    table->readonly = is_word(value, "true");
    if (!table->readonly && !is_word(value, "false"))
        return error_set(err, ERR_USAGE, "READONLY must be true or false");
    return 0;
}
