/* Over the framed transport, so that the end of a reply is known without decoding it. */
#include <stdio.h>

#include "client.h"
#include "thrift/wire.h"

enum { SCAN_ROWS = 1000 }; /* a call, as happybase asks for */

static struct buf *begin_call(struct link *link, const char *name)
{
    thrift_begin(&link->request,
                 &(struct thrift_message){ true, THRIFT_CALL, .name = slice_from(name) });
    return &link->request;
}

/* Sends the call, and returns the reply's struct. */
static struct slice exchange(struct link *link)
{
    thrift_finish(&link->request, true);
    link_send(link);
    link_receive(link, 4);
    link_receive(link, 4 + be32toh(load_u32(link->reply.data)));
    return slice_skip(buf_slice(&link->reply), 16 + be32toh(load_u32(link->reply.data + 8)));
}

static struct thrift_value result_of(struct slice reply)
{
    require(reply.size > 3 && !load_u16(reply.data + 1), "a result, and not an exception");
    return (struct thrift_value){ load_u8(reply.data), slice_skip(reply, 3) };
}

/* No call does less than one that does not exist. */
static void empty(struct link *link)
{
    begin_call(link, "nothing");
    exchange(link);
}

static void get(struct link *link, struct slice key)
{
    struct buf *out = begin_call(link, "getRowWithColumns");
    thrift_string_field(out, 1, SLICE("observations"));
    thrift_string_field(out, 2, key);
    struct thrift_list rows = thrift_list(result_of(exchange(link)));
    require(rows.count == 1 && slice_starts_with(slice_skip(rows.rest, 7), key),
            "the row that was asked for");
}

static uint64_t scan(struct link *link, struct slice prefix)
{
    struct buf *out = begin_call(link, "scannerOpenWithPrefix");
    thrift_string_field(out, 1, SLICE("observations"));
    thrift_string_field(out, 2, prefix);
    int64_t id = be32toh(load_u32(result_of(exchange(link)).bytes.data));
    uint64_t rows = 0;
    for (size_t count = 1; count; rows += count) {
        thrift_integer_field(begin_call(link, "scannerGetList"), THRIFT_I32, 1, id);
        thrift_integer_field(out, THRIFT_I32, 2, SCAN_ROWS);
        count = thrift_list(result_of(exchange(link))).count;
    }
    thrift_integer_field(begin_call(link, "scannerClose"), THRIFT_I32, 1, id);
    exchange(link);
    return rows;
}

static void put(struct link *link, const char *key_prefix)
{
    struct buf *out = begin_call(link, "mutateRows");
    thrift_string_field(out, 1, SLICE("puts"));
    thrift_list_field(out, 2, THRIFT_STRUCT, PUT_ROWS);
    for (int row = 0; row < PUT_ROWS; row++) {
        char key[80];
        snprintf(key, sizeof key, "%s%04d", key_prefix, row);
        thrift_string_field(out, 1, slice_from(key));
        thrift_list_field(out, 2, THRIFT_STRUCT, PUT_COLUMNS);
        for (int column = 0; column < PUT_COLUMNS; column++) {
            thrift_string_field(out, 2, slice_of((char[]){ 'f', ':', (char)('a' + column) }, 3));
            thrift_string_field(out, 3, SLICE("21.5"));
            thrift_put_stop(out);
        }
        thrift_put_stop(out);
    }
    require(exchange(link).size == 1, "no exception");
}

const struct protocol thrift_protocol = { empty, get, scan, put };
