/* What a map task calls. */
#include "base/cpu.h"
#include "checkpoint.h"

void task_forget_keys(struct mr_task *task)
{
    if (!task->runtime->job->combine)
        return;
    key_table_clear(&task->keys);
    task->runtime->runs.buffer.lent_bytes = key_table_peak_bytes(&task->keys);
}

/* After a failure records are dropped, so that the map can run to its end unaware. */
static void make_room(struct mr_task *task, size_t record_bytes)
{
    struct buffer *buffer = &task->runtime->runs.buffer;
    if (buffer->count && task->rc >= 0)
        task->rc = checkpoint_spill(task->runtime, false, &task->err);
    task_forget_keys(task);
    buffer_clear(buffer, record_bytes);
    buffer_begin_split(buffer, task->split);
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

static void emit_combined(struct mr_task *task, struct slice key, struct slice value)
{
    const struct mr_job *job = task->runtime->job;
    struct buffer *buffer = &task->runtime->runs.buffer;
    uint64_t hash = checksum64(key);
    struct key_slot *slot = find_key(task, key, hash);
    if (slot->end) {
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
    key_table_set(&task->keys, find_key(task, key, hash), (uint32_t)hash, offset);
    buffer->lent_bytes = key_table_peak_bytes(&task->keys);
}

void mr_emit(struct mr_task *task, struct slice key, struct slice value)
{
    if (task->runtime->job->combine)
        emit_combined(task, key, value);
    else
        fill_and_end(task, mr_emit_begin(task, key, value.size), value);
}
