#include "workload.h"

#include "base/arena.h"
#include "base/bytes.h"
#include "base/decimal.h"

static const struct workload *clock_owner;

static int64_t workload_clock(void)
{
    return clock_owner->now_ms;
}

void workload_init(struct workload *workload, uint64_t seed)
{
    memset(workload, 0, sizeof *workload);
    workload->random = seed;
    workload->now_ms = 10000;
    clock_owner = workload;
}

struct store_options workload_options(struct vfs *fs, bool tiny)
{
    struct store_options options = { .fs = fs, .now_ms = workload_clock };
    if (tiny) {
        options.memstore_bytes = 2000;
        options.region_bytes = 2500;
        options.block_bytes = 24;
        options.block_rows = 5;
    }
    return options;
}

struct step {
    struct workload *workload;
    struct store *store;
    struct model *model;
    struct arena arena;
};

static size_t below(struct step *step, size_t limit)
{
    return random_below(&step->workload->random, limit);
}

/* To be called once the model is changed, and before the store is. */
static void take_off(struct step *step)
{
    model_expire(step->model, step->workload->now_ms);
    step->workload->in_flight = true;
}

/* A few rows get most of the writes, so that their histories grow deep. */
static size_t random_row(struct step *step)
{
    return below(step, 2) ? below(step, 4) * 13 + 2 : below(step, MODEL_ROWS);
}

static int64_t random_digits(struct step *step)
{
    static const int64_t steps[] = { 1, 10, 25, 100, 1000, 51444, 1000000000001 };
    int64_t count = (int64_t)below(step, 40) - 10;
    return count * steps[below(step, COUNT_OF(steps))];
}

static struct slice print(struct step *step, struct decimal value)
{
    char *text = arena_alloc(&step->arena, DECIMAL_TEXT_BYTES);
    return slice_of(text, decimal_print(value, text));
}

/* Family g holds only numbers, so that it is mostly packed. */
static struct slice random_value(struct step *step, size_t family)
{
    static const char *const others[] = { "", "1.50", "-0", "text", "s0", "#", "1e3" };
    if (family == 0 && below(step, 4) == 0)
        return slice_from(others[below(step, COUNT_OF(others))]);
    int64_t digits = random_digits(step);
    return print(step, (struct decimal){ digits, (int)below(step, 5) });
}

static int64_t random_timestamp(struct step *step)
{
    return below(step, 3) ? (step->workload->now_ms / 200 + 1 - (int64_t)below(step, 9)) * 200
                          : STORE_NOW;
}

/* Applies a random cell to the model, and returns it. */
static struct store_cell random_cell(struct step *step, size_t row)
{
    size_t family = below(step, MODEL_FAMILIES), qualifier = below(step, MODEL_COLUMNS);
    struct store_cell cell = { slice_from(model_families[family]),
                               slice_from(model_qualifiers[qualifier]), random_value(step, family),
                               random_timestamp(step), STORE_PUT };
    if (below(step, 4) == 0)
        cell.type = below(step, 2) ? STORE_DELETE : STORE_DELETE + below(step, 4);
    bool whole_row = cell.type == STORE_DELETE_FAMILY && below(step, 2);
    if (whole_row)
        cell.family = SLICE("");

    for (size_t i = 0; i < MODEL_FAMILIES * MODEL_COLUMNS; i++) {
        size_t f = i / MODEL_COLUMNS, q = i % MODEL_COLUMNS;
        struct model_column *column = &step->model->columns[row][f][q];
        int64_t timestamp = cell.timestamp == STORE_NOW ? step->workload->now_ms : cell.timestamp;
        if (cell.type == STORE_DELETE && cell.timestamp == STORE_NOW)
            timestamp = column->versions->timestamp;
        if ((f == family || whole_row) && (q == qualifier || cell.type > STORE_DELETE_COLUMN))
            model_apply(column, &step->model->families[f], cell.type, timestamp, cell.value);
    }
    model_expire(step->model, step->workload->now_ms);
    return cell;
}

