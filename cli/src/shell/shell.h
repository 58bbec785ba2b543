/* The HBase shell's commands. Each is a row in the table of one file: tables.c, reads.c, writes.c,
 * upkeep.c or help.c. */
#ifndef CLI_SHELL_H
#define CLI_SHELL_H

#include <signal.h>

#include "base/buf.h"
#include "shell/syntax.h"
#include "store/store.h"

struct shell {
    struct store *store;
    struct store_view *view; /* during a command that `reads` */
    struct arena arena;      /* lasts for one command */
    struct buf line;         /* scratch, for output */
    bool pads_columns;
    bool done;

    const struct shell_command *command; /* the one running */
    struct value *argument;              /* its next one, or NULL */
};

struct shell_command {
    const char *name;
    int (*run)(struct shell *shell, struct error *err);
    const char *arguments; /* as help and errors show them */
    const char *summary;
    const char *details; /* may be NULL */
    bool reads;          /* needs a view */
    bool silent;         /* prints no "Took ..." */
    bool variant;        /* tells apart two commands with one `run` */
};

/* Each table of commands ends with one that has no name, and the groups with one without a title.
 */
struct shell_group {
    const char *title;
    const struct shell_command *commands;
};
extern const struct shell_group shell_groups[];
extern const struct shell_command shell_table_commands[], shell_read_commands[],
    shell_write_commands[], shell_upkeep_commands[];

/* Set by Ctrl-C at a terminal. Long commands look at it between rows. */
extern volatile sig_atomic_t shell_interrupted;

int shell_find_command(const char *name, const struct shell_command **out, struct error *err);

#endif
