#include "general/parts.h"

#include <inttypes.h>

#include "base/memory.h"

int parts_init(struct parts *parts, const struct job_target *target, struct dfs *dfs,
               struct error *err)
{
    *parts =
        (struct parts){ dfs_is_url(target->path) ? &dfs_parts : &local_parts, target, .dfs = dfs };
    if (job_table_name(target->path))
        return error_set(err, ERR_USAGE, "only importtsv writes to a table");
    return parts->kind->locate(parts, err);
}

void parts_release(struct parts *parts)
{
    struct error ignored;
    vfs_close_after(vfs_system(), parts->lock, 0, &ignored);
    dfs_writer_close(parts->writer);
    buf_release(&parts->pending);
    arena_release(&parts->arena);
}

const char *parts_path(struct parts *parts, const char *folder, uint32_t index)
{
    return arena_printf(&parts->arena, "%s/" PART_PREFIX "%05" PRIu32, folder, index);
}

bool is_part_name(const char *name)
{
    const char *number = name + strlen(PART_PREFIX);
    return slice_starts_with(slice_from(name), SLICE(PART_PREFIX)) && strlen(number) == 5 &&
           strspn(number, "0123456789") == 5;
}

int parts_refuse(const struct parts *parts, const char *stranger, struct error *err)
{
    const char *path = parts->target->path;
    if (!parts->target->overwrite)
        return error_set(err, ERR_EXISTS, "%s already exists; --overwrite replaces it", path);
    return error_set(err, ERR_REFUSED, "%s is not replaced, because %s is no job's output", path,
                     stranger);
}

int parts_flush(struct parts *parts, bool all, struct error *err)
{
    struct slice rest = buf_slice(&parts->pending);
    while (rest.size >= (all ? 1 : PART_PIECE_BYTES)) {
        struct slice piece = slice_of(rest.data, MIN(rest.size, PART_PIECE_BYTES));
        TRY(parts->kind->write(parts, piece, err));
        parts->written_bytes += piece.size;
        rest = slice_skip(rest, piece.size);
    }
    if (rest.size)
        memmove(parts->pending.data, rest.data, rest.size);
    parts->pending.size = rest.size;
    return 0;
}
