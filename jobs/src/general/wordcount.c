#include "base/bytes.h"
#include "base/decimal.h"
#include "general/text_job.h"

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Looks at eight bytes at once, which the block's padding allows. */
static const char *find_space(const char *at, const char *end)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    while (at < end) {
        uint64_t bytes = load_u64(at);
        uint64_t low = (bytes - ones * (' ' + 1)) & ~bytes & ones * 0x80;
        at += low ? __builtin_ctzll(low) / 8 : 8;
        if (low && at < end && is_space(*at))
            return at;
        at += low != 0; /* a control character that is part of the word */
    }
    return end;
}

static int map(void *state, struct mr_task *task, const struct mr_block *block, struct error *err)
{
    (void)state, (void)err;
    static const int64_t one = 1;
    struct slice text = block_text(block);
    for (const char *word = text.data, *end = word + text.size, *space; word < end;
         word = space + 1) {
        space = find_space(word, end);
        if (space > word)
            mr_emit(task, slice_of(word, space - word), slice_of(&one, sizeof one));
    }
    return 0;
}

static bool combine(void *state, char *into, size_t size, struct slice value)
{
    (void)state, (void)size;
    store_i64(into, load_i64(into) + load_i64(value.data));
    return true;
}

static int reduce(void *state, struct mr_task *task, struct parts *out, struct error *err)
{
    (void)state;
    struct buf *line = &out->pending;
    struct slice word, count;
    int rc;
    while ((rc = mr_next_key(task, &word, err)) > 0) {
        struct decimal total = { 0 };
        while ((rc = mr_next_value(task, &count, err)) > 0)
            total.digits += load_i64(count.data);
        TRY(rc);
        buf_add(line, word);
        buf_add_char(line, '\t');
        line->size += decimal_print(total, buf_reserve(line, DECIMAL_TEXT_BYTES));
        buf_add_char(line, '\n');
        TRY(parts_drain(out, err));
    }
    return rc;
}

int job_wordcount(const struct job_context *context, const struct job_files *files,
                  struct mr_summary *summary, struct error *err)
{
    struct text_job job = { .job = { .name = "wordcount", .combine = combine },
                            .map = map,
                            .reduce = reduce };
    return text_job_run(&job, context, files, summary, err);
}
