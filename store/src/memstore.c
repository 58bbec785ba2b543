/* A skip list in order of family, row, entry_compare_in_row, and the latest written first. Nodes
 * are never changed or removed, and each is complete before a release store links it in. */
#include "memstore.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/checksum.h"
#include "base/memory.h"

enum { MAX_HEIGHT = 12, STEPS_BEFORE_SEARCH = 4, FILTER_WORDS = 1 << 14 };

/* Added to a node's number, so that the memstore counts as written after every file. */
static const uint64_t AFTER_ALL_FILES = (uint64_t)1 << 32;

struct memstore_node {
    struct entry entry;
    uint64_t number;
    /* What a search needs stands together, beside the links. */
    uint64_t family_id, row_head;
    struct memstore_node *_Atomic next[];
};

struct memstore {
    atomic_size_t users;
    struct arena arena;
    uint64_t count, random;
    struct memstore_node *head;
    /* A Bloom filter of the rows, which spares most gets the search. Made with the first entry. */
    _Atomic uint64_t *filter;
    /* Where the last entry went. The next often belongs right behind it. */
    struct memstore_node *finger[MAX_HEIGHT];
};

/* A place in the list: before all equal entries, or with `past_row` after all of the row's. */
struct target {
    uint64_t family_id, row_head;
    const struct entry *entry;
    bool past_row;
};

static struct target target_of(uint64_t family_id, const struct entry *entry)
{
    char head[8] = { 0 };
    if (entry->row.size)
        memcpy(head, entry->row.data, MIN(entry->row.size, sizeof head));
    return (struct target){ family_id, __builtin_bswap64(load_u64(head)), entry, false };
}

static inline bool precedes(const struct memstore_node *node, const struct target *target)
{
    if (node->family_id != target->family_id)
        return node->family_id < target->family_id;
    if (node->row_head != target->row_head)
        return node->row_head < target->row_head;
    int order = slice_compare(node->entry.row, target->entry->row);
    if (order)
        return order < 0;
    return target->past_row || entry_compare_in_row(&node->entry, target->entry) < 0;
}

static inline struct memstore_node *next_of(const struct memstore_node *node, int level)
{
    return atomic_load_explicit(&node->next[level], memory_order_acquire);
}

/* Fills `before` with the last node before the target at each level, and returns the one after. */
static struct memstore_node *search(const struct memstore *memstore, const struct target *target,
                                    struct memstore_node **before)
{
    struct memstore_node *node = memstore->head, *next = NULL;
    for (int level = MAX_HEIGHT - 1; level >= 0; level--) {
        const struct memstore_node *known_after = next;
        while ((next = next_of(node, level)) && next != known_after && precedes(next, target))
            node = next;
        before[level] = node;
    }
    return next;
}

struct memstore *memstore_new(void)
{
    struct memstore *memstore = xcalloc(1, sizeof *memstore);
    struct memstore_node *head = memstore->head =
        arena_calloc(&memstore->arena, 1, sizeof *head + MAX_HEIGHT * sizeof *head->next);
    memstore->users = 1;
    for (int level = 0; level < MAX_HEIGHT; level++)
        memstore->finger[level] = head;
    return memstore;
}

struct memstore *memstore_share(struct memstore *memstore)
{
    memstore->users++;
    return memstore;
}

void memstore_close(struct memstore *memstore)
{
    if (!memstore || --memstore->users > 0)
        return;
    arena_release(&memstore->arena);
    free(memstore->filter);
    free(memstore);
}

/* A row's bits all lie in one word. */
static _Atomic uint64_t *filter_word(const struct memstore *memstore, struct slice row,
                                     uint64_t *bits)
{
    uint64_t hash = checksum64(row);
    *bits = (uint64_t)1 << (hash >> 58) | (uint64_t)1 << (hash >> 52 & 63);
    return &memstore->filter[hash % FILTER_WORDS];
}

static void note_row(struct memstore *memstore, struct slice row)
{
    uint64_t bits;
    if (!memstore->filter)
        memstore->filter = xcalloc(FILTER_WORDS, sizeof *memstore->filter);
    _Atomic uint64_t *word = filter_word(memstore, row, &bits);
    atomic_store_explicit(word, *word | bits, memory_order_relaxed);
}

static bool may_hold_row(const struct memstore *memstore, struct slice row)
{
    uint64_t bits, word = *filter_word(memstore, row, &bits);
    return (word & bits) == bits;
}

/* Each level has a quarter of the nodes of the one below. */
static int random_height(struct memstore *memstore)
{
    memstore->random = memstore->random * 6364136223846793005U + 1442695040888963407U;
    return 1 + __builtin_clzll(memstore->random | (uint64_t)1 << (65 - 2 * MAX_HEIGHT)) / 2;
}

static struct slice copy_to(char **at, struct slice bytes)
{
    if (bytes.size)
        memcpy(*at, bytes.data, bytes.size);
    *at += bytes.size;
    return slice_of(*at - bytes.size, bytes.size);
}

