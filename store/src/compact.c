/* Compaction is size-tiered: a region's newest files are merged once there are four of comparable
 * size, so each byte is rewritten a few times and a large file never for a small addition.
 *
 * It is planned and installed under the commit lock, but runs without it. A result is installed
 * only if its inputs still stand as they did. */
#include "compact.h"

#include <stdlib.h>

#include "base/memory.h"
#include "commit.h"
#include "rewrite.h"
#include "sweep.h"

enum {
    TIER_RUNS = 4,
    TIER_RATIO = 2,          /* an older run joins if it is at most this times all the newer */
    MAX_RUNS = 12,           /* past which the newest are merged whatever their sizes */
    SMALL_FILE_SHARE = 4096, /* of a region's limit: 64 KiB. All smaller files are one tier */
};

enum scope { WHERE_DUE, MINOR, MAJOR };

struct task {
    const struct table *table;
    size_t region, family, first;
    struct file_list inputs;
    struct file_ref output;
    bool is_done;
};

struct compaction {
    enum scope scope;
    const char *table, *family; /* NULL for all */
    struct manifest *manifest;  /* that it was planned on */
    int64_t now_ms;
    struct lease lease;
    struct arena arena;
    struct task *tasks;
    size_t task_count, task_capacity, installed_count;
};

/* The files of one bulk load lie side by side, so a read needs only one of them. */
static bool are_one_run(const struct file_ref *older, const struct file_ref *newer)
{
    return older->id.owner && older->id.owner == newer->id.owner &&
           slice_compare(older->last_row, newer->first_row) < 0;
}

/* The first of the newest files that are to be merged, or their count if none is. */
static size_t choose_tier(const struct task *task, uint64_t small_bytes, size_t min_runs)
{
    const struct file_list *files = &task->table->regions[task->region].files[task->family];
    size_t runs_left = files->count, runs = 0, first = files->count;
    for (size_t i = 1; i < files->count; i++)
        runs_left -= are_one_run(&files->refs[i - 1], &files->refs[i]);
    if (runs_left < min_runs)
        return files->count;

    bool too_many = runs_left > MAX_RUNS;
    for (uint64_t total = 0; first > 0; runs++) {
        size_t start = first;
        uint64_t bytes = 0;
        do
            bytes += region_share_bytes(task->table, task->region, &files->refs[--start]);
        while (start > 0 && are_one_run(&files->refs[start - 1], &files->refs[start]));
        if (runs && bytes > MAX(small_bytes, TIER_RATIO * total) && !(too_many && runs < min_runs))
            break;
        total += bytes;
        first = start;
    }
    return runs >= min_runs ? first : files->count;
}

static void plan_family(const struct store *store, struct compaction *compaction,
                        const struct table *table, size_t family)
{
    uint64_t small_bytes = store->options.region_bytes / SMALL_FILE_SHARE;
    for (size_t region = 0; region < table->region_count; region++) {
        const struct file_list *files = &table->regions[region].files[family];
        struct task task = { .table = table, .region = region, .family = family };
        if (compaction->scope != MAJOR)
            task.first =
                choose_tier(&task, small_bytes, compaction->scope == MINOR ? 2 : TIER_RUNS);
        if (task.first == files->count)
            continue;
        task.inputs = (struct file_list){ files->refs + task.first, files->count - task.first };
        ARRAY_RESERVE(compaction->tasks, compaction->task_capacity, compaction->task_count + 1);
        compaction->tasks[compaction->task_count++] = task;
    }
}

/* With the commit lock held. */
static int plan(struct store *store, struct compaction *compaction, struct error *err)
{
    struct table *only = NULL;
    if (compaction->scope == MAJOR)
        TRY(commit_flush(store, err));
    struct manifest *manifest = compaction->manifest = manifest_share(store->state.manifest);
    compaction->now_ms = store->options.now_ms();
    if (compaction->table)
        TRY(table_require(manifest, compaction->table, TABLE_INSPECT, &only, err));
    for (size_t t = 0; t < manifest->table_count; t++) {
        const struct table *table = &manifest->tables[t];
        for (size_t i = 0; i < table->schema.family_count && (!only || table == only); i++)
            if (!compaction->family || !strcmp(compaction->family, table->schema.families[i].name))
                plan_family(store, compaction, table, i);
    }
    return compaction->task_count ? lease_take(store, &compaction->lease, err) : 0;
}

static int run(struct store *store, struct compaction *compaction, struct error *err)
{
    for (size_t i = 0; i < compaction->task_count; i++) {
        struct task *task = &compaction->tasks[i];
        /* Whether MIN_VERSIONS saves an expired cell depends on deletes in all newer files. */
        bool may_expire = compaction->scope == MAJOR ||
                          task->table->schema.families[task->family].min_versions == 0;
        struct merge_input input = {
            .table = task->table,
            .family = task->family,
            .files = &task->inputs,
            .mode = task->first == 0 ? KEEP_PUTS : KEEP_PUTS_AND_MARKERS,
            .now_ms = may_expire ? compaction->now_ms : 0,
        };
        int rc = rewrite_region(store, &input, task->region, compaction->lease.id,
                                &compaction->arena, &task->output, err);
        /* One damaged file must not end the upkeep of all others. Its readers will report it. */
        if (rc < 0 && (rc != ERR_CORRUPT || compaction->scope != WHERE_DUE))
            return rc;
        task->is_done = rc == 0;
    }
    return store->options.fs->sync_folder(store->options.fs, store->data_folder, err);
}

