/* What the commands' output has in common. */
#ifndef CLI_SHELL_OUTPUT_H
#define CLI_SHELL_OUTPUT_H

#include <regex.h>

#include "shell/shell.h"

/* Ends the left column of the line in `shell->line`: with padding at a terminal, else a space. */
void output_next_column(struct shell *shell);

/* Prints that line, and empties it. */
void output_line(struct shell *shell);

void output_heading(struct shell *shell, const char *left, const char *right);
void output_row_count(uint64_t rows);

/* Fails once the user has pressed Ctrl-C, or stdout has. */
int output_check(struct error *err);

/* A listing of the names that match, in full, the command's optional argument. */
struct name_list {
    regex_t pattern;
    uint64_t count;
};

/* Takes that argument and prints the heading. Unless it fails, the list must be ended. */
int name_list_begin(struct shell *shell, const char *heading, struct name_list *list,
                    struct error *err);
bool name_list_admits(struct name_list *list, const char *name);
void name_list_end(struct name_list *list);

#endif
