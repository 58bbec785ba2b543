#include "plan.h"

#include <limits.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/memory.h"

enum { DEFAULT_BLOCK_BYTES = 1 << 20, DEFAULT_BLOCKS_PER_SPLIT = 4 };

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

struct digest mr_file_version(const struct stat *status)
{
    /* The time of the last change to the inode gives away a writer that sets the other back. */
    return (struct digest){ nanoseconds(status->st_mtim),
                            nanoseconds(status->st_ctim) ^ status->st_ino };
}

static int describe_file(struct mr_plan *plan, const char *path, struct input *input,
                         struct error *err)
{
    struct stat status;
    if (stat(path, &status) < 0)
        return error_from_errno(err, "%s", input->name);
    if (!S_ISREG(status.st_mode))
        return error_set(err, ERR_INPUT, "%s is not a regular file", input->name);
    /* Other ranks may have another working folder, and have none of these descriptors. */
    char absolute[PATH_MAX];
    input->source =
        arena_copy(&plan->arena, slice_from(realpath(path, absolute) ? absolute : path));
    input->size_bytes = status.st_size;
    input->version = mr_file_version(&status);
    return 0;
}

static int describe_dfs_file(struct mr_plan *plan, const char *path, struct input *input,
                             struct error *err)
{
    input->file = dfs_find(plan->dfs, path);
    if (!input->file)
        return error_set(err, ERR_NOT_FOUND, "dfs:%s: no such file", path);
    input->source = arena_copy(&plan->arena, slice_from(path));
    input->size_bytes = input->file->size_bytes;
    input->version = input->file->hash;
    return 0;
}

static const char *keep_text(struct mr_plan *plan, struct slice text)
{
    return arena_copy(&plan->arena, text).data;
}

static void append_input(struct mr_plan *plan, const struct input *input)
{
    ARRAY_RESERVE(plan->inputs, plan->input_capacity, plan->input_count + 1);
    plan->inputs[plan->input_count++] = *input;
    plan->total_bytes += input->size_bytes;
}

int mr_plan_add(struct mr_plan *plan, const struct mr_input *input, struct error *err)
{
    const char *name = input->name ? input->name : input->path ? input->path : "input";
    if (!input->path && input->kind != MR_INPUT_CUSTOM)
        return error_set(err, ERR_USAGE, "%s has no path", name);
    if (!plan->dfs && (input->archive_as || input->kind == MR_INPUT_DFS))
        return error_set(err, ERR_USAGE, "%s: the job was given no hdfs-lite", name);

    struct input added = { .kind = input->kind, .name = keep_text(plan, slice_from(name)) };
    if (input->kind == MR_INPUT_FILE) {
        TRY(describe_file(plan, input->path, &added, err));
        if (input->archive_as)
            added.archive_as = keep_text(plan, slice_from(input->archive_as));
    } else if (input->kind == MR_INPUT_DFS) {
        TRY(describe_dfs_file(plan, input->path, &added, err));
    } else {
        added.source = arena_copy(&plan->arena, input->description);
        added.size_bytes = input->size_bytes;
    }
    append_input(plan, &added);
    return 0;
}

struct buf *mr_plan_settings(struct mr_plan *plan)
{
    return &plan->settings;
}

void mr_plan_encode(const struct mr_plan *plan, bool with_archives, struct buf *out)
{
    write_string(out, buf_slice(&plan->settings));
    for (size_t i = 0; i < plan->input_count; i++) {
        const struct input *input = &plan->inputs[i];
        write_u8(out, input->kind);
        write_string(out, input->source);
        write_string(out, slice_from(input->name));
        write_string(out, slice_from(with_archives && input->archive_as ? input->archive_as : ""));
        write_varint(out, input->size_bytes);
        write_u64(out, input->version.low);
        write_u64(out, input->version.high);
    }
}

static bool find_same_file(struct dfs *dfs, struct input *input)
{
    input->file = dfs_find(dfs, input->source.data);
    return input->file && input->file->hash.low == input->version.low &&
           input->file->hash.high == input->version.high;
}

/* This rank's snapshot of the namespace may be older than rank 0's. */
static int find_dfs_file(struct dfs *dfs, struct input *input, struct error *err)
{
    if (find_same_file(dfs, input))
        return 0;
    TRY(dfs_refresh(dfs, err));
    if (find_same_file(dfs, input))
        return 0;
    return error_set(err, ERR_INPUT, "%s changed while it was being read", input->name);
}

int mr_plan_decode(struct mr_plan *plan, struct slice bytes, struct error *err)
{
    struct reader in = reader_of(bytes);
    buf_add(&plan->settings, read_string(&in));
    while (in.rest.size) {
        struct input input = { .kind = read_u8(&in) };
        input.source = arena_copy(&plan->arena, read_string(&in));
        input.name = keep_text(plan, read_string(&in));
        struct slice archive_as = read_string(&in);
        input.archive_as = archive_as.size ? keep_text(plan, archive_as) : NULL;
        input.size_bytes = read_varint(&in);
        input.version.low = read_u64(&in);
        input.version.high = read_u64(&in);
        if (input.kind == MR_INPUT_DFS)
            TRY(find_dfs_file(plan->dfs, &input, err));
        append_input(plan, &input);
    }
    return 0;
}

static uint64_t round_up(uint64_t bytes, uint64_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

void mr_plan_cut_splits(struct mr_plan *plan, const struct mr_job *job)
{
    uint64_t block = job->block_bytes ? job->block_bytes : DEFAULT_BLOCK_BYTES;
    uint64_t split = job->split_bytes ? job->split_bytes : DEFAULT_BLOCKS_PER_SPLIT * block;
    plan->block_bytes = round_up(MIN(block, split), DFS_CHUNK_BYTES);
    split = round_up(split, plan->block_bytes);

    for (uint32_t i = 0; i < plan->input_count; i++) {
        uint64_t begin = 0, size = plan->inputs[i].size_bytes;
        do {
            uint64_t end =
                plan->inputs[i].kind == MR_INPUT_CUSTOM ? size : MIN(begin + split, size);
            ARRAY_RESERVE(plan->splits, plan->split_capacity, plan->split_count + 1);
            plan->splits[plan->split_count++] = (struct split){ i, begin, end };
            begin = end;
        } while (begin < size);
    }
}

void mr_plan_release(struct mr_plan *plan)
{
    buf_release(&plan->settings);
    free(plan->inputs);
    free(plan->splits);
    arena_release(&plan->arena);
}
