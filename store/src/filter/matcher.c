#include "filter/matcher.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

#include "base/memory.h"

enum { REGEX_HEAP_KIB = 64 * 1024 };

struct regex {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
};

/* ---- Regular expressions ---- */

static int regex_error(struct error *err, int rc, int pcre2_code_number, struct slice pattern)
{
    PCRE2_UCHAR reason[256];
    pcre2_get_error_message(pcre2_code_number, reason, sizeof reason);
    pattern.size = MIN(pattern.size, 200);
    return error_set(err, rc, "regular expression '%.*s': %s", SLICE_ARGS(pattern), (char *)reason);
}

static int regex_compile(struct matcher *matcher, uint32_t options, struct error *err)
{
    struct slice pattern = matcher->test.constant;
    options |= PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
    int problem;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern.data, pattern.size, options, &problem, &offset, NULL);
    if (!code)
        return regex_error(err, ERR_USAGE, problem, pattern);
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE); /* failing that, the interpreter runs it */

    struct regex *regex = matcher->regex = xmalloc(sizeof *regex);
    *regex =
        (struct regex){ code, pcre2_match_data_create(1, NULL), pcre2_match_context_create(NULL) };
    if (!regex->match || !regex->limits)
        abort();
    pcre2_set_heap_limit(regex->limits, REGEX_HEAP_KIB);
    return 0;
}

static int regex_find(const struct matcher *matcher, struct slice bytes, struct error *err)
{
    const struct regex *regex = matcher->regex;
    PCRE2_SPTR subject = (PCRE2_SPTR)(bytes.size ? bytes.data : "");
    int rc = pcre2_match(regex->code, subject, bytes.size, 0, 0, regex->match, regex->limits);
    if (rc == PCRE2_ERROR_JIT_STACKLIMIT)
        rc = pcre2_match(regex->code, subject, bytes.size, 0, PCRE2_NO_JIT, regex->match,
                         regex->limits);
    if (rc < 0 && rc != PCRE2_ERROR_NOMATCH)
        return regex_error(err, ERR_LIMIT, rc, matcher->test.constant);
    return rc >= 0;
}

/* ---- The other comparators ---- */

static char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static void copy_lowered(char *out, struct slice bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        out[i] = ascii_lower(bytes.data[i]);
}

static bool is_ascii(struct slice bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] & 0x80)
            return false;
    return true;
}

/* `lowered` is in lower case. memmem is linear, whatever the bytes. */
static bool contains_ignoring_case(struct slice bytes, struct slice lowered)
{
    char small[256];
    char *copy = bytes.size <= sizeof small ? small : xmalloc(bytes.size);
    copy_lowered(copy, bytes);
    bool found =
        !lowered.size || (bytes.size && memmem(copy, bytes.size, lowered.data, lowered.size));
    if (copy != small)
        free(copy);
    return found;
}

static bool any_bit_set(const struct store_test *test, struct slice bytes)
{
    if (bytes.size != test->constant.size)
        return false;
    for (size_t i = 0; i < bytes.size; i++) {
        int a = (unsigned char)bytes.data[i];
        int b = (unsigned char)test->constant.data[i];
        if (test->comparator == STORE_BIT_AND  ? a & b
            : test->comparator == STORE_BIT_OR ? a | b
                                               : a ^ b)
            return true;
    }
    return false;
}

static int finds(const struct matcher *matcher, struct slice bytes, struct error *err)
{
    switch (matcher->test.comparator) {
    case STORE_SUBSTRING:
        return matcher->regex ? regex_find(matcher, bytes, err)
                              : contains_ignoring_case(bytes, matcher->test.constant);
    case STORE_REGEX:
    case STORE_REGEX_NO_CASE:
        return regex_find(matcher, bytes, err);
    case STORE_NULL:
        return false;
    default:
        return any_bit_set(&matcher->test, bytes);
    }
}

int matcher_accepts(const struct matcher *matcher, struct slice bytes, struct error *err)
{
    const struct store_test *test = &matcher->test;
    if (test->comparator > STORE_BINARY_PREFIX) {
        int found = finds(matcher, bytes, err);
        return found < 0 ? found : found == (test->op == STORE_EQUAL);
    }
    if (test->comparator == STORE_BINARY_PREFIX)
        bytes.size = MIN(bytes.size, test->constant.size);
    int order = slice_compare(bytes, test->constant);
    return (test->op & (order < 0 ? STORE_LESS : order > 0 ? STORE_GREATER : STORE_EQUAL)) != 0;
}

int matcher_init(struct matcher *matcher, struct store_test test, struct arena *arena,
                 struct error *err)
{
    if (test.comparator > STORE_BINARY_PREFIX && test.op != STORE_EQUAL &&
        test.op != STORE_NOT_EQUAL)
        return error_set(err, ERR_USAGE, "only binary and binaryprefix take < <= >= or >");
    char *constant = arena_alloc(arena, test.constant.size + 1);
    if (test.comparator == STORE_SUBSTRING)
        copy_lowered(constant, test.constant);
    else if (test.constant.size)
        memcpy(constant, test.constant.data, test.constant.size);
    test.constant.data = constant;
    *matcher = (struct matcher){ .test = test };
    if (test.comparator == STORE_REGEX)
        return regex_compile(matcher, PCRE2_DOTALL, err);
    if (test.comparator == STORE_REGEX_NO_CASE)
        return regex_compile(matcher, PCRE2_DOTALL | PCRE2_CASELESS, err);
    /* PCRE2 knows the case of other letters. What it refuses as UTF-8 is sought as bytes. */
    if (test.comparator == STORE_SUBSTRING && !is_ascii(test.constant))
        regex_compile(matcher, PCRE2_LITERAL | PCRE2_CASELESS, &(struct error){ 0 });
    return 0;
}

void matcher_release(struct matcher *matcher)
{
    if (!matcher->regex)
        return;
    pcre2_match_context_free(matcher->regex->limits);
    pcre2_match_data_free(matcher->regex->match);
    pcre2_code_free(matcher->regex->code);
    free(matcher->regex);
}
