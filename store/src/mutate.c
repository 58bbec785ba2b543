/* Turning mutations into entries. Each call is one step of a group commit. */
#include <endian.h>
#include <stdlib.h>

#include "base/memory.h"
#include "group.h"
#include "view.h"

/* The table and row that a step is working on. */
struct target {
    struct transaction *transaction;
    struct table *table;
    struct slice row;
};

static int target_init(struct target *target, struct transaction *transaction, const char *table,
                       struct error *err)
{
    *target = (struct target){ .transaction = transaction };
    return table_require(transaction->store->state.manifest, table, TABLE_WRITE, &target->table,
                         err);
}

static void add(const struct target *target, size_t family, struct entry entry)
{
    entry.row = target->row;
    transaction_add(target->transaction, target->table->family_ids[family], &entry);
}

/* Reads what the write itself would see. `out` borrows from `view`. */
static int read_column(const struct target *target, struct store_view *view,
                       struct store_column column, uint32_t versions, struct store_row *out,
                       struct error *err)
{
    struct store_read read = { .columns = &column, .column_count = 1, .versions = versions };
    *out = (struct store_row){ 0 };
    return store_get(view, target->table->schema.name, target->row, &read, out, err);
}

/* Deletes one of a column's visible versions. If the family may have evicted older ones, these are
 * deleted too, or they would move up into the gap. */
static void delete_version(const struct target *target, size_t family,
                           const struct store_cell *versions, size_t count, int64_t timestamp)
{
    const struct store_family *limits = &target->table->schema.families[family];
    struct entry marker = { .qualifier = versions->qualifier, .type = STORE_DELETE };
    size_t at = 0;
    while (at < count && timestamp != STORE_NOW && versions[at].timestamp != timestamp)
        at++;
    if (at == count)
        return;
    marker.timestamp = versions[at].timestamp;
    add(target, family, marker);
    marker.type = STORE_DELETE_COLUMN;
    marker.timestamp = versions[count - 1].timestamp - 1;
    if (marker.timestamp >= 0 && (count == limits->versions || limits->min_versions))
        add(target, family, marker);
}

static int delete_versions(const struct target *target, size_t family,
                           const struct store_cell *request, struct error *err)
{
    bool whole_family = request->type == STORE_DELETE_FAMILY_VERSION;
    bool is_now = whole_family && request->timestamp == STORE_NOW;
    struct store_view *view = view_of_writer(target->transaction->store);
    struct store_column column = { request->family, request->qualifier, whole_family };
    struct store_row row;
    int rc = read_column(target, view, column, UINT32_MAX, &row, err);
    for (size_t first = 0, end = 0; first < row.count; first = end) {
        while (end < row.count && slice_equal(row.cells[end].qualifier, row.cells[first].qualifier))
            end++;
        delete_version(target, family, row.cells + first, end - first,
                       is_now ? target->transaction->now : request->timestamp);
    }
    store_view_close(view);
    return MIN(rc, 0);
}

static bool deletes_row(const struct store_cell *cell)
{
    return cell->type == STORE_DELETE_FAMILY && cell->family.size == 0;
}

static int apply_cell(const struct target *target, const struct store_cell *cell, struct error *err)
{
    struct entry entry = {
        .qualifier = cell->type == STORE_DELETE_FAMILY ? SLICE("") : cell->qualifier,
        .value = cell->type == STORE_PUT ? cell->value : SLICE(""),
        .timestamp = cell->timestamp == STORE_NOW ? target->transaction->now : cell->timestamp,
        .type = cell->type,
    };
    if (deletes_row(cell)) {
        for (size_t family = 0; family < target->table->schema.family_count; family++)
            add(target, family, entry);
        return 0;
    }
    size_t family = (size_t)table_find_family(target->table, cell->family);
    if (cell->type == STORE_DELETE || cell->type == STORE_DELETE_FAMILY_VERSION)
        return delete_versions(target, family, cell, err);
    add(target, family, entry);
    return 0;
}

