#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "frame/catalog.h"

/* Both print to stdout. `title` is the command as typed, such as "isobar dfs put". */
void cli_print_overview(const struct cli_entry *catalog, const struct args *args);
void cli_print_help(const char *title, const struct cli_command *command, const char *summary,
                    const struct args *args);

#endif