static struct store_mutation random_mutation(struct step *step, size_t row)
{
    size_t count = 1 + below(step, 5);
    struct store_cell *cells = ARENA_ARRAY(&step->arena, struct store_cell, count);
    for (size_t i = 0; i < count; i++)
        cells[i] = random_cell(step, row);
    return (struct store_mutation){ model_row(row), cells, count };
}

static int mutate(struct step *step)
{
    struct store_mutation mutations[3];
    size_t count = 1 + below(step, COUNT_OF(mutations));
    for (size_t i = 0; i < count; i++)
        mutations[i] = random_mutation(step, random_row(step));
    take_off(step);
    return store_mutate(step->store, step->model->table, mutations, count, ERR);
}

static int check_and_mutate(struct step *step)
{
    size_t row = random_row(step);
    const struct model_column *column = &step->model->columns[row][0][1];
    struct slice value = column->count ? version_value(column->versions) : SLICE("");
    bool holds = below(step, 2);
    struct store_condition condition = { SLICE("f"), SLICE("a"),
                                         holds ? arena_copy(&step->arena, value) : SLICE("other") };
    struct store_cell put = { SLICE("f"), SLICE("b"), SLICE("never"), STORE_NOW, STORE_PUT };
    struct store_mutation mutation =
        holds ? random_mutation(step, row) : (struct store_mutation){ model_row(row), &put, 1 };
    take_off(step);
    int rc = store_check_and_mutate(step->store, step->model->table, &condition, &mutation, ERR);
    if (rc >= 0)
        assert_int_equal(rc, holds);
    return rc;
}

/* Adds to a counter, or else appends to what is there. */
static int update(struct step *step)
{
    size_t row = random_row(step);
    struct model_column *column = &step->model->columns[row][0][2];
    struct version new = column->count ? column->versions[0] : (struct version){ 0 };
    bool counts = column->count == 0 || new.size == 8;
    int64_t amount = 1 + (int64_t)below(step, 300), got;
    int64_t sum = (int64_t)__builtin_bswap64(load_u64(new.value)) + amount;
    struct slice suffix = slice_of("0", new.size < sizeof new.value);
    if (counts)
        store_u64(new.value, __builtin_bswap64((uint64_t)sum));
    else
        memcpy(new.value + new.size, suffix.data, suffix.size);
    new.size = counts ? 8 : new.size + suffix.size;
    model_apply(column, step->model->families, STORE_PUT,
                MAX(new.timestamp, step->workload->now_ms), version_value(&new));
    take_off(step);

    const char *table = step->model->table;
    struct store_cell cell = { SLICE("f"), SLICE("ab"), .value = suffix };
    int rc = counts ? store_increment(step->store, table, model_row(row), SLICE("f"), SLICE("ab"),
                                      amount, &got, ERR)
                    : store_update(step->store, table, model_row(row), STORE_APPEND, &cell, 1,
                                   &step->arena, ERR);
    assert_true(rc < 0 || (counts ? got == sum : slice_equal(cell.value, version_value(&new))));
    return rc;
}

static struct store_values random_column(struct step *step, size_t family, size_t qualifier,
                                         const size_t *rows, size_t count)
{
    uint64_t *present = arena_calloc(&step->arena, 1, sizeof *present);
    int64_t *digits = ARENA_ARRAY(&step->arena, int64_t, count);
    struct slice *text = ARENA_ARRAY(&step->arena, struct slice, count);
    struct store_values values = { slice_from(model_qualifiers[qualifier]),
                                   STORE_DECIMALS,
                                   present,
                                   .digits = digits,
                                   .text = text,
                                   .key_size = 1 };
    values.scale = (int)below(step, 5);
    if (family == 0 && below(step, 4) == 0)
        values.kind = below(step, 2) ? STORE_KEY_PART : STORE_TEXT;
    for (size_t i = 0, taken = 0, density = below(step, 5); i < count; i++) {
        if (below(step, 4) >= density)
            continue;
        *present |= (uint64_t)1 << i;
        digits[taken] = random_digits(step);
        text[taken] = values.kind == STORE_TEXT ? random_value(step, family)
                      : values.kind == STORE_KEY_PART
                          ? slice_of(model_row(rows[i]).data, 1)
                          : print(step, (struct decimal){ digits[taken], values.scale });
        model_apply(&step->model->columns[rows[i]][family][qualifier],
                    &step->model->families[family], STORE_PUT, step->workload->now_ms,
                    text[taken++]);
    }
    return values;
}