static int check_mutations(const struct table *table, const struct store_mutation *mutations,
                           size_t count, struct error *err)
{
    enum { ENTRY_OVERHEAD_BYTES = 16 };
    uint64_t bytes = 0;
    for (const struct store_mutation *mutation = mutations; count--; mutation++) {
        TRY(entry_check_row(mutation->row, err));
        bytes += mutation->row.size;
        for (size_t i = 0; i < mutation->count; i++) {
            const struct store_cell *cell = &mutation->cells[i];
            TRY(entry_check_cell(cell, err));
            if (!deletes_row(cell))
                TRY(table_require_family(table, cell->family, err));
            size_t entries = deletes_row(cell) ? table->schema.family_count : 1;
            bytes += entries * ENTRY_OVERHEAD_BYTES + cell->qualifier.size + cell->value.size;
        }
    }
    if (bytes > STORE_MAX_WRITE_BYTES)
        return error_set(err, ERR_LIMIT, "one write may hold at most %d MiB",
                         STORE_MAX_WRITE_BYTES >> 20);
    return 0;
}

struct mutate_request {
    const char *table;
    const struct store_mutation *mutations;
    size_t count;
    const struct store_condition *condition; /* may be NULL */
};

static int condition_holds(const struct target *target, const struct store_condition *condition,
                           struct error *err)
{
    struct store_view *view = view_of_writer(target->transaction->store);
    struct store_column column = { condition->family, condition->qualifier, false };
    struct store_row row;
    int rc = read_column(target, view, column, 1, &row, err);
    if (rc >= 0)
        rc = slice_equal(rc ? row.cells[0].value : SLICE(""), condition->value);
    store_view_close(view);
    return rc;
}

static int mutate_step(struct transaction *transaction, void *context, struct error *err)
{
    const struct mutate_request *request = context;
    struct target target;
    TRY(target_init(&target, transaction, request->table, err));
    TRY(check_mutations(target.table, request->mutations, request->count, err));
    for (size_t m = 0; m < request->count; m++) {
        const struct store_mutation *mutation = &request->mutations[m];
        target.row = mutation->row;
        int holds = request->condition ? condition_holds(&target, request->condition, err) : 1;
        if (holds <= 0)
            return holds;
        for (size_t i = 0; i < mutation->count; i++)
            TRY(apply_cell(&target, &mutation->cells[i], err));
    }
    return request->condition != NULL;
}

int store_mutate(struct store *store, const char *table, const struct store_mutation *mutations,
                 size_t count, struct error *err)
{
    struct mutate_request request = { table, mutations, count, NULL };
    return group_write(store, mutate_step, &request, err);
}

int store_check_and_mutate(struct store *store, const char *table,
                           const struct store_condition *condition,
                           const struct store_mutation *mutation, struct error *err)
{
    struct mutate_request request = { table, mutation, 1, condition };
    return group_write(store, mutate_step, &request, err);
}

/* ---- Updates: values made from the newest ones ---- */

struct update_request {
    const char *table;
    struct slice row;
    enum store_update how;
    struct store_cell *cells;
    size_t count;
    struct arena *arena;
};

static int read_counter(struct slice value, int64_t *out, struct error *err)
{
    if (value.size != sizeof *out)
        return error_set(err, ERR_INPUT, "Field is not a long, it's %zu bytes wide", value.size);
    *out = (int64_t)be64toh(load_u64(value.data));
    return 0;
}

/* These two turn a cell's operand into its result, and return whether that must be written. `old`
 * is NULL if the column is absent. */
static int add_amount(const struct store_cell *old, struct store_cell *cell, struct arena *arena,
                      struct error *err)
{
    int64_t total = 0, amount = 0;
    if (old)
        TRY(read_counter(old->value, &total, err));
    TRY(read_counter(cell->value, &amount, err));
    if (__builtin_add_overflow(total, amount, &total))
        return error_set(err, ERR_INPUT, "the counter would overflow its 64 bits");
    uint64_t bytes = htobe64((uint64_t)total);
    cell->value = arena_copy(arena, slice_of(&bytes, sizeof bytes));
    return amount != 0;
}

