/* What a map task calls. */
#include "base/cpu.h"
#include "checkpoint.h"

void mr_task_forget_keys(struct mr_task *task)
{
    if (!task->runtime->job->combine)
        return;
    mr_key_table_clear(&task->keys);
    task->runtime->runs.buffer.lent_bytes = key_table_peak_bytes(&task->keys);
}

/* After a failure records are dropped, so that the map can run to its end unaware. */
static void make_room(struct mr_task *task, size_t record_bytes)
{
    struct buffer *buffer = &task->runtime->runs.buffer;
    if (buffer->count && task->rc >= 0)
        task->rc = mr_checkpoint_spill(task->runtime, false, &task->err);
    mr_task_forget_keys(task);
    mr_buffer_clear(buffer, record_bytes);
    mr_buffer_begin_split(buffer, task->split);
}

static void refuse(struct mr_task *task, size_t key_bytes, size_t value_bytes)
{
    if (task->rc >= 0)
        task->rc = error_set(&task->err, ERR_LIMIT,
                             "a key of %zu bytes and a value of %zu were emitted; the limits are "
                             "2 MiB and 256 MiB",
                             key_bytes, value_bytes);
}

/* Writes all of a record but its value and the value's size, and returns where the value goes.
 * The hash is needed only for hash partitions. */
static ALWAYS_INLINE char *begin_record(struct mr_task *task, struct slice key, uint64_t hash,
                                        size_t max_value_bytes)
{
    struct runtime *runtime = task->runtime;
    size_t key_bytes = key.size + (runtime->hash_partitions ? HASH_PREFIX_BYTES : 0);
    size_t record_bytes = RECORD_HEADER_BYTES + key_bytes + max_value_bytes;
    if (UNLIKELY(key.size > MR_MAX_KEY_BYTES || max_value_bytes > MR_MAX_VALUE_BYTES))
        refuse(task, key.size, max_value_bytes);
    if (UNLIKELY(!buffer_fits(&runtime->runs.buffer, record_bytes)))
        make_room(task, record_bytes);

    char *record = buffer_next(&runtime->runs.buffer);
    char *value = record + RECORD_HEADER_BYTES + key_bytes;
    store_u32(record, key_bytes);
    store_u32(record + 8, task->split);
    if (runtime->hash_partitions)
        store_u16(record + RECORD_HEADER_BYTES,
                  __builtin_bswap16((hash >> 32) * runtime->hash_partitions >> 32));
    if (key.size)
        memcpy(value - key.size, key.data, key.size);
    return value;
}

char *mr_emit_begin(struct mr_task *task, struct slice key, size_t max_bytes)
{
    if (UNLIKELY(task->queued))
        mr_task_drain_queue(task);
    return begin_record(task, key, task->runtime->hash_partitions ? checksum64(key) : 0, max_bytes);
}

void mr_emit_end(struct mr_task *task, size_t value_bytes)
{
    struct buffer *buffer = &task->runtime->runs.buffer;
    store_u32(buffer_next(buffer) + 4, value_bytes);
    buffer_add(buffer);
    task->emitted++;
}

static ALWAYS_INLINE void fill_and_end(struct mr_task *task, char *room, struct slice value)
{
    if (value.size)
        memcpy(room, value.data, value.size);
    mr_emit_end(task, value.size);
}

static ALWAYS_INLINE struct key_slot *find_key(struct mr_task *task, struct slice key,
                                               uint64_t hash)
{
    const struct runtime *runtime = task->runtime;
    return key_table_find(&task->keys, runtime->runs.buffer.base,
                          runtime->hash_partitions ? HASH_PREFIX_BYTES : 0, key, (uint32_t)hash);
}

static void combine_now(struct mr_task *task, struct slice key, uint64_t hash, struct slice value)
{
    const struct mr_job *job = task->runtime->job;
    struct buffer *buffer = &task->runtime->runs.buffer;
    struct key_slot *slot = find_key(task, key, hash);
    if (slot->end && job->combine) {
        struct slice earlier = record_value(buffer->base + slot->end - 1);
        if (job->combine(job->state, (char *)earlier.data, earlier.size, value)) {
            task->emitted++;
            return;
        }
    }
    char *room = begin_record(task, key, hash, value.size);
    size_t offset = buffer->record_bytes;
    fill_and_end(task, room, value);
    /* Found again, as a spill may have emptied the table. */
    mr_key_table_set(&task->keys, find_key(task, key, hash), (uint32_t)hash, offset);
    buffer->lent_bytes = key_table_peak_bytes(&task->keys);
}

void mr_task_drain_queue(struct mr_task *task)
{
    const struct queued_record *end = task->queue + task->queued;
    for (const struct queued_record *at = task->queue; at < end; at++) {
        const char *record =
            task->runtime->runs.buffer.base + key_table_home(&task->keys, (uint32_t)at->hash)->end;
        __builtin_prefetch(record);
        __builtin_prefetch(record + RECORD_HEADER_BYTES + at->key_size + at->value_size);
    }
    for (const struct queued_record *at = task->queue; at < end; at++)
        combine_now(task, slice_of(at->bytes, at->key_size), at->hash,
                    slice_of(at->bytes + at->key_size, at->value_size));
    task->queued = 0;
}

/* Finding a key's record misses the cache twice. Small records wait in a queue so that their
 * misses overlap, which makes a word count twice as fast. */
static void emit_combined(struct mr_task *task, struct slice key, struct slice value)
{
    uint64_t hash = checksum64(key);
    struct queued_record *record = &task->queue[task->queued];
    if (!key.size || !value.size || key.size + value.size > sizeof record->bytes) {
        mr_task_drain_queue(task);
        combine_now(task, key, hash, value);
        return;
    }
    __builtin_prefetch(key_table_home(&task->keys, (uint32_t)hash));
    record->hash = hash;
    record->key_size = key.size;
    record->value_size = value.size;
    memcpy(record->bytes, key.data, key.size);
    memcpy(record->bytes + key.size, value.data, value.size);
    if (++task->queued == QUEUED_RECORDS)
        mr_task_drain_queue(task);
}

void mr_emit(struct mr_task *task, struct slice key, struct slice value)
{
    if (task->runtime->job->combine)
        emit_combined(task, key, value);
    else
        fill_and_end(task, mr_emit_begin(task, key, value.size), value);
}
