#include "general/tsv_columns.h"

#include <stdlib.h>

#define ROW_KEY "HBASE_ROW_KEY"

static int by_column(const void *left, const void *right)
{
    const struct tsv_column *a = left, *b = right;
    int order = slice_compare(a->family, b->family);
    return order ? order : slice_compare(a->qualifier, b->qualifier);
}

static int list_families(struct tsv_columns *columns, struct arena *arena, struct error *err)
{
    columns->families = ARENA_ARRAY(arena, struct store_family, columns->cell_count);
    for (size_t i = 0; i < columns->cell_count; i++) {
        const struct tsv_column *cell = &columns->cells[i];
        if (i && !by_column(cell - 1, cell))
            return error_set(err, ERR_USAGE, "--columns names %s:%.*s twice", cell->family.data,
                             SLICE_ARGS(cell->qualifier));
        if (!i || !slice_equal(cell[-1].family, cell->family))
            columns->families[columns->family_count++] =
                (struct store_family){ .name = cell->family.data };
    }
    return 0;
}

int tsv_columns_parse(const char *text, struct arena *arena, struct tsv_columns *out,
                      struct error *err)
{
    *out = (struct tsv_columns){ .cells = ARENA_ARRAY(arena, struct tsv_column, strlen(text) + 1) };
    for (struct slice rest = slice_from(text); rest.size; out->field_count++) {
        struct slice name = slice_trim(slice_cut(&rest, ','));
        if (slice_equal(name, SLICE(ROW_KEY))) {
            out->key_field = out->field_count;
            continue;
        }
        if (!name.size || name.data[0] == ':' || !memchr(name.data, ':', name.size))
            return error_set(err, ERR_USAGE,
                             "--columns: '%.*s' is neither " ROW_KEY " nor FAMILY:QUALIFIER",
                             SLICE_ARGS(name));
        struct slice family = arena_copy(arena, slice_cut(&name, ':'));
        out->cells[out->cell_count++] = (struct tsv_column){ family, name, out->field_count };
    }
    if (out->field_count != out->cell_count + 1 || !out->cell_count)
        return error_set(err, ERR_USAGE, "--columns needs " ROW_KEY " once, and another column");
    qsort(out->cells, out->cell_count, sizeof *out->cells, by_column);
    return list_families(out, arena, err);
}
