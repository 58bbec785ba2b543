#include "format/names.h"

#include <fnmatch.h>

static struct name fold(struct slice text, bool keep_stars)
{
    struct name name;
    size_t size = 0;
    for (size_t i = 0; i < text.size && size < MAX_NAME_BYTES - 1; i++) {
        char c = text.data[i];
        if (c >= 'A' && c <= 'Z')
            c += 'a' - 'A';
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c == '*' && keep_stars))
            name.text[size++] = c;
    }
    name.text[size] = '\0';
    return name;
}

struct name name_of(struct slice text)
{
    return fold(text, false);
}

struct name pattern_of(struct slice text)
{
    return fold(text, true);
}

bool name_matches(const char *pattern, const char *name)
{
    /* Nearly every comparison fails on a literal prefix, long before fnmatch would be set up. */
    for (; *pattern && *pattern == *name; pattern++)
        name++;
    return *pattern == '*' ? fnmatch(pattern, name, 0) == 0 : *pattern == *name;
}

void name_split_unit(struct slice text, struct slice *label, struct slice *unit)
{
    *label = text;
    *unit = SLICE("");
    int last = text.size ? text.data[text.size - 1] : 0;
    const char *open =
        last == ')' || last == ']' ? memrchr(text.data, last == ')' ? '(' : '[', text.size) : NULL;
    if (open) {
        label->size = (size_t)(open - text.data);
        *unit = slice_of(open + 1, text.size - label->size - 2);
    } else if (last == '%') {
        *unit = slice_skip(text, --label->size);
    }
}
