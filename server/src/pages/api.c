/* The API's reference, from the table of operations. */
#include "pages/html.h"

static void write_operation(struct page *page, const struct query_operation *operation)
{
    html(page,
         "<section class=\"card\" id=\"{text}\"><h2><code>/api/{text}</code> <small>{text}</small>"
         "</h2><p>{text}</p><dl class=\"params\">",
         operation->name, operation->name, operation->summary, operation->description);
    for (const struct param *param = operation->params; param && param->name; param++) {
        if (param->local)
            continue;
        html(page, "<dt><code>{text}=<var>{text}</var></code></dt><dd>{text}", param->name,
             param->type == PARAM_FLAG ? "true" : param->value, param->help);
        if (param->fallback)
            html(page, " (default: {text})", param->fallback);
        html(page, "{raw}</dd>", param->required ? " <b>required</b>" : "");
    }
    html(page, "</dl></section>\n");
}

static int write_page(struct page *page, struct error *err)
{
    (void)err;
    html(page, "<h1>API</h1><p class=\"lead\">Every answer on these pages is also a URL for a "
               "program. It gives JSON, or CSV with <code>output=csv</code>. There is an "
               "<a href=\"/api/openapi.json\">OpenAPI description</a>, and "
               "<a href=\"/metrics\">metrics</a> for Prometheus.</p>"
               "<pre>/api/query?station=83936&amp;from=1990&amp;by=month&amp;output=csv</pre>");
    for (const struct query_operation *const *each = query_operations; *each; each++)
        write_operation(page, *each);
    return 0;
}

const struct page_kind page_api = { "/api", "API", .write = write_page };
