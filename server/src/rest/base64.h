/* Base64, as in RFC 4648. */
#ifndef SERVER_REST_BASE64_H
#define SERVER_REST_BASE64_H

#include "base/arena.h"

static inline size_t base64_size(size_t bytes)
{
    return (bytes + 2) / 3 * 4;
}

/* Writes base64_size(bytes.size) characters, and returns their end. `bytes` may lie at the very
 * end of that room. */
char *base64_encode(char *out, struct slice bytes);

/* Takes either alphabet, line breaks and missing padding. False for any other text. */
bool base64_decode(struct slice text, struct arena *arena, struct slice *out);

#endif
