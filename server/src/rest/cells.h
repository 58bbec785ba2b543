/* Replies that hold cells. */
#ifndef SERVER_REST_CELLS_H
#define SERVER_REST_CELLS_H

#include "gateway/scanners.h"
#include "rest/call.h"

/* Writes {"Row":[{"key":..,"Cell":[{"column":..,"timestamp":..,"$":..}]}]}, and sends it as it
 * grows. Set `http` and leave the rest zero. */
struct cell_set {
    struct http_request *http;
    size_t rows;
};

/* A row that is `continued` joins the one before, if there is one. */
int cell_set_add(struct cell_set *set, const struct store_row *row, struct error *err);

/* Adds from a scanner, up to its end or either limit. */
int cell_set_add_scanned(struct cell_set *set, struct scanner *scanner, int64_t most_rows,
                         int64_t most_cells, struct error *err);
void cell_set_finish(struct cell_set *set);

/* Makes one cell the reply, as octet-stream. */
void rest_reply_value(struct rest_call *call, struct slice row, const struct store_cell *cell);

#endif
