#include <stdio.h>
#include <stdlib.h>

#include "client.h"
#include "rest/base64.h"

#define HEADERS " HTTP/1.1\r\nHost: localhost\r\nAccept: application/json\r\n"

/* Sends the request, and returns the size of the reply's head. */
static size_t exchange(struct link *link)
{
    link_send(link);
    const char *end = NULL;
    while (!end) {
        link_receive(link, link->reply.size + 1);
        end = memmem(link->reply.data, link->reply.size, "\r\n\r\n", 4);
    }
    require(slice_starts_with(buf_slice(&link->reply), SLICE("HTTP/1.1 200")), "status 200");
    return (size_t)(end + 4 - link->reply.data);
}

/* Receives a body whose length the head states; false if it states none. */
static bool receive_sized(struct link *link, size_t head)
{
    const char *length = memmem(link->reply.data, head, "Content-Length:", 15);
    if (length)
        link_receive(link, head + strtoul(length + 15, NULL, 10));
    return length;
}

static void request_rows(struct link *link, struct slice key, const char *suffix)
{
    buf_add_text(&link->request, "GET /observations/");
    for (size_t i = 0; i < key.size; i++)
        buf_add(&link->request, key.data[i] == '#' ? SLICE("%23") : slice_of(key.data + i, 1));
    buf_add_text(&link->request, suffix);
    buf_add_text(&link->request, HEADERS "\r\n");
}

static void add_base64(struct buf *out, struct slice bytes)
{
    base64_encode(buf_reserve(out, base64_size(bytes.size)), bytes);
    out->size += base64_size(bytes.size);
}

static void empty(struct link *link)
{
    buf_add_text(&link->request, "GET /version/cluster" HEADERS "\r\n");
    receive_sized(link, exchange(link));
}

static void get(struct link *link, struct slice key)
{
    request_rows(link, key, "");
    size_t head = exchange(link);
    receive_sized(link, head);
    buf_add_text(&link->request, "{\"Row\":[{\"key\":\"");
    add_base64(&link->request, key);
    require(slice_starts_with(slice_skip(buf_slice(&link->reply), head), buf_slice(&link->request)),
            "the row that was asked for");
    link->request.size = 0;
}

static uint64_t count_brackets(struct slice text)
{
    uint64_t count = 0;
    const char *end = text.data + text.size;
    for (const char *at = text.data; (at = memchr(at, '[', (size_t)(end - at))); at++)
        count++;
    return count;
}

/* Base64 and chunk sizes have no bracket, so one opens the list of rows and one each row's cells.
 */
static uint64_t scan(struct link *link, struct slice prefix)
{
    static const char last_chunk[] = "\r\n0\r\n\r\n";
    enum { TAIL = sizeof last_chunk - 1 };
    struct buf *reply = &link->reply;
    request_rows(link, prefix, "*");
    bool whole = receive_sized(link, exchange(link));
    uint64_t brackets = 0;
    while (!whole && memcmp(reply->data + reply->size - TAIL, last_chunk, TAIL) != 0) {
        brackets += count_brackets(slice_of(reply->data, reply->size - TAIL));
        memmove(reply->data, reply->data + reply->size - TAIL, TAIL);
        reply->size = TAIL;
        link_receive(link, TAIL + 1);
    }
    return brackets + count_brackets(buf_slice(reply)) - 1;
}

static void put(struct link *link, const char *key_prefix)
{
    struct buf body = { 0 };
    for (int row = 0; row < PUT_ROWS; row++) {
        char key[80];
        snprintf(key, sizeof key, "%s%04d", key_prefix, row);
        buf_add_text(&body, row ? "]},{\"key\":\"" : "{\"Row\":[{\"key\":\"");
        add_base64(&body, slice_from(key));
        for (int column = 0; column < PUT_COLUMNS; column++) {
            buf_add_text(&body, column ? ",{\"column\":\"" : "\",\"Cell\":[{\"column\":\"");
            add_base64(&body, slice_of((char[]){ 'f', ':', (char)('a' + column) }, 3));
            buf_add_text(&body, "\",\"$\":\"MjEuNQ==\"}");
        }
    }
    buf_add_text(&body, "]}]}");
    buf_printf(&link->request,
               "PUT /puts/any" HEADERS
               "Content-Type: application/json\r\nContent-Length: %zu\r\n\r\n",
               body.size);
    buf_add(&link->request, buf_slice(&body));
    buf_release(&body);
    receive_sized(link, exchange(link));
}

const struct protocol rest_protocol = { empty, get, scan, put };
