/* Every file is first made a local one, then looked at. A plain file joins the list. A packed one
 * is unpacked to scratch files, which are looked at in turn. Only a plain file in hdfs-lite stays
 * where it is.
 *
 * ERR_INPUT blames the file at hand, and becomes its `problem`. Any other failure ends the load. */
#include "load/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "dfs/read.h"
#include "load/folder.h"
#include "load/scratch.h"
#include "load/unpack.h"
#include "weather/text.h"

/* Weather data packs about 5 to 1, and 100 to 1 where a station was down. */
enum { MAX_EXPANSION = 1000, MAX_NESTING = 4, MAX_MEMBERS = 1000000 };

struct gatherer {
    struct inputs *inputs;
    const struct input_places *places;
    struct scratch scratch;
    struct dfs_reader *dfs_reader;
    uint64_t bytes_left, members_left; /* that the outermost packed file may still give */
};

static int add_local(struct gatherer *gatherer, struct input file, int depth, struct error *err);

static struct input input_named(struct gatherer *gatherer, const char *name)
{
    struct buf text = { 0 };
    wx_text_to_utf8(slice_from(name), &text);
    name = arena_copy(&gatherer->inputs->arena, buf_slice(&text)).data;
    buf_release(&text);
    const char *slash = strrchr(name, '/');
    return (struct input){ .name = name, .base_name = slash ? slash + 1 : name };
}

static void append(struct inputs *inputs, struct input file)
{
    ARRAY_RESERVE(inputs->files, inputs->capacity, inputs->count + 1);
    inputs->files[inputs->count++] = file;
}

static void append_problem(struct inputs *inputs, struct input file, const char *problem)
{
    append(inputs, (struct input){ .name = file.name,
                                   .base_name = file.base_name,
                                   .problem = arena_printf(&inputs->arena, "%s", problem) });
}

/* Packed files. */

struct member_reader {
    struct gatherer *gatherer;
    struct unpacker *unpacker;
};

static int64_t read_member(void *context, char *out, size_t size, struct error *err)
{
    struct member_reader *reader = context;
    int64_t count = unpacker_read(reader->unpacker, out, size, err);
    if (count <= 0)
        return count;
    if ((uint64_t)count > reader->gatherer->bytes_left)
        return error_set(err, ERR_INPUT, "it unpacks to over %d times its size; unpack it first",
                         MAX_EXPANSION);
    reader->gatherer->bytes_left -= (uint64_t)count;
    return count;
}

/* Excel's and LibreOffice's workbooks are zip files. */
static bool marks_workbook(const char *member)
{
    return !strcmp(member, "xl/workbook.xml") || !strcmp(member, "META-INF/manifest.xml");
}

static struct input member_named(struct gatherer *gatherer, const struct input *file,
                                 const struct packing *packing, const char *member)
{
    struct arena *arena = &gatherer->inputs->arena;
    if (!member) {
        struct slice base_name = packing_strip_suffix(packing, slice_from(file->base_name));
        return (struct input){ .name = file->name, .base_name = arena_copy(arena, base_name).data };
    }
    struct input named = input_named(gatherer, strncmp(member, "./", 2) ? member : member + 2);
    named.name = arena_printf(arena, "%s/%s", file->name, named.name);
    return named;
}

/* Lists in `members` a scratch file for each file that `file` holds. */
static int extract(struct gatherer *gatherer, const struct input *file,
                   const struct packing *packing, struct inputs *members, struct error *err)
{
    struct vfs *fs = vfs_system();
    struct slice bytes;
    TRY(fs->map(fs, file->path, &bytes, err));
    struct member_reader reader = { .gatherer = gatherer };
    const char *name;
    int rc = unpacker_open(packing, bytes, &reader.unpacker, err);
    while (rc >= 0 && (rc = unpacker_next(reader.unpacker, &name, err)) > 0) {
        if (name && marks_workbook(name)) {
            rc = error_set(err, ERR_INPUT, "it is a spreadsheet workbook; save it as CSV");
        } else if (!gatherer->members_left) {
            rc = error_set(err, ERR_INPUT, "it holds over %d files", MAX_MEMBERS);
        } else if (!name || !path_is_hidden(name)) {
            struct input member = member_named(gatherer, file, packing, name);
            rc = scratch_store(&gatherer->scratch, read_member, &reader, &member.path, err);
            append(members, member);
            gatherer->members_left--;
        }
    }
    unpacker_close(reader.unpacker);
    fs->unmap(fs, bytes);
    return rc;
}

