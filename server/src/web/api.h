/* /api/OPERATION, and its description. */
#ifndef SERVER_WEB_API_H
#define SERVER_WEB_API_H

#include "web/call.h"

/* What every operation takes beside its own parameters. */
extern const struct param api_params[];

int api_answer(const struct web_call *call, const struct query_operation *operation,
               struct error *err);

/* Replies with {"error": MESSAGE}. */
void api_write_error(struct http_request *request, int status, const char *message);

/* Appends the OpenAPI 3 document. */
void api_write_openapi(struct buf *out);

#endif
