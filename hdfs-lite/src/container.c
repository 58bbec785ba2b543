#include "container.h"

#include <stdlib.h>

#include "base/memory.h"
#include "hdf5_driver.h"
#include "node.h"
#include "syncer.h"

enum {
    FORMAT_VERSION = 1,
    ZSTD_FILTER = 32015, /* as registered with the HDF Group */
    SYNC_STEP_BYTES = 8 << 20,
};

struct container_writer {
    struct hdf5_sink sink;
    hid_t file, chunks;
    const char *path;
    struct arena names;
    struct container_row *rows;
    size_t row_count, row_capacity;
    struct syncer syncer;
    uint64_t nudged_at_bytes;
};

/* The outcome of some HDF5 calls. A failure of the disk explains any of theirs. */
static int outcome(const struct container_writer *writer, bool succeeded, struct error *err)
{
    if (writer->sink.rc < 0)
        return error_set(err, writer->sink.rc, "%s", writer->sink.failure.message);
    return succeeded ? 0 : error_set(err, ERR_IO, "HDF5 failed to write %s", writer->path);
}

static bool write_version(hid_t file)
{
    hid_t scalar = H5Screate(H5S_SCALAR);
    hid_t attribute =
        H5Acreate2(file, "isobar_container", H5T_STD_I32LE, scalar, H5P_DEFAULT, H5P_DEFAULT);
    bool written = H5Awrite(attribute, H5T_NATIVE_INT, &(int){ FORMAT_VERSION }) >= 0;
    H5Sclose(scalar);
    return H5Aclose(attribute) >= 0 && written;
}

static hid_t create_chunks(hid_t file)
{
    hid_t space = H5Screate_simple(2, (hsize_t[]){ 0, DFS_CHUNK_BYTES },
                                   (hsize_t[]){ H5S_UNLIMITED, DFS_CHUNK_BYTES });
    hid_t layout = H5Pcreate(H5P_DATASET_CREATE), dataset = H5I_INVALID_HID;
    /* The filter is optional because we never run it: frames are written as they are. */
    if (H5Pset_chunk(layout, 2, (hsize_t[]){ 1, DFS_CHUNK_BYTES }) >= 0 &&
        H5Pset_filter(layout, ZSTD_FILTER, H5Z_FLAG_OPTIONAL, 0, NULL) >= 0)
        dataset = H5Dcreate2(file, "chunks", H5T_STD_U8LE, space, H5P_DEFAULT, layout, H5P_DEFAULT);
    H5Pclose(layout);
    H5Sclose(space);
    return dataset;
}

int dfs_container_create(struct vfs *fs, const char *path, struct container_writer **out,
                         struct error *err)
{
    struct container_writer *writer = xcalloc(1, sizeof *writer);
    writer->path = arena_printf(&writer->names, "%s", path);
    writer->sink.fs = fs;
    int rc = fs->open(fs, path, VFS_CREATE, &writer->sink.file, err);
    if (rc == 0) {
        writer->file = dfs_hdf5_create(path, &writer->sink);
        writer->chunks = create_chunks(writer->file);
        rc = outcome(writer, writer->chunks >= 0 && write_version(writer->file), err);
    }
    if (rc < 0)
        dfs_container_close(writer);
    else
        *out = writer;
    return rc;
}

int64_t dfs_container_append(struct container_writer *writer, struct container_row row,
                             struct slice frame, struct error *err)
{
    struct hdf5_sink *sink = &writer->sink;
    hsize_t at[] = { writer->row_count, 0 }, extent[] = { at[0] + 1, DFS_CHUNK_BYTES };
    sink->data_bytes = 0;
    bool written = H5Dset_extent(writer->chunks, extent) >= 0 &&
                   H5Dwrite_chunk(writer->chunks, H5P_DEFAULT, 0, at, frame.size, frame.data) >= 0;
    TRY(outcome(writer, written && sink->data_bytes == frame.size, err));

    row.name = arena_copy(&writer->names, slice_from(row.name)).data;
    ARRAY_RESERVE(writer->rows, writer->row_capacity, writer->row_count + 1);
    writer->rows[writer->row_count++] = row;
    if (sink->size_bytes - writer->nudged_at_bytes >= SYNC_STEP_BYTES) {
        dfs_syncer_nudge(&writer->syncer, sink->fs, sink->file);
        writer->nudged_at_bytes = sink->size_bytes;
    }
    return (int64_t)sink->data_offset;
}

static hid_t create_row_type(void)
{
    hid_t text = H5Tcopy(H5T_C_S1);
    hid_t hash = H5Tarray_create2(H5T_NATIVE_UINT64, 1, (hsize_t[]){ 2 });
    hid_t row = H5Tcreate(H5T_COMPOUND, sizeof(struct container_row));
    bool made =
        H5Tset_size(text, H5T_VARIABLE) >= 0 && H5Tset_cset(text, H5T_CSET_UTF8) >= 0 &&
        H5Tinsert(row, "name", offsetof(struct container_row, name), text) >= 0 &&
        H5Tinsert(row, "chunk", offsetof(struct container_row, chunk), H5T_STD_U64LE) >= 0 &&
        H5Tinsert(row, "size", offsetof(struct container_row, size), H5T_STD_U32LE) >= 0 &&
        H5Tinsert(row, "xxh3_128", offsetof(struct container_row, hash), hash) >= 0;
    H5Tclose(text);
    H5Tclose(hash);
    if (made)
        return row;
    H5Tclose(row);
    return H5I_INVALID_HID;
}

static bool write_index(const struct container_writer *writer)
{
    hid_t type = create_row_type();
    hid_t space = H5Screate_simple(1, (hsize_t[]){ writer->row_count }, NULL);
    hid_t index =
        H5Dcreate2(writer->file, "index", type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    bool written = H5Dwrite(index, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, writer->rows) >= 0;
    H5Sclose(space);
    H5Tclose(type);
    return H5Dclose(index) >= 0 && written;
}

int dfs_container_seal(struct container_writer *writer, struct container *out, struct error *err)
{
    bool written = write_index(writer) && H5Dclose(writer->chunks) >= 0;
    written &= H5Fclose(writer->file) >= 0;
    writer->file = H5I_INVALID_HID;
    TRY(outcome(writer, written, err));
    struct hdf5_sink *sink = &writer->sink;
    sink->fs->start_sync(sink->file);
    return dfs_checksum_file(sink->fs, sink->file, &out->size_bytes, &out->checksum, err);
}

int dfs_container_sync(struct container_writer *writer, struct error *err)
{
    struct hdf5_sink *sink = &writer->sink;
    TRY(dfs_syncer_wait(&writer->syncer, err));
    int rc = vfs_close_after(sink->fs, sink->file, sink->fs->sync(sink->file, err), err);
    sink->file = NULL;
    return rc < 0 ? rc : vfs_sync_parent(sink->fs, writer->path, err);
}

void dfs_container_close(struct container_writer *writer)
{
    if (!writer)
        return;
    if (writer->file > 0)
        H5Fclose(writer->file);
    struct error ignored;
    dfs_syncer_wait(&writer->syncer, &ignored);
    dfs_drop_file(writer->sink.fs, writer->sink.file);
    arena_release(&writer->names);
    free(writer->rows);
    free(writer);
}
