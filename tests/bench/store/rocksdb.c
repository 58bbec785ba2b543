/* RocksDB set up for speed: no compression, Bloom filters, and a cache that holds everything. */
#include <rocksdb/c.h>

#include "engine.h"

struct db {
    enum content content;
    rocksdb_t *rocks;
    rocksdb_readoptions_t *reads;
    rocksdb_writeoptions_t *synced;
    rocksdb_iterator_t *iterator;
};

static void must(const char *message)
{
    if (message)
        die("rocksdb", message);
}

static void *open_db(const char *folder, enum content content)
{
    rocksdb_options_t *options = rocksdb_options_create();
    rocksdb_block_based_table_options_t *table = rocksdb_block_based_options_create();
    rocksdb_cache_t *cache = rocksdb_cache_create_lru((size_t)2 << 30);
    rocksdb_block_based_options_set_block_cache(table, cache);
    rocksdb_block_based_options_set_filter_policy(table,
                                                  rocksdb_filterpolicy_create_bloom_full(10));
    rocksdb_options_set_block_based_table_factory(options, table);
    rocksdb_options_set_compression(options, rocksdb_no_compression);
    rocksdb_options_set_create_if_missing(options, 1);

    struct db *db = xcalloc(1, sizeof *db);
    char *message = NULL;
    db->content = content;
    db->rocks = rocksdb_open(options, folder, &message);
    must(message);
    db->reads = rocksdb_readoptions_create();
    db->synced = rocksdb_writeoptions_create();
    rocksdb_writeoptions_set_sync(db->synced, 1);
    rocksdb_cache_destroy(cache);
    rocksdb_block_based_options_destroy(table);
    rocksdb_options_destroy(options);
    return db;
}

static void close_db(void *handle)
{
    struct db *db = handle;
    if (db->iterator)
        rocksdb_iter_destroy(db->iterator);
    rocksdb_close(db->rocks);
    rocksdb_readoptions_destroy(db->reads);
    rocksdb_writeoptions_destroy(db->synced);
    free(db);
}

static void write_pairs(void *handle, const struct pair *pairs, size_t count)
{
    struct db *db = handle;
    rocksdb_writebatch_t *batch = rocksdb_writebatch_create();
    char *message = NULL;
    for (const struct pair *pair = pairs; pair < pairs + count; pair++)
        rocksdb_writebatch_put(batch, pair->key.data, pair->key.size, pair->value.data,
                               pair->value.size);
    rocksdb_write(db->rocks, db->synced, batch, &message);
    must(message);
    rocksdb_writebatch_destroy(batch);
}

static void flush(void *handle, bool merge)
{
    struct db *db = handle;
    rocksdb_flushoptions_t *options = rocksdb_flushoptions_create();
    char *message = NULL;
    rocksdb_flush(db->rocks, options, &message);
    must(message);
    rocksdb_flushoptions_destroy(options);
    if (merge)
        rocksdb_compact_range(db->rocks, NULL, 0, NULL, 0);
}

static void start_reading(void *handle)
{
    struct db *db = handle;
    if (db->iterator)
        rocksdb_iter_destroy(db->iterator);
    db->iterator = rocksdb_create_iterator(db->rocks, db->reads);
}

static void get(void *handle, struct slice key, struct totals *totals)
{
    struct db *db = handle;
    char *message = NULL;
    rocksdb_pinnableslice_t *found =
        rocksdb_get_pinned(db->rocks, db->reads, key.data, key.size, &message);
    must(message);
    if (found) {
        struct slice value;
        value.data = rocksdb_pinnableslice_value(found, &value.size);
        totals_add(totals, db->content, value);
        rocksdb_pinnableslice_destroy(found);
    }
}

static void scan(void *handle, struct slice prefix, struct totals *totals)
{
    struct db *db = handle;
    rocksdb_iterator_t *at = db->iterator;
    for (rocksdb_iter_seek(at, prefix.data, prefix.size); rocksdb_iter_valid(at);
         rocksdb_iter_next(at)) {
        struct slice key, value;
        key.data = rocksdb_iter_key(at, &key.size);
        if (!slice_starts_with(key, prefix))
            break;
        value.data = rocksdb_iter_value(at, &value.size);
        totals_add(totals, db->content, value);
    }
}

const struct engine rocksdb_engine = {
    "rocksdb", open_db, close_db, write_pairs, flush, start_reading, get, scan,
};
