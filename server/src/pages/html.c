#include "pages/html.h"

#include <ctype.h>
#include <stdarg.h>

#include "base/memory.h"
#include "query/text.h"

void html_add_url(struct buf *out, const char *text)
{
    for (; *text; text++) {
        if (isalnum((unsigned char)*text) || strchr("-._~,:", *text))
            buf_add_char(out, *text);
        else
            buf_printf(out, "%%%02X", (unsigned char)*text);
    }
}

static void add_string(struct buf *out, struct slice form, const char *text)
{
    if (slice_equal(form, SLICE("raw")))
        buf_add_text(out, text);
    else if (slice_equal(form, SLICE("url")))
        html_add_url(out, text);
    else
        query_add_html(out, slice_from(text));
}

void html(struct page *page, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (struct slice rest = slice_from(markup); rest.size;) {
        buf_add(page->out, slice_cut(&rest, '{'));
        struct slice form = slice_cut(&rest, '}');
        if (slice_equal(form, SLICE("int"))) {
            buf_printf(page->out, "%d", va_arg(arguments, int));
        } else if (form.size) {
            const char *text = va_arg(arguments, const char *);
            add_string(page->out, form, text ? text : "");
        }
    }
    va_end(arguments);
}

const char *html_sentence(struct page *page, const char *message)
{
    bool ended = *message && strchr(".?", message[strlen(message) - 1]);
    char *sentence = arena_printf(page->arena, "%s%s", message, ended ? "" : ".");
    sentence[0] = (char)toupper((unsigned char)sentence[0]);
    return sentence;
}

const char *html_cell(struct page *page, struct query_cell cell)
{
    char digits[DECIMAL_TEXT_BYTES];
    if (cell.kind == QUERY_CELL_NUMBER)
        cell = query_slice(slice_of(digits, decimal_print(cell.number, digits)));
    return cell.kind == QUERY_CELL_TEXT ? arena_copy(page->arena, cell.text).data : NULL;
}

void html_begin_card(struct page *page, const char *title)
{
    html(page, "<section class=\"card\"><h2>{text}</h2>\n", title);
}

void html_end_card(struct page *page)
{
    html(page, "</section>\n");
}

void html_fact(struct page *page, const char *label, const char *value, const char *detail)
{
    if (value)
        html(page, "<div><dt>{text}</dt><dd>{text}<small>{text}</small></dd></div>", label, value,
             detail);
}

void html_begin_form(struct page *page, const char *fragment)
{
    html(page, "<form class=\"controls\" action=\"{text}{text}\">", page->call->request->path,
         fragment);
    if (page->station.id)
        html(page, "<input type=\"hidden\" name=\"station\" value=\"{text}\">", page->station.id);
}

void html_end_form(struct page *page)
{
    html(page, "<button>Show</button></form>\n");
}

void html_input(struct page *page, const char *name, const char *label, const char *placeholder)
{
    html(page,
         "<label>{text}<input name=\"{text}\" value=\"{text}\" placeholder=\"{text}\"></label>",
         label, name, args_text(&page->args, name), placeholder);
}

void html_checkbox(struct page *page, const char *name, const char *label)
{
    html(page,
         "<label class=\"check\"><input type=\"checkbox\" name=\"{text}\"{raw}>{text}</label>",
         name, args_flag(&page->args, name) ? " checked" : "", label);
}

void html_option(struct page *page, const char *value, const char *label, bool selected)
{
    html(page, "<option value=\"{text}\"{raw}>{text}</option>", value, selected ? " selected" : "",
         label);
}

void html_variable_list(struct page *page, uint32_t variables, int chosen)
{
    html(page, "<label>Variable<select name=\"vars\">");
    if (chosen < 0)
        html_option(page, "", "Any", true);
    for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
        if (variables >> id & 1 || id == chosen)
            html_option(page, wx_variables[id].name, wx_variables[id].title, id == chosen);
    }
    html(page, "</select></label>");
}

static void write_page_link(struct page *page, const char *label, int number, bool possible)
{
    const struct http_request *request = page->call->request;
    if (!possible) {
        html(page, "<span class=\"button quiet\" aria-disabled=\"true\">{text}</span>", label);
        return;
    }
    html(page, "<a class=\"button quiet\" href=\"{text}?", request->path);
    for (size_t i = 0; i < request->query_count; i++) {
        const struct http_field *field = &request->query[i];
        if (!slice_equal(field->name, SLICE("page")))
            html(page, "{url}={url}&amp;", field->name.data, field->value.data);
    }
    html(page, "page={int}#table\">{text}</a>", number, label);
}

void html_pager(struct page *page, size_t total_rows)
{
    int number = (int)args_integer(&page->args, "page");
    int count = (int)MAX((total_rows + PAGE_ROWS - 1) / PAGE_ROWS, 1);
    if (count == 1 && number == 1)
        return;
    html(page, "<nav class=\"pager\" aria-label=\"Pages\"><span>Page {int} of {int}</span>", number,
         count);
    write_page_link(page, "First", 1, number > 1);
    write_page_link(page, "Previous", MIN(number - 1, count), number > 1);
    write_page_link(page, "Next", number + 1, number < count);
    write_page_link(page, "Last", count, number != count);
    html(page, "</nav>");
}

void html_no_data(struct page *page)
{
    html(page,
         "<section class=\"empty\"><h1>No weather data yet</h1>"
         "<p>Load the files that you downloaded from a weather agency, then reload this page.</p>"
         "<pre>isobar load --root {text} FILE...</pre>"
         "<p>Or try it on made-up stations:</p>"
         "<pre>isobar sample &gt; sample.csv\nisobar load --root {text} sample.csv</pre></section>",
         page->call->root, page->call->root);
}

void html_no_observations(struct page *page)
{
    html(page, "<section class=\"empty\"><h2>No observations yet</h2>"
               "<p>A catalogue lists this station, but none of its data has been loaded.</p>"
               "<pre>isobar load FILE...</pre></section>");
}
