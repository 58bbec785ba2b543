/* What map and reduce tasks have in common. */
#include "runtime.h"
#include "stop.h"

struct buf *mr_task_report(struct mr_task *task)
{
    return &task->report;
}

void mr_task_count(struct mr_task *task, const char *counter, int64_t amount)
{
    mr_counters_add(&task->counters, slice_from(counter), amount);
}

bool mr_task_cancelled(const struct mr_task *task)
{
    return mr_runtime_is_cancelled(task->runtime);
}

void mr_task_release(struct mr_task *task)
{
    buf_release(&task->report);
    mr_counters_release(&task->counters);
    mr_key_table_release(&task->keys);
    mr_merge_release(&task->merge);
    buf_release(&task->key);
}

bool mr_runtime_is_cancelled(const struct runtime *runtime)
{
    return mr_stop_is_requested() || mr_link_alarm(runtime->world->link) >= runtime->alarm;
}

int mr_runtime_end_phase(struct runtime *runtime, int rc, struct error *err)
{
    struct link *link = runtime->world->link;
    if (mr_stop_is_requested())
        rc = error_set(err, ERR_IO, "stopped by a signal; run it again to resume");
    else if (mr_link_alarm(link) >= runtime->alarm)
        rc = 0;
    if (rc < 0)
        mr_link_raise_alarm(link, runtime->alarm);
    return mr_world_agree(runtime->world, rc, err);
}
