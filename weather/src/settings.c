#include "settings.h"

#include <ini.h>

#include "base/buf.h"
#include "base/decimal.h"
#include "parse/lines.h"

struct session {
    struct slice rest;
    int line, failed_line;
    setting_handler *handle;
    void *context;
    struct error *err;
};

/* Feeds inih a line at a time, so that any line end works, a long line is refused instead of cut,
 * and an indented key is not taken for the rest of the value before it. */
static char *next_line(char *out, int capacity, void *context)
{
    struct session *session = context;
    if (!session->rest.size || session->failed_line)
        return NULL;
    struct slice line = slice_trim(line_cut(&session->rest));
    session->line++;
    if (line.size >= (size_t)capacity) {
        error_set(session->err, ERR_LIMIT, "longer than %d bytes; repeat the key to go on",
                  capacity - 1);
        session->failed_line = session->line;
        return NULL;
    }
    memcpy(out, line.data, line.size);
    out[line.size] = '\0';
    return out;
}

static int take_setting(void *context, const char *section, const char *key, const char *value)
{
    struct session *session = context;
    if (session->handle(session->context, section, key, value, session->err) < 0)
        session->failed_line = session->line;
    return !session->failed_line;
}

int settings_read(const char *name, struct slice text, setting_handler *handle, void *context,
                  struct error *err)
{
    struct session session = { .rest = text, .handle = handle, .context = context, .err = err };
    int line = ini_parse_stream(next_line, &session, take_setting, &session);
    if (line && line != session.failed_line)
        return error_set(err, ERR_INPUT, "%s:%d: expected [section] or key = value", name, line);
    if (session.failed_line)
        return error_prefix(err, ERR_INPUT, "%s:%d", name, session.failed_line);
    return 0;
}

int setting_number(struct slice text, wx_value *out, struct error *err)
{
    struct decimal number;
    if (!decimal_parse(slice_trim(text), &number) || !decimal_rescale(number, WX_SCALE, out))
        return error_set(err, ERR_INPUT, "'%.*s' is not a number below 9 million, like 12.5",
                         SLICE_ARGS(text));
    return 0;
}

int setting_choice(const char *text, const char *const *choices, int count, struct error *err)
{
    for (int i = 0; i < count; i++)
        if (!strcasecmp(text, choices[i]))
            return i;
    struct buf list = { 0 };
    for (int i = 0; i < count; i++)
        buf_printf(&list, "%s%s", i ? ", " : "", choices[i]);
    error_set(err, ERR_INPUT, "'%s' is not one of: %s", text, buf_text(&list));
    buf_release(&list);
    return ERR_INPUT;
}
