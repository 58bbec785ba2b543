/* The list of all commands, whichever program holds them. */
#ifndef CLI_CATALOG_H
#define CLI_CATALOG_H

#include "frame/command.h"

struct cli_entry {
    const char *section, *name, *summary;
    const char *program;
    const struct cli_command *command; /* NULL if `program` is not this one */
};

/* The entries, up to one without a name. */
const struct cli_entry *cli_catalog(struct arena *arena);

#endif
