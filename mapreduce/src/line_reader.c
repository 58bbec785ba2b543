/* An input is read in steps of the block size, which are whole chunks of hdfs-lite. A block is the
 * lines that end within one step, so its bounds can be found from any split without reading the
 * ones before: only the unfinished line at the split's start has to be looked up, backwards. A CR
 * in a step's last byte ends no line until the next step shows whether an LF follows. */
#include "line_reader.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"

enum {
    CARRY_BYTES = MR_MAX_LINE_BYTES + DFS_CHUNK_BYTES,
    MAX_BYTES_TO_NUMBER_A_LINE = 256 << 20,
};

static char *step_room(const struct line_reader *reader)
{
    return reader->memory + MR_PADDING_BYTES + CARRY_BYTES;
}

static int changed(const struct input *input, struct error *err)
{
    return error_set(err, ERR_INPUT, "%s changed while it was being read", input->name);
}

static int read_exactly(struct line_reader *reader, uint64_t offset, char *out, size_t size,
                        struct error *err)
{
    const struct input *input = reader->input;
    if (input->kind == MR_INPUT_DFS) {
        int64_t count = dfs_read(reader->dfs_reader, input->file, offset, out, size, err);
        /* A node or disk that is away may come back, so the work done so far is worth keeping. */
        if (count == ERR_CORRUPT)
            return error_prefix(err, ERR_IO, "the job's input is unavailable");
        return (int)MIN(count, 0);
    }
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(reader->fd, out + done, size - done, (off_t)(offset + done));
        if (count < 0)
            return error_from_errno(err, "cannot read %s", input->name);
        if (count == 0)
            return changed(input, err);
        done += count;
    }
    return 0;
}

static int check_unchanged(const struct line_reader *reader, struct error *err)
{
    const struct input *input = reader->input;
    struct stat status;
    if (input->kind != MR_INPUT_FILE)
        return 0;
    if (fstat(reader->fd, &status) < 0)
        return error_from_errno(err, "cannot read %s", input->name);
    if ((uint64_t)status.st_size != input->size_bytes ||
        mr_file_version(&status).low != input->version.low)
        return changed(input, err);
    return 0;
}

static bool is_line_end(const struct line_reader *reader, char c)
{
    return c == '\n' || (c == '\r' && reader->cr_ends_lines);
}

/* The length of `text` up to and with its last line end, or zero. */
static size_t through_last_line_end(const struct line_reader *reader, struct slice text)
{
    while (text.size && !is_line_end(reader, text.data[text.size - 1]))
        text.size--;
    return text.size;
}

/* The same, for text that goes on. */
static size_t whole_lines(const struct line_reader *reader, struct slice text)
{
    text.size -= text.size && text.data[text.size - 1] == '\r';
    return through_last_line_end(reader, text);
}

/* Returns the number of the line that holds a byte, or zero if it would take long to find. */
static uint64_t number_line(struct line_reader *reader, uint64_t offset)
{
    if (offset > MAX_BYTES_TO_NUMBER_A_LINE)
        return 0;
    struct error ignored;
    uint64_t line = 1;
    bool after_cr = false;
    for (uint64_t at = 0; at < offset; at += DFS_CHUNK_BYTES) {
        size_t size = MIN(offset - at, DFS_CHUNK_BYTES);
        if (read_exactly(reader, at, reader->memory, size, &ignored) < 0)
            return 0;
        for (const char *c = reader->memory; c < reader->memory + size; c++) {
            line += is_line_end(reader, *c) && !(after_cr && *c == '\n');
            after_cr = reader->cr_ends_lines && *c == '\r';
        }
    }
    return line;
}

static int refuse_long_line(struct line_reader *reader, uint64_t offset, struct error *err)
{
    const char *name = reader->input->name;
    uint64_t line = number_line(reader, offset);
    if (line)
        return error_set(err, ERR_LIMIT, "%s: line %" PRIu64 " is longer than the limit of 1 MiB",
                         name, line);
    return error_set(err, ERR_LIMIT,
                     "%s: the line at byte %" PRIu64 " is longer than the limit of 1 MiB", name,
                     offset);
}

/* Leaps by the limit and steps back to a line end, so ordinary text is hardly looked at. */
static int check_line_lengths(struct line_reader *reader, struct slice text, uint64_t offset,
                              struct error *err)
{
    for (size_t at = 0, leap; text.size - at > MR_MAX_LINE_BYTES; at += leap) {
        leap = through_last_line_end(reader, slice_of(text.data + at, MR_MAX_LINE_BYTES + 1));
        if (!leap)
            return refuse_long_line(reader, offset + at, err);
    }
    return 0;
}

