/* Thrift's binary protocol. All numbers are big-endian.
 *
 *   message   0x8001 | 0 | kind u8 | name string | sequence i32 | struct
 *   string    size i32 | bytes
 *   struct    (type u8 | id i16 | value)... | 0
 *   list      type u8 | count i32 | values           (a set is the same)
 *   map       key type u8 | value type u8 | count i32 | pairs
 *
 * The framed transport puts a message's size, an i32, before it. A message is checked once, as it
 * arrives; then it is read in place, and reading cannot fail. */
#ifndef SERVER_THRIFT_WIRE_H
#define SERVER_THRIFT_WIRE_H

#include <endian.h>

#include "base/bytes.h"

enum { THRIFT_MAX_BYTES = 64 << 20, THRIFT_MAX_DEPTH = 64, THRIFT_MAX_ITEMS = 2000000 };

enum thrift_type {
    THRIFT_STOP = 0,
    THRIFT_BOOL = 2,
    THRIFT_BYTE = 3,
    THRIFT_DOUBLE = 4,
    THRIFT_I16 = 6,
    THRIFT_I32 = 8,
    THRIFT_I64 = 10,
    THRIFT_STRING = 11,
    THRIFT_STRUCT = 12,
    THRIFT_MAP = 13,
    THRIFT_SET = 14,
    THRIFT_LIST = 15,
};

enum thrift_kind { THRIFT_CALL = 1, THRIFT_REPLY = 2, THRIFT_EXCEPTION = 3 };

/* ---- Reading ---- */

/* An absent value has the type THRIFT_STOP. */
struct thrift_value {
    enum thrift_type type;
    struct slice bytes;
};

/* By id. Higher ids are skipped. */
struct thrift_struct {
    struct thrift_value fields[10];
};

struct thrift_list {
    enum thrift_type type;
    size_t count; /* of what is left */
    struct slice rest;
};

struct thrift_message {
    bool framed;
    enum thrift_kind kind;
    struct slice name;
    uint32_t sequence;
    struct thrift_struct body;
    size_t size; /* on the wire */
};

/* Waits for more of the stream, and appends it to `input`. */
typedef int thrift_source(void *context, struct buf *input, struct error *err);

/* Reads the message at the start of `input`, framed or not, calling for more bytes as it needs
 * them. `out` borrows from `input`. After a failure, `framed` and `sequence` are as far as known.
 */
int thrift_receive(struct buf *input, thrift_source *more, void *context,
                   struct thrift_message *out, struct error *err);

/* As in generated code, a value of the wrong type counts as absent: empty, or `fallback`. */
struct slice thrift_string(struct thrift_value value);
int64_t thrift_integer(struct thrift_value value, int64_t fallback); /* of any width, or a bool */
struct thrift_struct thrift_struct(struct thrift_value value);

/* Any other value is a list of one, and an absent one an empty list. */
struct thrift_list thrift_list(struct thrift_value value);

/* `list->count` must not be 0. */
struct thrift_value thrift_next(struct thrift_list *list);

/* ---- Writing ---- */

/* Starts a message in the empty `out`. Its struct follows; then `thrift_finish` ends both. */
void thrift_begin(struct buf *out, const struct thrift_message *message);
void thrift_finish(struct buf *out, bool framed);

static inline void thrift_put_i32(struct buf *out, uint32_t value)
{
    write_u32(out, htobe32(value));
}

static inline void thrift_put_string(struct buf *out, struct slice bytes)
{
    thrift_put_i32(out, (uint32_t)bytes.size);
    buf_add(out, bytes);
}

/* Announces a field, whose value the caller writes next. */
static inline void thrift_put_field(struct buf *out, enum thrift_type type, uint8_t id)
{
    buf_append(out, (uint8_t[]){ type, 0, id }, 3);
}

static inline void thrift_put_stop(struct buf *out)
{
    write_u8(out, THRIFT_STOP);
}

void thrift_string_field(struct buf *out, uint8_t id, struct slice bytes);
void thrift_integer_field(struct buf *out, enum thrift_type type, uint8_t id, int64_t value);

/* These start a field whose `count` items the caller writes next. A map's keys are strings, and
 * its values structs. The first returns a mark, for a count that is only known later. */
size_t thrift_list_field(struct buf *out, uint8_t id, enum thrift_type type, size_t count);
void thrift_map_field(struct buf *out, uint8_t id, size_t count);
void thrift_set_count(struct buf *out, size_t mark, size_t count);

#endif
