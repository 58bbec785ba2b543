/* A command is one line of commands.def, and a `const struct cli_command command_NAME` in a file
 * of its own under isobar/, batch/, serve/ or shell/. Parsing, checks and help derive from it. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/args.h"

enum { CLI_EXIT_FAILED = 1, CLI_EXIT_USAGE = 2 };

struct cli_call {
    const struct cli_command *command;
    const struct args *args; /* checked against the command's parameters */
    const char *root;        /* the warehouse folder, which may not exist yet */
    struct arena *arena;     /* lasts as long as the command */
    char **argv;             /* the whole command line, for starting it again */
};

struct cli_command {
    const char *name, *summary; /* of a subcommand; commands.def gives a command's own */
    const char *description;    /* paragraphs, which help wraps; may be NULL */
    const char *examples;       /* one command a line; may be NULL */
    const struct param *params;
    const struct param *shared_params; /* a second table, for what several commands take */
    const void *data;                  /* for a `run` that serves several commands */

    /* Results go to stdout, whose errors the frame checks. Returns 0; or a positive exit status
     * when all has been said; or an error, which the frame prints unless its message is empty.
     * ERR_USAGE exits with 2 and points to --help; any other error exits with 1. */
    int (*run)(const struct cli_call *call, struct error *err);

    /* In place of `run`: commands such as `dfs put`, up to one without a name. */
    const struct cli_command *subcommands;
};

/* Prints "isobar: MESSAGE" on stderr, with any control characters in it made harmless. */
void cli_say(const char *message);

/* Replaces this process by the program of that name beside it. Returns only on failure. */
int cli_exec_sibling(const char *program, char **argv, struct error *err);

#endif
