/* Remembers what short texts mean. Stations, months, hours and flags repeat endlessly, so each is
 * worked out once, the general way, and found here after that. */
#ifndef WEATHER_PARSE_MEMO_H
#define WEATHER_PARSE_MEMO_H

#include "base/bytes.h"
#include "base/checksum.h"
#include "base/cpu.h"

enum { MEMO_KEY_BYTES = 15 };

/* A short text's bytes, then zeros, with its length in the last byte; or any text's hash. */
struct memo_key {
    uint64_t low, high;
};

struct memo_entry {
    struct memo_key key;
    uint32_t value;
    uint32_t era; /* the entry is empty unless this is the memo's */
};

struct memo {
    struct memo_entry *entries;
    size_t mask, count;
    uint32_t era;
    int shift; /* takes a hash to an index */
};

void memo_init(struct memo *memo);
void memo_release(struct memo *memo);
void memo_clear(struct memo *memo);
void memo_add(struct memo *memo, struct memo_key key, uint32_t value);

/* Reads 16 bytes at `text`, whatever its size, which is at most MEMO_KEY_BYTES. */
static inline struct memo_key memo_key_of(const char *text, size_t size)
{
    static const uint8_t window[32] = { 255, 255, 255, 255, 255, 255, 255, 255,
                                        255, 255, 255, 255, 255, 255, 255, 255 };
    const uint8_t *keep = window + 16 - size;
    return (struct memo_key){ load_u64(text) & load_u64(keep),
                              (load_u64(text + 8) & load_u64(keep + 8)) | (uint64_t)size << 56 };
}

static inline struct memo_key memo_key_of_hash(struct slice text)
{
    struct digest digest = checksum128(text);
    return (struct memo_key){ digest.low, digest.high };
}

/* For a text of any size, after which 16 bytes can be read. */
static ALWAYS_INLINE struct memo_key memo_key_of_text(struct slice text)
{
    return LIKELY(text.size <= MEMO_KEY_BYTES) ? memo_key_of(text.data, text.size)
                                               : memo_key_of_hash(text);
}

/* The key's entry, or the empty one where it would go. */
static inline struct memo_entry *memo_probe(const struct memo *memo, struct memo_key key)
{
    uint64_t mixed = (key.low + key.high * 0x9e3779b97f4a7c15U) * 0xbf58476d1ce4e5b9U;
    for (size_t at = mixed >> memo->shift;; at = (at + 1) & memo->mask) {
        struct memo_entry *entry = &memo->entries[at];
        if (LIKELY(entry->key.low == key.low && entry->key.high == key.high) ||
            entry->era != memo->era)
            return entry;
    }
}

static inline bool memo_find(const struct memo *memo, struct memo_key key, uint32_t *value)
{
    const struct memo_entry *entry = memo_probe(memo, key);
    *value = entry->value;
    return entry->era == memo->era;
}

#endif
