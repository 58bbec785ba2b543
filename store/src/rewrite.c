#include "rewrite.h"

#include "commit.h"

struct file_ref file_ref_of(const struct hfile_writer *writer, struct file_id id)
{
    return (struct file_ref){
        .id = id,
        .size_bytes = writer->output.written_bytes,
        .first_row = buf_slice(&writer->first_row),
        .last_row = buf_slice(&writer->last_row),
    };
}

/* Returns 1 if the row starts a well filled packed block that could be copied as it is. */
static int copy_block(struct merge *merge, struct hfile_writer *writer, struct error *err)
{
    struct stretch stretch;
    int found = merge_find_stretch(merge, &stretch, err);
    if (found <= 0)
        return found;
    const struct file_cursor *cursor = stretch.cursor;
    const struct keys *keys = &cursor->packed.keys;
    struct key_position end = cursor->position;
    uint64_t digits[STORE_BATCH_ROWS];
    if (end.row > 0 ||
        (keys->count < writer->block_rows / 4 && cursor->block.size < writer->block_bytes / 4) ||
        (cursor->packed.replacing && merge->input.mode == KEEP_PUTS) ||
        keys_take(keys, &end, stretch.limit, keys->count, digits) < keys->count)
        return 0;
    int copied = hfile_writer_copy_block(writer, cursor->file, cursor->block, err);
    if (copied > 0)
        TRY(merge_leave_stretch(merge, &end, err));
    return copied;
}

static int copy_row(struct merge *merge, struct hfile_writer *writer, struct error *err)
{
    const struct entry *entry;
    int rc;
    TRY(merge_start_row(merge, err));
    while ((rc = merge_next_entry(merge, &entry, err)) > 0)
        TRY(hfile_writer_add(writer, entry, err));
    return rc < 0 ? rc : merge_next_row(merge, err);
}

static int copy_region(struct merge *merge, size_t region, struct hfile_writer *writer,
                       struct error *err)
{
    const struct merge_input *input = &merge->input;
    for (size_t i = 0; i < input->files->count; i++) {
        TRY(hfile_load(input->files->refs[i].hfile, err));
        hfile_writer_learn_patterns(writer, input->files->refs[i].hfile);
    }
    TRY(merge_seek(merge, input->table->regions[region].start, region_end(input->table, region),
                   err));
    while (merge->has_row) {
        int copied = copy_block(merge, writer, err);
        TRY(copied ? copied : copy_row(merge, writer, err));
    }
    TRY(hfile_writer_finish(writer, err));
    return hfile_writer_sync(writer, err);
}

int rewrite_region(const struct store *store, const struct merge_input *input, size_t region,
                   uint64_t owner, struct arena *arena, struct file_ref *out, struct error *err)
{
    const struct store_table *schema = &input->table->schema;
    struct file_id id = { owner, store_random_id() };
    struct hfile_writer *writer =
        hfile_writer_new(&store->options, file_ref_path(store->data_folder, id), schema->name,
                         schema->families[input->family].name);
    struct merge merge = { 0 };
    merge_reset(&merge, input);
    int rc = copy_region(&merge, region, writer, err);
    *out = file_ref_of(writer, id);
    out->first_row = arena_copy(arena, out->first_row);
    out->last_row = arena_copy(arena, out->last_row);
    merge_release(&merge);
    hfile_writer_free(writer);
    return rc;
}

static int flush_family(struct store *store, struct manifest *draft, struct table *table,
                        size_t family, struct error *err)
{
    struct merge_input input = {
        .table = table,
        .family = family,
        .memstore = store->state.memstore,
        .memstore_count = store->state.memstore_count,
        .files = &(struct file_list){ 0 },
        .mode = KEEP_PUTS_AND_MARKERS,
    };
    struct memstore_cursor probe;
    memstore_cursor_init(&probe, input.memstore, table->family_ids[family], input.memstore_count);
    /* From each region that has entries straight to the next. */
    struct slice from = SLICE("");
    do {
        TRY(probe.cursor.ops->seek(&probe.cursor, from, false, err));
        if (!probe.cursor.has_row)
            break;
        size_t region = table_find_region(table, probe.cursor.row);
        struct file_ref ref;
        TRY(rewrite_region(store, &input, region, 0, &draft->arena, &ref, err));
        if (ref.size_bytes)
            table_add_file(draft, table, family, &ref);
        from = region_end(table, region);
    } while (from.size);
    return 0;
}

static int flush_tables(struct store *store, struct manifest *draft, void *context,
                        struct error *err)
{
    (void)context;
    for (struct table *table = draft->tables; table < draft->tables + draft->table_count; table++)
        for (size_t family = 0; family < table->schema.family_count; family++)
            TRY(flush_family(store, draft, table, family, err));
    draft->log_id = 0;
    return store->options.fs->sync_folder(store->options.fs, store->data_folder, err);
}

int commit_flush(struct store *store, struct error *err)
{
    return store->state.log.id ? commit_edit(store, flush_tables, NULL, err) : 0;
}
