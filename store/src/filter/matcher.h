/* A `struct store_test`, ready to run on bytes. */
#ifndef STORE_FILTER_MATCHER_H
#define STORE_FILTER_MATCHER_H

#include "store/filter.h"

struct matcher {
    struct store_test test;
    struct regex *regex;
};

/* Checks `test`, and copies its constant to `arena`. */
int matcher_init(struct matcher *matcher, struct store_test test, struct arena *arena,
                 struct error *err);
void matcher_release(struct matcher *matcher);

/* Returns 1 or 0, or a negative error if a regular expression takes too long. */
int matcher_accepts(const struct matcher *matcher, struct slice bytes, struct error *err);

#endif
