/* The key is "station#", so that stations sort as their rows will. A block's report is
 *
 *     { 1 + spoils_file | line | reason | text } ... | 0 | counts
 *
 * with lines counted from the start of the block, since only rank 0 can know how many came before.
 */
#include "load/load.h"

#include <inttypes.h>

#include "base/memory.h"

enum { MAX_LISTED_PROBLEMS = 2500, LISTED_TEXT_BYTES = 120 };

_Static_assert((int)WX_TEXT_PADDING <= MR_PADDING_BYTES, "the parser reads around the text");

struct mapping {
    struct mr_task *task;
    int listed;
};

static char *begin_run(void *context, struct slice station, size_t size)
{
    const struct mapping *mapping = context;
    char key[WX_MAX_STATION_BYTES + 1];
    memcpy(key, station.data, station.size);
    key[station.size] = '#';
    return mr_emit_begin(mapping->task, slice_of(key, station.size + 1), size);
}

static void end_run(void *context, size_t size)
{
    const struct mapping *mapping = context;
    mr_emit_end(mapping->task, size);
}

static void report_problem(void *context, const struct wx_problem *problem)
{
    struct mapping *mapping = context;
    if (mapping->listed++ >= MAX_LISTED_PROBLEMS && !problem->spoils_file)
        return;
    struct buf *report = mr_task_report(mapping->task);
    write_u8(report, 1 + problem->spoils_file);
    write_varint(report, problem->line);
    write_string(report, slice_from(problem->reason));
    write_string(report, slice_of(problem->text.data, MIN(problem->text.size, LISTED_TEXT_BYTES)));
}

int load_map(void *state, struct mr_task *task, const struct mr_block *block, struct error *err)
{
    (void)err;
    struct load *load = state;
    struct mapping mapping = { .task = task };
    struct wx_output output = { &mapping, begin_run, end_run, report_problem };
    struct wx_line_counts counts = { 0 };
    wx_parse(load->parser, &load->sources[block->input], block->input, block->offset, block->lines,
             &output, &counts);

    struct buf *report = mr_task_report(task);
    write_u8(report, 0);
    const uint64_t totals[] = { counts.lines, counts.rows, counts.described, counts.ignored,
                                counts.set_aside };
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        write_varint(report, totals[i]);
    for (int id = 0; id < WX_VARIABLE_COUNT; id++)
        write_varint(report, counts.unreadable[id]);
    mr_task_count(task, COUNTER_READ, (int64_t)counts.rows);
    mr_task_count(task, COUNTER_SET_ASIDE, (int64_t)counts.set_aside);
    return 0;
}

/* Keeps one entry for a line, however many of its cells are unreadable. */
static void keep_problem(struct source *source, struct problem problem, struct arena *arena)
{
    if (source->problem_count && source->problems[source->problem_count - 1].line == problem.line) {
        struct problem *last = &source->problems[source->problem_count - 1];
        last->reason = slice_from(arena_printf(arena, "%.*s. %.*s", SLICE_ARGS(last->reason),
                                               SLICE_ARGS(problem.reason)));
        return;
    }
    ARRAY_RESERVE(source->problems, source->problem_capacity, source->problem_count + 1);
    source->problems[source->problem_count++] =
        (struct problem){ problem.line, arena_copy(arena, problem.reason),
                          arena_copy(arena, problem.text) };
}

int load_read_report(struct source *source, struct slice report, struct arena *arena,
                     struct error *err)
{
    struct wx_line_counts *counts = &source->counts;
    struct reader in = reader_of(report);
    for (uint8_t kind; (kind = read_u8(&in)) != 0;) {
        struct problem problem = { .line = counts->lines + read_varint(&in) + 1 };
        problem.reason = read_string(&in);
        problem.text = read_string(&in);
        if (kind > 1)
            return error_set(err, ERR_INPUT, "%s:%" PRIu64 ": %.*s",
                             source->entry.of[ATTRIBUTE_NAME], problem.line,
                             SLICE_ARGS(problem.reason));
        keep_problem(source, problem, arena);
    }
    uint64_t *const totals[] = { &counts->lines, &counts->rows, &counts->described,
                                 &counts->ignored, &counts->set_aside };
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        *totals[i] += read_varint(&in);
    for (int id = 0; id < WX_VARIABLE_COUNT; id++)
        counts->unreadable[id] += read_varint(&in);
    return 0;
}
