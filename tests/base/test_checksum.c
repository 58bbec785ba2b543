#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/checksum.h"

/* Stored files hold these hashes, so every CPU and every release must agree on them. */
static void long_inputs_hash_as_the_portable_code_does(void **state)
{
    (void)state;
    char bytes[5000];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(i * 7);
    assert_int_equal(checksum64(slice_of(bytes, sizeof bytes)), 0x6abe8be5abcb2760);
    assert_int_equal(checksum128(slice_of(bytes, sizeof bytes)).high, 0xa4ba2a60fb07e016);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(
        long_inputs_hash_as_the_portable_code_does) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
