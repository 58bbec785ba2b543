#include "query/schema.h"

#include <stdlib.h>

#include "base/memory.h"

static const struct store_family info[] = { { .name = SCHEMA_INFO } };
static const struct store_family measurements[] = { { .name = SCHEMA_MEASUREMENTS } };
static const struct store_family all_three[] = {
    { .name = SCHEMA_INFO },
    { .name = SCHEMA_MEASUREMENTS },
    { .name = SCHEMA_QC },
};

static const char how_to_correct[] =
    "It is derived from the loaded files. To correct a value, load a plain CSV that gives the "
    "right one, or the word 'reject' in its place";

#define DERIVED(name, families)                                                               \
    {                                                                                         \
        name, families, COUNT_OF(families), .readonly = true, .readonly_hint = how_to_correct \
    }

const struct store_table schema_tables[SCHEMA_TABLE_COUNT] = {
    [SCHEMA_OBSERVATIONS] = DERIVED("observations", all_three),
    [SCHEMA_DAILY] = DERIVED("daily", measurements),
    [SCHEMA_MONTHLY] = DERIVED("monthly", measurements),
    [SCHEMA_YEARLY] = DERIVED("yearly", measurements),
    [SCHEMA_STATIONS] = DERIVED("stations", info),
    [SCHEMA_SOURCES] = DERIVED("sources", info),
    [SCHEMA_SET_ASIDE] = DERIVED("set_aside", info),
    [SCHEMA_FORECASTS] = DERIVED("forecasts", info),
    [SCHEMA_SETTINGS] = DERIVED("settings", info),
};

const char *const schema_statistic_suffixes[QUERY_STATISTIC_COUNT] = { "", "_min", "_max",
                                                                       "_days" };

struct store *schema_store_open(const char *root, const struct store_options *options)
{
    char *folder = xasprintf("%s/store", root);
    struct store *store = store_open(folder, options);
    free(folder);
    return store;
}

bool schema_exists(struct store_view *view)
{
    return store_find_table(view, schema_tables[SCHEMA_STATIONS].name) != NULL;
}

const char schema_empty_hint[] = "this warehouse has no weather data; 'isobar load FILE...' adds "
                                 "some, and --root names another warehouse";

int schema_require(struct store_view *view, struct error *err)
{
    return schema_exists(view) ? 0 : error_set(err, ERR_NOT_FOUND, "%s", schema_empty_hint);
}

bool schema_source_matches(const struct store_row *source, const char *text)
{
    struct slice wanted = slice_from(text), name = schema_cell(source, "name");
    struct decimal number, own;
    if (decimal_parse(wanted, &number) && decimal_parse(source->key, &own) && !number.scale &&
        number.digits == own.digits)
        return true;
    while (name.size && !slice_equal(name, wanted))
        slice_cut(&name, '/');
    return name.size > 0;
}

struct slice schema_cell(const struct store_row *row, const char *qualifier)
{
    struct slice name = slice_from(qualifier);
    for (size_t i = 0; i < row->count; i++) {
        if (slice_equal(row->cells[i].qualifier, name))
            return row->cells[i].value;
    }
    return (struct slice){ 0 };
}

struct query_cell schema_number(const struct store_row *row, const char *qualifier)
{
    struct decimal number;
    bool found = decimal_parse(schema_cell(row, qualifier), &number);
    return found ? query_decimal(number) : QUERY_NO_CELL;
}

int schema_scan(struct store_view *view, const char *table, struct store_range range,
                const struct store_read *read, schema_visitor *visit, void *context,
                struct error *err)
{
    struct store_scan *scan;
    TRY(store_scan_open(view, table, range, read, &scan, err));
    struct store_row row;
    int rc = 0;
    while (rc >= 0 && (rc = store_scan_next(scan, &row, err)) > 0)
        rc = visit(context, &row, err);
    store_scan_close(scan);
    return rc;
}
