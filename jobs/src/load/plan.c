/* The plan's settings, which every rank is set up from:
 *
 *     from_scratch | thresholds | count | { name | text } of users' formats | sources | their names
 */
#include "load/load.h"

#include <stdlib.h>

#include "base/memory.h"
#include "query/schema.h"
#include "weather/text.h"

enum { MAX_THRESHOLDS_BYTES = 1 << 20 };

static const char *in_root(struct load *load, const char *name)
{
    return arena_printf(&load->arena, "%s/%s", load->context->root, name);
}

/* Returns 1, or 0 if the file was removed while we waited for it. */
static int try_lock(struct load *load, struct error *err)
{
    struct vfs *fs = vfs_system();
    const char *path = in_root(load, "load.lock");
    struct vfs_stat before, after;
    load->rank0.made_root = fs->stat(fs, load->context->root, &before, err) == ERR_NOT_FOUND;
    TRY(vfs_make_folders(fs, load->context->root, err));
    TRY(fs->open(fs, path, VFS_UPDATE, &load->rank0.lock, err));
    TRY(fs->stat(fs, path, &before, err));
    TRY(fs->lock(load->rank0.lock, VFS_LOCK_EXCLUSIVE, true, err));
    if (fs->stat(fs, path, &after, err) == 0 && after.identity == before.identity)
        return 1;
    int rc = fs->close(load->rank0.lock, err);
    load->rank0.lock = NULL;
    return rc;
}

/* Loads take turns, since each builds on the tables as the last one left them. */
static int lock(struct load *load, struct error *err)
{
    int rc;
    while ((rc = try_lock(load, err)) == 0)
        continue;
    TRY(rc);
    load->rank0.scratch = in_root(load, "tmp/load");
    return vfs_remove_tree(vfs_system(), load->rank0.scratch, err);
}

void load_unlock(struct load *load)
{
    struct vfs *fs = vfs_system();
    struct error ignored;
    if (load->rank0.scratch)
        vfs_remove_tree(fs, load->rank0.scratch, &ignored);
    if (load->rank0.scratch && load->rank0.made_root) {
        /* A first load that got nowhere leaves no folder. Only empty ones can be removed so. */
        fs->remove(fs, in_root(load, "tmp"), &ignored);
        fs->remove(fs, in_root(load, "load.lock"), &ignored);
        fs->remove(fs, load->context->root, &ignored);
    }
    vfs_close_after(fs, load->rank0.lock, 0, &ignored);
}

/* Returns 1 and the text that the tables were built with, or 0 if there are none. */
static int read_stored_thresholds(struct load *load, struct error *err)
{
    const char *table = schema_tables[SCHEMA_SETTINGS].name;
    struct store_view *view;
    struct store_row row;
    TRY(store_view_open(load->store, &view, err));
    int rc = store_find_table(view, table)
                 ? store_get(view, table, SLICE(SCHEMA_THRESHOLDS_KEY), NULL, &row, err)
                 : 0;
    if (rc > 0)
        buf_add(&load->rank0.thresholds, schema_cell(&row, "text"));
    store_view_close(view);
    return rc;
}

static int choose_thresholds(struct load *load, struct error *err)
{
    struct coordinator *rank0 = &load->rank0;
    int rc = load->request->action == LOAD_REBUILD ? 0 : read_stored_thresholds(load, err);
    if (rc != 0)
        return rc;

    const char *given = load->request->thresholds_path,
               *path = given ? given : in_root(load, LOAD_THRESHOLDS_FILE);
    rc = vfs_read_file(vfs_system(), path, MAX_THRESHOLDS_BYTES, &rank0->own_thresholds, err);
    if (rc < 0 && (given || rc != ERR_NOT_FOUND))
        return rc;
    struct wx_thresholds trial = { 0 };
    TRY(wx_thresholds_read(&trial, "built-in thresholds", slice_from(wx_thresholds_builtin()),
                           err));
    TRY(wx_thresholds_read(&trial, path, buf_slice(&rank0->own_thresholds), err));
    buf_printf(&rank0->thresholds, "%s\n", wx_thresholds_builtin());
    buf_add(&rank0->thresholds, wx_text_skip_bom(buf_slice(&rank0->own_thresholds)));
    return 0;
}

/* How well `wanted` names a source: by number or full name, by the folder or archive that it came
 * in, or by its name's last part. */
enum match { BY_NUMBER, BY_NAME, BY_FOLDER, BY_BASE_NAME, NO_MATCH };

