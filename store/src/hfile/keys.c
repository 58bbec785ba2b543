#include "hfile/keys.h"

#include <assert.h>

#include "base/memory.h"
#include "row.h"

enum {
    MAX_INNER_BITS = 16,
    MAX_INNER_COUNT = BITS_MAX_SHIFTED,
    MAX_CELLS_PER_ROW = 12,
    UNBROKEN_FLAG = 0x80
};

/* Stands in for an unbroken grid, with room for a partial line at either end. */
static const int64_t all_set[(STORE_BATCH_ROWS + 2 * MAX_INNER_COUNT) / 64 + 1] = { -1, -1, -1,
                                                                                    -1, -1, -1 };

static void write_prefix(struct buf *out, unsigned pattern_number, struct slice prefix)
{
    write_u8(out, (uint8_t)pattern_number);
    write_u8(out, (uint8_t)prefix.size);
    buf_add(out, prefix);
}

void keys_write_plain(struct buf *out, const struct slice *keys, size_t count)
{
    size_t shared = slice_common_prefix(keys[0], keys[count - 1]), end = 0;
    write_prefix(out, 0, slice_of(keys[0].data, shared));
    for (size_t i = 0; i < count; i++) {
        end += keys[i].size - shared;
        write_u16(out, (uint16_t)end);
    }
    for (size_t i = 0; i < count; i++)
        buf_add(out, slice_skip(keys[i], shared));
}

struct grid {
    unsigned shift, inner_count, outer_count;
    uint32_t inner[MAX_INNER_COUNT + 1]; /* ascending, then sentinels */
    uint64_t outer[STORE_BATCH_ROWS];
    uint64_t lines[STORE_BATCH_ROWS]; /* the inner values of each outer one */
};

/* Makes room at `place` in the inner values, and in the lines so far. */
static void grid_insert(struct grid *grid, unsigned place, uint32_t inner)
{
    memmove(grid->inner + place + 1, grid->inner + place,
            (++grid->inner_count - place) * sizeof *grid->inner);
    grid->inner[place] = inner;
    uint64_t below = bits_mask(place);
    for (size_t i = 0; i < grid->outer_count; i++)
        grid->lines[i] = (grid->lines[i] & below) | (grid->lines[i] & ~below) << 1;
}

/* Adds the lines at `next` that have every inner value, as in a regular series nearly all do.
 * Returns the first key after them. */
static inline const uint64_t *add_full_lines(struct grid *grid, const uint64_t *next,
                                             const uint64_t *end)
{
    const size_t length = grid->inner_count;
    const uint64_t inner_mask = bits_mask(grid->shift), full = bits_mask(length);
    size_t line = grid->outer_count;
    for (; (size_t)(end - next) > length; next += length, line++) {
        uint64_t first = *next & ~inner_mask, differences = next[length] - first <= inner_mask;
        for (size_t i = 0; i < length; i++)
            differences |= (next[i] - first) ^ grid->inner[i];
        if (differences)
            break;
        grid->outer[line] = first >> grid->shift;
        grid->lines[line] = full;
    }
    grid->outer_count = (unsigned)line;
    return next;
}

/* Adds any one line. Returns the first key after it, or NULL if there are too many inner values. */
static const uint64_t *add_line(struct grid *grid, const uint64_t *next, const uint64_t *end)
{
    uint64_t outer = *next >> grid->shift, first = outer << grid->shift, line = 0;
    for (unsigned place = 0; next < end && *next >> grid->shift == outer; next++, place++) {
        uint32_t inner = (uint32_t)(*next - first);
        while (grid->inner[place] < inner)
            place++;
        if (grid->inner[place] != inner) {
            if (grid->inner_count == MAX_INNER_COUNT)
                return NULL;
            grid_insert(grid, place, inner);
        }
        line |= (uint64_t)1 << place;
    }
    grid->outer[grid->outer_count] = outer;
    grid->lines[grid->outer_count++] = line;
    return next;
}

/* Returns false if the grid would be too sparse, which with a shift of 0 it never is. */
static bool grid_build(struct grid *grid, const uint64_t *digits, size_t count, unsigned shift)
{
    grid->shift = shift;
    grid->inner_count = grid->outer_count = 0;
    memset(grid->inner, 0xFF, sizeof grid->inner);
    for (const uint64_t *next = digits, *end = digits + count; next < end;) {
        if (!(next = add_line(grid, next, end)))
            return false;
        next = add_full_lines(grid, next, end);
    }
    return grid->inner_count * grid->outer_count <= MAX_CELLS_PER_ROW * count;
}

