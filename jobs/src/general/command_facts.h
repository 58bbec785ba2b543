/* What a shell command's output depends on, as far as its text tells. */
#ifndef JOBS_GENERAL_COMMAND_FACTS_H
#define JOBS_GENERAL_COMMAND_FACTS_H

#include "base/bytes.h"

/* Appends the command, which may be NULL, and the state of the variables, files and programs that
 * it names, so that a rerun after one has changed reuses nothing. */
void describe_command(const char *command, struct buf *out);

#endif
