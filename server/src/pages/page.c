/* What surrounds every page. */
#include "pages/page.h"

#include "pages/html.h"

const struct page_kind *const page_kinds[] = {
    &page_search,   &page_station, &page_history, &page_trend,
    &page_forecast, &page_status,  &page_api,     NULL,
};

static void write_link(struct page *page, const struct page_kind *to, const struct page_kind *here)
{
    html(page, "<a href=\"{text}", to->path);
    if (to->of_station)
        html(page, "?station={url}", page->station.id);
    html(page, "\"{raw}>{text}</a>", to == here ? " aria-current=\"page\"" : "", to->title);
}

static void write_links(struct page *page, const struct page_kind *here, bool of_station)
{
    for (const struct page_kind *const *kind = page_kinds; *kind; kind++) {
        if ((*kind)->of_station == of_station)
            write_link(page, *kind, here);
    }
}

static void begin_document(struct page *page, const struct page_kind *kind, const char *title)
{
    struct http_request *request = page->call->request;
    request->content_type = "text/html; charset=utf-8";
    request->output.drain = NULL;
    http_add_header(request, "Content-Security-Policy",
                    "default-src 'self'; base-uri 'none'; form-action 'self'; "
                    "frame-ancestors 'none'");
    html(page,
         "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">"
         "<title>{text} · Isobar</title>"
         "<link rel=\"icon\" href=\"/assets/logo.svg\">"
         "<link rel=\"stylesheet\" href=\"/assets/style.css\">"
         "<script defer src=\"/assets/chart.min.js\"></script>"
         "<script type=\"module\" src=\"/assets/main.js\"></script></head>\n"
         "<body><a class=\"skip\" href=\"#main\">Skip to the content</a><header class=\"top\"><div>"
         "<a class=\"brand\" href=\"/\"><img src=\"/assets/logo.svg\" alt=\"\">Isobar</a>"
         "<nav aria-label=\"Site\">",
         title);
    write_links(page, kind, false);
    html(page, "</nav>");
    if (kind != &page_search)
        html(page, "<form action=\"/\" role=\"search\"><input type=\"search\" name=\"text\" "
                   "placeholder=\"Find a station\" aria-label=\"Find a station\"></form>");
    html(page, "</div></header>\n<main id=\"main\">");
}

static void end_document(struct page *page)
{
    html(page, "</main><footer>Isobar " ISOBAR_VERSION "</footer></body></html>\n");
}

static int write_station_page(struct page *page, const struct page_kind *kind, struct error *err)
{
    const struct query_station *station = &page->station;
    const char *wanted = args_list(&page->args, "station", NULL)[0];
    TRY(query_station_find(page->call->view, wanted, page->arena, &page->station, err));
    const char *name = station->name ? station->name : station->id;
    begin_document(page, kind, arena_printf(page->arena, "%s · %s", name, kind->title));
    html(page, "<h1>{text} <span class=\"id\">{text}</span></h1>", name,
         station->name ? station->id : "");
    html(page, "<nav class=\"tabs\" aria-label=\"Station\">");
    write_links(page, kind, true);
    html(page, "</nav>\n");
    if (station->rows || kind == &page_station)
        return kind->write(page, err);
    html_no_observations(page);
    return 0;
}

int page_answer(const struct web_call *call, const struct page_kind *kind, struct error *err)
{
    struct page page = { call, call->arena, &call->request->output.text,
                         .args = { { kind->params }, call->arena, .remote = true } };
    TRY(web_read_params(call, &page.args, err));
    if (!kind->of_station)
        begin_document(&page, kind, kind->title);
    TRY(kind->of_station ? write_station_page(&page, kind, err) : kind->write(&page, err));
    end_document(&page);
    return 0;
}

void page_write_error(struct http_request *request, int status, const char *message)
{
    struct web_call call = { request, .arena = request->arena };
    struct page page = { &call, request->arena, .out = &request->output.text };
    const char *title = status == 404  ? "Not found"
                        : status < 500 ? "That address has a mistake"
                                       : "Something went wrong";
    request->status = status;
    begin_document(&page, NULL, title);
    html(&page,
         "<section class=\"empty\"><h1>{text}</h1><p role=\"alert\">{text}</p>"
         "<p><a class=\"button\" href=\"/\">See all stations</a></p></section>",
         title, html_sentence(&page, message));
    end_document(&page);
}
