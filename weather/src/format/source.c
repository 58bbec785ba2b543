/* Sources as bytes. Thousands of files may share a layout, so each source has one only if it
 * differs from the one before:
 *
 *     count | { has_layout u8 | layout? | rows_offset | station | prefix | facts } ...
 */
#include "weather/source.h"

#include "format/layout.h"

void wx_sources_write(struct buf *out, const struct wx_source *sources, size_t count)
{
    write_varint(out, count);
    struct slice previous = { 0 };
    for (const struct wx_source *source = sources; source < sources + count; source++) {
        struct slice layout = slice_of(source->layout, sizeof *source->layout);
        write_u8(out, !slice_equal(layout, previous));
        if (!slice_equal(layout, previous))
            buf_add(out, layout);
        previous = layout;

        const char *prefix = source->hints.station_prefix;
        write_varint(out, source->rows_offset);
        write_string(out, source->station);
        write_string(out, slice_from(prefix ? prefix : ""));
        wx_facts_write(out, &source->facts);
    }
}

struct wx_source *wx_sources_read(struct reader *in, struct arena *arena, size_t *count)
{
    *count = read_varint(in);
    struct wx_source *sources = arena_calloc(arena, *count, sizeof *sources);
    const struct wx_layout *layout = NULL;
    for (struct wx_source *source = sources; source < sources + *count; source++) {
        if (read_u8(in))
            layout = (const void *)arena_copy(
                         arena, slice_of(read_bytes(in, sizeof *layout), sizeof *layout))
                         .data;
        source->layout = layout;
        source->rows_offset = read_varint(in);
        source->station = read_string(in);
        source->hints.station_prefix = arena_copy(arena, read_string(in)).data;
        source->facts = wx_facts_read(in);
    }
    return sources;
}
