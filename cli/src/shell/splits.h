/* The split keys of a new table. */
#ifndef CLI_SHELL_SPLITS_H
#define CLI_SHELL_SPLITS_H

#include "shell/syntax.h"

enum { SHELL_MAX_SPLITS = 10000 };

struct splits {
    struct slice *keys;
    size_t count;
};

/* Reads SPLITS, SPLITS_FILE, or NUMREGIONS with SPLITALGO, if `options` has one of them. */
int splits_read(struct value *options, struct arena *arena, struct splits *out, struct error *err);

#endif
