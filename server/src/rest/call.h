/* One REST request, and the handlers that rest.c routes it to. A handler sets the status only for
 * what an error code cannot say, and may fail after that. */
#ifndef SERVER_REST_CALL_H
#define SERVER_REST_CALL_H

#include "gateway/gateway.h"
#include "net/http.h"

enum { REST_MAX_SEGMENTS = 4 };

struct rest_call {
    const struct gateway *gateway;
    struct http_request *http;
    struct arena *arena;
    struct slice segments[REST_MAX_SEGMENTS]; /* of the path, not yet decoded */
    const char *table;                        /* the first, decoded */
    struct store_view *view;                  /* for a route that READS */
    bool sends_bytes, wants_bytes;            /* octet-stream, and not JSON */
};

typedef int rest_handler(struct rest_call *call, struct error *err);

rest_handler rest_version, rest_cluster_version, rest_cluster_status, rest_list_tables, rest_exists,
    rest_get_schema, rest_put_schema, rest_delete_schema, rest_regions; /* tables.c */
rest_handler rest_get_rows, rest_multiget;                              /* reads.c */
rest_handler rest_put_rows, rest_delete_row;                            /* writes.c */
rest_handler rest_open_scanner, rest_read_scanner, rest_close_scanner;  /* scanner.c */

/* ---- path.c ---- */

/* What /TABLE/ROW/COLUMNS/TIME names. */
struct row_path {
    struct slice key;         /* unless it is a range */
    struct store_range range; /* from "start,end" or "prefix*" */
    bool is_range, has_two_times;
    struct store_read read; /* its columns and times */
    int64_t timestamp;      /* a lone TIME, or else STORE_NOW */
};

int rest_parse_row_path(const struct rest_call *call, struct row_path *out, struct error *err);

/* Undoes percent-encoding, in which + is a space. */
int rest_decode(struct slice text, struct arena *arena, struct slice *out, struct error *err);

/* The last value of a query parameter. Its `data` is NULL if there is none. */
struct slice rest_parameter(const struct rest_call *call, const char *name);

/* No number may be negative. An absent parameter leaves `out` alone. */
int rest_parse_number(struct slice text, const char *what, int64_t *out, struct error *err);
int rest_parse_flag(struct slice text, const char *what, bool *out, struct error *err);
int rest_number_parameter(const struct rest_call *call, const char *name, int64_t *out,
                          struct error *err);

/* ---- filter.c ---- */

/* Reads a filter in the JSON form of a scanner's body, or else in the filter language. */
int rest_parse_filter(struct slice text, struct arena *arena, const struct store_filter **out,
                      struct error *err);

#endif
