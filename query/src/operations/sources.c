/* `sources`: the loaded files, and the lines of them that were set aside. */
#include "base/memory.h"
#include "query/operation.h"
#include "query/schema.h"

struct listing {
    const struct query_call *call;
    const char *wanted; /* NULL for every source */
    bool set_aside;
    size_t count;
    struct query_cell number, name; /* of the source whose lines are being written */
};

/* From the second on, each is the cell of that name. */
static const struct query_column source_columns[] = {
    { "source", QUERY_NUMBER, NULL },    { "name", QUERY_TEXT, NULL },
    { "format", QUERY_TEXT, NULL },      { "rows", QUERY_NUMBER, NULL },
    { "set_aside", QUERY_NUMBER, NULL }, { "bytes", QUERY_NUMBER, NULL },
    { "loaded", QUERY_TIME, NULL },      { "options", QUERY_TEXT, NULL },
    { "archive", QUERY_TEXT, NULL },
};

static const struct query_column line_columns[] = {
    { "source", QUERY_NUMBER, NULL }, { "file", QUERY_TEXT, NULL }, { "line", QUERY_NUMBER, NULL },
    { "reason", QUERY_TEXT, NULL },   { "text", QUERY_TEXT, NULL },
};

static void begin_table(const struct listing *listing)
{
    if (listing->set_aside)
        query_table(listing->call->result, "rows", NULL, line_columns, COUNT_OF(line_columns));
    else
        query_table(listing->call->result, "rows", NULL, source_columns, COUNT_OF(source_columns));
}

static struct query_cell number_of(struct slice digits)
{
    struct decimal number;
    return decimal_parse(digits, &number) ? query_decimal(number) : QUERY_NO_CELL;
}

static int write_line(void *context, const struct store_row *row, struct error *err)
{
    const struct listing *listing = context;
    struct slice line = row->key;
    slice_cut(&line, '#');
    struct query_cell cells[] = { listing->number, listing->name, number_of(line),
                                  query_slice(schema_cell(row, "reason")),
                                  query_slice(schema_cell(row, "text")) };
    return query_row(listing->call->result, cells, err);
}

static int write_source(void *context, const struct store_row *row, struct error *err)
{
    struct listing *listing = context;
    if (listing->wanted && !schema_source_matches(row, listing->wanted))
        return 0;
    if (!listing->count++)
        begin_table(listing);

    struct query_cell cells[COUNT_OF(source_columns)] = { number_of(row->key) };
    for (size_t i = 1; i < COUNT_OF(source_columns); i++) {
        const struct query_column *column = &source_columns[i];
        cells[i] = column->type == QUERY_NUMBER
                       ? schema_number(row, column->name)
                       : query_slice_or_missing(schema_cell(row, column->name));
    }
    if (!listing->set_aside)
        return query_row(listing->call->result, cells, err);
    listing->number = cells[0];
    listing->name = cells[1];
    return schema_scan(listing->call->view, schema_tables[SCHEMA_SET_ASIDE].name,
                       (struct store_range){ .prefix = row->key }, NULL, write_line, listing, err);
}

static int run(const struct query_call *call, struct error *err)
{
    struct listing listing = { call, args_text(call->args, "source"),
                               .set_aside = args_flag(call->args, "set-aside") };
    if (schema_exists(call->view))
        TRY(schema_scan(call->view, schema_tables[SCHEMA_SOURCES].name, (struct store_range){ 0 },
                        NULL, write_source, &listing, err));
    if (listing.count)
        return 0;
    if (listing.wanted)
        return error_set(err, ERR_NOT_FOUND,
                         "no source is called '%s'; 'isobar sources' lists them", listing.wanted);
    begin_table(&listing);
    query_note(call->result, "%s", schema_empty_hint);
    return 0;
}

const struct query_operation query_operation_sources = {
    .name = "sources",
    .summary = "List the loaded files, or the lines of them that were set aside",
    .examples = "isobar sources\n"
                "isobar sources --set-aside 1",
    .params =
        (const struct param[]){
            { "source", "SOURCE", "Only this one: its number or its name", .positional = true },
            { "set-aside", NULL, "List the lines that could not be read, and why",
              .type = PARAM_FLAG },
            { 0 },
        },
    .run = run,
};