/* Applies a batch of some of the rows [first, end) to the model, and returns it. */
static struct store_batch random_batch(struct step *step, size_t family, size_t first, size_t end,
                                       bool replacing)
{
    struct slice *keys = ARENA_ARRAY(&step->arena, struct slice, MODEL_ROWS);
    uint64_t *digits = ARENA_ARRAY(&step->arena, uint64_t, MODEL_ROWS);
    struct store_values *columns = ARENA_ARRAY(&step->arena, struct store_values, MODEL_COLUMNS);
    size_t rows[MODEL_ROWS], count = 0;
    for (size_t row = first, density = below(step, 5); row < end; row++) {
        if (below(step, 4) >= density)
            continue;
        keys[count] = model_row(row);
        store_key_match(keys[count], SLICE(MODEL_PATTERN), &digits[count]);
        rows[count++] = row;
        for (size_t q = 0; replacing && q < MODEL_COLUMNS; q++)
            step->model->columns[row][family][q].count = 0;
    }
    for (size_t i = 0; i < MODEL_COLUMNS; i++)
        columns[i] = random_column(step, family, (i + 2) % MODEL_COLUMNS, rows, count);
    bool patterned = end <= MODEL_PATTERNED_ROWS && below(step, 4);
    struct store_keys form = { slice_of(model_row(first).data, 2), SLICE(MODEL_PATTERN),
                               patterned ? digits : NULL, keys };
    return (struct store_batch){ count, form, columns, MODEL_COLUMNS };
}

static int load_batches(struct step *step)
{
    enum { PARTS = 3, BATCHES = PARTS * MODEL_FAMILIES };
    struct store_batch batches[BATCHES];
    struct store_bulk_table table = { { .name = step->model->table }, below(step, 12) == 0 };
    bool replacing = below(step, 2);
    if (table.truncate)
        memset(step->model->columns, 0, sizeof step->model->columns);
    for (size_t i = 0; i < BATCHES; i++) {
        size_t first = i / MODEL_FAMILIES * MODEL_ROWS_PER_PREFIX;
        batches[i] = random_batch(step, i % MODEL_FAMILIES, first,
                                  MIN(first + MODEL_ROWS_PER_PREFIX, MODEL_ROWS), replacing);
    }
    take_off(step);

    struct store_bulk *bulk;
    struct store_bulk_ticket ticket;
    struct buf receipts = { 0 };
    TRY(store_bulk_begin(step->store, &bulk, &ticket, ERR));
    int rc = 0;
    for (size_t i = 0; i < BATCHES && rc == 0;) {
        struct store_bulk_writer *writer = store_bulk_writer_new(step->store, ticket);
        for (size_t end = below(step, 2) ? BATCHES : i + MODEL_FAMILIES; i < end && rc == 0; i++)
            rc =
                store_bulk_add(writer, table.schema.name, model_families[i % MODEL_FAMILIES],
                               &batches[i], replacing ? STORE_BULK_REPLACE : STORE_BULK_MERGE, ERR);
        if (rc == 0)
            rc = store_bulk_writer_finish(writer, &receipts, ERR);
        store_bulk_writer_free(writer);
    }
    if (rc == 0)
        rc = store_bulk_commit(
            bulk, &(struct store_bulk_commit){ buf_slice(&receipts), &table, 1, false }, ERR);
    store_bulk_close(bulk);
    buf_release(&receipts);
    return rc;
}

