/* Text in whatever encoding a file was saved in. A program that calls this loads uchardet and the
 * C++ library at start; `isobar` itself must not. */
#ifndef WEATHER_TEXT_H
#define WEATHER_TEXT_H

#include "base/buf.h"

/* The text without a leading UTF-8 byte-order mark. */
static inline struct slice wx_text_skip_bom(struct slice text)
{
    return slice_skip(text, slice_starts_with(text, SLICE("\xef\xbb\xbf")) ? 3 : 0);
}

/* Appends `bytes` to `out` as valid UTF-8. Text in the Latin script is taken for UTF-8 or
 * Windows-1252. Another's encoding is detected, the more surely the more text there is. A byte that
 * means nothing in that encoding becomes U+FFFD. Lines and ASCII are kept, so line numbers hold. */
void wx_text_to_utf8(struct slice bytes, struct buf *out);

#endif
