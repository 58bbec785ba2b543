#include "shell/lines.h"

int lines_open(struct lines *lines, const char *path, struct error *err)
{
    bool is_stdin = !path || !strcmp(path, "-");
    *lines = (struct lines){ .name = is_stdin ? "stdin" : path,
                             .file = is_stdin ? stdin : fopen(path, "re") };
    return lines->file ? 0 : error_from_errno(err, "cannot read %s", path);
}

void lines_close(struct lines *lines)
{
    if (lines->file != stdin)
        fclose(lines->file);
    buf_release(&lines->line);
}

int lines_next(void *context, bool continues, struct slice *line, struct error *err)
{
    struct lines *lines = context;
    (void)continues;
    lines->line.size = 0;
    int c = getc_unlocked(lines->file);
    if (c == '\n' && lines->after_return)
        c = getc_unlocked(lines->file);
    for (; c != EOF && c != '\n' && c != '\r'; c = getc_unlocked(lines->file)) {
        if (lines->line.size >= SHELL_MAX_COMMAND_BYTES)
            return error_set(err, ERR_LIMIT, "The line is past the limit of %d MiB",
                             SHELL_MAX_COMMAND_BYTES >> 20);
        buf_add_char(&lines->line, (char)c);
    }
    if (ferror(lines->file))
        return error_from_errno(err, "cannot read %s", lines->name);
    if (c == EOF && !lines->line.size)
        return 0;
    lines->after_return = c == '\r';
    buf_add_char(&lines->line, '\n');
    *line = buf_slice(&lines->line);

    if (!lines->started && slice_starts_with(*line, SLICE("\xEF\xBB\xBF")))
        *line = slice_skip(*line, 3);
    if (!lines->started && slice_starts_with(*line, SLICE("\xFF\xFE")))
        return error_set(err, ERR_INPUT, "%s is in UTF-16; save it as UTF-8", lines->name);
    lines->started = true;
    return 1;
}
