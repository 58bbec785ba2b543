/* dfs ls, dfs du and dfs locate. */
#include <time.h>

#include "base/memory.h"
#include "commands.h"
#include "dfs/health.h"

/* A file, or a folder with the totals of all that is under it. */
struct entry {
    struct slice path;
    const struct dfs_file *file; /* NULL for a folder */
    int64_t files, size_bytes, stored_bytes, newest_ms;
};

typedef int entry_writer(const struct query_call *call, const struct entry *entry,
                         struct error *err);

/* Adds up the leading files whose paths begin with `prefix`. */
static struct entry sum_folder(struct slice prefix, const struct dfs_file *files, size_t count)
{
    struct entry entry = { .path = prefix };
    for (size_t i = 0; i < count && slice_starts_with(slice_from(files[i].path), prefix); i++) {
        entry.files++;
        entry.size_bytes += (int64_t)files[i].size_bytes;
        entry.stored_bytes += (int64_t)dfs_file_stored_bytes(&files[i]);
        entry.newest_ms = MAX(entry.newest_ms, files[i].created_ms);
    }
    return entry;
}

/* Writes what lies directly in the selection or, if `recursive`, every file under it. */
static int write_entries(const struct query_call *call, const struct selection *selection,
                         bool recursive, entry_writer *write, struct error *err)
{
    bool flat = recursive || !selection->is_folder;
    for (size_t i = 0; i < selection->count;) {
        const struct dfs_file *file = &selection->files[i];
        const char *slash = flat ? NULL : strchr(file->path + strlen(selection->path) + 1, '/');
        struct entry entry;
        if (slash) {
            struct slice folder = slice_of(file->path, (size_t)(slash + 1 - file->path));
            entry = sum_folder(folder, file, selection->count - i);
        } else {
            entry = sum_folder(slice_from(file->path), file, 1);
            entry.file = file;
        }
        TRY(write(call, &entry, err));
        i += (size_t)entry.files;
    }
    return 0;
}

static int write_ls_row(const struct query_call *call, const struct entry *entry, struct error *err)
{
    char created[64] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){ entry->newest_ms / 1000 }, &parts))
        strftime(created, sizeof created, "%Y-%m-%dT%H:%M", &parts);
    const char *type = !entry->file ? "folder" : entry->file->pin ? "pinned" : "file";
    struct query_cell cells[] = { query_slice(entry->path), query_text(type),
                                  query_integer(entry->size_bytes), query_text(created) };
    return query_row(call->result, cells, err);
}

static int write_ls(const struct query_call *call, struct error *err)
{
    static const struct query_column columns[] = {
        { "path", QUERY_TEXT, NULL },
        { "type", QUERY_TEXT, NULL },
        { "size", QUERY_NUMBER, "bytes" },
        { "created", QUERY_TIME, "UTC" },
    };
    struct selection selection;
    TRY(session_select(call->context, args_text(call->args, "path"), &selection, err));
    query_table(call->result, "rows", NULL, columns, COUNT_OF(columns));
    return write_entries(call, &selection, args_flag(call->args, "recursive"), write_ls_row, err);
}

int run_dfs_ls(struct dfs_session *session, struct error *err)
{
    return session_print(session, write_ls, err);
}

static int write_du_row(const struct query_call *call, const struct entry *entry, struct error *err)
{
    const struct dfs_session *session = call->context;
    struct query_cell cells[] = {
        query_slice(entry->path),
        query_integer(entry->files),
        query_integer(entry->size_bytes),
        query_integer(entry->stored_bytes),
        query_integer(entry->stored_bytes * dfs_settings(session->dfs).replicas),
    };
    return query_row(call->result, cells, err);
}

static int write_du(const struct query_call *call, struct error *err)
{
    static const struct query_column columns[] = {
        { "path", QUERY_TEXT, NULL },
        { "files", QUERY_NUMBER, NULL },
        { "size", QUERY_NUMBER, "bytes" },
        { "compressed", QUERY_NUMBER, "bytes" },
        { "replicated", QUERY_NUMBER, "bytes" },
    };
    struct selection selection;
    TRY(session_select(call->context, args_text(call->args, "path"), &selection, err));
    query_table(call->result, "rows", NULL, columns, COUNT_OF(columns));
    if (selection.is_folder && !args_flag(call->args, "summary"))
        TRY(write_entries(call, &selection, false, write_du_row, err));
    struct entry total = sum_folder(slice_from(selection.path), selection.files, selection.count);
    return write_du_row(call, &total, err);
}

int run_dfs_du(struct dfs_session *session, struct error *err)
{
    return session_print(session, write_du, err);
}

static int write_locations(const struct query_call *call, struct error *err)
{
    static const struct query_column columns[] = {
        { "chunk", QUERY_NUMBER, NULL },     { "node", QUERY_TEXT, NULL },
        { "container", QUERY_TEXT, NULL },   { "offset", QUERY_NUMBER, "bytes" },
        { "length", QUERY_NUMBER, "bytes" },
    };
    struct dfs_session *session = call->context;
    const struct dfs_file *file;
    TRY(session_select_file(session, args_text(call->args, "path"), &file, err));
    query_table(call->result, "rows", NULL, columns, COUNT_OF(columns));
    for (uint64_t chunk = 0; chunk < dfs_chunk_count(file->size_bytes); chunk++) {
        struct dfs_location places[DFS_MAX_REPLICAS];
        int count = dfs_locate(session->dfs, file, chunk, call->arena, places);
        for (const struct dfs_location *place = places; place < places + count; place++) {
            struct query_cell cells[] = { query_integer((int64_t)chunk), query_text(place->node),
                                          query_text(place->container),
                                          query_integer((int64_t)place->offset),
                                          query_integer((int64_t)place->stored_bytes) };
            TRY(query_row(call->result, cells, err));
        }
    }
    return 0;
}

int run_dfs_locate(struct dfs_session *session, struct error *err)
{
    return session_print(session, write_locations, err);
}
