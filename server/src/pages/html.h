/* Writing markup, and the pieces that several pages have. */
#ifndef SERVER_PAGES_HTML_H
#define SERVER_PAGES_HTML_H

#include "pages/page.h"

/* Appends `markup`, with an argument in place of each of these:
 *   {text}  a string, escaped        {int}  an int
 *   {url}   a string, as a URL's     {raw}  a string that is markup of our own
 * A NULL string is empty. */
void html(struct page *page, const char *markup, ...);

/* Appends text as the name or value of a URL's parameter. */
void html_add_url(struct buf *out, const char *text);

/* A message with a capital and a full stop. */
const char *html_sentence(struct page *page, const char *message);

/* A cell as text, or NULL if it is missing. */
const char *html_cell(struct page *page, struct query_cell cell);

void html_begin_card(struct page *page, const char *title);
void html_end_card(struct page *page);

/* One figure of a <dl class="facts">. Nothing is written for a NULL value; `detail` may be NULL. */
void html_fact(struct page *page, const char *label, const char *value, const char *detail);

/* A form that comes back to this page, for its station, and to `fragment` unless that is NULL. */
void html_begin_form(struct page *page, const char *fragment);
void html_end_form(struct page *page);

/* Labelled controls for the page's parameter `name`, which show its present value. */
void html_input(struct page *page, const char *name, const char *label, const char *placeholder);
void html_checkbox(struct page *page, const char *name, const char *label);
/* A list of the variables whose bits are set. */
void html_variable_list(struct page *page, uint32_t variables, int chosen);
void html_option(struct page *page, const char *value, const char *label, bool selected);

/* Links to the pages before and after this one, by the parameter `page`. */
enum { PAGE_ROWS = 25 };
#define PAGE_PARAM_PAGE                                                   \
    {                                                                     \
        .name = "page", .type = PARAM_INTEGER, .fallback = "1", .min = 1, \
        .max = INT32_MAX / PAGE_ROWS                                      \
    }
void html_pager(struct page *page, size_t total_rows);

void html_no_data(struct page *page);
void html_no_observations(struct page *page);

#endif
