#include "load/archive.h"

#include <stdio.h>
#include <stdlib.h>

#include "jobs/load.h"
#include "query/schema.h"

#define PENDING "pending"

enum { MAX_NAME_BYTES = 200 };

const char *const attribute_names[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_NAME] = "name",       [ATTRIBUTE_ORIGIN] = "origin",
    [ATTRIBUTE_LOADED] = "loaded",   [ATTRIBUTE_FORCED] = "forced",
    [ATTRIBUTE_FORMAT] = "format",   [ATTRIBUTE_FORMAT_TEXT] = "format-text",
    [ATTRIBUTE_STATION] = "station", [ATTRIBUTE_STATION_PREFIX] = "station-prefix",
    [ATTRIBUTE_UNITS] = "units",     [ATTRIBUTE_DATE_ORDER] = "date-order",
};

char *archive_path(uint32_t number, const char *base_name, struct arena *arena)
{
    bool is_usable = *base_name && *base_name != '.' && strlen(base_name) <= MAX_NAME_BYTES;
    char *path = arena_printf(arena, LOAD_ARCHIVE_FOLDER "/" SCHEMA_SOURCE_KEY "/%s", number,
                              is_usable ? base_name : "input");
    for (char *c = path; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = '_';
    return path;
}

static int pin(struct dfs_edit *edit, const char *path, uint32_t number, struct error *err)
{
    char reason[96];
    snprintf(reason, sizeof reason,
             "it is a loaded source; 'isobar unload %" PRIu32 "' takes it out", number);
    return dfs_edit_pin(edit, path, reason, err);
}

int archive_mark_pending(struct dfs_edit *edit, const struct archived *source, struct error *err)
{
    return dfs_edit_set_attribute(edit, source->path, PENDING, SLICE("yes"), err);
}

int archive_add(struct dfs_edit *edit, struct dfs_drafts *drafts, const char *draft,
                const struct archived *source, struct error *err)
{
    const char *origin = source->of[ATTRIBUTE_ORIGIN];
    if (*origin) {
        TRY(dfs_edit_link(edit, origin, source->path, err));
        TRY(pin(edit, origin, source->number, err));
    } else {
        TRY(dfs_edit_add(edit, drafts, draft, source->path, err));
    }
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        if (*source->of[i])
            TRY(dfs_edit_set_attribute(edit, source->path, attribute_names[i],
                                       slice_from(source->of[i]), err));
    TRY(pin(edit, source->path, source->number, err));
    return archive_mark_pending(edit, source, err);
}

/* Returns false for a file that a user has put in the folder. */
static bool read_source(const struct dfs_file *file, struct arena *arena, struct archived *out)
{
    *out = (struct archived){
        .path = arena_copy(arena, slice_from(file->path)).data,
        .size_bytes = file->size_bytes,
        .hash = file->hash,
    };
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        struct slice value;
        out->of[i] = dfs_file_attribute(file, attribute_names[i], &value)
                         ? arena_copy(arena, value).data
                         : "";
    }
    if (!*out->of[ATTRIBUTE_FORMAT])
        return false;
    out->number = (uint32_t)strtoul(file->path + sizeof LOAD_ARCHIVE_FOLDER, NULL, 10);
    return true;
}

static int drop(const struct dfs *dfs, struct dfs_edit *edit, const struct archived *source,
                struct error *err)
{
    const char *origin = source->of[ATTRIBUTE_ORIGIN];
    if (*origin && dfs_find(dfs, origin))
        TRY(dfs_edit_pin(edit, origin, NULL, err));
    TRY(dfs_edit_pin(edit, source->path, NULL, err));
    return dfs_edit_remove(edit, source->path, err);
}

/* The numbers in the `sources` table, which come in order. */
struct listed {
    struct store_scan *scan; /* NULL once there are no more */
    uint32_t number;
    size_t count;
};

static int next_listed(struct listed *listed, struct error *err)
{
    struct store_row row;
    int rc = store_scan_next(listed->scan, &row, err);
    listed->number = 0;
    for (size_t i = 0; rc > 0 && i < row.key.size; i++)
        listed->number = listed->number * 10 + (uint32_t)(row.key.data[i] - '0');
    listed->count += rc > 0;
    if (rc <= 0) {
        store_scan_close(listed->scan);
        listed->scan = NULL;
    }
    return rc;
}

static int reconcile(struct dfs *dfs, struct listed *listed, struct arena *arena,
                     struct dfs_edit **edit, struct archive *out, struct error *err)
{
    const struct dfs_file *files;
    size_t count = dfs_list(dfs, LOAD_ARCHIVE_FOLDER, &files), matched = 0;
    *out = (struct archive){ .sources = ARENA_ARRAY(arena, struct archived, count) };
    for (const struct dfs_file *file = files; file < files + count; file++) {
        struct archived *source = &out->sources[out->count];
        if (!read_source(file, arena, source))
            continue;
        while (listed->scan && listed->number < source->number)
            TRY(next_listed(listed, err));
        bool is_listed = listed->number == source->number;
        bool is_pending = dfs_file_attribute(file, PENDING, &(struct slice){ 0 });
        if (is_pending && !*edit)
            TRY(dfs_edit_begin(dfs, edit, err));
        if (is_pending)
            TRY(is_listed ? dfs_edit_set_attribute(*edit, file->path, PENDING, SLICE(""), err)
                          : drop(dfs, *edit, source, err));
        matched += is_listed;
        out->count += is_listed || !is_pending;
    }
    while (listed->scan)
        TRY(next_listed(listed, err));
    out->differs = matched != out->count || matched != listed->count;
    return *edit ? dfs_edit_commit(*edit, err) : 0;
}

int archive_settle(struct dfs *dfs, struct store *store, struct arena *arena, struct archive *out,
                   struct error *err)
{
    const char *table = schema_tables[SCHEMA_SOURCES].name;
    struct store_view *view;
    TRY(dfs_refresh(dfs, err));
    TRY(store_view_open(store, &view, err));
    struct listed listed = { 0 };
    struct dfs_edit *edit = NULL;
    int rc = store_find_table(view, table)
                 ? store_scan_open(view, table, (struct store_range){ 0 }, NULL, &listed.scan, err)
                 : 0;
    if (rc == 0)
        rc = reconcile(dfs, &listed, arena, &edit, out, err);
    dfs_edit_close(edit);
    store_scan_close(listed.scan);
    store_view_close(view);
    return rc;
}
