/* The lines of a file, however it ends them, each given with a plain newline. */
#ifndef CLI_SHELL_LINES_H
#define CLI_SHELL_LINES_H

#include <stdio.h>

#include "base/buf.h"
#include "shell/syntax.h"

struct lines {
    const char *name;
    FILE *file;
    struct buf line;
    bool started, after_return;
};

/* A `path` that is NULL or "-" means stdin. */
int lines_open(struct lines *lines, const char *path, struct error *err);
void lines_close(struct lines *lines);

/* Its context is the `struct lines`. */
line_source lines_next;

#endif
