/* Recognising the job's inputs, and keeping the hints that this took as the source's attributes. */
#include "load/load.h"

#include <time.h>

#include "base/memory.h"
#include "dfs/read.h"

enum {
    FIRST_HEAD_BYTES = 8 << 10,
    HEAD_GROWTH = 8,
    MAX_HEAD_BYTES = 32 << 20,
    MAX_FORMAT_BYTES = 64 << 10,
};

static const char *const units_names[] = { "", "metric", "us", "tenths" };
static const char *const order_names[] = { "", "dmy", "mdy" };

struct recogniser {
    struct load *load;
    struct dfs_reader *reader;
    struct buf head;
};

static int read_head(struct recogniser *r, const struct mr_input *input, size_t size,
                     struct error *err)
{
    r->head.size = 0;
    char *room = buf_reserve(&r->head, size);
    int64_t count;
    if (input->kind == MR_INPUT_DFS) {
        count = dfs_read(r->reader, dfs_find(r->load->context->options.dfs, input->path), 0, room,
                         size, err);
    } else {
        struct vfs *fs = vfs_system();
        struct vfs_file *file;
        TRY(fs->open(fs, input->path, VFS_READ, &file, err));
        count = vfs_close_after(fs, file, (int)fs->read(file, 0, room, size, err), err);
    }
    r->head.size = (size_t)MAX(count, 0);
    return (int)MIN(count, 0);
}

static int recognise(struct recogniser *r, const struct mr_input *input,
                     const struct wx_hints *hints, struct source *source, struct error *err)
{
    struct load *load = r->load;
    int rc = WX_NEEDS_MORE;
    for (size_t size = FIRST_HEAD_BYTES; rc == WX_NEEDS_MORE; size *= HEAD_GROWTH) {
        TRY(read_head(r, input, size, err));
        rc = wx_source_recognise(load->rank0.formats, source->base_name, buf_slice(&r->head),
                                 r->head.size < size || size >= MAX_HEAD_BYTES, hints, &load->arena,
                                 &source->recognised, err);
    }
    return rc < 0 ? error_prefix(err, ERR_INPUT, "%s", input->name) : 0;
}

static int add_source(struct load *load, struct mr_plan *plan, const struct mr_input *input,
                      const struct source *source, struct error *err)
{
    struct coordinator *rank0 = &load->rank0;
    ARRAY_RESERVE(rank0->sources, rank0->source_capacity, rank0->source_count + 1);
    rank0->sources[rank0->source_count++] = *source;
    return mr_plan_add(plan, input, err);
}

/* The index of a built-in format, or of a user's if there is a text. */
static int find_format(struct coordinator *rank0, const char *name, const char *text,
                       struct error *err)
{
    if (!*text)
        return wx_formats_find(rank0->formats, name, err);
    for (size_t i = 0; i < rank0->user_format_count; i++)
        if (!strcmp(rank0->user_formats[i].text, text))
            return rank0->user_formats[i].index;
    int index = wx_formats_add(rank0->formats, name, slice_from(text), err);
    ARRAY_RESERVE(rank0->user_formats, rank0->user_format_capacity, rank0->user_format_count + 1);
    rank0->user_formats[rank0->user_format_count++] = (struct user_format){ name, text, index };
    return index;
}

/* Settles what --format means, and gives the text if it is a file. */
static int choose_format(struct load *load, struct wx_hints *hints, const char **text,
                         struct error *err)
{
    const char *name = load->request->format;
    *text = "";
    hints->has_format = hints->is_forced = name != NULL;
    if (!name || (hints->format = wx_formats_find(load->rank0.formats, name, err)) >= 0)
        return 0;

    struct buf file = { 0 };
    struct error not_built_in = *err;
    int rc = vfs_read_file(vfs_system(), name, MAX_FORMAT_BYTES, &file, err);
    *text = arena_copy(&load->arena, buf_slice(&file)).data;
    buf_release(&file);
    if (rc == ERR_NOT_FOUND)
        return error_set(err, ERR_USAGE, "--format names no file, and %s", not_built_in.message);
    TRY(rc);
    if (!**text)
        return error_set(err, ERR_INPUT, "the format file %s is empty", name);
    return hints->format = find_format(&load->rank0, name, *text, err);
}

static void note_hints(struct archived *entry, const struct wx_hints *hints,
                       const struct wx_formats *formats)
{
    entry->of[ATTRIBUTE_FORCED] = hints->is_forced ? "yes" : "";
    entry->of[ATTRIBUTE_FORMAT] = wx_format_name(formats, hints->format);
    entry->of[ATTRIBUTE_STATION] = hints->station ? hints->station : "";
    entry->of[ATTRIBUTE_STATION_PREFIX] = hints->station_prefix ? hints->station_prefix : "";
    entry->of[ATTRIBUTE_UNITS] = units_names[hints->units];
    entry->of[ATTRIBUTE_DATE_ORDER] = order_names[hints->date_order];
}

/* 0 if it is none of them. */
static int index_among(const char *text, const char *const *names, int count)
{
    while (--count > 0 && strcmp(text, names[count]) != 0)
        continue;
    return count;
}

