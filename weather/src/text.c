#include "weather/text.h"

#include <iconv.h>
#include <uchardet/uchardet.h>

#define REPLACEMENT "\xef\xbf\xbd"

/* Appends `bytes` as UTF-8, and returns whether all of them meant something in `encoding`. */
static bool convert(const char *encoding, struct slice bytes, struct buf *out)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((ptrdiff_t)converter == -1)
        return false;

    bool clean = true;
    char *in = (char *)bytes.data;
    size_t left = bytes.size;
    while (left) {
        size_t room = 4 * left; /* no character is longer */
        char *at = buf_reserve(out, room);
        iconv(converter, &in, &left, &at, &room);
        iconv(converter, NULL, NULL, &at, &room); /* a letter held back for a combining accent */
        out->size = (size_t)(at - out->data);
        if (left) {
            buf_add_text(out, REPLACEMENT);
            in++;
            left--;
            clean = false;
        }
    }
    iconv_close(converter);
    return clean;
}

/* Other scripts have whole words beyond ASCII, and UTF-16 has zeros; Latin-1 has only an accent
 * here and there. */
static bool looks_like_latin_1(struct slice bytes)
{
    for (size_t i = 2; i < bytes.size; i++)
        if (!bytes.data[i] || (bytes.data[i - 2] & bytes.data[i - 1] & bytes.data[i] & 0x80))
            return false;
    return true;
}

void wx_text_to_utf8(struct slice bytes, struct buf *out)
{
    /* Valid UTF-8 is not put to uchardet, which takes "Montréal" for Vietnamese. */
    size_t start = out->size;
    if (convert("UTF-8", bytes, out))
        return;

    /* Nor are a few accents, which tell it too little: it reads "Tromsø" as "Tromsų". */
    if (looks_like_latin_1(bytes)) {
        out->size = start;
        convert("WINDOWS-1252", bytes, out);
        return;
    }

    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, bytes.data, bytes.size);
    uchardet_data_end(detector);
    const char *encoding = uchardet_get_charset(detector);
    struct buf detected = { 0 };
    if (*encoding)
        convert(encoding, bytes, &detected);
    if (detected.size) {
        out->size = start;
        buf_add(out, buf_slice(&detected));
    }
    buf_release(&detected);
    uchardet_delete(detector);
}
