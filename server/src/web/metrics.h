/* Counts of requests, in Prometheus's text format. Any thread may count. */
#ifndef SERVER_WEB_METRICS_H
#define SERVER_WEB_METRICS_H

#include "base/buf.h"
#include "store/store.h"

struct metrics;

/* `routes` are the names by which requests are counted, and must outlive the result. */
struct metrics *metrics_new(const char *const *routes, size_t route_count);
void metrics_free(struct metrics *metrics);

void metrics_count(struct metrics *metrics, size_t route, int status, double seconds);
void metrics_write(const struct metrics *metrics, int connections, struct store_view *view,
                   struct buf *out);

#endif
