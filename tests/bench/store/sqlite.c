/* SQLite with a clustered table, a fully synced write-ahead log, and the file mapped. */
#include <sqlite3.h>

#include "engine.h"

struct db {
    enum content content;
    sqlite3 *lite;
    sqlite3_stmt *put, *get, *scan;
};

static int must(const struct db *db, int rc)
{
    if (rc != SQLITE_OK && rc != SQLITE_ROW && rc != SQLITE_DONE)
        die("sqlite", sqlite3_errmsg(db->lite));
    return rc;
}

static void execute(struct db *db, const char *sql)
{
    must(db, sqlite3_exec(db->lite, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(struct db *db, const char *sql)
{
    sqlite3_stmt *statement;
    must(db, sqlite3_prepare_v2(db->lite, sql, -1, &statement, NULL));
    return statement;
}

static void bind(sqlite3_stmt *statement, int place, struct slice bytes)
{
    sqlite3_bind_blob(statement, place, bytes.data, (int)bytes.size, SQLITE_STATIC);
}

static void *open_db(const char *folder, enum content content)
{
    struct db *db = xcalloc(1, sizeof *db);
    char *path = xasprintf("%s/db", folder);
    db->content = content;
    must(db,
         sqlite3_open_v2(path, &db->lite,
                         SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL));
    free(path);
    execute(db, "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                "PRAGMA mmap_size = 4000000000; PRAGMA cache_size = -262144;"
                "CREATE TABLE IF NOT EXISTS t (key BLOB PRIMARY KEY, value BLOB) WITHOUT ROWID");
    db->put = prepare(db, "REPLACE INTO t VALUES (?, ?)");
    db->get = prepare(db, "SELECT value FROM t WHERE key = ?");
    db->scan = prepare(db, "SELECT value FROM t WHERE key >= ? AND key < ?");
    return db;
}

static void close_db(void *handle)
{
    struct db *db = handle;
    sqlite3_finalize(db->put);
    sqlite3_finalize(db->get);
    sqlite3_finalize(db->scan);
    sqlite3_close(db->lite);
    free(db);
}

static void write_pairs(void *handle, const struct pair *pairs, size_t count)
{
    struct db *db = handle;
    execute(db, "BEGIN");
    for (size_t i = 0; i < count; i++) {
        bind(db->put, 1, pairs[i].key);
        bind(db->put, 2, pairs[i].value);
        must(db, sqlite3_step(db->put));
        sqlite3_reset(db->put);
    }
    execute(db, "COMMIT");
}

static void start_reading(void *handle)
{
    execute(handle, "BEGIN");
}

static void read_all(struct db *db, sqlite3_stmt *statement, struct totals *totals)
{
    while (must(db, sqlite3_step(statement)) == SQLITE_ROW) {
        const void *value = sqlite3_column_blob(statement, 0);
        totals_add(totals, db->content,
                   slice_of(value, (size_t)sqlite3_column_bytes(statement, 0)));
    }
    sqlite3_reset(statement);
}

static void get(void *handle, struct slice key, struct totals *totals)
{
    struct db *db = handle;
    bind(db->get, 1, key);
    read_all(db, db->get, totals);
}

static void scan(void *handle, struct slice prefix, struct totals *totals)
{
    struct db *db = handle;
    char end[128];
    memcpy(end, prefix.data, prefix.size);
    end[prefix.size - 1]++;
    bind(db->scan, 1, prefix);
    bind(db->scan, 2, slice_of(end, prefix.size));
    read_all(db, db->scan, totals);
}

const struct engine sqlite_engine = {
    "sqlite", open_db, close_db, write_pairs, NULL, start_reading, get, scan,
};