static void grid_write(struct buf *out, const struct grid *grid, size_t count)
{
    assert(grid->outer_count > 0);
    size_t last_line = grid->outer_count - 1, first_cell = (size_t)__builtin_ctzll(grid->lines[0]);
    size_t end_cell = last_line * grid->inner_count + bits_needed(grid->lines[last_line]);
    bool unbroken = end_cell - first_cell == count;
    write_u8(out, (uint8_t)(grid->shift | (unbroken ? UNBROKEN_FLAG : 0)));
    write_u8(out, (uint8_t)grid->inner_count);
    write_u8(out, (uint8_t)(grid->outer_count - 1));
    for (size_t i = 0; i < grid->inner_count; i++)
        write_u16(out, (uint16_t)grid->inner[i]);
    if (unbroken) {
        write_u8(out, (uint8_t)first_cell);
    } else {
        struct bit_writer bits = bits_begin(out, grid->outer_count, grid->inner_count);
        for (size_t i = 0; i < grid->outer_count; i++)
            bits_put(&bits, grid->lines[i], grid->inner_count);
    }

    for (size_t first = 0, end; first < grid->outer_count; first = end) {
        for (end = first + 1; end < grid->outer_count; end++)
            if (grid->outer[end] != grid->outer[end - 1] + 1)
                break;
        write_varint(out, grid->outer[first] - (first ? grid->outer[first - 1] : 0));
        write_u8(out, (uint8_t)(end - first - 1));
    }
}

/* The bits of the pattern's last group of digits, which is the natural inner value. */
static unsigned last_field_bits(const struct pattern *pattern)
{
    unsigned length = 1;
    while (length < pattern->digit_count &&
           pattern->places[length] + 1 == pattern->places[length - 1])
        length++;
    return length == pattern->digit_count ? 4 : MIN(4 * length, MAX_INNER_BITS);
}

void keys_write_patterned(struct buf *out, struct slice prefix, const struct pattern *pattern,
                          unsigned pattern_number, const uint64_t *digits, size_t count)
{
    struct grid grid;
    unsigned shift = last_field_bits(pattern);
    while (!grid_build(&grid, digits, count, shift))
        shift = shift > 8 ? 8 : 0;
    write_prefix(out, pattern_number, prefix);
    grid_write(out, &grid, count);
}

void keys_open(struct keys *keys, const char *bytes, size_t count, const struct pattern *patterns)
{
    unsigned pattern_number = load_u8(bytes);
    keys->count = count;
    keys->prefix = slice_of(bytes + 2, load_u8(bytes + 1));
    keys->pattern = pattern_number ? &patterns[pattern_number - 1] : NULL;
    bytes = keys->prefix.data + keys->prefix.size;
    if (!pattern_number) {
        keys->ends = bytes;
        keys->suffixes = bytes + 2 * count;
        return;
    }
    bool unbroken = load_u8(bytes) & UNBROKEN_FLAG;
    keys->shift = load_u8(bytes) & ~UNBROKEN_FLAG;
    keys->inner_count = load_u8(bytes + 1);
    keys->outer_count = load_u8(bytes + 2) + 1U;
    keys->inner = bytes + 3;
    const char *grid = keys->inner + 2 * keys->inner_count;
    keys->grid = unbroken ? (const char *)all_set : grid;
    keys->first_cell = unbroken ? load_u8(grid) : 0;
    keys->runs = grid + (unbroken ? 1 : bits_bytes(keys->outer_count, keys->inner_count));
}

static bool plain_keys_are_valid(struct reader *in, size_t count, size_t prefix_size)
{
    size_t start = 0;
    for (size_t i = 0; i < count; i++) {
        size_t end = read_u16(in);
        if (end < start || prefix_size + end - start > KEYS_MAX_BYTES || prefix_size + end == start)
            return false;
        start = end;
    }
    return !in->overrun && in->rest.size == start;
}

static bool grid_is_valid(struct reader *in, size_t count)
{
    unsigned shift = read_u8(in), inner_count = read_u8(in), outer_count = read_u8(in) + 1U;
    read_bytes(in, 2 * inner_count);
    bool unbroken = shift & UNBROKEN_FLAG;
    const char *grid = read_bytes(in, unbroken ? 1 : bits_bytes(outer_count, inner_count));
    size_t covered = 0;
    while (in->rest.size) {
        const char *gap = in->rest.data;
        read_varint(in);
        in->overrun |= in->rest.data - gap > 9;
        covered += read_u8(in) + 1U;
    }
    if (in->overrun || (shift & ~UNBROKEN_FLAG) > MAX_INNER_BITS || inner_count > MAX_INNER_COUNT ||
        covered != outer_count)
        return false;
    if (unbroken)
        return load_u8(grid) < inner_count &&
               (load_u8(grid) + count - 1) / inner_count + 1 == outer_count;
    return bits_rank(grid, outer_count * inner_count) == count;
}

bool keys_are_valid(struct slice bytes, size_t count, const struct pattern *patterns,
                    size_t pattern_count)
{
    struct reader in = reader_of(bytes);
    size_t pattern_number = read_u8(&in), prefix_size = read_u8(&in);
    read_bytes(&in, prefix_size);
    if (!pattern_number)
        return plain_keys_are_valid(&in, count, prefix_size);
    return pattern_number <= pattern_count &&
           prefix_size + patterns[pattern_number - 1].size <= KEYS_MAX_BYTES &&
           grid_is_valid(&in, count);
}

static struct slice suffix_of(const struct keys *keys, size_t row)
{
    size_t start = row ? load_u16(keys->ends + 2 * row - 2) : 0;
    return slice_of(keys->suffixes + start, load_u16(keys->ends + 2 * row) - start);
}

