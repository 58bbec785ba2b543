/* A receipt is, for each file:  table | family | whether it starts a region | file */
#include <stdlib.h>

#include "base/memory.h"
#include "commit.h"
#include "compact.h"
#include "rewrite.h"
#include "sweep.h"

/* A writer's part of a table becomes a region if it has this share of a full one: 1 MiB. */
enum { OWN_REGION_SHARE = 256 };

struct store_bulk {
    struct store *store;
    struct lease lease;
    int64_t timestamp;
    const struct store_bulk_commit *commit;
    bool committed;
};

struct bulk_file {
    const char *table, *family;
    struct file_id id;
    struct hfile_writer *writer;
    /* The last cell added, while its row is open to more. */
    bool in_row;
    struct buf qualifier;
    int64_t timestamp;
};

struct store_bulk_writer {
    struct store *store;
    struct store_bulk_ticket ticket;
    struct arena arena;
    struct bulk_file *files;
    size_t file_count, file_capacity;
};

int store_bulk_begin(struct store *store, struct store_bulk **out, struct store_bulk_ticket *ticket,
                     struct error *err)
{
    struct store_bulk bulk = { .store = store };
    TRY(commit_lock(store, err));
    sweep_files(store); /* an earlier attempt may have filled the disk */
    int rc = lease_take(store, &bulk.lease, err);
    bulk.timestamp = store_next_timestamp(store, state_last_timestamp(&store->state));
    commit_unlock(store);
    TRY(rc);
    *ticket = (struct store_bulk_ticket){ bulk.lease.id, bulk.timestamp };
    *out = xmalloc(sizeof bulk);
    **out = bulk;
    return 0;
}

void store_bulk_close(struct store_bulk *bulk)
{
    if (bulk && !bulk->committed)
        lease_abandon(bulk->store, &bulk->lease);
    free(bulk);
}

struct store_bulk_writer *store_bulk_writer_new(struct store *store,
                                                struct store_bulk_ticket ticket)
{
    struct store_bulk_writer *writer = xmalloc(sizeof *writer);
    *writer = (struct store_bulk_writer){ .store = store, .ticket = ticket };
    return writer;
}

void store_bulk_writer_free(struct store_bulk_writer *writer)
{
    if (!writer)
        return;
    for (size_t i = 0; i < writer->file_count; i++) {
        hfile_writer_free(writer->files[i].writer);
        buf_release(&writer->files[i].qualifier);
    }
    arena_release(&writer->arena);
    free(writer->files);
    free(writer);
}

static struct bulk_file *file_for(struct store_bulk_writer *writer, const char *table,
                                  struct slice family)
{
    for (size_t i = 0; i < writer->file_count; i++)
        if (slice_equal(slice_from(writer->files[i].family), family) &&
            strcmp(writer->files[i].table, table) == 0)
            return &writer->files[i];
    const struct store *store = writer->store;
    struct bulk_file file = {
        .table = arena_copy(&writer->arena, slice_from(table)).data,
        .family = arena_copy(&writer->arena, family).data,
        .id = { writer->ticket.id, store_random_id() },
    };
    file.writer = hfile_writer_new(&store->options, file_ref_path(store->data_folder, file.id),
                                   file.table, file.family);
    ARRAY_RESERVE(writer->files, writer->file_capacity, writer->file_count + 1);
    writer->files[writer->file_count] = file;
    return &writer->files[writer->file_count++];
}

int store_bulk_add(struct store_bulk_writer *writer, const char *table, const char *family,
                   const struct store_batch *batch, enum store_bulk_mode mode, struct error *err)
{
    struct bulk_file *file = file_for(writer, table, slice_from(family));
    file->in_row = false;
    int rc = hfile_writer_add_batch(file->writer, batch, writer->ticket.timestamp,
                                    mode == STORE_BULK_REPLACE, err);
    return rc < 0 && rc != ERR_IO ? error_prefix(err, rc, "table %s, family %s", table, family)
                                  : rc;
}

int store_bulk_add_cell(struct store_bulk_writer *writer, const char *table, struct slice row,
                        const struct store_cell *cell, struct error *err)
{
    TRY(entry_check_row(row, err));
    TRY(entry_check_cell(cell, err));
    if (cell->type != STORE_PUT)
        return error_set(err, ERR_USAGE, "a bulk load takes only puts");
    struct bulk_file *file = file_for(writer, table, cell->family);
    struct entry put = { row, cell->qualifier, cell->value, cell->timestamp, STORE_PUT };
    struct entry last = { .qualifier = buf_slice(&file->qualifier), .timestamp = file->timestamp };
    if (put.timestamp == STORE_NOW)
        put.timestamp = writer->ticket.timestamp;

    int order = slice_compare(buf_slice(&file->writer->last_row), row);
    if (order == 0)
        order = file->in_row ? entry_compare_in_row(&last, &put) : 1;
    if (order > 0)
        return error_set(err, ERR_USAGE, "column %s:%.*s of row '%.*s' is out of order",
                         file->family, SLICE_ARGS(cell->qualifier), SLICE_ARGS(row));
    file->in_row = true;
    file->timestamp = put.timestamp;
    buf_set(&file->qualifier, put.qualifier);
    return order == 0 ? 0 : hfile_writer_add(file->writer, &put, err);
}

