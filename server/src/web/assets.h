/* The files of server/assets, and Chart.js, which the build embeds in the program. */
#ifndef SERVER_WEB_ASSETS_H
#define SERVER_WEB_ASSETS_H

#include "base/embedded.h"
#include "net/http.h"

extern const struct embedded_file web_assets[];

void web_asset_send(const struct embedded_file *asset, struct http_request *request);

#endif