static int recall_hints(struct coordinator *rank0, const struct archived *entry,
                        struct wx_hints *hints, struct error *err)
{
    *hints = (struct wx_hints){
        .has_format = true,
        .is_forced = *entry->of[ATTRIBUTE_FORCED],
        .format =
            find_format(rank0, entry->of[ATTRIBUTE_FORMAT], entry->of[ATTRIBUTE_FORMAT_TEXT], err),
        .station = *entry->of[ATTRIBUTE_STATION] ? entry->of[ATTRIBUTE_STATION] : NULL,
        .station_prefix = entry->of[ATTRIBUTE_STATION_PREFIX],
        .units = index_among(entry->of[ATTRIBUTE_UNITS], units_names, COUNT_OF(units_names)),
        .date_order =
            index_among(entry->of[ATTRIBUTE_DATE_ORDER], order_names, COUNT_OF(order_names)),
    };
    return hints->format;
}

const char *load_source_options(const struct archived *source, struct arena *arena)
{
    const char *options = "";
    for (int i = ATTRIBUTE_STATION; i < ATTRIBUTE_COUNT; i++)
        if (*source->of[i])
            options = arena_printf(arena, "%s%s--%s %s", options, *options ? " " : "",
                                   attribute_names[i], source->of[i]);
    return options;
}

int load_refuse_file(struct load *load, int rc, struct error *err)
{
    if (rc != ERR_INPUT || load->request->action != LOAD_FILES)
        return rc;
    if (load->request->skip_bad_files) {
        buf_printf(&load->rank0.notes, "skipped %s\n", err->message);
        return 0;
    }
    struct error cause = *err;
    return load->rank0.inputs.count == 1
               ? rc
               : error_set(err, rc,
                           "%s\nNothing was loaded; --skip-bad-files loads the other files.",
                           cause.message);
}

static const char *now_in_utc(struct arena *arena)
{
    char text[32];
    time_t now = time(NULL);
    return arena_copy(arena, slice_of(text, strftime(text, sizeof text, "%FT%TZ",
                                                     gmtime_r(&now, &(struct tm){ 0 }))))
        .data;
}

static int add_input(struct recogniser *r, struct mr_plan *plan, const struct input *file,
                     const struct wx_hints *hints, struct archived entry, struct error *err)
{
    struct load *load = r->load;
    if (file->problem)
        return load_refuse_file(
            load, error_set(err, ERR_INPUT, "%s: %s", file->name, file->problem), err);

    struct source source = { .entry = entry, .base_name = file->base_name };
    source.entry.of[ATTRIBUTE_NAME] = file->name;
    source.entry.of[ATTRIBUTE_ORIGIN] = file->in_dfs ? file->path : "";
    if (file->in_dfs) {
        const struct dfs_file *stored = dfs_find(load->context->options.dfs, file->path);
        source.entry.size_bytes = stored->size_bytes;
        source.entry.hash = stored->hash;
    } else {
        source.draft =
            archive_path((uint32_t)load->rank0.source_count, file->base_name, &load->arena);
    }

    struct mr_input input = { file->in_dfs ? MR_INPUT_DFS : MR_INPUT_FILE, file->path, file->name,
                              .archive_as = source.draft };
    int rc = recognise(r, &input, hints, &source, err);
    if (rc < 0)
        return load_refuse_file(load, rc, err);
    note_hints(&source.entry, &source.recognised.hints, load->rank0.formats);
    return add_source(load, plan, &input, &source, err);
}

int load_add_inputs(struct load *load, struct mr_plan *plan, struct error *err)
{
    const struct job_context *context = load->context;
    struct inputs *inputs = &load->rank0.inputs;
    struct wx_hints hints = load->request->hints;
    struct archived entry = { .of[ATTRIBUTE_LOADED] = now_in_utc(&load->arena) };
    TRY(choose_format(load, &hints, &entry.of[ATTRIBUTE_FORMAT_TEXT], err));
    struct input_places places = { context->options.dfs, context->root, load->rank0.scratch };
    TRY(inputs_gather(inputs, load->request->arguments, &places, err));

    struct recogniser r = { .load = load, .reader = dfs_reader_new(context->options.dfs) };
    int rc = 0;
    for (size_t i = 0; i < inputs->count && rc == 0; i++)
        rc = add_input(&r, plan, &inputs->files[i], &hints, entry, err);
    dfs_reader_free(r.reader);
    buf_release(&r.head);
    return rc == 0 && !load->rank0.source_count
               ? error_set(err, ERR_INPUT, "no file could be loaded")
               : rc;
}

static int add_archived(struct recogniser *r, struct mr_plan *plan, const struct archived *entry,
                        struct error *err)
{
    struct source source = { .entry = *entry, .base_name = "" };
    struct mr_input input = { .kind = MR_INPUT_DFS,
                              .path = entry->path,
                              .name = entry->of[ATTRIBUTE_NAME] };
    struct wx_hints hints;
    TRY(recall_hints(&r->load->rank0, entry, &hints, err));
    TRY(recognise(r, &input, &hints, &source, err));
    return add_source(r->load, plan, &input, &source, err);
}

int load_add_archive(struct load *load, struct mr_plan *plan, struct error *err)
{
    const struct archive *archive = &load->rank0.archive;
    struct recogniser r = { .load = load, .reader = dfs_reader_new(load->context->options.dfs) };
    int rc = 0;
    for (size_t i = 0; i < archive->count && rc == 0; i++)
        if (!load->rank0.leaving[i])
            rc = add_archived(&r, plan, &archive->sources[i], err);
    dfs_reader_free(r.reader);
    buf_release(&r.head);
    return rc;
}
