#include "thrift/wire.h"

#include "base/memory.h"

enum { VERSION_1 = 0x8001, FIRST_BYTE = VERSION_1 >> 8, COMPACT_FIRST_BYTE = 0x82 };

/* Zero for a type whose size varies, or that does not exist. */
static size_t fixed_size(unsigned type)
{
    static const uint8_t sizes[] = { [THRIFT_BOOL] = 1, [THRIFT_BYTE] = 1, [THRIFT_DOUBLE] = 8,
                                     [THRIFT_I16] = 2,  [THRIFT_I32] = 4,  [THRIFT_I64] = 8 };
    return type < COUNT_OF(sizes) ? sizes[type] : 0;
}

static uint32_t load_be32(const char *at)
{
    return be32toh(load_u32(at));
}

/* ---- Walking over values ----
 * The one routine both checks a message that is arriving and finds the end of a checked value. It
 * keeps an offset, since the bytes move as more arrive. */

struct walk {
    struct slice bytes;
    size_t at, limit;
    size_t items;
    struct buf *input; /* this and the next two are for a message that is arriving */
    thrift_source *more;
    void *context;
    struct error *err;
};

static int wait_for(struct walk *walk, size_t size)
{
    if (size > walk->limit - walk->at || !walk->more)
        return walk->limit < THRIFT_MAX_BYTES
                   ? error_set(walk->err, ERR_INPUT, "A message runs past the end of its frame")
                   : error_set(walk->err, ERR_LIMIT, "A message is past the limit of %d MiB",
                               THRIFT_MAX_BYTES >> 20);
    while (walk->input->size < walk->at + size)
        TRY(walk->more(walk->context, walk->input, walk->err));
    walk->bytes = slice_of(walk->input->data, MIN(walk->input->size, walk->limit));
    return 0;
}

static inline int pass(struct walk *walk, size_t size)
{
    if (size > walk->bytes.size - walk->at)
        TRY(wait_for(walk, size));
    walk->at += size;
    return 0;
}

/* The last `size` bytes that were passed. */
static const char *behind(const struct walk *walk, size_t size)
{
    return walk->bytes.data + walk->at - size;
}

static int pass_value(struct walk *walk, unsigned type, int depth);

static int pass_struct(struct walk *walk, int depth, struct thrift_struct *out)
{
    for (;;) {
        TRY(pass(walk, 1));
        unsigned type = load_u8(behind(walk, 1));
        if (type == THRIFT_STOP)
            return 0;
        TRY(pass(walk, 2));
        uint16_t id = be16toh(load_u16(behind(walk, 2)));
        size_t start = walk->at;
        TRY(pass_value(walk, type, depth + 1));
        if (out && id < COUNT_OF(out->fields))
            out->fields[id] =
                (struct thrift_value){ type, slice_of(walk->bytes.data + start, walk->at - start) };
    }
}

/* A list has one type, and a map two. */
static int pass_container(struct walk *walk, size_t type_count, int depth)
{
    TRY(pass(walk, type_count + 4));
    uint8_t types[2];
    memcpy(types, behind(walk, type_count + 4), sizeof types);
    size_t count = load_be32(behind(walk, 4));
    if ((walk->items += count) > THRIFT_MAX_ITEMS)
        return error_set(walk->err, ERR_LIMIT, "A message is past the limit of %d list items",
                         THRIFT_MAX_ITEMS);
    while (count--)
        for (size_t i = 0; i < type_count; i++)
            TRY(pass_value(walk, types[i], depth + 1));
    return 0;
}

static int pass_value(struct walk *walk, unsigned type, int depth)
{
    if (type == THRIFT_STRING) {
        TRY(pass(walk, 4));
        return pass(walk, load_be32(behind(walk, 4)));
    }
    if (fixed_size(type))
        return pass(walk, fixed_size(type));
    if (depth > THRIFT_MAX_DEPTH)
        return error_set(walk->err, ERR_LIMIT, "A message is nested past the limit of %d levels",
                         THRIFT_MAX_DEPTH);
    if (type == THRIFT_STRUCT)
        return pass_struct(walk, depth, NULL);
    if (type == THRIFT_LIST || type == THRIFT_SET || type == THRIFT_MAP)
        return pass_container(walk, type == THRIFT_MAP ? 2 : 1, depth);
    return error_set(walk->err, ERR_INPUT, "A message has a value of the unknown type %u", type);
}

/* ---- Receiving ---- */

/* No frame is so large that its size begins as a message does, which tells the transports apart. */
static int pass_version(struct walk *walk, struct thrift_message *out)
{
    TRY(pass(walk, 4));
    out->framed = load_u8(behind(walk, 4)) < FIRST_BYTE;
    if (out->framed) {
        size_t size = load_be32(behind(walk, 4));
        if (size > walk->limit - walk->at)
            return error_set(walk->err, ERR_LIMIT, "A frame is past the limit of %d MiB",
                             THRIFT_MAX_BYTES >> 20);
        walk->limit = walk->at + size;
        walk->bytes.size = MIN(walk->bytes.size, walk->limit);
        TRY(pass(walk, 4));
    }
    uint32_t version = load_be32(behind(walk, 4));
    out->kind = version & 0xFF;
    if (version >> 16 != VERSION_1)
        return error_set(walk->err, ERR_INPUT, "This server speaks Thrift's binary protocol%s",
                         version >> 24 == COMPACT_FIRST_BYTE ? ", not the compact one" : "");
    return 0;
}

