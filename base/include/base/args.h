/* Named, typed parameters. One table of them drives parsing, checks and help, whether the values
 * come from a command line or from a URL. */
#ifndef BASE_ARGS_H
#define BASE_ARGS_H

#include <stdint.h>

#include "base/arena.h"

enum param_type {
    PARAM_TEXT,
    PARAM_FLAG,    /* takes no value on a command line; true or false in a URL */
    PARAM_INTEGER, /* from `min` to `max`, unless both are zero */
    PARAM_NUMBER,
    PARAM_SIZE,   /* bytes, written as 512M or 2G; read with args_integer */
    PARAM_CHOICE, /* one of the words in `value`, such as "day|month|year" */
};

/* A table of parameters ends with an entry that has no name. */
struct param {
    const char *name;  /* "min-years" */
    const char *value; /* what help calls the value: "N" */
    const char *help;
    enum param_type type;
    const char *fallback; /* the default, as it would be typed */
    int64_t min, max;
    char letter;     /* a short form, such as -r */
    bool positional; /* given on a command line without its name, in the table's order */
    bool required;
    bool repeated;
    bool local; /* for the command line only: it names a file, or changes something */
};

enum { ARGS_MAX_TABLES = 4 };

/* The values given for some tables of parameters. The caller sets the first three members. */
struct args {
    const struct param *tables[ARGS_MAX_TABLES]; /* unused ones are NULL */
    struct arena *arena;
    bool remote; /* from a URL: local parameters do not exist, and names have no dashes */
    struct arg *given;
};

/* Visits the parameters of every table. Start with `previous` NULL; ends with NULL. */
const struct param *args_next_param(const struct args *args, const struct param *previous);

/* These fail with ERR_USAGE and a message that names the parameter. `args_add` borrows `value`,
 * which is NULL for a flag. `args_finish` checks that nothing required is absent. */
int args_find(const struct args *args, struct slice name, const struct param **out,
              struct error *err);
int args_add(struct args *args, const struct param *param, const char *value, struct error *err);
int args_finish(const struct args *args, struct error *err);

/* How a message should name a parameter: "--from", "STATION", or "from" in a URL. */
const char *args_label(const struct args *args, const char *name);

/* Each of these takes the name of a declared parameter. An absent one reads as its fallback, or
 * else as NULL, false or zero. */
bool args_given(const struct args *args, const char *name);
const char *args_text(const struct args *args, const char *name);
bool args_flag(const struct args *args, const char *name);
int64_t args_integer(const struct args *args, const char *name);
double args_number(const struct args *args, const char *name);
/* The place of the chosen word in the parameter's `value`, from 0, or -1 if absent. */
int args_choice(const struct args *args, const char *name);
/* Every value of a repeated parameter, followed by NULL. `count` may be NULL. */
const char *const *args_list(const struct args *args, const char *name, size_t *count);

/* Reads "4096", "64K", "512M", "1.5GiB" and the like. The units are powers of 1024. */
bool size_parse(struct slice text, int64_t *bytes);

enum { SIZE_TEXT_BYTES = 16 };
/* Writes "812 B" or "85.3 MiB", and returns `out`. */
char *size_print(uint64_t bytes, char out[SIZE_TEXT_BYTES]);

#endif
