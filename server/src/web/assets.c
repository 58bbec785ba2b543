#include "web/assets.h"

#include <inttypes.h>

#include "base/checksum.h"

static const char *content_type_of(const char *name)
{
    static const char *const types[][2] = {
        { ".css", "text/css; charset=utf-8" },
        { ".js", "text/javascript; charset=utf-8" },
        { ".svg", "image/svg+xml" },
        { NULL, "application/json" },
    };
    size_t i = 0;
    while (types[i][0] && strcmp(strrchr(name, '.'), types[i][0]) != 0)
        i++;
    return types[i][1];
}

void web_asset_send(const struct embedded_file *asset, struct http_request *request)
{
    const char *tag = arena_printf(request->arena, "\"%" PRIx64 "\"", checksum64(asset->bytes));
    const char *cached = http_header(request, "If-None-Match");
    request->content_type = content_type_of(asset->name);
    http_add_header(request, "ETag", tag);
    http_add_header(request, "Cache-Control", "no-cache");
    if (cached && !strcmp(cached, tag))
        request->status = 304;
    else
        buf_add(&request->output.text, asset->bytes);
}