/* An archive may hold a name twice. Scratch paths sort in the order in which they were made. */
static int compare_members(const void *left, const void *right)
{
    const struct input *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->path, b->path);
}

static int add_packed(struct gatherer *gatherer, const struct input *file,
                      const struct packing *packing, int depth, struct error *err)
{
    if (depth == MAX_NESTING)
        return error_set(err, ERR_INPUT, "it is packed over %d layers deep", MAX_NESTING);
    if (depth == 0) {
        gatherer->bytes_left = file->size_bytes * MAX_EXPANSION;
        gatherer->members_left = MAX_MEMBERS;
    }
    struct inputs members = { 0 };
    int rc = extract(gatherer, file, packing, &members, err);
    scratch_discard(&gatherer->scratch, file->path);
    if (rc >= 0 && !members.count)
        rc = error_set(err, ERR_INPUT, "there are no files in it");
    else if (rc >= 0)
        qsort(members.files, members.count, sizeof *members.files, compare_members);
    for (size_t i = 0; i < members.count; i++) {
        if (rc >= 0)
            rc = add_local(gatherer, members.files[i], depth + 1, err);
        else if (members.files[i].path)
            scratch_discard(&gatherer->scratch, members.files[i].path);
    }
    inputs_release(&members);
    return rc;
}

/* Local files and pipes. */

/* Finds the size and the packing of `file`. */
static int examine(struct input *file, const struct packing **packing, struct error *err)
{
    char head[PACKING_HEAD_BYTES];
    struct stat info;
    int fd = open(file->path, O_RDONLY | O_CLOEXEC);
    ssize_t count = fd < 0 || fstat(fd, &info) < 0 ? -1 : read(fd, head, sizeof head);
    int cause = errno;
    if (fd >= 0)
        close(fd);
    if (count < 0)
        return error_set(err, ERR_INPUT, "cannot read it: %s", strerror(cause));
    file->size_bytes = (uint64_t)info.st_size;
    *packing = packing_recognise(slice_of(head, (size_t)count));
    return 0;
}

/* `depth` counts the layers of packing that have been taken off. */
static int add_local(struct gatherer *gatherer, struct input file, int depth, struct error *err)
{
    const struct packing *packing = NULL;
    int rc = examine(&file, &packing, err);
    if (rc >= 0 && packing)
        rc = add_packed(gatherer, &file, packing, depth, err);
    else if (rc >= 0)
        append(gatherer->inputs, file);
    if (rc != ERR_INPUT)
        return rc;
    append_problem(gatherer->inputs, file, err->message);
    return 0;
}

static int64_t read_pipe(void *context, char *out, size_t size, struct error *err)
{
    ssize_t count;
    do
        count = read(*(int *)context, out, size);
    while (count < 0 && errno == EINTR);
    return count < 0 ? error_from_errno(err, "cannot read it") : count;
}

static int add_pipe(struct gatherer *gatherer, const char *name, int fd, struct error *err)
{
    struct input file = input_named(gatherer, name);
    file.base_name = "";
    int rc = scratch_store(&gatherer->scratch, read_pipe, &fd, &file.path, err);
    return rc < 0 ? error_prefix(err, rc, "%s", name) : add_local(gatherer, file, 0, err);
}

static int add_named_pipe(struct gatherer *gatherer, const char *path, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_from_errno(err, "%s", path);
    int rc = add_pipe(gatherer, path, fd, err);
    close(fd);
    return rc;
}

static int add_folder(struct gatherer *gatherer, const char *given, const char *folder,
                      struct error *err)
{
    struct arena *arena = &gatherer->inputs->arena;
    struct path_list list = { 0 };
    int rc = folder_list(folder, gatherer->places->warehouse, arena, &list, err);
    if (rc >= 0 && !list.count)
        rc = error_set(err, ERR_INPUT, "%s: there are no files to load in this folder", given);
    const char *joint = given[strlen(given) - 1] == '/' ? "" : "/";
    for (size_t i = 0; rc >= 0 && i < list.count; i++) {
        const char *below = list.paths[i] + strlen(folder);
        below += *below == '/';
        struct input file =
            input_named(gatherer, arena_printf(arena, "%s%s%s", given, joint, below));
        file.path = list.paths[i];
        rc = add_local(gatherer, file, 0, err);
    }
    free(list.paths);
    return rc;
}