int thrift_receive(struct buf *input, thrift_source *more, void *context,
                   struct thrift_message *out, struct error *err)
{
    struct walk walk = { .bytes = slice_of(input->data, MIN(input->size, THRIFT_MAX_BYTES)),
                         .limit = THRIFT_MAX_BYTES,
                         .input = input,
                         .more = more,
                         .context = context,
                         .err = err };
    *out = (struct thrift_message){ 0 };
    TRY(pass_version(&walk, out));
    size_t name_at = walk.at;
    TRY(pass_value(&walk, THRIFT_STRING, 0));
    TRY(pass(&walk, 4));
    out->sequence = load_be32(behind(&walk, 4));
    size_t body_at = walk.at;
    TRY(pass_struct(&walk, 0, NULL));
    if (out->framed && walk.at != walk.limit)
        return error_set(err, ERR_INPUT, "A message ends before its frame does");

    out->size = walk.at;
    out->name = slice_of(input->data + name_at + 4, body_at - name_at - 8);
    out->body = thrift_struct(
        (struct thrift_value){ THRIFT_STRUCT, slice_of(input->data + body_at, walk.at - body_at) });
    return 0;
}

/* ---- Reading what has been checked ---- */

struct slice thrift_string(struct thrift_value value)
{
    return value.type == THRIFT_STRING ? slice_skip(value.bytes, 4) : (struct slice){ 0 };
}

int64_t thrift_integer(struct thrift_value value, int64_t fallback)
{
    if (!fixed_size(value.type) || value.type == THRIFT_DOUBLE)
        return fallback;
    uint64_t bits = load_u8(value.bytes.data) & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < value.bytes.size; i++)
        bits = bits << 8 | load_u8(value.bytes.data + i);
    return (int64_t)bits;
}

struct thrift_struct thrift_struct(struct thrift_value value)
{
    struct thrift_struct out = { 0 };
    if (value.type == THRIFT_STRUCT)
        pass_struct(&(struct walk){ .bytes = value.bytes }, 0, &out);
    return out;
}

struct thrift_list thrift_list(struct thrift_value value)
{
    if (value.type != THRIFT_LIST)
        return (struct thrift_list){ value.type, value.type != THRIFT_STOP, value.bytes };
    return (struct thrift_list){ load_u8(value.bytes.data), load_be32(value.bytes.data + 1),
                                 slice_skip(value.bytes, 5) };
}

struct thrift_value thrift_next(struct thrift_list *list)
{
    struct walk walk = { .bytes = list->rest };
    pass_value(&walk, list->type, 0);
    list->rest = slice_skip(list->rest, walk.at);
    list->count--;
    return (struct thrift_value){ list->type, slice_of(walk.bytes.data, walk.at) };
}

/* ---- Writing ---- */

void thrift_begin(struct buf *out, const struct thrift_message *message)
{
    if (message->framed)
        thrift_put_i32(out, 0);
    thrift_put_i32(out, (uint32_t)VERSION_1 << 16 | message->kind);
    thrift_put_string(out, message->name);
    thrift_put_i32(out, message->sequence);
}

void thrift_finish(struct buf *out, bool framed)
{
    thrift_put_stop(out);
    if (framed)
        thrift_set_count(out, 0, out->size - 4);
}

void thrift_string_field(struct buf *out, uint8_t id, struct slice bytes)
{
    thrift_put_field(out, THRIFT_STRING, id);
    thrift_put_string(out, bytes);
}

void thrift_integer_field(struct buf *out, enum thrift_type type, uint8_t id, int64_t value)
{
    uint64_t bits = htobe64((uint64_t)value);
    thrift_put_field(out, type, id);
    buf_append(out, (char *)&bits + sizeof bits - fixed_size(type), fixed_size(type));
}

size_t thrift_list_field(struct buf *out, uint8_t id, enum thrift_type type, size_t count)
{
    thrift_put_field(out, THRIFT_LIST, id);
    write_u8(out, type);
    thrift_put_i32(out, (uint32_t)count);
    return out->size - 4;
}

void thrift_map_field(struct buf *out, uint8_t id, size_t count)
{
    thrift_put_field(out, THRIFT_MAP, id);
    write_u8(out, THRIFT_STRING);
    write_u8(out, THRIFT_STRUCT);
    thrift_put_i32(out, (uint32_t)count);
}

void thrift_set_count(struct buf *out, size_t mark, size_t count)
{
    store_u32(out->data + mark, htobe32((uint32_t)count));
}
