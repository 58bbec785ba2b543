/* Reading a command's arguments. A command reads them all, and calls `take_end`, before it acts.
 * `what` names the value in the complaint. */
#ifndef CLI_SHELL_ARGUMENTS_H
#define CLI_SHELL_ARGUMENTS_H

#include "shell/shell.h"

/* Each of these leaves `out` alone if `value` is NULL. A number serves as text. */
int value_text(const struct value *value, const char *what, struct slice *out, struct error *err);
int value_integer(const struct value *value, const char *what, int64_t least, int64_t *out,
                  struct error *err);
int value_boolean(const struct value *value, const char *what, bool *out, struct error *err);

/* The items of a list, or a lone value as a list of one. */
int value_texts(const struct value *value, const char *what, struct arena *arena,
                struct slice **out, size_t *count, struct error *err);

/* The value of `key`, or NULL if it is absent or nil. `hash` may be NULL. */
struct value *hash_get(struct value *hash, const char *key);

/* Refuses any key that nobody has asked for. */
int hash_end(const struct value *hash, struct error *err);

/* The next argument, if it is of that type; or NULL. */
struct value *take_if(struct shell *shell, enum value_type type);

int take_text(struct shell *shell, const char *what, struct slice *out, struct error *err);
int take_name(struct shell *shell, const char *what, const char **out, struct error *err);
int take_end(struct shell *shell, struct error *err);

/* For a command whose only argument is a name. */
int take_only_name(struct shell *shell, const char *what, const char **out, struct error *err);

#endif
