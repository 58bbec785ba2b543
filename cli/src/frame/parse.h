/* The syntax of a command line: --name value, --name=value, -x, and arguments, in any order. */
#ifndef CLI_PARSE_H
#define CLI_PARSE_H

#include "base/args.h"

/* Adds `words`, which end with NULL, to `args`. After "--", every word is an argument. */
int cli_parse(struct args *args, char *const *words, struct error *err);

/* Removes the first argument from `words` and returns it, or NULL. This finds a command's name,
 * which only the options of `args` can precede. */
const char *cli_take_name(const struct args *args, char **words);

/* Whether `option` stands among the options in `words`. */
bool cli_mentions(char *const *words, const char *option);

#endif
