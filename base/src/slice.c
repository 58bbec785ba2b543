#include "base/slice.h"

#include "base/memory.h"

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

struct slice slice_trim(struct slice s)
{
    while (s.size && is_space(s.data[0]))
        s = slice_skip(s, 1);
    while (s.size && is_space(s.data[s.size - 1]))
        s.size--;
    return s;
}

struct slice slice_cut(struct slice *rest, char separator)
{
    const char *found = rest->size ? memchr(rest->data, separator, rest->size) : NULL;
    struct slice head = { rest->data, found ? (size_t)(found - rest->data) : rest->size };
    *rest = slice_skip(*rest, head.size + (found != NULL));
    return head;
}

char *slice_dup(struct slice s)
{
    char *text = xmalloc(s.size + 1);
    if (s.size)
        memcpy(text, s.data, s.size);
    text[s.size] = '\0';
    return text;
}
