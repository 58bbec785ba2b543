/* Typed batches go straight into packed blocks where they can, and otherwise become entries. */
#include "hfile/writer.h"

#include <stdlib.h>

#include "base/memory.h"

/* A column of the batch, and how far it has been written. */
struct source {
    const struct store_values *values;
    unsigned name;
    size_t taken;
};

struct job {
    struct hfile_writer *writer;
    const struct store_batch *batch;
    int64_t timestamp;
    bool replacing;
    size_t shortest_key, longest_key;
    unsigned pattern_number;
    struct source *sources; /* by qualifier */
    char *key_room;
};

static int check_key_order(struct slice previous, struct slice key, struct error *err)
{
    TRY(entry_check_row(key, err));
    if (slice_compare(previous, key) < 0)
        return 0;
    return error_set(err, ERR_USAGE, "row '%.*s' does not follow row '%.*s'", SLICE_ARGS(key),
                     SLICE_ARGS(previous));
}

static int check_keys(struct job *job, struct error *err)
{
    const struct store_keys *keys = &job->batch->keys;
    struct slice previous = buf_slice(&job->writer->last_row);
    if (keys->digits) {
        struct pattern pattern;
        if (!pattern_init(&pattern, keys->pattern) ||
            !pattern_accepts(&pattern, keys->digits, job->batch->row_count))
            return error_set(err, ERR_USAGE, "keys do not ascend, or do not fit the pattern '%.*s'",
                             SLICE_ARGS(keys->pattern));
        job->pattern_number = vocabulary_add_pattern(&job->writer->output.vocabulary, &pattern);
        job->shortest_key = job->longest_key = keys->prefix.size + keys->pattern.size;
        job->key_room = xmalloc(job->longest_key);
        return check_key_order(previous, store_key_text(keys, 0, job->key_room), err);
    }
    job->shortest_key = SIZE_MAX;
    for (size_t i = 0; i < job->batch->row_count; previous = keys->text[i++]) {
        TRY(check_key_order(previous, keys->text[i], err));
        job->shortest_key = MIN(job->shortest_key, keys->text[i].size);
        job->longest_key = MAX(job->longest_key, keys->text[i].size);
    }
    return 0;
}

static int column_is_wrong(const struct store_values *values, const char *fault, struct error *err)
{
    return error_set(err, ERR_USAGE, "column '%.*s' %s", SLICE_ARGS(values->qualifier), fault);
}

static int check_scales(const struct store_batch *batch, struct error *err)
{
    for (size_t i = 0; i < batch->column_count; i++) {
        const struct store_values *values = &batch->columns[i];
        if (values->kind == STORE_DECIMALS &&
            (values->scale < 0 || values->scale > DECIMAL_MAX_SCALE))
            return column_is_wrong(values, "has a scale outside 0 to 18", err);
    }
    return 0;
}

static bool overruns(const struct store_values *values, size_t key_size)
{
    return values->kind == STORE_KEY_PART &&
           (size_t)values->key_offset + values->key_size > key_size;
}

static bool is_packable(const struct job *job)
{
    const struct store_batch *batch = job->batch;
    for (size_t i = 0; i < batch->column_count; i++)
        if (batch->columns[i].kind == STORE_TEXT || overruns(&batch->columns[i], job->shortest_key))
            return false;
    return batch->column_count <= PACKED_MAX_COLUMNS && job->longest_key <= KEYS_MAX_BYTES &&
           (!batch->keys.digits || job->pattern_number);
}

/* Numbers and sorts the columns. Returns false if a name does not fit, or occurs twice. */
static bool name_columns(struct job *job)
{
    const struct store_batch *batch = job->batch;
    struct vocabulary_builder *vocabulary = &job->writer->output.vocabulary;
    int names[PACKED_MAX_COLUMNS];
    for (size_t i = 0; i < batch->column_count; i++)
        if ((names[i] = vocabulary_add_name(vocabulary, batch->columns[i].qualifier)) < 0)
            return false;

    /* By the names' ranks, since there may be a batch for every few rows. */
    uint8_t by_rank[VOCABULARY_MAX_NAMES] = { 0 };
    size_t count = 0;
    for (size_t i = 0; i < batch->column_count; i++)
        by_rank[vocabulary->ranks[names[i]]] = (uint8_t)(i + 1);
    for (size_t rank = 0; rank < vocabulary->words.name_count; rank++) {
        size_t i = by_rank[rank];
        if (i--)
            job->sources[count++] = (struct source){ &batch->columns[i], (unsigned)names[i], 0 };
    }
    return count == batch->column_count;
}

/* Takes the column's values in `count` rows from `first`. Returns false if there are none. */
static bool take_values(struct source *source, size_t first, size_t count,
                        struct packed_values *out)
{
    const struct store_values *values = source->values;
    *out = (struct packed_values){
        .name = source->name,
        .present =
            values->present ? rowset_cut(values->present, first, count) : rowset_first(count),
        .scale = values->scale,
        .key_offset = (uint8_t)values->key_offset,
        .key_size = (uint8_t)values->key_size,
    };
    size_t present = rowset_count(&out->present);
    if (present && values->kind == STORE_DECIMALS)
        out->digits = values->digits + source->taken;
    source->taken += present;
    return present > 0;
}

union kept_keys {
    uint64_t digits[STORE_BATCH_ROWS];
    struct slice text[STORE_BATCH_ROWS];
};

