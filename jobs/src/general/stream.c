/* Hadoop Streaming's protocol. The mapper runs once for each split and reads its lines. In a line
 * that it writes, the key ends at the first tab. The reducer runs once for each partition, and
 * reads "key\tvalue" lines in order of key. */
#include <signal.h>
#include <stdlib.h>

#include "base/memory.h"
#include "general/child.h"
#include "general/command_facts.h"
#include "general/text_job.h"

enum { DEFAULT_SPLIT_BYTES = 16 << 20, FEED_BYTES = 128 << 10 };

struct stream {
    struct text_job base;
    struct child mapper, reducer;
    struct buf text;
};

static int emit_lines(void *task, struct slice lines, struct error *err)
{
    (void)err;
    while (lines.size) {
        struct slice value = without_cr(slice_cut(&lines, '\n'));
        struct slice key = slice_cut(&value, '\t');
        mr_emit(task, key, value);
    }
    return 0;
}

/* The same lines, each ending in a plain LF. */
static struct slice with_plain_ends(struct slice lines, struct buf *room)
{
    if (!lines.size ||
        (lines.data[lines.size - 1] == '\n' && !memchr(lines.data, '\r', lines.size)))
        return lines;
    room->size = 0;
    while (lines.size) {
        buf_add(room, without_cr(slice_cut(&lines, '\n')));
        buf_add_char(room, '\n');
    }
    return buf_slice(room);
}

static int map(void *state, struct mr_task *task, const struct mr_block *block, struct error *err)
{
    struct stream *self = state;
    struct child *mapper = &self->mapper;
    if (!mapper->command)
        return emit_lines(task, block_text(block), err);
    int rc = 0;
    if (!mapper->pid) {
        char *variable = xasprintf("mapreduce_map_input_file=%s", block->input_name);
        mapper->context = mapper->task = task;
        rc = child_start(mapper, variable, err);
        free(variable);
    }
    if (rc >= 0)
        rc = child_feed(mapper, with_plain_ends(block_text(block), &self->text), err);
    return rc < 0 ? child_finish(mapper, rc, err) : 0;
}

static int end_split(void *state, struct mr_task *task, struct error *err)
{
    (void)task;
    struct stream *self = state;
    return self->mapper.pid ? child_finish(&self->mapper, 0, err) : 0;
}

/* A split that could not be read leaves its mapper running. */
static void teardown(void *state)
{
    struct stream *self = state;
    struct error ignored;
    if (self->mapper.pid)
        child_finish(&self->mapper, ERR_IO, &ignored);
    buf_release(&self->text);
}

static int write_lines(void *context, struct slice lines, struct error *err)
{
    struct parts *out = context;
    buf_add(&out->pending, lines);
    if (lines.size && lines.data[lines.size - 1] != '\n')
        buf_add_char(&out->pending, '\n');
    return parts_drain(out, err);
}

static int pass_on(struct stream *self, struct error *err)
{
    struct slice lines = buf_slice(&self->text);
    self->text.size = 0;
    return self->reducer.command ? child_feed(&self->reducer, lines, err)
                                 : write_lines(&self->base.parts, lines, err);
}

static int pass_records(struct stream *self, struct mr_task *task, struct error *err)
{
    struct buf *text = &self->text;
    struct slice key, value;
    int rc;
    text->size = 0;
    while ((rc = mr_next_key(task, &key, err)) > 0) {
        while ((rc = mr_next_value(task, &value, err)) > 0) {
            buf_add(text, key);
            buf_add_char(text, '\t');
            buf_add(text, value);
            buf_add_char(text, '\n');
            if (text->size >= FEED_BYTES)
                TRY(pass_on(self, err));
        }
        TRY(rc);
    }
    return rc < 0 ? rc : pass_on(self, err);
}

static int reduce(void *state, struct mr_task *task, struct parts *out, struct error *err)
{
    struct stream *self = state;
    struct child *reducer = &self->reducer;
    if (!reducer->command)
        return pass_records(self, task, err);
    reducer->task = task;
    reducer->context = out;
    int rc = child_start(reducer, NULL, err);
    return child_finish(reducer, rc < 0 ? rc : pass_records(self, task, err), err);
}

int job_stream(const struct job_context *context, const struct job_files *files,
               const struct stream_options *options, struct mr_summary *summary, struct error *err)
{
    struct buf settings = { 0 };
    describe_command(options->mapper, &settings);
    describe_command(options->reducer, &settings);
    struct stream self = {
        .base = { .job = { .name = "stream",
                           .split_bytes =
                               options->split_bytes ? options->split_bytes : DEFAULT_SPLIT_BYTES,
                           .partitioning = MR_BY_HASH,
                           .partitions = options->reducers,
                           .end_split = end_split,
                           .teardown = teardown },
                  .settings = buf_slice(&settings),
                  .map = map,
                  .reduce = reduce },
        .mapper = { "mapper", options->mapper, .take_lines = emit_lines },
        .reducer = { "reducer", options->reducer, .take_lines = write_lines },
    };
    void (*on_broken_pipe)(int) = signal(SIGPIPE, SIG_IGN);
    int rc = text_job_run(&self.base, context, files, summary, err);
    signal(SIGPIPE, on_broken_pipe);
    buf_release(&settings);
    return rc;
}
