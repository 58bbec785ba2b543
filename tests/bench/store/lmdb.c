/* LMDB with its default durability, and one transaction and cursor for all reads. */
#include <lmdb.h>

#include "engine.h"

struct db {
    enum content content;
    MDB_env *env;
    MDB_dbi dbi;
    MDB_txn *reading;
    MDB_cursor *cursor;
};

static bool must(int rc)
{
    if (rc != 0 && rc != MDB_NOTFOUND)
        die("lmdb", mdb_strerror(rc));
    return rc == 0;
}

static MDB_val value_of(struct slice bytes)
{
    return (MDB_val){ bytes.size, (void *)bytes.data };
}

static void *open_db(const char *folder, enum content content)
{
    struct db *db = xcalloc(1, sizeof *db);
    MDB_txn *txn;
    db->content = content;
    must(mdb_env_create(&db->env));
    must(mdb_env_set_mapsize(db->env, (size_t)64 << 30));
    must(mdb_env_open(db->env, folder, MDB_NOTLS, 0666));
    must(mdb_txn_begin(db->env, NULL, 0, &txn));
    must(mdb_dbi_open(txn, NULL, 0, &db->dbi));
    must(mdb_txn_commit(txn));
    return db;
}

static void stop_reading(struct db *db)
{
    if (db->reading) {
        mdb_cursor_close(db->cursor);
        mdb_txn_abort(db->reading);
    }
}

static void close_db(void *handle)
{
    struct db *db = handle;
    stop_reading(db);
    mdb_env_close(db->env);
    free(db);
}

static void write_pairs(void *handle, const struct pair *pairs, size_t count)
{
    struct db *db = handle;
    MDB_txn *txn;
    must(mdb_txn_begin(db->env, NULL, 0, &txn));
    for (size_t i = 0; i < count; i++) {
        MDB_val key = value_of(pairs[i].key), value = value_of(pairs[i].value);
        must(mdb_put(txn, db->dbi, &key, &value, 0));
    }
    must(mdb_txn_commit(txn));
}

static void start_reading(void *handle)
{
    struct db *db = handle;
    stop_reading(db);
    must(mdb_txn_begin(db->env, NULL, MDB_RDONLY, &db->reading));
    must(mdb_cursor_open(db->reading, db->dbi, &db->cursor));
}

static void get(void *handle, struct slice wanted, struct totals *totals)
{
    struct db *db = handle;
    MDB_val key = value_of(wanted), value;
    if (must(mdb_get(db->reading, db->dbi, &key, &value)))
        totals_add(totals, db->content, slice_of(value.mv_data, value.mv_size));
}

static void scan(void *handle, struct slice prefix, struct totals *totals)
{
    struct db *db = handle;
    MDB_val key = value_of(prefix), value;
    for (MDB_cursor_op op = MDB_SET_RANGE;
         must(mdb_cursor_get(db->cursor, &key, &value, op)) &&
         slice_starts_with(slice_of(key.mv_data, key.mv_size), prefix);
         op = MDB_NEXT)
        totals_add(totals, db->content, slice_of(value.mv_data, value.mv_size));
}

const struct engine lmdb_engine = {
    "lmdb", open_db, close_db, write_pairs, NULL, start_reading, get, scan,
};