static struct memstore_node *node_new(struct memstore *memstore, const struct target *target,
                                      int height)
{
    const struct entry *entry = target->entry;
    struct slice neighbours_row = memstore->finger[0]->entry.row;
    bool shares_row = slice_equal(neighbours_row, entry->row);
    if (!shares_row || !memstore->filter)
        note_row(memstore, entry->row);
    size_t text_bytes =
        (shares_row ? 0 : entry->row.size) + entry->qualifier.size + entry->value.size;
    struct memstore_node *node =
        arena_alloc(&memstore->arena, sizeof *node + height * sizeof *node->next + text_bytes);
    char *text = (char *)&node->next[height];
    node->entry = *entry;
    node->entry.row = shares_row ? neighbours_row : copy_to(&text, entry->row);
    node->entry.qualifier = copy_to(&text, entry->qualifier);
    node->entry.value = copy_to(&text, entry->value);
    node->number = ++memstore->count;
    node->family_id = target->family_id;
    node->row_head = target->row_head;
    return node;
}

void memstore_add(struct memstore *memstore, uint64_t family_id, const struct entry *entry)
{
    struct target target = target_of(family_id, entry);
    struct memstore_node **before = memstore->finger, *after = next_of(before[0], 0);
    if (!precedes(before[0], &target) || (after && precedes(after, &target)))
        search(memstore, &target, before);

    int height = random_height(memstore);
    struct memstore_node *node = node_new(memstore, &target, height);
    for (int level = 0; level < height; level++) {
        atomic_init(&node->next[level], next_of(before[level], level));
        atomic_store_explicit(&before[level]->next[level], node, memory_order_release);
        before[level] = node;
    }
}

uint64_t memstore_count(const struct memstore *memstore)
{
    return memstore->count;
}

size_t memstore_bytes(const struct memstore *memstore)
{
    return memstore->arena.used_bytes;
}

/* The first node from `node` on that the cursor may see, or NULL. */
static const struct memstore_node *first_visible(const struct memstore_cursor *self,
                                                 const struct memstore_node *node)
{
    while (node && node->family_id == self->family_id && node->number > self->visible_count)
        node = next_of(node, 0);
    return node && node->family_id == self->family_id ? node : NULL;
}

/* Moves on from the current node, by a search only if the target is not near. */
static const struct memstore_node *advance(const struct memstore_cursor *self,
                                           const struct target *target)
{
    const struct memstore_node *node = self->node;
    struct memstore_node *before[MAX_HEIGHT];
    for (int steps = 0; node && precedes(node, target); steps++)
        node =
            steps < STEPS_BEFORE_SEARCH ? next_of(node, 0) : search(self->memstore, target, before);
    return first_visible(self, node);
}

static int enter_row(struct memstore_cursor *self, const struct memstore_node *node)
{
    self->row_node = self->node = node;
    self->cursor.has_row = node;
    if (node)
        self->cursor.row = node->entry.row;
    return 0;
}

static int enter_entry(struct memstore_cursor *self, const struct memstore_node *node)
{
    self->node = node;
    self->cursor.has_entry = node && slice_equal(node->entry.row, self->cursor.row);
    if (self->cursor.has_entry) {
        self->cursor.entry = node->entry;
        self->cursor.written = AFTER_ALL_FILES + node->number;
    }
    return 0;
}

static int seek(struct cursor *cursor, struct slice row, bool exact, struct error *err)
{
    struct memstore_cursor *self = (struct memstore_cursor *)cursor;
    (void)err;
    if (self->visible_count == 0 || (exact && !may_hold_row(self->memstore, row)))
        return enter_row(self, NULL);
    struct entry first = entry_replacing(row);
    struct target target = target_of(self->family_id, &first);
    struct memstore_node *before[MAX_HEIGHT];
    return enter_row(self, first_visible(self, search(self->memstore, &target, before)));
}

static int next_row(struct cursor *cursor, struct error *err)
{
    struct memstore_cursor *self = (struct memstore_cursor *)cursor;
    struct target target = target_of(self->family_id, &self->row_node->entry);
    target.past_row = true;
    (void)err;
    return enter_row(self, advance(self, &target));
}

static int first_entry(struct cursor *cursor, struct error *err)
{
    struct memstore_cursor *self = (struct memstore_cursor *)cursor;
    (void)err;
    return enter_entry(self, self->row_node);
}

static int next_entry(struct cursor *cursor, struct error *err)
{
    struct memstore_cursor *self = (struct memstore_cursor *)cursor;
    (void)err;
    return enter_entry(self, first_visible(self, next_of(self->node, 0)));
}

static int skip_to_column(struct cursor *cursor, struct slice qualifier, struct error *err)
{
    struct memstore_cursor *self = (struct memstore_cursor *)cursor;
    struct entry first = { .row = cursor->row, .qualifier = qualifier, .timestamp = INT64_MAX };
    struct target target = target_of(self->family_id, &first);
    (void)err;
    return enter_entry(self, advance(self, &target));
}

static int row_before(struct cursor *cursor, struct slice end, struct buf *out, struct error *err)
{
    struct memstore_cursor *self = (struct memstore_cursor *)cursor;
    struct entry first = entry_replacing(end);
    struct target target = target_of(self->family_id + (end.size == 0), &first);
    struct memstore_node *before[MAX_HEIGHT];
    (void)err;
    search(self->memstore, &target, before);
    buf_set(out, before[0]->family_id == self->family_id ? before[0]->entry.row : SLICE(""));
    return 0;
}

void memstore_cursor_init(struct memstore_cursor *cursor, struct memstore *memstore,
                          uint64_t family_id, uint64_t visible_count)
{
    static const struct cursor_ops ops = {
        seek, next_row, first_entry, next_entry, skip_to_column, row_before,
    };
    cursor->cursor.ops = &ops;
    cursor->memstore = memstore;
    cursor->family_id = family_id;
    cursor->visible_count = visible_count;
}