static enum match match_source(const struct archived *source, const char *wanted)
{
    const char *name = source->of[ATTRIBUTE_NAME], *slash = strrchr(name, '/');
    const char *in_dfs = dfs_is_url(wanted) ? wanted + strlen("dfs:") : wanted;
    size_t size = strlen(wanted);
    char *end;
    if (strtoull(wanted, &end, 10) == source->number && !*end)
        return BY_NUMBER;
    if (!strcmp(wanted, name) || !strcmp(in_dfs, source->path))
        return BY_NAME;
    if (size && !strncmp(wanted, name, size) && (name[size] == '/' || wanted[size - 1] == '/'))
        return BY_FOLDER;
    const char *wanted_slash = strrchr(wanted, '/');
    bool one_is_bare = !slash != !wanted_slash;
    return one_is_bare &&
                   !strcmp(wanted_slash ? wanted_slash + 1 : wanted, slash ? slash + 1 : name)
               ? BY_BASE_NAME
               : NO_MATCH;
}

static int mark_leaving(struct coordinator *rank0, const char *wanted, struct error *err)
{
    const struct archive *archive = &rank0->archive;
    enum match best = NO_MATCH;
    for (size_t i = 0; i < archive->count; i++)
        best = MIN(best, match_source(&archive->sources[i], wanted));
    if (best == NO_MATCH)
        return error_set(err, ERR_NOT_FOUND,
                         "no source is called '%s'; 'isobar sources' lists them", wanted);

    const struct archived *first = NULL;
    for (size_t i = 0; i < archive->count; i++) {
        if (match_source(&archive->sources[i], wanted) != best)
            continue;
        if (first && best != BY_FOLDER)
            return error_set(err, ERR_REFUSED,
                             "sources %" PRIu32 " and %" PRIu32
                             " are both called '%s'; unload one by its number",
                             first->number, archive->sources[i].number, wanted);
        first = &archive->sources[i];
        rank0->leaving[i] = true;
    }
    return 0;
}

static int choose_sources(struct load *load, struct mr_plan *plan, struct error *err)
{
    const struct load_request *request = load->request;
    struct coordinator *rank0 = &load->rank0;
    TRY(archive_settle(load->context->options.dfs, load->store, &load->arena, &rank0->archive,
                       err));
    rank0->leaving = arena_calloc(&load->arena, rank0->archive.count, sizeof *rank0->leaving);
    if (request->action == LOAD_FILES && rank0->archive.differs)
        return error_set(err, ERR_REFUSED,
                         "the tables and the archive in %s list different sources; "
                         "'isobar rebuild' makes the tables again from the archive",
                         load->context->root);
    if (request->action == LOAD_FILES)
        return load_add_inputs(load, plan, err);

    if (!rank0->archive.count)
        return error_set(err, ERR_NOT_FOUND, "the archive in %s has no sources",
                         load->context->root);
    for (const char *const *wanted = request->arguments; wanted && *wanted; wanted++)
        TRY(mark_leaving(rank0, *wanted, err));
    return load_add_archive(load, plan, err);
}

static void write_settings(struct load *load, struct buf *out)
{
    const struct coordinator *rank0 = &load->rank0;
    write_u8(out, load->request->action != LOAD_FILES || !rank0->archive.count);
    write_string(out, buf_slice(&rank0->thresholds));
    write_varint(out, rank0->user_format_count);
    for (size_t i = 0; i < rank0->user_format_count; i++) {
        write_string(out, slice_from(rank0->user_formats[i].name));
        write_string(out, slice_from(rank0->user_formats[i].text));
    }
    struct wx_source *sources = ARENA_ARRAY(&load->arena, struct wx_source, rank0->source_count);
    for (size_t i = 0; i < rank0->source_count; i++)
        sources[i] = rank0->sources[i].recognised;
    wx_sources_write(out, sources, rank0->source_count);
    for (size_t i = 0; i < rank0->source_count; i++)
        write_string(out, slice_from(rank0->sources[i].entry.of[ATTRIBUTE_NAME]));
}

int load_plan(void *state, struct mr_plan *plan, struct error *err)
{
    struct load *load = state;
    TRY(wx_formats_new(&load->rank0.formats, err));
    TRY(lock(load, err));
    TRY(choose_thresholds(load, err));
    TRY(choose_sources(load, plan, err));
    write_settings(load, mr_plan_settings(plan));
    return 0;
}

int load_setup(void *state, struct slice settings, struct error *err)
{
    struct load *load = state;
    struct reader in = reader_of(arena_copy(&load->arena, settings));
    load->from_scratch = read_u8(&in);
    TRY(wx_thresholds_read(&load->thresholds, "the thresholds in force", read_string(&in), err));
    TRY(wx_formats_new(&load->formats, err));
    for (uint64_t count = read_varint(&in); count > 0; count--) {
        const char *name = arena_copy(&load->arena, read_string(&in)).data;
        TRY(wx_formats_add(load->formats, name, read_string(&in), err));
    }
    load->sources = wx_sources_read(&in, &load->arena, &load->source_count);
    load->names = ARENA_ARRAY(&load->arena, const char *, load->source_count);
    for (size_t i = 0; i < load->source_count; i++)
        load->names[i] = arena_copy(&load->arena, read_string(&in)).data;
    load->parser = wx_parser_new(load->formats);
    return 0;
}
