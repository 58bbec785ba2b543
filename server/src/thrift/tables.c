/* The methods that list, describe and change tables. */
#include "base/memory.h"
#include "store/draft.h"
#include "thrift/call.h"

/* The fields of a ColumnDescriptor. */
enum { NAME = 1, MAX_VERSIONS, COMPRESSION, IN_MEMORY, BLOOM_FILTER, BLOCK_CACHE = 8, TTL };

static int get_table_names(struct thrift_call *call, struct error *err)
{
    (void)err;
    const struct store_table *tables;
    size_t count = store_list_tables(call->view, &tables);
    thrift_list_field(call->reply, 0, THRIFT_STRING, count);
    for (size_t i = 0; i < count; i++)
        thrift_put_string(call->reply, slice_from(tables[i].name));
    return 0;
}

static int is_table_enabled(struct thrift_call *call, struct error *err)
{
    const struct store_table *table;
    TRY(store_require_table(call->view, call->table, &table, err));
    thrift_integer_field(call->reply, THRIFT_BOOL, 0, !table->disabled);
    return 0;
}

static int get_column_descriptors(struct thrift_call *call, struct error *err)
{
    const struct store_table *table;
    TRY(store_require_table(call->view, call->table, &table, err));
    struct buf *out = call->reply;
    thrift_map_field(out, 0, table->family_count);
    for (size_t i = 0; i < table->family_count; i++) {
        const struct store_family *family = &table->families[i];
        struct slice name = slice_from(arena_printf(call->arena, "%s:", family->name));
        thrift_put_string(out, name);
        thrift_string_field(out, NAME, name);
        thrift_integer_field(out, THRIFT_I32, MAX_VERSIONS, family->versions);
        thrift_string_field(out, COMPRESSION, SLICE("NONE"));
        thrift_integer_field(out, THRIFT_BOOL, IN_MEMORY, false);
        thrift_string_field(out, BLOOM_FILTER, SLICE("NONE"));
        thrift_integer_field(out, THRIFT_BOOL, BLOCK_CACHE, true);
        thrift_integer_field(out, THRIFT_I32, TTL,
                             family->ttl_s ? family->ttl_s : STORE_TTL_FOREVER);
        thrift_put_stop(out);
    }
    return 0;
}

static int get_table_regions(struct thrift_call *call, struct error *err)
{
    const struct store_region *regions;
    int count = store_list_regions(call->view, call->table, &regions, err);
    TRY(count);
    struct buf *out = call->reply;
    thrift_list_field(out, 0, THRIFT_STRUCT, (size_t)count);
    for (int i = 0; i < count; i++) {
        thrift_string_field(out, 1, regions[i].start);
        thrift_string_field(out, 2, regions[i].end);
        thrift_integer_field(out, THRIFT_I64, 3, (int64_t)regions[i].id);
        thrift_string_field(out, 4, gateway_region_name(call->table, &regions[i], call->arena));
        thrift_integer_field(out, THRIFT_BYTE, 5, 1);
        thrift_string_field(out, 6, SLICE(GATEWAY_SERVER_NAME));
        thrift_integer_field(out, THRIFT_I32, 7, 0);
        thrift_put_stop(out);
    }
    return 0;
}

static int add_family(struct store_draft *draft, struct thrift_struct descriptor, struct error *err)
{
    struct slice name = thrift_string(descriptor.fields[NAME]);
    struct store_family *family;
    TRY(store_draft_family(draft, store_column_parse(name).family, &family, err));
    int64_t versions = thrift_integer(descriptor.fields[MAX_VERSIONS], 3);
    int64_t ttl_s = thrift_integer(descriptor.fields[TTL], 0);
    if (versions < 1)
        return error_set(err, ERR_USAGE, "maxVersions must be at least 1");
    family->versions = (uint32_t)MIN(versions, INT32_MAX);
    family->ttl_s = ttl_s > 0 && ttl_s < STORE_TTL_FOREVER ? (uint32_t)ttl_s : 0;
    return 0;
}

static int create_table(struct thrift_call *call, struct error *err)
{
    struct store_draft draft =
        store_draft_of(&(struct store_table){ .name = call->table }, call->arena);
    for (struct thrift_list list = thrift_list(call->arguments[2]); list.count;)
        TRY(add_family(&draft, thrift_struct(thrift_next(&list)), err));
    return store_create_table(call->gateway->store, &draft.table, NULL, 0, err);
}

static int delete_table(struct thrift_call *call, struct error *err)
{
    return store_drop_table(call->gateway->store, call->table, err);
}

static int set_table_state(struct thrift_call *call, struct error *err)
{
    bool enabled = !(call->method->flags & THRIFT_VARIANT);
    return store_enable_table(call->gateway->store, call->table, enabled, err);
}

static int compact(struct thrift_call *call, struct error *err)
{
    bool major = call->method->flags & THRIFT_VARIANT;
    return store_compact(call->gateway->store, call->table, major, err);
}

const struct thrift_method thrift_table_methods[] = {
    { "getTableNames", get_table_names, .flags = THRIFT_READS },
    { "isTableEnabled", is_table_enabled, .flags = THRIFT_READS },
    { "getColumnDescriptors", get_column_descriptors, .flags = THRIFT_READS },
    { "getTableRegions", get_table_regions, .flags = THRIFT_READS },
    { "createTable", create_table,
      .flags = THRIFT_WRITES | THRIFT_THROWS_ILLEGAL | THRIFT_THROWS_EXISTS },
    { "deleteTable", delete_table, .flags = THRIFT_WRITES },
    { "enableTable", set_table_state, .flags = THRIFT_WRITES },
    { "disableTable", set_table_state, .flags = THRIFT_WRITES | THRIFT_VARIANT },
    { "compact", compact, .flags = THRIFT_WRITES },
    { "majorCompact", compact, .flags = THRIFT_WRITES | THRIFT_VARIANT },
    { 0 },
};
