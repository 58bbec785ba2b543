/* A block's matching lines are one value, under a key that sorts as the blocks lie. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <inttypes.h>
#include <pcre2.h>

#include "base/bytes.h"
#include "general/text_job.h"

struct grep {
    struct text_job base;
    bool invert;
    pcre2_code *code;
    pcre2_match_data *match;
};

static const char *explain(int code, char *room, size_t size)
{
    pcre2_get_error_message(code, (PCRE2_UCHAR *)room, size);
    return room;
}

static int matches(const struct grep *self, struct slice line)
{
    int rc = pcre2_match(self->code, (PCRE2_SPTR)line.data, line.size, 0, 0, self->match, NULL);
    if (rc == PCRE2_ERROR_JIT_STACKLIMIT) /* the interpreter keeps its stack on the heap */
        rc = pcre2_match(self->code, (PCRE2_SPTR)line.data, line.size, 0, PCRE2_NO_JIT, self->match,
                         NULL);
    return rc >= 0 ? 1 : rc == PCRE2_ERROR_NOMATCH ? 0 : rc;
}

static int map(void *state, struct mr_task *task, const struct mr_block *block, struct error *err)
{
    const struct grep *self = state;
    uint64_t place[] = { __builtin_bswap64(block->input), __builtin_bswap64(block->offset) };
    char *kept = mr_emit_begin(task, slice_of(place, sizeof place), block->lines.size + 1);
    size_t size = 0;
    int64_t count = 0;
    for (struct slice rest = block_text(block); rest.size;) {
        struct slice line = slice_cut(&rest, '\n');
        int rc = matches(self, without_cr(line));
        char why[128];
        if (rc < 0)
            return error_set(err, ERR_LIMIT, "%s: the line at byte %" PRIu64 ": %s",
                             block->input_name, block->offset + (line.data - block->lines.data),
                             explain(rc, why, sizeof why));
        if (rc == self->invert)
            continue;
        memcpy(kept + size, line.data, line.size);
        size += line.size;
        kept[size++] = '\n';
        count++;
    }
    mr_emit_end(task, size);
    mr_task_count(task, "lines matched", count);
    return 0;
}

static int reduce(void *state, struct mr_task *task, struct parts *out, struct error *err)
{
    (void)state;
    struct slice place, lines;
    int rc;
    while ((rc = mr_next_key(task, &place, err)) > 0) {
        TRY(mr_next_value(task, &lines, err));
        buf_add(&out->pending, lines);
        TRY(parts_drain(out, err));
    }
    return rc;
}

int job_grep(const struct job_context *context, const struct job_files *files,
             const struct grep_options *options, struct mr_summary *summary, struct error *err)
{
    int code;
    size_t offset;
    char why[128];
    uint32_t flags =
        PCRE2_MATCH_INVALID_UTF | PCRE2_UCP | (options->ignore_case ? PCRE2_CASELESS : 0);
    struct grep self = { .base = { .job.name = "grep", .map = map, .reduce = reduce },
                         .invert = options->invert,
                         .code = pcre2_compile((PCRE2_SPTR)options->pattern, PCRE2_ZERO_TERMINATED,
                                               flags, &code, &offset, NULL) };
    if (!self.code)
        return error_set(err, ERR_USAGE, "bad pattern, at character %zu: %s", offset,
                         explain(code, why, sizeof why));
    pcre2_jit_compile(self.code, PCRE2_JIT_COMPLETE);
    self.match = pcre2_match_data_create(1, NULL);

    struct buf settings = { 0 };
    buf_printf(&settings, "%d %d %s", options->ignore_case, options->invert, options->pattern);
    self.base.settings = buf_slice(&settings);
    int rc = text_job_run(&self.base, context, files, summary, err);
    buf_release(&settings);
    pcre2_match_data_free(self.match);
    pcre2_code_free(self.code);
    return rc;
}
