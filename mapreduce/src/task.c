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
    return runtime_is_cancelled(task->runtime);
}

void task_release(struct mr_task *task)
{
    buf_release(&task->report);
    mr_counters_release(&task->counters);
    key_table_release(&task->keys);
    run_merge_release(&task->merge);
    buf_release(&task->key);
}

bool runtime_is_cancelled(const struct runtime *runtime)
{
    return stop_is_requested() || link_alarm(runtime->world->link) >= runtime->alarm;
}

int runtime_end_phase(struct runtime *runtime, int rc, struct error *err)
{
    struct link *link = runtime->world->link;
    if (stop_is_requested())
        rc = error_set(err, ERR_IO, "stopped by a signal; run it again to resume");
    else if (link_alarm(link) >= runtime->alarm)
        rc = 0;
    if (rc < 0)
        link_raise_alarm(link, runtime->alarm);
    return mr_world_agree(runtime->world, rc, err);
}
