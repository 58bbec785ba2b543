/* Cells, as HBase's Thrift structs. */
#ifndef SERVER_THRIFT_RESULTS_H
#define SERVER_THRIFT_RESULTS_H

#include "base/buf.h"
#include "store/read.h"

/* A TRowResult, whose columns are a list if `sorted` and otherwise a map. */
void thrift_put_row(struct buf *out, const struct store_row *row, bool sorted);

/* A list of TCell, as a method's result. */
void thrift_cells_result(struct buf *out, const struct store_cell *cells, size_t count);

#endif