static int add_path(struct gatherer *gatherer, const char *given, struct error *err)
{
    struct stat info;
    if (stat(given, &info) < 0)
        return error_from_errno(err, "%s", given);
    if (S_ISCHR(info.st_mode) || S_ISBLK(info.st_mode))
        return error_set(err, ERR_INPUT, "%s is a device, not a file", given);

    /* A file without a path of its own, such as a shell's here-document, is read as a pipe is. */
    char resolved[PATH_MAX];
    if (S_ISFIFO(info.st_mode) || !realpath(given, resolved))
        return add_named_pipe(gatherer, given, err);
    if (S_ISDIR(info.st_mode))
        return add_folder(gatherer, given, resolved, err);
    struct input file = input_named(gatherer, given);
    file.path = arena_copy(&gatherer->inputs->arena, slice_from(resolved)).data;
    return add_local(gatherer, file, 0, err);
}

/* Files in hdfs-lite. */

struct stored_reader {
    struct dfs_reader *reader;
    const struct dfs_file *file;
    uint64_t offset;
};

static int64_t read_stored(void *context, char *out, size_t size, struct error *err)
{
    struct stored_reader *stored = context;
    int64_t count = dfs_read(stored->reader, stored->file, stored->offset, out, size, err);
    stored->offset += count > 0 ? (uint64_t)count : 0;
    return count;
}

static int add_stored_file(struct gatherer *gatherer, const struct dfs_file *stored,
                           struct error *err)
{
    struct arena *arena = &gatherer->inputs->arena;
    struct input file = input_named(gatherer, arena_printf(arena, "dfs:%s", stored->path));
    char head[PACKING_HEAD_BYTES];
    int64_t count = dfs_read(gatherer->dfs_reader, stored, 0, head, sizeof head, err);
    if (count < 0)
        return (int)count;
    if (packing_recognise(slice_of(head, (size_t)count))) {
        struct stored_reader reader = { .reader = gatherer->dfs_reader, .file = stored };
        TRY(scratch_store(&gatherer->scratch, read_stored, &reader, &file.path, err));
        return add_local(gatherer, file, 0, err);
    }
    file.path = arena_copy(arena, slice_from(stored->path)).data;
    file.in_dfs = true;
    file.size_bytes = stored->size_bytes;
    append(gatherer->inputs, file);
    return 0;
}

static int add_stored(struct gatherer *gatherer, const char *given, struct error *err)
{
    char *path;
    TRY(dfs_path_parse(given, &path, err));
    const struct dfs_file *files;
    size_t count = dfs_list(gatherer->places->dfs, path, &files);
    size_t path_size = strlen(path), before = gatherer->inputs->count;
    free(path);

    if (!gatherer->dfs_reader)
        gatherer->dfs_reader = dfs_reader_new(gatherer->places->dfs);
    for (size_t i = 0; i < count; i++)
        if (!path_is_hidden(files[i].path + path_size))
            TRY(add_stored_file(gatherer, &files[i], err));
    if (gatherer->inputs->count == before)
        return error_set(err, ERR_NOT_FOUND, "%s: no such file or folder in hdfs-lite", given);
    return 0;
}

int inputs_gather(struct inputs *inputs, const char *const *paths,
                  const struct input_places *places, struct error *err)
{
    struct gatherer gatherer = {
        .inputs = inputs,
        .places = places,
        .scratch = { .wanted_folder = places->scratch, .arena = &inputs->arena },
    };
    int rc = 0;
    for (; rc >= 0 && *paths; paths++) {
        if (!strcmp(*paths, "-"))
            rc = add_pipe(&gatherer, "stdin", STDIN_FILENO, err);
        else if (dfs_is_url(*paths))
            rc = add_stored(&gatherer, *paths, err);
        else
            rc = add_path(&gatherer, *paths, err);
    }
    if (gatherer.dfs_reader)
        dfs_reader_free(gatherer.dfs_reader);
    return rc;
}

void inputs_release(struct inputs *inputs)
{
    free(inputs->files);
    arena_release(&inputs->arena);
    *inputs = (struct inputs){ 0 };
}