static void close_input(struct line_reader *reader)
{
    if (reader->input && reader->input->kind == MR_INPUT_FILE)
        close(reader->fd);
    reader->input = NULL;
}

static int open_input(struct line_reader *reader, const struct input *input, struct error *err)
{
    close_input(reader);
    if (!reader->memory)
        reader->memory = xcalloc(1, 2 * MR_PADDING_BYTES + CARRY_BYTES + reader->plan->block_bytes);
    if (input->archive_as && !reader->archive)
        TRY(dfs_writer_open(reader->plan->dfs, NULL, &reader->archive, err));
    if (input->kind == MR_INPUT_DFS && !reader->dfs_reader)
        reader->dfs_reader = dfs_reader_new(reader->plan->dfs);
    if (input->kind == MR_INPUT_FILE) {
        reader->fd = open(input->source.data, O_RDONLY | O_CLOEXEC);
        if (reader->fd < 0)
            return error_from_errno(err, "%s", input->name);
        posix_fadvise(reader->fd, 0, 0, POSIX_FADV_SEQUENTIAL);
    }
    reader->input = input;
    reader->position = 0;
    reader->carried = slice_of(step_room(reader), 0);
    return 0;
}

static int look_back(struct line_reader *reader, uint64_t position, struct error *err)
{
    reader->position = position;
    for (size_t size = 0; size < CARRY_BYTES;) {
        size_t more = MIN(position - size, DFS_CHUNK_BYTES);
        size += more;
        struct slice text = slice_of(step_room(reader) - size, size);
        TRY(read_exactly(reader, position - size, step_room(reader) - size, more, err));
        size_t whole = whole_lines(reader, text);
        reader->carried = slice_skip(text, whole);
        if (whole || size == position)
            break;
    }
    return check_line_lengths(reader, reader->carried, position - reader->carried.size, err);
}

int mr_line_reader_seek(struct line_reader *reader, const struct split *split, struct error *err)
{
    const struct input *input = &reader->plan->inputs[split->input];
    if (input != reader->input)
        TRY(open_input(reader, input, err));
    reader->begin = split->begin;
    reader->end = split->end;
    reader->finished = false;
    return split->begin == reader->position ? 0 : look_back(reader, split->begin, err);
}

static int archive_step(struct line_reader *reader, struct slice step, struct error *err)
{
    const struct input *input = reader->input;
    uint64_t offset = reader->position;
    do {
        struct slice chunk = slice_of(step.data, MIN(step.size, DFS_CHUNK_BYTES));
        TRY(dfs_writer_append(reader->archive, input->archive_as, offset / DFS_CHUNK_BYTES, chunk,
                              offset + chunk.size == input->size_bytes, err));
        offset += chunk.size;
        step = slice_skip(step, chunk.size);
    } while (step.size);
    return 0;
}

/* The block may come out empty. */
static int read_step(struct line_reader *reader, struct mr_block *block, struct error *err)
{
    char *room = step_room(reader);
    size_t carried = reader->carried.size;
    size_t size = MIN(reader->end - reader->position, reader->plan->block_bytes);
    memmove(room - carried, reader->carried.data, carried);
    TRY(read_exactly(reader, reader->position, room, size, err));

    struct slice text = slice_of(room - carried, carried + size);
    block->input = reader->input - reader->plan->inputs;
    block->input_name = reader->input->name;
    block->offset = reader->position - carried;
    TRY(check_line_lengths(reader, text, block->offset, err));
    if (reader->input->archive_as)
        TRY(archive_step(reader, slice_of(room, size), err));

    reader->position += size;
    reader->finished = reader->position == reader->end;
    bool is_last = reader->position == reader->input->size_bytes;
    block->lines = slice_of(text.data, is_last ? text.size : whole_lines(reader, text));
    reader->carried = slice_skip(text, block->lines.size);
    return 0;
}

int mr_line_reader_next(struct line_reader *reader, struct mr_block *block, struct error *err)
{
    while (!reader->finished) {
        TRY(read_step(reader, block, err));
        if (block->lines.size)
            return 1;
    }
    if (reader->read_once && reader->input->kind == MR_INPUT_FILE)
        posix_fadvise(reader->fd, (off_t)reader->begin, (off_t)(reader->end - reader->begin),
                      POSIX_FADV_DONTNEED);
    return check_unchanged(reader, err);
}

void mr_line_reader_release(struct line_reader *reader)
{
    close_input(reader);
    dfs_writer_close(reader->archive);
    if (reader->dfs_reader)
        dfs_reader_free(reader->dfs_reader);
    free(reader->memory);
}
