#include "support.h"

#include <stdlib.h>

void check_near(double actual, double expected, double tolerance, const char *text, int line)
{
    if (isnan(expected) ? !isnan(actual) : !(fabs(actual - expected) <= tolerance))
        fail_msg("line %d: %s is %.12g, not %.12g", line, text, actual, expected);
}

void assert_refused(int rc, const struct error *err, const char *words)
{
    assert_int_equal(rc, ERR_INPUT);
    if (!strstr(err->message, words))
        fail_msg("'%s' does not say '%s'", err->message, words);
}

void seed_random(long seed)
{
    srand48(seed);
}

double uniform(void)
{
    return drand48();
}

double gaussian(void)
{
    double radius = sqrt(-2 * log(1 - uniform()));
    return radius * cos(2 * M_PI * uniform());
}

int arena_setup(void **state)
{
    seed_random(1);
    *state = xcalloc(1, sizeof(struct arena));
    return 0;
}

int arena_teardown(void **state)
{
    arena_release(*state);
    free(*state);
    return 0;
}
