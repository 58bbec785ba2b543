/* The thread at the head of the queue leads: it runs the steps of all who wait, while others queue
 * up for the next group. Entries go into the memstore at once, but views do not see them until the
 * record is synced and their count published. */
#include "group.h"

#include "commit.h"
#include "compact.h"

enum { FULL_GROUP_BYTES = 16 << 20 };

struct write_request {
    write_step *step;
    void *context;
    struct error *err;
    int rc;
    bool done;
    struct write_request *next;
};

void transaction_add(struct transaction *transaction, uint64_t family_id, const struct entry *entry)
{
    log_record_add(&transaction->record, family_id, entry);
    memstore_add(transaction->store->state.memstore, family_id, entry);
}

static int name_log(struct store *store, struct manifest *draft, void *context, struct error *err)
{
    (void)store, (void)err;
    draft->log_id = *(const uint64_t *)context;
    return 0;
}

static void publish_log(struct store *store, const struct log *log, uint64_t memstore_count)
{
    pthread_mutex_lock(&store->state_mutex);
    store->state.log = *log;
    store->state.memstore_count = memstore_count;
    pthread_mutex_unlock(&store->state_mutex);
}

static int append_record(struct transaction *transaction, struct error *err)
{
    struct store *store = transaction->store;
    struct state *state = &store->state;
    struct log log = state->log;
    if (!log.id) {
        /* The state learns of the log first, so that the commit does not replace its memstore. */
        log.id = store_random_id();
        TRY(log_create(&log, store->options.fs, store->data_folder, err));
        publish_log(store, &log, 0);
        TRY(commit_edit(store, name_log, &log.id, err));
    }
    TRY(log_append(&log, store->options.fs, store->data_folder, &transaction->record,
                   transaction->now, err));
    publish_log(store, &log, memstore_count(state->memstore));
    store->written_log_id = log.id;
    return 0;
}

static struct write_request *next_in_queue(struct store *store, const struct write_request *request)
{
    pthread_mutex_lock(&store->queue_mutex);
    struct write_request *next = request->next;
    pthread_mutex_unlock(&store->queue_mutex);
    return next;
}

/* Runs the steps from `*last` on, and leaves it at the last of the group. */
static int run_group(struct store *store, struct write_request **last, struct error *err)
{
    struct transaction transaction = { .store = store, .now = state_last_timestamp(&store->state) };
    const struct buf *bytes = &transaction.record.bytes;
    int rc = 0;
    for (struct write_request *request = *last; request && bytes->size < FULL_GROUP_BYTES && !rc;
         request = next_in_queue(store, request)) {
        size_t size_before = bytes->size;
        transaction.now = store_next_timestamp(store, transaction.now);
        request->rc = request->step(&transaction, request->context, request->err);
        if (request->rc < 0 && bytes->size > size_before) {
            rc = request->rc;
            *err = *request->err;
        }
        *last = request;
    }
    if (rc == 0 && bytes->size)
        rc = append_record(&transaction, err);
    log_record_release(&transaction.record);
    return rc;
}

/* A log without its end mark had a writer that failed, so its tail may not be on the disk. */
static bool must_flush(const struct store *store)
{
    const struct state *state = &store->state;
    return state->log.id && (!state->log.is_marked ||
                             memstore_bytes(state->memstore) >= store->options.memstore_bytes);
}

/* Commits a group and releases its members. Returns whether it flushed. */
static bool lead(struct store *store, struct write_request *first)
{
    struct write_request *last = first;
    struct error err;
    bool flushed = false;
    int rc = commit_lock(store, &err);
    if (rc == 0) {
        if ((flushed = must_flush(store)))
            rc = commit_flush(store, &err);
        if (rc == 0)
            rc = run_group(store, &last, &err);
        commit_unlock(store);
    }

    pthread_mutex_lock(&store->queue_mutex);
    store->queue_head = last->next;
    for (struct write_request *request = first; request != last->next; request = request->next) {
        if (rc < 0) {
            request->rc = rc;
            *request->err = err;
        }
        request->done = true;
    }
    pthread_cond_broadcast(&store->queue_changed);
    pthread_mutex_unlock(&store->queue_mutex);
    return flushed && rc == 0;
}

int group_write(struct store *store, write_step *step, void *context, struct error *err)
{
    struct write_request request = { .step = step, .context = context, .err = err };
    pthread_mutex_lock(&store->queue_mutex);
    *(store->queue_head ? &store->queue_tail->next : &store->queue_head) = &request;
    store->queue_tail = &request;
    while (!request.done && store->queue_head != &request)
        pthread_cond_wait(&store->queue_changed, &store->queue_mutex);
    pthread_mutex_unlock(&store->queue_mutex);

    if (!request.done && lead(store, &request))
        compact_as_needed(store);
    return request.rc;
}