/* Negative if `key` precedes all that has the prefix, positive if it follows all, or else 0. */
static int compare_with_prefix(const struct keys *keys, struct slice key)
{
    return row_compare(slice_of(key.data, MIN(key.size, keys->prefix.size)), keys->prefix);
}

static size_t count_plain_before(const struct keys *keys, struct slice key)
{
    int order = compare_with_prefix(keys, key);
    if (order)
        return order < 0 ? 0 : keys->count;
    struct slice suffix = slice_skip(key, keys->prefix.size);
    size_t low = 0, high = keys->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (row_compare(suffix_of(keys, middle), suffix) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint64_t digits_bound(const struct keys *keys, struct slice key)
{
    int order = compare_with_prefix(keys, key);
    if (order)
        return order < 0 ? 0 : UINT64_MAX;
    return pattern_bound(keys->pattern, slice_skip(key, keys->prefix.size));
}

/* Moves from the last outer value of a run to the first of the next. */
static inline void enter_next_run(struct key_position *at)
{
    unsigned byte, shift = 0;
    do {
        byte = load_u8(at->next_run++);
        at->outer += (uint64_t)(byte & 127) << shift;
        shift += 7;
    } while (byte & 128);
    at->left_in_run = load_u8(at->next_run++);
}

static inline void enter_next_line(struct key_position *at)
{
    at->inner = 0;
    if (at->left_in_run) {
        at->left_in_run--;
        at->outer++;
    } else {
        enter_next_run(at);
    }
}

static inline uint64_t digits_at(const struct keys *keys, const struct key_position *at)
{
    return at->outer << keys->shift | load_u16(keys->inner + 2 * at->inner);
}

/* Moves on through the grid to the cell of `at->row`, if there is such a row. */
static inline void settle(const struct keys *keys, struct key_position *at)
{
    for (; at->row < keys->count; at->cell++, at->inner++) {
        if (at->inner == keys->inner_count)
            enter_next_line(at);
        if (load_u8(keys->grid + at->cell / 8) >> (at->cell % 8) & 1)
            return;
    }
}

void keys_seek(const struct keys *keys, struct slice key, struct key_position *out)
{
    if (!keys->pattern) {
        out->row = count_plain_before(keys, key);
        return;
    }
    uint64_t bound = digits_bound(keys, key), outer = bound >> keys->shift;
    struct key_position at = { .next_run = keys->runs };
    unsigned line = 0;
    for (enter_next_run(&at); at.outer + at.left_in_run < outer; enter_next_run(&at)) {
        at.outer += at.left_in_run;
        line += at.left_in_run + 1;
        if (line == keys->outer_count) {
            out->row = keys->count;
            return;
        }
    }
    if (at.outer <= outer) {
        line += (unsigned)(outer - at.outer);
        at.left_in_run -= (unsigned)(outer - at.outer);
        at.outer = outer;
        uint64_t inner = bound & bits_mask(keys->shift);
        for (size_t i = 0; i < keys->inner_count; i++)
            at.inner += load_u16(keys->inner + 2 * i) < inner;
    }
    if (line == 0)
        at.inner = MAX(at.inner, keys->first_cell);
    at.cell = line * keys->inner_count + at.inner;
    size_t before = bits_rank(keys->grid, at.cell) - keys->first_cell;
    at.row = MIN(before, keys->count);
    settle(keys, &at);
    *out = at;
}

void keys_step(const struct keys *keys, struct key_position *at)
{
    at->row++;
    at->cell++;
    at->inner++;
    if (keys->pattern)
        settle(keys, at);
}

struct slice keys_text(const struct keys *keys, const struct key_position *at, char *room)
{
    memcpy(room, keys->prefix.data, keys->prefix.size);
    if (keys->pattern) {
        pattern_fill(keys->pattern, digits_at(keys, at), room + keys->prefix.size);
        return slice_of(room, keys->prefix.size + keys->pattern->size);
    }
    struct slice suffix = suffix_of(keys, at->row);
    memcpy(room + keys->prefix.size, suffix.data, suffix.size);
    return slice_of(room, keys->prefix.size + suffix.size);
}

size_t keys_take(const struct keys *shared, struct key_position *position, struct slice limit,
                 size_t end, uint64_t *digits)
{
    size_t first = position->row;
    if (!shared->pattern) {
        size_t before_limit = limit.size ? count_plain_before(shared, limit) : end;
        end = MIN(end, before_limit);
        position->row = MAX(first, end);
        return position->row - first;
    }
    /* Copies, which the compiler can keep in registers. */
    const struct keys keys = *shared;
    struct key_position at = *position;
    uint64_t bound = limit.size ? digits_bound(shared, limit) : UINT64_MAX;
    bool unbroken = keys.grid == (const char *)all_set;
    while (at.row < end && digits_at(&keys, &at) < bound) {
        *digits++ = digits_at(&keys, &at);
        at.row++;
        at.cell++;
        at.inner++;
        if (!unbroken)
            settle(&keys, &at);
        else if (at.inner == keys.inner_count && at.row < keys.count)
            enter_next_line(&at);
    }
    *position = at;
    return at.row - first;
}