/* The task's list of files in the draft, or NULL if its inputs are no longer in their place. */
static struct file_list *find_inputs(struct manifest *draft, const struct task *task)
{
    const struct region *planned = &task->table->regions[task->region];
    struct table *table = table_find(draft, task->table->schema.name);
    if (!table)
        return NULL;
    struct region *region = &table->regions[table_find_region(table, planned->start)];
    int family =
        table_find_family(table, slice_from(task->table->schema.families[task->family].name));
    if (region->id != planned->id || family < 0 ||
        region->files[family].count < task->first + task->inputs.count)
        return NULL;
    for (size_t i = 0; i < task->inputs.count; i++)
        if (region->files[family].refs[task->first + i].id.number != task->inputs.refs[i].id.number)
            return NULL;
    return &region->files[family];
}

static int install(struct store *store, struct manifest *draft, void *context, struct error *err)
{
    struct compaction *compaction = context;
    (void)err;
    lease_drop(store, &compaction->lease);
    for (size_t i = 0; i < compaction->task_count; i++) {
        const struct task *task = &compaction->tasks[i];
        struct file_list *files = task->is_done ? find_inputs(draft, task) : NULL;
        if (!files)
            continue;
        size_t added = task->output.size_bytes > 0;
        LIST_SPLICE(&draft->arena, files->refs, files->count, task->first, task->inputs.count,
                    added);
        if (added)
            files->refs[task->first] = task->output;
        compaction->installed_count++;
    }
    return 0;
}

static void compaction_release(struct store *store, struct compaction *compaction)
{
    lease_drop(store, &compaction->lease);
    manifest_close(compaction->manifest);
    arena_release(&compaction->arena);
    free(compaction->tasks);
}

/* Returns 1, or 0 if another commit got in the way of some of it. */
static int compact_unlocked(struct store *store, enum scope scope, const char *table,
                            struct error *err)
{
    struct compaction compaction = { .scope = scope, .table = table };
    TRY(commit_lock(store, err));
    int rc = plan(store, &compaction, err);
    commit_unlock(store);
    if (rc == 0 && compaction.task_count) {
        rc = run(store, &compaction, err);
        if (rc == 0)
            rc = commit_change(store, AS_IT_IS, install, &compaction, err);
        if (rc < 0)
            lease_abandon(store, &compaction.lease);
    }
    compaction_release(store, &compaction);
    return rc < 0 ? rc : compaction.installed_count == compaction.task_count;
}

int compact_family_now(struct store *store, const char *table, const char *family,
                       struct error *err)
{
    struct compaction compaction = { .scope = MAJOR, .table = table, .family = family };
    int rc = plan(store, &compaction, err);
    if (rc == 0 && compaction.task_count && (rc = run(store, &compaction, err)) == 0)
        rc = commit_edit(store, install, &compaction, err);
    compaction_release(store, &compaction);
    return rc;
}

int store_compact(struct store *store, const char *table, bool major, struct error *err)
{
    int rc = compact_unlocked(store, major ? MAJOR : MINOR, table, err);
    if (rc != 0 || !major)
        return MIN(rc, 0);
    /* Busy writers could get in the way for ever, so this time they wait. */
    TRY(commit_lock(store, err));
    rc = compact_family_now(store, table, NULL, err);
    commit_unlock(store);
    return rc;
}

/* Leaves `key` empty if the region has no row to be split at. */
static int find_middle(const struct table *table, size_t region, struct buf *key, struct error *err)
{
    struct slice start = table->regions[region].start, end = region_end(table, region);
    const struct file_ref *largest = NULL;
    uint64_t largest_bytes = 0;
    for (size_t family = 0; family < table->schema.family_count; family++) {
        const struct file_list *files = &table->regions[region].files[family];
        for (size_t i = 0; i < files->count; i++) {
            uint64_t bytes = region_share_bytes(table, region, &files->refs[i]);
            largest = bytes > largest_bytes ? &files->refs[i] : largest;
            largest_bytes = MAX(bytes, largest_bytes);
        }
    }
    size_t first = 0, past = 0;
    key->size = 0;
    if (largest) {
        TRY(hfile_load(largest->hfile, err));
        TRY(hfile_find_blocks(largest->hfile, start, end, &first, &past, err));
    }
    if (past - first < 2)
        return 0;
    TRY(hfile_last_row(largest->hfile, (first + past) / 2 - 1, key, err));
    if (slice_compare(buf_slice(key), start) <= 0)
        key->size = 0;
    return 0;
}

int split_large_regions(struct manifest *draft, struct table *table, uint64_t limit_bytes,
                        struct error *err)
{
    struct buf key = { 0 };
    size_t old_count = table->region_count;
    int rc = 0;
    for (size_t region = old_count; region-- > 0 && rc == 0;)
        if (region_size_bytes(table, region) > limit_bytes &&
            (rc = find_middle(table, region, &key, err)) == 0 && key.size)
            table_split(draft, table, buf_slice(&key));
    buf_release(&key);
    return rc < 0 ? rc : table->region_count > old_count;
}

static int split_where_due(struct store *store, struct manifest *draft, void *context,
                           struct error *err)
{
    bool any = false;
    (void)context;
    for (size_t i = 0; i < draft->table_count; i++)
        while (split_large_regions(draft, &draft->tables[i], store->options.region_bytes, err) > 0)
            any = true;
    return any ? 0 : COMMIT_NOTHING;
}

void compact_as_needed(struct store *store)
{
    struct error ignored;
    if (commit_change(store, AS_IT_IS, split_where_due, NULL, &ignored) == 0)
        compact_unlocked(store, WHERE_DUE, NULL, &ignored);
}

int store_flush(struct store *store, struct error *err)
{
    TRY(commit_lock(store, err));
    int rc = commit_flush(store, err);
    commit_unlock(store);
    if (rc == 0)
        compact_as_needed(store);
    return rc;
}
