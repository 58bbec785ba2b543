#include "schedule.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/memory.h"

struct queue {
    struct schedule_task *tasks;
    size_t first, end, capacity;
    uint64_t weight; /* of those that are left */
};

struct schedule {
    const struct mr_world *world;
    size_t max_grant;
    pthread_mutex_t mutex;
    struct queue *queues; /* for each rank */
};

static bool is_near(const struct schedule *schedule, const struct schedule_task *task, int rank)
{
    return task->nodes & node_bit(schedule->world->node_of_rank[rank]);
}

/* The least loaded of the ranks near the task, or of all if none is. */
static int choose_home(const struct schedule *schedule, const struct schedule_task *task)
{
    int best = 0;
    for (int rank = 1; rank < schedule->world->size; rank++) {
        int nearer = is_near(schedule, task, rank) - is_near(schedule, task, best);
        if (nearer ? nearer > 0 : schedule->queues[rank].weight < schedule->queues[best].weight)
            best = rank;
    }
    return best;
}

static void assign(struct schedule *schedule, const struct schedule_task *tasks, size_t count)
{
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += tasks[i].weight;
    uint64_t fair_share = total / schedule->world->size;

    int home = 0;
    for (const struct schedule_task *task = tasks; task < tasks + count; task++) {
        if (schedule->queues[home].weight + task->weight / 2 > fair_share ||
            !is_near(schedule, task, home))
            home = choose_home(schedule, task);
        struct queue *queue = &schedule->queues[home];
        ARRAY_RESERVE(queue->tasks, queue->capacity, queue->end + 1);
        queue->tasks[queue->end++] = *task;
        queue->weight += task->weight;
    }
}

/* The queue with the most left, of those whose last task is near the thief if there are any. */
static struct queue *choose_victim(const struct schedule *schedule, int thief)
{
    struct queue *best = NULL;
    bool best_is_near = false;
    for (int rank = 0; rank < schedule->world->size; rank++) {
        struct queue *queue = &schedule->queues[rank];
        if (queue->first == queue->end)
            continue;
        bool near = is_near(schedule, &queue->tasks[queue->end - 1], thief);
        if (!best || (near != best_is_near ? near : queue->weight > best->weight)) {
            best = queue;
            best_is_near = near;
        }
    }
    return best;
}

/* Grants a third of what a queue holds, which leaves enough for others to even things out. */
static void grant_from(const struct schedule *schedule, struct queue *queue, bool from_back,
                       struct buf *reply)
{
    size_t count = 0;
    uint64_t weight = 0;
    for (; count < MIN(queue->end - queue->first, schedule->max_grant); count++) {
        uint64_t more =
            queue->tasks[from_back ? queue->end - 1 - count : queue->first + count].weight;
        if (count && weight + more > queue->weight / 3)
            break;
        weight += more;
    }
    size_t first = from_back ? queue->end - count : queue->first;
    for (size_t i = 0; i < count; i++)
        write_u32(reply, queue->tasks[first + i].id);
    if (from_back)
        queue->end -= count;
    else
        queue->first += count;
    queue->weight -= weight;
}

static void serve_grant(void *context, int caller, struct slice request, struct buf *reply)
{
    (void)request;
    struct schedule *schedule = context;
    pthread_mutex_lock(&schedule->mutex);
    struct queue *own = &schedule->queues[caller];
    struct queue *queue = own->first < own->end ? own : choose_victim(schedule, caller);
    if (queue)
        grant_from(schedule, queue, queue != own, reply);
    pthread_mutex_unlock(&schedule->mutex);
}

struct schedule *mr_schedule_open(struct mr_world *world, const struct schedule_task *tasks,
                                  size_t count, size_t max_grant)
{
    struct schedule *schedule = xmalloc(sizeof *schedule);
    *schedule = (struct schedule){ world, max_grant, PTHREAD_MUTEX_INITIALIZER,
                                   xcalloc(world->size, sizeof(struct queue)) };
    assign(schedule, tasks, count);
    mr_link_serve(world->link, SERVICE_SCHEDULE, serve_grant, schedule);
    return schedule;
}

void mr_schedule_close(struct schedule *schedule)
{
    if (!schedule)
        return;
    for (int rank = 0; rank < schedule->world->size; rank++)
        free(schedule->queues[rank].tasks);
    free(schedule->queues);
    free(schedule);
}

bool mr_schedule_next(struct mr_world *world, struct grant *grant, uint32_t *id)
{
    if (grant->next == grant->count) {
        struct buf reply = { 0 };
        mr_link_await(world->link, 0, mr_link_call(world->link, 0, SERVICE_SCHEDULE, SLICE("")),
                      &reply);
        *grant = (struct grant){ .count = reply.size / sizeof *id };
        for (size_t i = 0; i < grant->count; i++)
            grant->ids[i] = load_u32(reply.data + i * sizeof *id);
        buf_release(&reply);
    }
    if (!grant->count)
        return false;
    *id = grant->ids[grant->next++];
    return true;
}