/* Whether the file begins this writer's part of its table, and that part deserves a region. */
static bool starts_region(const struct store_bulk_writer *writer, const struct bulk_file *file)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < writer->file_count; i++) {
        const struct hfile_writer *other = writer->files[i].writer;
        if (strcmp(writer->files[i].table, file->table) != 0 || other->first_row.size == 0)
            continue;
        if (slice_compare(buf_slice(&other->first_row), buf_slice(&file->writer->first_row)) < 0)
            return false;
        bytes += other->output.written_bytes;
    }
    return bytes >= writer->store->options.region_bytes / OWN_REGION_SHARE;
}

int store_bulk_writer_seal(struct store_bulk_writer *writer, struct buf *receipts,
                           struct error *err)
{
    for (size_t i = 0; i < writer->file_count; i++)
        TRY(hfile_writer_finish(writer->files[i].writer, err));
    for (size_t i = 0; i < writer->file_count; i++) {
        const struct bulk_file *file = &writer->files[i];
        struct file_ref ref = file_ref_of(file->writer, file->id);
        if (ref.size_bytes == 0)
            continue;
        write_string(receipts, slice_from(file->table));
        write_string(receipts, slice_from(file->family));
        write_u8(receipts, starts_region(writer, file));
        file_ref_write(receipts, &ref);
    }
    return 0;
}

int store_bulk_writer_sync(struct store_bulk_writer *writer, struct error *err)
{
    for (size_t i = 0; i < writer->file_count; i++)
        TRY(hfile_writer_sync(writer->files[i].writer, err));
    return 0;
}

int store_bulk_writer_finish(struct store_bulk_writer *writer, struct buf *receipts,
                             struct error *err)
{
    TRY(store_bulk_writer_seal(writer, receipts, err));
    return store_bulk_writer_sync(writer, err);
}

struct receipt {
    struct table *table;
    size_t family;
    bool starts_region;
    struct file_ref file;
};

static enum table_use use_by(const struct store_bulk_commit *commit)
{
    return commit->privileged ? TABLE_READ : TABLE_WRITE;
}

static int read_receipt(const struct store_bulk *bulk, struct manifest *draft, struct reader *in,
                        struct receipt *out, struct error *err)
{
    const char *table = arena_copy(&draft->arena, read_string(in)).data;
    struct slice family_name = read_string(in);
    out->starts_region = read_u8(in);
    out->file = file_ref_read(in);
    if (in->overrun || out->file.id.owner != bulk->lease.id)
        return error_set(err, ERR_USAGE, "a receipt is malformed, or from another bulk load");
    TRY(table_require(draft, table, use_by(bulk->commit), &out->table, err));
    int family = table_require_family(out->table, family_name, err);
    out->family = (size_t)family;
    return MIN(family, 0);
}

static int prepare_tables(const struct store_bulk_commit *commit, struct manifest *draft,
                          struct error *err)
{
    for (size_t i = 0; i < commit->table_count; i++) {
        const struct store_bulk_table *wanted = &commit->tables[i];
        struct table *table = table_find(draft, wanted->schema.name);
        if (!table) {
            TRY(table_create(draft, &wanted->schema, NULL, 0, err));
            continue;
        }
        if (wanted->schema.readonly_hint && !table->schema.readonly_hint)
            return error_set(err, ERR_EXISTS,
                             "a table named %s exists that was not made by a load: drop it, after "
                             "cloning a snapshot of it to another name if it is needed",
                             table->schema.name);
        if (wanted->truncate) {
            TRY(table_require(draft, wanted->schema.name, use_by(commit), &table, err));
            table_clear(draft, table, false);
        }
    }
    return 0;
}

static int add_files(const struct store_bulk *bulk, struct manifest *draft, struct error *err)
{
    bool *was_blank = ARENA_ARRAY(&draft->arena, bool, draft->table_count);
    for (size_t i = 0; i < draft->table_count; i++)
        was_blank[i] =
            draft->tables[i].region_count == 1 && !region_file_count(&draft->tables[i], 0);

    struct receipt receipt;
    for (struct reader in = reader_of(bulk->commit->receipts); in.rest.size;) {
        TRY(read_receipt(bulk, draft, &in, &receipt, err));
        struct table *table = receipt.table;
        if (receipt.starts_region && was_blank[table - draft->tables])
            table_split(draft, table, receipt.file.first_row);
        table_add_file(draft, table, receipt.family, &receipt.file);
    }
    /* The lowest part needs no border before it. */
    for (size_t i = 0; i < draft->table_count; i++) {
        struct table *table = &draft->tables[i];
        if (was_blank[i] && table->region_count > 1 && !region_file_count(table, 0)) {
            LIST_SPLICE(&draft->arena, table->regions, table->region_count, 0, 1, 0);
            table->regions[0].start = SLICE("");
        }
    }
    return 0;
}

static int publish_load(struct store *store, struct manifest *draft, void *context,
                        struct error *err)
{
    struct store_bulk *bulk = context;
    TRY(prepare_tables(bulk->commit, draft, err));
    TRY(add_files(bulk, draft, err));
    draft->last_timestamp = MAX(draft->last_timestamp, bulk->timestamp);
    TRY(store->options.fs->sync_folder(store->options.fs, store->data_folder, err));
    lease_drop(store, &bulk->lease);
    return 0;
}

int store_bulk_commit(struct store_bulk *bulk, const struct store_bulk_commit *commit,
                      struct error *err)
{
    if (!bulk->lease.file)
        return error_set(err, ERR_USAGE, "a bulk load can be committed only once");
    bulk->commit = commit;
    /* Files count as older than the memstore, so what it holds must become files first. */
    TRY(commit_change(bulk->store, FLUSH_FIRST, publish_load, bulk, err));
    bulk->committed = true;
    compact_as_needed(bulk->store);
    return 0;
}
