#include "shell/splits.h"

#include <endian.h>
#include <inttypes.h>

#include "base/memory.h"
#include "shell/arguments.h"
#include "shell/lines.h"

static int check_count(size_t count, struct error *err)
{
    return count <= SHELL_MAX_SPLITS
               ? 0
               : error_set(err, ERR_LIMIT, "A new table is limited to %d splits", SHELL_MAX_SPLITS);
}

/* One key a line. */
static int read_file(const char *path, struct arena *arena, struct splits *out, struct error *err)
{
    struct lines lines;
    TRY(lines_open(&lines, path, err));
    out->keys = ARENA_ARRAY(arena, struct slice, SHELL_MAX_SPLITS);
    struct slice line;
    int rc;
    while ((rc = lines_next(&lines, false, &line, err)) > 0) {
        struct slice key = slice_cut(&line, '\n');
        if (!key.size)
            continue;
        if ((rc = check_count(out->count + 1, err)) < 0)
            break;
        out->keys[out->count++] = arena_copy(arena, key);
    }
    lines_close(&lines);
    return rc;
}

/* Cuts the keys that the algorithm has in mind into equal ranges. */
static int divide(struct slice algorithm, uint64_t regions, struct arena *arena, struct splits *out,
                  struct error *err)
{
    out->count = regions - 1;
    TRY(check_count(out->count, err));
    out->keys = ARENA_ARRAY(arena, struct slice, out->count);
    for (uint64_t i = 1; i < regions; i++) {
        struct slice *key = &out->keys[i - 1];
        uint64_t uniform = htobe64((uint64_t)(((unsigned __int128)1 << 64) / regions) * i);
        if (slice_equal(algorithm, SLICE("HexStringSplit")))
            *key = slice_from(arena_printf(arena, "%08" PRIx64, (UINT64_C(1) << 32) / regions * i));
        else if (slice_equal(algorithm, SLICE("DecimalStringSplit")))
            *key = slice_from(arena_printf(arena, "%08" PRIu64, 100000000 / regions * i));
        else if (slice_equal(algorithm, SLICE("UniformSplit")))
            *key = arena_copy(arena, slice_of(&uniform, sizeof uniform));
        else
            return error_set(
                err, ERR_USAGE,
                "SPLITALGO must be HexStringSplit, DecimalStringSplit or UniformSplit");
    }
    return 0;
}

int splits_read(struct value *options, struct arena *arena, struct splits *out, struct error *err)
{
    const struct value *list = hash_get(options, "SPLITS");
    const struct value *file = hash_get(options, "SPLITS_FILE");
    const struct value *regions = hash_get(options, "NUMREGIONS");
    if ((list != NULL) + (file != NULL) + (regions != NULL) + (out->count > 0) > 1)
        return error_set(err, ERR_USAGE, "Give only one of SPLITS, SPLITS_FILE and NUMREGIONS");

    struct slice text = { 0 };
    if (file) {
        TRY(value_text(file, "SPLITS_FILE", &text, err));
        return read_file(text.data, arena, out, err);
    }
    if (regions) {
        int64_t count = 0;
        TRY(value_integer(regions, "NUMREGIONS", 2, &count, err));
        TRY(value_text(hash_get(options, "SPLITALGO"), "SPLITALGO", &text, err));
        return divide(text, (uint64_t)count, arena, out, err);
    }
    TRY(value_texts(list, "A split key", arena, &out->keys, &out->count, err));
    return check_count(out->count, err);
}
