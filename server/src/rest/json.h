/* Reading and writing the gateway's JSON, through jansson. */
#ifndef SERVER_REST_JSON_H
#define SERVER_REST_JSON_H

#include <jansson.h>

#include "base/arena.h"
#include "net/http.h"

/* Turns a tree into something that lives in an arena. */
typedef int json_reader(const json_t *root, void *context, struct error *err);

/* Parses `text`, which must be an object, and lends it to `read`. */
int json_read(struct slice text, json_reader *read, void *context, struct error *err);

/* The two arguments `value` and `what` of the functions below. */
#define MEMBER(object, name) json_object_get(object, name), name

/* Clients write numbers and booleans bare or as strings, and a list of one with or without its
 * brackets. Those below that have an `out` leave it alone if the value is absent or null. */
int json_get_text(const json_t *value, const char *what, struct arena *arena, struct slice *out,
                  struct error *err);
int json_get_bytes(const json_t *value, const char *what, struct arena *arena, struct slice *out,
                   struct error *err); /* from base64 */
int json_get_number(const json_t *value, const char *what, int64_t *out, struct error *err);
int json_get_flag(const json_t *value, const char *what, bool *out, struct error *err);
size_t json_item_count(const json_t *list);
const json_t *json_item(const json_t *list, size_t index);

json_t *json_base64(struct slice bytes, struct arena *arena);

/* Makes `root` the reply, and frees it. NULL stands for text that was not UTF-8. */
int json_reply(struct http_request *request, json_t *root, struct error *err);

#endif
