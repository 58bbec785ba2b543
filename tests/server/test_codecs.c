#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/memory.h"
#include "rest/base64.h"
#include "thrift/wire.h"

static void base64_gives_the_standard_s_examples(void **state)
{
    static const char *const encoded[] = { "",         "Zg==",     "Zm8=",    "Zm9v",
                                           "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy" };
    static const char *const refused[] = { "Z", "Zg=g", "Zm9v!", "Zm 9v" };
    struct arena arena = { 0 };
    struct slice decoded;
    (void)state;
    for (size_t size = 0; size < COUNT_OF(encoded); size++) {
        char text[16];
        char *in_place = memcpy(text + base64_size(size) - size, "foobar", size);
        *base64_encode(text, slice_of(in_place, size)) = '\0';
        assert_string_equal(text, encoded[size]);
        assert_true(base64_decode(slice_of(text, strcspn(text, "=")), &arena, &decoded));
        assert_true(slice_equal(decoded, slice_of("foobar", size)));
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(base64_decode(slice_from(refused[i]), &arena, &decoded));
    arena_release(&arena);
}

static struct buf sample_message(bool framed)
{
    struct buf out = { 0 };
    thrift_begin(&out,
                 &(struct thrift_message){ framed, THRIFT_CALL, SLICE("put"), .sequence = 7 });
    thrift_map_field(&out, 200, 1);
    thrift_put_string(&out, SLICE("skipped"));
    thrift_put_stop(&out);
    thrift_list_field(&out, 2, THRIFT_STRUCT, 2);
    for (int i = 0; i < 2; i++) {
        thrift_string_field(&out, 1, SLICE("row"));
        thrift_integer_field(&out, THRIFT_I32, 3, -i);
        thrift_put_stop(&out);
    }
    thrift_finish(&out, framed);
    return out;
}

/* Gives one byte a call, and moves the input each time, as growing may. */
static int trickle(void *context, struct buf *input, struct error *err)
{
    struct slice *rest = context;
    if (!rest->size)
        return error_set(err, ERR_IO, "the end");
    input->data = xrealloc(input->data, input->capacity = input->size + 1);
    input->data[input->size++] = *rest->data;
    *rest = slice_skip(*rest, 1);
    return 0;
}

static void a_thrift_message_may_come_a_byte_at_a_time(void **state)
{
    (void)state;
    for (int framed = 0; framed < 2; framed++) {
        struct buf sent = sample_message(framed), input = { 0 };
        struct slice rest = buf_slice(&sent);
        struct thrift_message message;
        struct error err;
        assert_int_equal(thrift_receive(&input, trickle, &rest, &message, &err), 0);
        assert_true(message.framed == framed && message.sequence == 7 && message.size == sent.size);
        assert_true(slice_equal(message.name, SLICE("put")));
        struct thrift_list list = thrift_list(message.body.fields[2]);
        assert_int_equal(list.count, 2);
        for (int i = 0; i < 2; i++) {
            struct thrift_struct item = thrift_struct(thrift_next(&list));
            assert_true(slice_equal(thrift_string(item.fields[1]), SLICE("row")));
            assert_int_equal(thrift_integer(item.fields[3], 9), -i);
            assert_int_equal(thrift_integer(item.fields[1], 9), 9);
        }
        buf_release(&sent);
        buf_release(&input);
    }
}

/* Reads a value as every type, and checks that nothing lies outside the input. */
static void read_everything(struct thrift_value value, const struct buf *input)
{
    struct slice text = thrift_string(value);
    assert_true(!text.size || text.data + text.size <= input->data + input->size);
    thrift_integer(value, 0);
    struct thrift_struct members = thrift_struct(value);
    for (size_t i = 0; value.type == THRIFT_STRUCT && i < COUNT_OF(members.fields); i++)
        read_everything(members.fields[i], input);
    for (struct thrift_list list = thrift_list(value); value.type == THRIFT_LIST && list.count;)
        read_everything(thrift_next(&list), input);
}

static void a_damaged_thrift_message_is_refused_or_safe_to_read(void **state)
{
    int refused = 0;
    (void)state;
    for (unsigned round = 0; round < 10000; round++) {
        unsigned seed = round;
        struct buf sent = sample_message(round % 2), input = { 0 };
        for (unsigned i = 0; i <= round % 3; i++) {
            size_t place = (size_t)rand_r(&seed) % sent.size;
            sent.data[place] = (char)(rand_r(&seed) % (round % 5 ? 16 : 256));
        }
        struct slice rest = buf_slice(&sent);
        struct thrift_message message;
        struct error err;
        if (thrift_receive(&input, trickle, &rest, &message, &err) < 0)
            refused++;
        else
            for (size_t i = 0; i < COUNT_OF(message.body.fields); i++)
                read_everything(message.body.fields[i], &input);
        buf_release(&sent);
        buf_release(&input);
    }
    assert_in_range(refused, 1000, 9000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base64_gives_the_standard_s_examples),
        cmocka_unit_test(a_thrift_message_may_come_a_byte_at_a_time),
        cmocka_unit_test(a_damaged_thrift_message_is_refused_or_safe_to_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
