/* The pages. Each is a URL whose parameters hold all its state, and is complete without scripts
 * but for its charts. A page is one `struct page_kind`, listed in page.c. */
#ifndef SERVER_PAGES_PAGE_H
#define SERVER_PAGES_PAGE_H

#include "query/station.h"
#include "web/call.h"

struct page {
    const struct web_call *call;
    struct arena *arena;
    struct buf *out;
    struct args args;
    struct query_station station; /* on a station's page */
};

struct page_kind {
    const char *path, *title;
    const struct param *params;
    bool of_station; /* one of the tabs under a station's name; its first `station` says which */
    /* Writes what goes inside <main>. A failure replaces the whole page. */
    int (*write)(struct page *page, struct error *err);
};

extern const struct page_kind page_search, page_station, page_history, page_trend, page_forecast,
    page_status, page_api;
extern const struct page_kind *const page_kinds[]; /* ends with NULL */

int page_answer(const struct web_call *call, const struct page_kind *kind, struct error *err);
void page_write_error(struct http_request *request, int status, const char *message);

#endif