static int add_suffix(const struct store_cell *old, struct store_cell *cell, struct arena *arena)
{
    struct buf value = { 0 };
    buf_add(&value, old ? old->value : SLICE(""));
    buf_add(&value, cell->value);
    cell->value = arena_copy(arena, buf_slice(&value));
    buf_release(&value);
    return 1;
}

struct change {
    struct store_cell *cell;
    bool writes;
};

static int compare_columns(const struct store_cell *a, const struct store_cell *b)
{
    int order = slice_compare(a->family, b->family);
    return order ? order : slice_compare(a->qualifier, b->qualifier);
}

/* By column, and then in the order given. */
static int compare_changes(const void *left, const void *right)
{
    const struct store_cell *a = ((const struct change *)left)->cell;
    const struct store_cell *b = ((const struct change *)right)->cell;
    int order = compare_columns(a, b);
    return order ? order : (a > b) - (a < b);
}

/* Gives each of the sorted changes its result. A column named twice builds on its first result. */
static int work_out(const struct target *target, const struct update_request *request,
                    struct store_view *view, struct change *changes, struct error *err)
{
    size_t bytes = 0;
    for (size_t i = 0; i < request->count; i++) {
        struct store_cell *cell = changes[i].cell;
        const struct store_cell *old = i > 0 ? changes[i - 1].cell : NULL;
        if (!old || compare_columns(old, cell) != 0) {
            struct store_column column = { cell->family, cell->qualifier, false };
            struct store_row row;
            TRY(read_column(target, view, column, 1, &row, err));
            old = row.count ? row.cells : NULL;
        }
        int writes = request->how == STORE_ADD ? add_amount(old, cell, request->arena, err)
                                               : add_suffix(old, cell, request->arena);
        TRY(writes);
        changes[i].writes = writes;
        cell->type = STORE_PUT;
        cell->timestamp = MAX(target->transaction->now, old ? old->timestamp : 0);
        TRY(entry_check_cell(cell, err));
        bytes += cell->qualifier.size + cell->value.size;
        if (bytes > STORE_MAX_UPDATE_BYTES)
            return error_set(err, ERR_LIMIT, "one append or increment may yield at most %d MiB",
                             STORE_MAX_UPDATE_BYTES >> 20);
    }
    return 0;
}

/* Nothing is added before every result is known, since a step that fails later fails its group. */
static int update_step(struct transaction *transaction, void *context, struct error *err)
{
    const struct update_request *request = context;
    struct target target;
    TRY(target_init(&target, transaction, request->table, err));
    target.row = request->row;
    struct change *changes = ARENA_ARRAY(request->arena, struct change, request->count);
    for (size_t i = 0; i < request->count; i++)
        changes[i].cell = &request->cells[i];
    qsort(changes, request->count, sizeof *changes, compare_changes);

    struct store_view *view = view_of_writer(transaction->store);
    int rc = work_out(&target, request, view, changes, err);
    store_view_close(view);
    for (size_t i = 0; rc == 0 && i < request->count; i++)
        if (changes[i].writes)
            rc = apply_cell(&target, changes[i].cell, err);
    return rc;
}

int store_update(struct store *store, const char *table, struct slice row, enum store_update how,
                 struct store_cell *cells, size_t count, struct arena *arena, struct error *err)
{
    struct update_request request = { table, row, how, cells, count, arena };
    return group_write(store, update_step, &request, err);
}

int store_increment(struct store *store, const char *table, struct slice row, struct slice family,
                    struct slice qualifier, int64_t amount, int64_t *out, struct error *err)
{
    uint64_t bytes = htobe64((uint64_t)amount);
    struct store_cell cell = { family, qualifier, .value = slice_of(&bytes, sizeof bytes) };
    struct arena arena = { 0 };
    int rc = store_update(store, table, row, STORE_ADD, &cell, 1, &arena, err);
    if (rc == 0)
        rc = read_counter(cell.value, out, err);
    arena_release(&arena);
    return rc;
}