/* Leaves only the rows in `used`, moving a stretch of them at a time. */
static void drop_empty_rows(struct packed_rows *rows, struct packed_values *columns,
                            const struct rowset *used, union kept_keys *kept)
{
    uint8_t list[STORE_BATCH_ROWS];
    rows->count = rowset_list(used, list);
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->keys.digits)
            kept->digits[i] = rows->keys.digits[list[i]];
        else
            kept->text[i] = rows->keys.text[list[i]];
    }
    if (rows->keys.digits)
        rows->keys.digits = kept->digits;
    else
        rows->keys.text = kept->text;

    struct rowset moved[PACKED_MAX_COLUMNS];
    memset(moved, 0, rows->column_count * sizeof *moved);
    for (size_t to = 0, length; to < rows->count; to += length) {
        size_t from = list[to];
        size_t most = MIN(rows->count - to, 64 - MAX(from % 64, to % 64));
        for (length = 1; length < most && list[to + length] == from + length;)
            length++;
        for (size_t i = 0; i < rows->column_count; i++) {
            uint64_t stretch = columns[i].present.words[from / 64] >> from % 64 & bits_mask(length);
            moved[i].words[to / 64] |= stretch << to % 64;
        }
    }
    for (size_t i = 0; i < rows->column_count; i++)
        columns[i].present = moved[i];
}

static int pack_rows(struct job *job, size_t first, size_t count, struct error *err)
{
    struct packed_values columns[PACKED_MAX_COLUMNS];
    struct packed_rows rows = {
        .count = count,
        .keys = job->batch->keys,
        .pattern_number = job->pattern_number,
        .replacing = job->replacing,
        .timestamps = &job->timestamp,
        .timestamp_count = 1,
        .columns = columns,
    };
    if (rows.keys.digits)
        rows.keys.digits += first;
    else
        rows.keys.text += first;

    struct rowset used = rowset_first(job->replacing ? count : 0);
    for (size_t i = 0; i < job->batch->column_count; i++) {
        struct packed_values *column = &columns[rows.column_count];
        rows.column_count += take_values(&job->sources[i], first, count, column);
        rowset_join(&used, &column->present);
    }
    union kept_keys kept;
    if (rowset_count(&used) < count)
        drop_empty_rows(&rows, columns, &used, &kept);
    return rows.count ? hfile_writer_add_packed(job->writer, &rows, err) : 0;
}

static int add_cell(struct job *job, struct source *source, struct slice key, struct error *err)
{
    const struct store_values *values = source->values;
    char number[DECIMAL_TEXT_BYTES];
    struct store_cell cell = { .qualifier = values->qualifier };
    if (overruns(values, key.size))
        return column_is_wrong(values, "lies outside the row key", err);
    if (values->kind == STORE_KEY_PART) {
        cell.value = slice_of(key.data + values->key_offset, values->key_size);
    } else if (values->kind == STORE_TEXT) {
        cell.value = values->text[source->taken++];
    } else {
        struct decimal value = { values->digits[source->taken++], values->scale };
        cell.value = slice_of(number, decimal_print(value, number));
    }
    TRY(entry_check_cell(&cell, err));
    struct entry put = { key, cell.qualifier, cell.value, job->timestamp, STORE_PUT };
    return hfile_writer_add(job->writer, &put, err);
}

static int compare_sources(const void *a, const void *b)
{
    return slice_compare(((const struct source *)a)->values->qualifier,
                         ((const struct source *)b)->values->qualifier);
}

static int add_as_entries(struct job *job, struct error *err)
{
    const struct store_batch *batch = job->batch;
    for (size_t i = 0; i < batch->column_count; i++)
        job->sources[i] = (struct source){ .values = &batch->columns[i] };
    qsort(job->sources, batch->column_count, sizeof *job->sources, compare_sources);
    for (size_t i = 1; i < batch->column_count; i++)
        if (compare_sources(&job->sources[i - 1], &job->sources[i]) == 0)
            return column_is_wrong(job->sources[i].values, "is given twice", err);

    for (size_t row = 0; row < batch->row_count; row++) {
        struct slice key = store_key_text(&batch->keys, row, job->key_room);
        struct entry marker = entry_replacing(key);
        if (job->replacing)
            TRY(hfile_writer_add(job->writer, &marker, err));
        for (size_t i = 0; i < batch->column_count; i++)
            if (store_is_present(job->sources[i].values, row))
                TRY(add_cell(job, &job->sources[i], key, err));
    }
    return 0;
}

static int add_as_blocks(struct job *job, struct error *err)
{
    TRY(hfile_writer_end_block(job->writer, err));
    if (!name_columns(job))
        return add_as_entries(job, err);
    size_t total = job->batch->row_count, step = job->writer->block_rows;
    for (size_t first = 0; first < total; first += step)
        TRY(pack_rows(job, first, MIN(step, total - first), err));
    return 0;
}

int hfile_writer_add_batch(struct hfile_writer *writer, const struct store_batch *batch,
                           int64_t timestamp, bool replacing, struct error *err)
{
    if (batch->row_count == 0)
        return 0;
    TRY(check_scales(batch, err));
    struct job job = {
        .writer = writer,
        .batch = batch,
        .timestamp = timestamp,
        .replacing = replacing,
        .sources = xmalloc((batch->column_count + 1) * sizeof *job.sources),
    };
    int rc = check_keys(&job, err);
    if (rc == 0)
        rc = is_packable(&job) ? add_as_blocks(&job, err) : add_as_entries(&job, err);
    free(job.sources);
    free(job.key_room);
    return rc;
}
