/* Lines typed at a terminal, with editing, history and completion. There is one at a time. */
#ifndef CLI_SHELL_TERMINAL_H
#define CLI_SHELL_TERMINAL_H

#include "shell/shell.h"

/* Also makes Ctrl-C set `shell_interrupted`. Table names are completed from `store`. */
void terminal_open(struct store *store);
void terminal_close(void);

/* Takes no context. After Ctrl-C it fails with an empty message. */
line_source terminal_next_line;

#endif
