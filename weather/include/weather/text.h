/* Text in whatever encoding a file was saved in. A program that calls this loads uchardet and the
 * C++ library at start; `isobar` itself must not. */
#ifndef WEATHER_TEXT_H
#define WEATHER_TEXT_H

#include "base/buf.h"

/* Appends `bytes` to `out` as valid UTF-8. The encoding is detected, the more surely the more text
 * there is: pass a whole preamble with its header, not one name. A byte that means nothing in that
 * encoding becomes U+FFFD. Lines and ASCII are kept, so line numbers hold. */
void wx_text_to_utf8(struct slice bytes, struct buf *out);

#endif
