/* HBase's filters, which narrow a get or a scan inside the store.
 *
 * A filter is a plain tree. Parse one from HBase's filter language, or write it out:
 *
 *     struct store_filter wet = {
 *         .kind = STORE_FILTER_SINGLE_COLUMN_VALUE,
 *         .family = SLICE("f"), .qualifier = SLICE("sky"),
 *         .test = { STORE_EQUAL, STORE_SUBSTRING, SLICE("rain") },
 *     };
 *
 * A read checks and copies its filter when it starts. docs/filters.md says what each one does. */
#ifndef STORE_FILTER_H
#define STORE_FILTER_H

#include <stdint.h>

#include "base/arena.h"

enum { STORE_FILTER_MAX_DEPTH = 64, STORE_FILTER_MAX_NODES = 10000 };

/* Each is the set of orderings that it accepts, so zero accepts nothing. */
enum store_operator {
    STORE_LESS = 1,
    STORE_EQUAL = 2,
    STORE_GREATER = 4,
    STORE_LESS_OR_EQUAL = STORE_LESS | STORE_EQUAL,
    STORE_NOT_EQUAL = STORE_LESS | STORE_GREATER,
    STORE_GREATER_OR_EQUAL = STORE_GREATER | STORE_EQUAL,
};

/* Those after STORE_BINARY_PREFIX match or do not, so they take only = and !=. */
enum store_comparator {
    STORE_BINARY,
    STORE_BINARY_PREFIX, /* cuts the bytes to the constant's length first */
    STORE_SUBSTRING,     /* ignores case */
    STORE_REGEX,         /* PCRE2 over UTF-8, unanchored; a dot matches a newline */
    STORE_REGEX_NO_CASE,
    STORE_BIT_AND, /* these three match if the lengths agree and the result has a bit set */
    STORE_BIT_OR,
    STORE_BIT_XOR,
    STORE_NULL, /* never matches: a stored value may be empty, but is not null */
};

/* Reads "bytes OP constant". */
struct store_test {
    enum store_operator op;
    enum store_comparator comparator;
    struct slice constant;
};

/* With the fields that each kind reads. */
enum store_filter_kind {
    STORE_FILTER_AND,                         /* operands */
    STORE_FILTER_OR,                          /* operands */
    STORE_FILTER_SKIP,                        /* one operand */
    STORE_FILTER_WHILE,                       /* one operand */
    STORE_FILTER_ROW,                         /* test */
    STORE_FILTER_FAMILY,                      /* test */
    STORE_FILTER_QUALIFIER,                   /* test */
    STORE_FILTER_VALUE,                       /* test */
    STORE_FILTER_PREFIX,                      /* row */
    STORE_FILTER_INCLUSIVE_STOP,              /* row */
    STORE_FILTER_COLUMN_PREFIX,               /* qualifier */
    STORE_FILTER_MULTIPLE_COLUMN_PREFIX,      /* prefixes */
    STORE_FILTER_COLUMN_RANGE,                /* min, max */
    STORE_FILTER_COLUMN_PAGINATION,           /* limit, offset */
    STORE_FILTER_COLUMN_COUNT_GET,            /* limit */
    STORE_FILTER_FIRST_KEY_ONLY,              /* nothing */
    STORE_FILTER_KEY_ONLY,                    /* length_as_value */
    STORE_FILTER_PAGE,                        /* limit */
    STORE_FILTER_TIMESTAMPS,                  /* timestamps */
    STORE_FILTER_SINGLE_COLUMN_VALUE,         /* the column, test, drop_if_missing, any_version */
    STORE_FILTER_SINGLE_COLUMN_VALUE_EXCLUDE, /* the same */
    STORE_FILTER_COLUMN_VALUE,                /* the column, test */
    STORE_FILTER_DEPENDENT_COLUMN,            /* the column, drop_column, and a test if wanted */
    STORE_FILTER_KINDS,
};

struct store_qualifier_bound {
    struct slice qualifier; /* empty for no bound */
    bool inclusive;
};

struct store_filter {
    enum store_filter_kind kind;
    struct store_test test;
    struct slice row, family, qualifier;
    struct store_qualifier_bound min, max;
    int64_t limit, offset;
    bool length_as_value, drop_if_missing, any_version, drop_column;

    size_t count; /* of whichever list below the kind reads */
    const struct store_filter *operands;
    const struct slice *prefixes;
    const int64_t *timestamps;
};

/* Parses HBase's filter language. The tree lives in `arena` and does not borrow from `text`. */
int store_filter_parse(struct slice text, struct arena *arena, const struct store_filter **out,
                       struct error *err);

/* The kind with this name in the language, such as "PrefixFilter", or a negative error. */
int store_filter_kind_named(struct slice name, struct error *err);

#endif
