#include "base/memory.h"
#include "dfs/write.h"

static int append(struct dfs_stream *stream, struct slice chunk, bool last, struct error *err)
{
    stream->pending.size = 0;
    return dfs_writer_append(stream->writer, stream->name, stream->next_chunk++, chunk, last, err);
}

int dfs_stream_write(struct dfs_stream *stream, struct slice bytes, struct error *err)
{
    while (bytes.size) {
        size_t room = DFS_CHUNK_BYTES - stream->pending.size;
        struct slice piece = slice_of(bytes.data, MIN(bytes.size, room));
        bytes = slice_skip(bytes, piece.size);
        if (piece.size < DFS_CHUNK_BYTES) {
            buf_add(&stream->pending, piece);
            piece = buf_slice(&stream->pending);
        }
        if (piece.size == DFS_CHUNK_BYTES)
            TRY(append(stream, piece, false, err));
    }
    return 0;
}

int dfs_stream_close_after(struct dfs_stream *stream, int rc, struct error *err)
{
    if (rc >= 0)
        rc = append(stream, buf_slice(&stream->pending), true, err);
    buf_release(&stream->pending);
    return rc;
}
