#ifndef TESTS_CLIMATE_SUPPORT_H
#define TESTS_CLIMATE_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"
#include "base/memory.h"
#include "weather/series.h"

/* cmocka's own comparison is of floats. NAN is near only to NAN. */
#define assert_near(actual, expected, tolerance) \
    check_near(actual, expected, tolerance, #actual, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *text, int line);

void assert_refused(int rc, const struct error *err, const char *words);

/* Seeded random numbers: from 0 to 1, and standard normal. */
void seed_random(long seed);
double uniform(void);
double gaussian(void);

/* A test whose state is an arena. */
int arena_setup(void **state);
int arena_teardown(void **state);
#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, arena_setup, arena_teardown)

#endif
