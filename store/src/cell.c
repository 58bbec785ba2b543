#include "base/buf.h"
#include "store/inspect.h"
#include "store/read.h"

const char *store_cell_type_name(enum store_cell_type type)
{
    static const char *const names[] = {
        [STORE_PUT] = "Put",
        [STORE_DELETE] = "Delete",
        [STORE_DELETE_COLUMN] = "DeleteColumn",
        [STORE_DELETE_FAMILY_VERSION] = "DeleteFamilyVersion",
        [STORE_DELETE_FAMILY] = "DeleteFamily",
    };
    return names[type];
}

struct slice store_prefix_end(struct slice prefix, char *room)
{
    while (prefix.size && prefix.data[prefix.size - 1] == '\xFF')
        prefix.size--;
    if (prefix.size) {
        memcpy(room, prefix.data, prefix.size);
        room[prefix.size - 1]++;
    }
    return slice_of(room, prefix.size);
}

struct store_column store_column_parse(struct slice name)
{
    struct store_column column = { .qualifier = name };
    column.family = slice_cut(&column.qualifier, ':');
    column.whole_family = column.family.size == name.size;
    return column;
}

void store_escape(struct buf *out, struct slice bytes)
{
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned char c = (unsigned char)bytes.data[i];
        if (c >= ' ' && c <= '~' && c != '\\')
            buf_add_char(out, (char)c);
        else
            buf_printf(out, "\\x%02X", c);
    }
}
