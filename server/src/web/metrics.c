#include "web/metrics.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"

static const double bucket_limits_s[] = { 0.0001, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10 };
enum { BUCKETS = COUNT_OF(bucket_limits_s) + 1, STATUS_CLASSES = 6 };

struct route_counts {
    _Atomic uint64_t statuses[STATUS_CLASSES], buckets[BUCKETS], total_us;
};

struct metrics {
    int64_t started_ms;
    const char *const *routes;
    size_t route_count;
    struct route_counts counts[];
};

struct metrics *metrics_new(const char *const *routes, size_t route_count)
{
    struct metrics *metrics = xcalloc(1, sizeof *metrics + route_count * sizeof *metrics->counts);
    metrics->started_ms = clock_wall_ms();
    metrics->routes = routes;
    metrics->route_count = route_count;
    return metrics;
}

void metrics_free(struct metrics *metrics)
{
    free(metrics);
}

void metrics_count(struct metrics *metrics, size_t route, int status, double seconds)
{
    struct route_counts *counts = &metrics->counts[route];
    size_t bucket = 0;
    while (bucket < BUCKETS - 1 && seconds > bucket_limits_s[bucket])
        bucket++;
    counts->statuses[status / 100]++;
    counts->buckets[bucket]++;
    counts->total_us += (uint64_t)(seconds * 1e6);
}

static void declare(struct buf *out, const char *name, const char *type, const char *help)
{
    buf_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_requests(const struct metrics *metrics, struct buf *out)
{
    const char *name = "isobar_http_requests_total";
    declare(out, name, "counter", "Requests answered.");
    for (size_t route = 0; route < metrics->route_count; route++) {
        for (int hundreds = 0; hundreds < STATUS_CLASSES; hundreds++) {
            uint64_t count = metrics->counts[route].statuses[hundreds];
            if (count)
                buf_printf(out, "%s{route=\"%s\",status=\"%dxx\"} %" PRIu64 "\n", name,
                           metrics->routes[route], hundreds, count);
        }
    }
}

static void write_histogram(const char *name, const char *route, const struct route_counts *counts,
                            struct buf *out)
{
    size_t start = out->size;
    uint64_t total = 0;
    for (size_t bucket = 0; bucket < BUCKETS - 1; bucket++) {
        total += counts->buckets[bucket];
        buf_printf(out, "%s_bucket{route=\"%s\",le=\"%g\"} %" PRIu64 "\n", name, route,
                   bucket_limits_s[bucket], total);
    }
    total += counts->buckets[BUCKETS - 1];
    buf_printf(out, "%s_bucket{route=\"%s\",le=\"+Inf\"} %" PRIu64 "\n", name, route, total);
    buf_printf(out, "%s_sum{route=\"%s\"} %.6f\n", name, route, (double)counts->total_us / 1e6);
    buf_printf(out, "%s_count{route=\"%s\"} %" PRIu64 "\n", name, route, total);
    if (!total)
        out->size = start;
}

static void write_table_sizes(struct store_view *view, struct buf *out)
{
    const char *name = "isobar_table_bytes";
    declare(out, name, "gauge", "The size of each table's files.");
    const struct store_table *tables;
    for (size_t i = 0, count = store_list_tables(view, &tables); i < count; i++) {
        const struct store_region *regions;
        struct error ignored;
        uint64_t bytes = 0;
        for (int n = store_list_regions(view, tables[i].name, &regions, &ignored); n > 0; n--)
            bytes += regions[n - 1].size_bytes;
        buf_printf(out, "%s{table=\"%s\"} %" PRIu64 "\n", name, tables[i].name, bytes);
    }
}

static void write_gauge(struct buf *out, const char *name, const char *help, int64_t value)
{
    declare(out, name, "gauge", help);
    buf_printf(out, "%s %" PRId64 "\n", name, value);
}

void metrics_write(const struct metrics *metrics, int connections, struct store_view *view,
                   struct buf *out)
{
    write_requests(metrics, out);
    const char *durations = "isobar_http_request_duration_seconds";
    declare(out, durations, "histogram", "From a request's head to the end of its reply.");
    for (size_t route = 0; route < metrics->route_count; route++)
        write_histogram(durations, metrics->routes[route], &metrics->counts[route], out);

    write_gauge(out, "isobar_http_connections", "Open connections.", connections);
    write_gauge(out, "isobar_store_sequence", "Grows with every commit to the store.",
                (int64_t)store_view_sequence(view));
    write_table_sizes(view, out);
    write_gauge(out, "process_start_time_seconds", "When the server started, since 1970.",
                metrics->started_ms / 1000);
}
