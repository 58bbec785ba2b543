/* The server's version and status, and tables' schemas and regions. */
#include <inttypes.h>

#include "rest/call.h"
#include "rest/json.h"
#include "store/draft.h"

int rest_version(struct rest_call *call, struct error *err)
{
    json_t *root = json_pack("{ss ss ss ss ss}", "REST", "0.0.3", "JVM", "none", "OS", "Linux",
                             "Server", "isobar/" ISOBAR_VERSION, "Jersey", "none");
    return json_reply(call->http, root, err);
}

int rest_cluster_version(struct rest_call *call, struct error *err)
{
    return json_reply(call->http, json_string(ISOBAR_VERSION), err);
}

static int add_region_loads(struct rest_call *call, const struct store_table *table, json_t *list,
                            struct error *err)
{
    const struct store_region *regions;
    int count = store_list_regions(call->view, table->name, &regions, err);
    for (int i = 0; i < count; i++) {
        struct slice name = gateway_region_name(table->name, &regions[i], call->arena);
        json_t *load = json_pack("{so si si si}", "name", json_base64(name, call->arena), "stores",
                                 (int)table->family_count, "storefiles", (int)regions[i].file_count,
                                 "storefileSizeMB", (int)(regions[i].size_bytes >> 20));
        json_array_append_new(list, load);
    }
    return count;
}

int rest_cluster_status(struct rest_call *call, struct error *err)
{
    const struct store_table *tables;
    size_t table_count = store_list_tables(call->view, &tables);
    json_t *loads = json_array();
    for (size_t i = 0; i < table_count; i++) {
        int rc = add_region_loads(call, &tables[i], loads, err);
        if (rc < 0) {
            json_decref(loads);
            return rc;
        }
    }
    int total = (int)json_array_size(loads);
    json_t *root = json_pack("{si si sf s[{ss so}] s[]}", "regions", total, "requests", 0,
                             "averageLoad", (double)total, "LiveNodes", "name", GATEWAY_SERVER_NAME,
                             "Region", loads, "DeadNodes");
    return json_reply(call->http, root, err);
}

int rest_list_tables(struct rest_call *call, struct error *err)
{
    const struct store_table *tables;
    size_t count = store_list_tables(call->view, &tables);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_pack("{ss}", "name", tables[i].name));
    return json_reply(call->http, json_pack("{so}", "table", list), err);
}

int rest_exists(struct rest_call *call, struct error *err)
{
    const struct store_table *table;
    return store_require_table(call->view, call->table, &table, err);
}

static json_t *region_json(const struct rest_call *call, const struct store_region *region)
{
    return json_pack("{sI ss so so ss}", "id", (json_int_t)region->id, "name",
                     gateway_region_name(call->table, region, call->arena).data, "startKey",
                     json_base64(region->start, call->arena), "endKey",
                     json_base64(region->end, call->arena), "location", GATEWAY_SERVER_NAME);
}

int rest_regions(struct rest_call *call, struct error *err)
{
    const struct store_region *regions;
    int count = store_list_regions(call->view, call->table, &regions, err);
    TRY(count);
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, region_json(call, &regions[i]));
    return json_reply(call->http, json_pack("{ss so}", "name", call->table, "Region", list), err);
}

/* ---- Schemas ---- */

static json_t *number_as_string(uint32_t number)
{
    return json_sprintf("%" PRIu32, number);
}

static json_t *family_json(const struct store_family *family)
{
    return json_pack("{ss so so so}", "name", family->name, "VERSIONS",
                     number_as_string(family->versions), "MIN_VERSIONS",
                     number_as_string(family->min_versions), "TTL",
                     number_as_string(family->ttl_s ? family->ttl_s : STORE_TTL_FOREVER));
}

int rest_get_schema(struct rest_call *call, struct error *err)
{
    const struct store_table *table;
    TRY(store_require_table(call->view, call->table, &table, err));
    json_t *families = json_array();
    for (size_t i = 0; i < table->family_count; i++) {
        /* Leaving a family out would have it dropped when the schema is sent back. */
        if (json_array_append_new(families, family_json(&table->families[i])) < 0) {
            json_decref(families);
            return json_reply(call->http, NULL, err);
        }
    }
    json_t *root = json_pack("{ss so ss ss}", "name", table->name, "ColumnSchema", families,
                             "IS_META", "false", "READONLY", table->readonly ? "true" : "false");
    return json_reply(call->http, root, err);
}

/* Gives an object's members to `family` or, if that is NULL, to the table. HBase keeps attributes
 * that it does not know, to no effect, so clients send all sorts. */
static int set_attributes(const json_t *object, struct store_draft *draft,
                          struct store_family *family, struct error *err)
{
    json_t *members = (json_t *)object;
    for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        struct slice text = { 0 };
        if (json_is_array(value) || json_is_object(value) || json_is_null(value))
            continue;
        TRY(json_get_text(value, key, draft->arena, &text, err));
        int rc = family ? store_family_set(family, key, text, err)
                        : store_table_set(&draft->table, key, text, err);
        if (rc != ERR_NOT_FOUND)
            TRY(rc);
    }
    return 0;
}

static int apply_schema(struct store_draft *draft, void *root, struct error *err)
{
    const json_t *families = json_object_get(root, "ColumnSchema");
    for (size_t i = 0; i < json_item_count(families); i++) {
        const json_t *object = json_item(families, i);
        struct slice name = { 0 };
        struct store_family *family;
        TRY(json_get_text(MEMBER(object, "name"), draft->arena, &name, err));
        TRY(store_draft_family(draft, name, &family, err));
        TRY(set_attributes(object, draft, family, err));
    }
    return set_attributes(root, draft, NULL, err);
}

/* PUT replaces a schema, and POST adds to it. Either creates the table. */
static int put_schema(const json_t *root, void *context, struct error *err)
{
    struct rest_call *call = context;
    struct store *store = call->gateway->store;
    bool exists = store_find_table(call->view, call->table);
    if (exists && !strcmp(call->http->method, "POST"))
        return store_edit_table(store, call->table, apply_schema, (json_t *)root, err);

    struct store_draft draft =
        store_draft_of(&(struct store_table){ .name = call->table }, call->arena);
    TRY(apply_schema(&draft, (json_t *)root, err));
    TRY(exists ? store_alter_table(store, &draft.table, err)
               : store_create_table(store, &draft.table, NULL, 0, err));
    call->http->status = 201;
    return 0;
}

int rest_put_schema(struct rest_call *call, struct error *err)
{
    return json_read(call->http->body, put_schema, call, err);
}

int rest_delete_schema(struct rest_call *call, struct error *err)
{
    const struct store_table *table;
    TRY(store_require_table(call->view, call->table, &table, err));
    if (!table->disabled)
        TRY(store_enable_table(call->gateway->store, call->table, false, err));
    return store_drop_table(call->gateway->store, call->table, err);
}
