/* HBase's Thrift 1 service. Each method is a row in the table of tables.c, reads.c or writes.c. */
#ifndef SERVER_THRIFT_CALL_H
#define SERVER_THRIFT_CALL_H

#include "base/arena.h"
#include "gateway/gateway.h"
#include "thrift/wire.h"

struct thrift_call {
    /* The connection sets these. */
    const struct gateway *gateway;
    struct arena *arena; /* lasts for one call */
    struct buf *reply;

    size_t request_bytes;
    const struct thrift_method *method;
    const struct thrift_value *arguments; /* by id */
    const char *table;                    /* argument 1, if that is a string */
    struct store_view *view;              /* for a method that READS */
};

enum {
    THRIFT_READS = 1,
    THRIFT_WRITES = 2,
    THRIFT_THROWS_ILLEGAL = 4, /* declares IllegalArgument beside IOError */
    THRIFT_THROWS_EXISTS = 8,
    THRIFT_VARIANT = 16, /* tells apart two methods with one `run` */
};

struct thrift_method {
    const char *name;
    /* Writes the result, if there is one, as field 0. */
    int (*run)(struct thrift_call *call, struct error *err);
    unsigned flags;
    /* Many methods differ only in which of these they take, so here is each one's id, or 0. */
    uint8_t columns, timestamp, versions, stop, prefix;
};

/* Each ends with a method that has no name. */
extern const struct thrift_method thrift_table_methods[], thrift_read_methods[],
    thrift_write_methods[];

/* Replaces `call->reply` with the whole answer to `request`, be it a result or an exception. */
void thrift_answer(struct thrift_call *call, const struct thrift_message *request);

/* Likewise, for a request that could not be read. */
void thrift_refuse(struct buf *reply, const struct thrift_message *request, const char *reason);

/* A table's name as a C string. */
int thrift_table_name(struct thrift_call *call, struct thrift_value value, const char **out,
                      struct error *err);

#endif
