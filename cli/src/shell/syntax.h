/* The part of Ruby that HBase's shell commands are written in: a name, then literals. */
#ifndef CLI_SHELL_SYNTAX_H
#define CLI_SHELL_SYNTAX_H

#include <stdint.h>

#include "base/arena.h"

enum { SHELL_MAX_DEPTH = 64, SHELL_MAX_COMMAND_BYTES = 64 << 20, SHELL_MAX_VALUES = 1000000 };

enum value_type { VALUE_NIL, VALUE_BOOLEAN, VALUE_INTEGER, VALUE_STRING, VALUE_LIST, VALUE_HASH };

struct value {
    enum value_type type;
    struct slice text;   /* of a string, or as Ruby would print a number or a boolean; terminated */
    int64_t integer;     /* also a boolean's 0 or 1 */
    struct value *first; /* of the items of a list or a hash */
    size_t count;
    struct value *next; /* in the list or hash that holds it */
    const char *key;    /* in the hash that holds it */
    bool used;          /* a command has read it */
};

struct statement {
    const char *name;
    struct value arguments; /* a list */
};

/* Gives the next line, with its newline if it has one. Returns 1, 0 at the end, or an error.
 * `continues` says that a statement is unfinished. The line lasts until the next call. */
typedef int line_source(void *context, bool continues, struct slice *line, struct error *err);

/* Set the first two members and leave the rest zero. */
struct syntax {
    line_source *next_line;
    void *context;
    struct slice rest;   /* of the current line */
    long line;           /* its number */
    long statement_line; /* where the last statement began */
};

/* Reads one statement into `arena`. Returns 1, 0 at the end of the input, or an error. To go on
 * after that, empty `rest`. */
int syntax_read(struct syntax *syntax, struct arena *arena, struct statement *out,
                struct error *err);

#endif