static void name_new_table(struct step *step)
{
    snprintf(step->model->table, sizeof step->model->table, "t%08u", ++step->workload->names_used);
}

static int create_or_alter(struct step *step)
{
    struct model *model = step->model;
    bool exists = *model->table;
    if (!exists)
        name_new_table(step);
    for (size_t i = 0; i < MODEL_FAMILIES; i++) {
        struct store_family *family = &model->families[i];
        family->name = model_families[i];
        family->versions = 1 + (uint32_t)below(step, MODEL_MAX_VERSIONS);
        family->min_versions = (uint32_t)below(step, family->versions + 1);
        family->ttl_s = below(step, 2) ? (uint32_t)below(step, 3) : 0;
    }
    struct store_table table = { .name = model->table, model->families, MODEL_FAMILIES };
    take_off(step);
    return exists ? store_alter_table(step->store, &table, ERR)
                  : store_create_table(step->store, &table, &SLICE("s1"), below(step, 2), ERR);
}

static int flush(struct step *step)
{
    return store_flush(step->store, ERR);
}

static int compact(struct step *step)
{
    return store_compact(step->store, step->model->table, below(step, 3) == 0, ERR);
}

static int split(struct step *step)
{
    struct slice key = below(step, 2) ? model_row(random_row(step)) : SLICE("");
    return store_split(step->store, step->model->table, key, ERR);
}

/* Takes a snapshot, or goes on with a clone of the last one and drops what it no longer needs. */
static int snapshot(struct step *step)
{
    struct workload *workload = step->workload;
    unsigned taken = workload->snapshot_number;
    unsigned number = taken ? taken : ++workload->names_used;
    const char *name = arena_printf(&step->arena, "s%u", number);
    const char *table = arena_printf(&step->arena, "%s", step->model->table);
    workload->snapshot_number = 0;
    if (!taken) {
        workload->snapshot = *step->model;
        TRY(store_snapshot_create(step->store, table, name, ERR));
        workload->snapshot_number = number;
        return 0;
    }
    *step->model = workload->snapshot;
    name_new_table(step);
    take_off(step);
    TRY(store_snapshot_clone(step->store, name, step->model->table, ERR));
    TRY(store_snapshot_delete(step->store, name, ERR));
    TRY(store_enable_table(step->store, table, false, ERR));
    return store_drop_table(step->store, table, ERR);
}

static const struct {
    int (*run)(struct step *step);
    size_t percent;
} operations[] = {
    { mutate, 56 },         { check_and_mutate, 6 }, { update, 8 }, { load_batches, 10 },
    { flush, 8 },           { compact, 5 },          { split, 2 },  { snapshot, 3 },
    { create_or_alter, 2 },
};

int workload_step(struct workload *workload, struct store *store)
{
    struct model *current = &workload->models[workload->acknowledged % 2];
    struct step step = {
        workload, store, &workload->models[(workload->acknowledged + 1) % 2], { 0 }
    };
    workload->now_ms += 1 + (int64_t)below(&step, 60);
    *step.model = *current;
    model_expire(step.model, workload->now_ms);

    size_t chosen = 0;
    for (size_t roll = below(&step, 100); roll >= operations[chosen].percent; chosen++)
        roll -= operations[chosen].percent;
    int rc = *current->table ? operations[chosen].run(&step) : create_or_alter(&step);
    arena_release(&step.arena);
    TRY(rc);
    workload->acknowledged++;
    workload->in_flight = false;
    return 0;
}

void workload_recover(struct workload *workload, struct store *store)
{
    struct store_view *view;
    OK(store_view_open(store, &view, ERR));
    model_expire(&workload->models[workload->acknowledged % 2], workload->now_ms);
    if (!model_matches(workload_model(workload), view)) {
        assert_true(workload->in_flight);
        workload->acknowledged++;
        assert_true(model_matches(workload_model(workload), view));
    }
    workload->in_flight = false;
    store_view_close(view);
    assert_int_equal(count_damaged_files(store), 0);
}
