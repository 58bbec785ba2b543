#include "hfile/vocabulary.h"

#include "base/memory.h"
#include "format.h"

static uint16_t append_name(struct vocabulary_builder *builder, struct slice name)
{
    struct vocabulary *words = &builder->words;
    if (!words->names)
        words->names = ARENA_ARRAY(&builder->arena, struct slice, VOCABULARY_MAX_NAMES);
    size_t number = words->name_count++;
    words->names[number] = arena_copy(&builder->arena, name);
    for (size_t other = 0; other < number; other++)
        builder->ranks[slice_compare(words->names[other], name) < 0 ? number : other]++;
    return (uint16_t)number;
}

int vocabulary_add_name(struct vocabulary_builder *builder, struct slice name)
{
    if (name.size > VOCABULARY_MAX_NAME_BYTES)
        return -1;
    size_t slot = checksum64(name) % COUNT_OF(builder->slots);
    for (; builder->slots[slot]; slot = (slot + 1) % COUNT_OF(builder->slots))
        if (slice_equal(builder->words.names[builder->slots[slot] - 1], name))
            return builder->slots[slot] - 1;
    if (builder->words.name_count == VOCABULARY_MAX_NAMES)
        return -1;
    builder->slots[slot] = append_name(builder, name) + 1;
    return builder->slots[slot] - 1;
}

unsigned vocabulary_add_pattern(struct vocabulary_builder *builder, const struct pattern *pattern)
{
    struct vocabulary *words = &builder->words;
    for (unsigned i = 0; i < words->pattern_count; i++)
        if (slice_equal(pattern_text(&words->patterns[i]), pattern_text(pattern)))
            return i + 1;
    if (words->pattern_count == VOCABULARY_MAX_PATTERNS)
        return 0;
    if (!words->patterns)
        words->patterns = ARENA_ARRAY(&builder->arena, struct pattern, VOCABULARY_MAX_PATTERNS);
    words->patterns[words->pattern_count++] = *pattern;
    return (unsigned)words->pattern_count;
}

void vocabulary_write(struct buf *out, const struct vocabulary *words)
{
    write_varint(out, words->name_count);
    for (size_t i = 0; i < words->name_count; i++)
        write_string(out, words->names[i]);
    write_varint(out, words->pattern_count);
    for (size_t i = 0; i < words->pattern_count; i++)
        write_string(out, pattern_text(&words->patterns[i]));
}

void vocabulary_read(struct reader *in, struct arena *arena, struct vocabulary *out)
{
    out->name_count = read_count(in);
    out->names = ARENA_ARRAY(arena, struct slice, out->name_count);
    for (size_t i = 0; i < out->name_count; i++)
        out->names[i] = read_string(in);
    out->pattern_count = read_count(in);
    out->patterns = ARENA_ARRAY(arena, struct pattern, out->pattern_count);
    for (size_t i = 0; i < out->pattern_count; i++)
        in->overrun |= !pattern_init(&out->patterns[i], read_string(in));
}
