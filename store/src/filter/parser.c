/* HBase's filter language, by recursive descent:
 *
 *     or    := and {OR and}
 *     and   := unary {AND unary}
 *     unary := SKIP unary | WHILE unary | ( or ) | Name(arguments)
 *
 * Each filter's arguments are a row of `signatures`, which drives both reading and complaining. */
#include "store/filter.h"

#include <ctype.h>
#include <strings.h>

#include "base/buf.h"
#include "base/decimal.h"
#include "base/memory.h"
#include "filter/plan.h"

enum parameter {
    END,
    MAY_END, /* the rest may be left out */
    OPERATOR,
    COMPARATOR,
    ROW,
    FAMILY,
    QUALIFIER,
    MIN_COLUMN,
    MIN_INCLUSIVE,
    MAX_COLUMN,
    MAX_INCLUSIVE,
    LIMIT,
    OFFSET,
    LENGTH_AS_VALUE,
    DROP_IF_MISSING,
    LATEST_ONLY,
    DROP_COLUMN,
    PREFIXES,
    TIMESTAMPS,
};

static const char *const parameter_names[] = {
    [OPERATOR] = "operator",
    [COMPARATOR] = "'comparator:value'",
    [ROW] = "'row'",
    [FAMILY] = "'family'",
    [QUALIFIER] = "'qualifier'",
    [MIN_COLUMN] = "'min'",
    [MIN_INCLUSIVE] = "inclusive",
    [MAX_COLUMN] = "'max'",
    [MAX_INCLUSIVE] = "inclusive",
    [LIMIT] = "limit",
    [OFFSET] = "offset",
    [LENGTH_AS_VALUE] = "lengthAsValue",
    [DROP_IF_MISSING] = "dropIfMissing",
    [LATEST_ONLY] = "latestOnly",
    [DROP_COLUMN] = "dropColumn",
    [PREFIXES] = "'prefix', ...",
    [TIMESTAMPS] = "timestamp, ...",
};

static const struct signature {
    const char *name;
    enum parameter parameters[8];
} signatures[STORE_FILTER_KINDS] = {
    [STORE_FILTER_ROW] = { "RowFilter", { OPERATOR, COMPARATOR } },
    [STORE_FILTER_FAMILY] = { "FamilyFilter", { OPERATOR, COMPARATOR } },
    [STORE_FILTER_QUALIFIER] = { "QualifierFilter", { OPERATOR, COMPARATOR } },
    [STORE_FILTER_VALUE] = { "ValueFilter", { OPERATOR, COMPARATOR } },
    [STORE_FILTER_PREFIX] = { "PrefixFilter", { ROW } },
    [STORE_FILTER_INCLUSIVE_STOP] = { "InclusiveStopFilter", { ROW } },
    [STORE_FILTER_COLUMN_PREFIX] = { "ColumnPrefixFilter", { QUALIFIER } },
    [STORE_FILTER_MULTIPLE_COLUMN_PREFIX] = { "MultipleColumnPrefixFilter", { PREFIXES } },
    [STORE_FILTER_COLUMN_RANGE] = { "ColumnRangeFilter",
                                    { MIN_COLUMN, MIN_INCLUSIVE, MAX_COLUMN, MAX_INCLUSIVE } },
    [STORE_FILTER_COLUMN_PAGINATION] = { "ColumnPaginationFilter", { LIMIT, OFFSET } },
    [STORE_FILTER_COLUMN_COUNT_GET] = { "ColumnCountGetFilter", { LIMIT } },
    [STORE_FILTER_FIRST_KEY_ONLY] = { "FirstKeyOnlyFilter", { END } },
    [STORE_FILTER_KEY_ONLY] = { "KeyOnlyFilter", { MAY_END, LENGTH_AS_VALUE } },
    [STORE_FILTER_PAGE] = { "PageFilter", { LIMIT } },
    [STORE_FILTER_TIMESTAMPS] = { "TimestampsFilter", { MAY_END, TIMESTAMPS } },
    [STORE_FILTER_SINGLE_COLUMN_VALUE] = { "SingleColumnValueFilter",
                                           { FAMILY, QUALIFIER, OPERATOR, COMPARATOR, MAY_END,
                                             DROP_IF_MISSING, LATEST_ONLY } },
    [STORE_FILTER_SINGLE_COLUMN_VALUE_EXCLUDE] = { "SingleColumnValueExcludeFilter",
                                                   { FAMILY, QUALIFIER, OPERATOR, COMPARATOR,
                                                     MAY_END, DROP_IF_MISSING, LATEST_ONLY } },
    [STORE_FILTER_COLUMN_VALUE] = { "ColumnValueFilter",
                                    { FAMILY, QUALIFIER, OPERATOR, COMPARATOR } },
    [STORE_FILTER_DEPENDENT_COLUMN] = { "DependentColumnFilter",
                                        { FAMILY, QUALIFIER, MAY_END, DROP_COLUMN, MAY_END,
                                          OPERATOR, COMPARATOR } },
};

struct parser {
    struct slice text, rest;
    struct arena *arena;
    struct error *err;
    int depth, nodes;
};

int store_filter_kind_named(struct slice name, struct error *err)
{
    for (int kind = 0; kind < STORE_FILTER_KINDS; kind++)
        if (signatures[kind].name && slice_equal(name, slice_from(signatures[kind].name)))
            return kind;
    return error_set(err, ERR_USAGE, "there is no filter named %.*s", SLICE_ARGS(name));
}

/* ---- Tokens ---- */

static int expected(struct parser *p, const char *what)
{
    if (!p->rest.size)
        return error_set(p->err, ERR_USAGE, "expected %s at the end", what);
    return error_set(p->err, ERR_USAGE, "expected %s at character %zu", what,
                     p->text.size - p->rest.size + 1);
}

static void advance(struct parser *p, size_t count)
{
    p->rest = slice_trim(slice_skip(p->rest, count));
}

static bool accept(struct parser *p, const char *symbol)
{
    if (!slice_starts_with(p->rest, slice_from(symbol)))
        return false;
    advance(p, strlen(symbol));
    return true;
}

/* The name or number that comes next, without consuming it. */
static struct slice peek_word(const struct parser *p)
{
    size_t size = slice_starts_with(p->rest, SLICE("-"));
    while (size < p->rest.size && isalnum((unsigned char)p->rest.data[size]))
        size++;
    return slice_of(p->rest.data, size);
}

static bool accept_keyword(struct parser *p, const char *keyword)
{
    return slice_equal(peek_word(p), slice_from(keyword)) && accept(p, keyword);
}

static int read_quoted(struct parser *p, struct slice *out)
{
    if (!slice_starts_with(p->rest, SLICE("'")))
        return expected(p, "a string in single quotes");
    struct buf text = { 0 };
    for (size_t i = 1; i < p->rest.size; i++) {
        if (p->rest.data[i] == '\'' && (++i == p->rest.size || p->rest.data[i] != '\'')) {
            *out = arena_copy(p->arena, buf_slice(&text));
            buf_release(&text);
            advance(p, i);
            return 0;
        }
        buf_add_char(&text, p->rest.data[i]);
    }
    buf_release(&text);
    return expected(p, "a closing quote for the string");
}

static int read_number(struct parser *p, int64_t *out)
{
    struct slice word = peek_word(p);
    if (!integer_parse(word, out))
        return expected(p, "a whole number");
    advance(p, word.size);
    return 0;
}

/* Sets `out` to whether the flag is `wanted`. */
static int read_flag(struct parser *p, bool wanted, bool *out)
{
    struct slice word = peek_word(p);
    bool flag = word.size == 4 && !strncasecmp(word.data, "true", 4);
    if (!flag && (word.size != 5 || strncasecmp(word.data, "false", 5) != 0))
        return expected(p, "true or false");
    *out = flag == wanted;
    advance(p, word.size);
    return 0;
}

static int read_operator(struct parser *p, enum store_operator *out)
{
    static const struct {
        const char *symbol;
        enum store_operator op;
    } operators[] = {
        { "<=", STORE_LESS_OR_EQUAL },    { "<", STORE_LESS },    { "!=", STORE_NOT_EQUAL },
        { ">=", STORE_GREATER_OR_EQUAL }, { ">", STORE_GREATER }, { "=", STORE_EQUAL },
    };
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (accept(p, operators[i].symbol)) {
            *out = operators[i].op;
            return 0;
        }
    }
    return expected(p, "one of < <= = != >= >");
}

static int read_comparator(struct parser *p, struct store_test *test)
{
    static const char *const prefixes[] = {
        [STORE_BINARY] = "binary:",
        [STORE_BINARY_PREFIX] = "binaryprefix:",
        [STORE_SUBSTRING] = "substring:",
        [STORE_REGEX] = "regexstring:",
        [STORE_REGEX_NO_CASE] = "regexstringnocase:",
    };
    struct parser before = *p;
    struct slice text = { 0 };
    TRY(read_quoted(p, &text));
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (slice_starts_with(text, slice_from(prefixes[i]))) {
            test->comparator = (enum store_comparator)i;
            test->constant = slice_skip(text, strlen(prefixes[i]));
            return 0;
        }
    }
    return expected(&before, "binary:, binaryprefix:, substring: or regexstring: in the string");
}

/* ---- Arguments ---- */

/* Moves a finished list into the arena. */
static const void *keep_list(struct parser *p, struct buf *list)
{
    void *items = arena_alloc(p->arena, list->size);
    if (list->size)
        memcpy(items, list->data, list->size);
    buf_release(list);
    return items;
}

static int read_prefixes(struct parser *p, struct store_filter *filter)
{
    struct buf list = { 0 };
    int rc;
    do {
        struct slice prefix = { 0 };
        rc = read_quoted(p, &prefix);
        buf_append(&list, &prefix, sizeof prefix);
    } while (rc == 0 && ++filter->count <= STORE_FILTER_MAX_NODES && accept(p, ","));
    filter->prefixes = keep_list(p, &list);
    return rc;
}

static int read_timestamps(struct parser *p, struct store_filter *filter)
{
    struct buf list = { 0 };
    int rc;
    do {
        int64_t timestamp = 0;
        rc = read_number(p, &timestamp);
        buf_append(&list, &timestamp, sizeof timestamp);
    } while (rc == 0 && ++filter->count <= STORE_FILTER_MAX_NODES && accept(p, ","));
    filter->timestamps = keep_list(p, &list);
    return rc;
}

static int read_argument(struct parser *p, enum parameter parameter, struct store_filter *filter)
{
    switch (parameter) {
    case OPERATOR:
        return read_operator(p, &filter->test.op);
    case COMPARATOR:
        return read_comparator(p, &filter->test);
    case ROW:
        return read_quoted(p, &filter->row);
    case FAMILY:
        return read_quoted(p, &filter->family);
    case QUALIFIER:
        return read_quoted(p, &filter->qualifier);
    case MIN_COLUMN:
        return read_quoted(p, &filter->min.qualifier);
    case MIN_INCLUSIVE:
        return read_flag(p, true, &filter->min.inclusive);
    case MAX_COLUMN:
        return read_quoted(p, &filter->max.qualifier);
    case MAX_INCLUSIVE:
        return read_flag(p, true, &filter->max.inclusive);
    case LIMIT:
        return read_number(p, &filter->limit);
    case OFFSET:
        return read_number(p, &filter->offset);
    case LENGTH_AS_VALUE:
        return read_flag(p, true, &filter->length_as_value);
    case DROP_IF_MISSING:
        return read_flag(p, true, &filter->drop_if_missing);
    case LATEST_ONLY:
        return read_flag(p, false, &filter->any_version);
    case DROP_COLUMN:
        return read_flag(p, true, &filter->drop_column);
    case PREFIXES:
        return read_prefixes(p, filter);
    default:
        return read_timestamps(p, filter);
    }
}

static int read_arguments(struct parser *p, const enum parameter *parameters,
                          struct store_filter *filter)
{
    if (!accept(p, "("))
        return expected(p, "(");
    bool first = true;
    for (; *parameters != END; parameters++) {
        if (*parameters == MAY_END) {
            if (accept(p, ")"))
                return 0;
            continue;
        }
        if (!first && !accept(p, ","))
            return expected(p, "a comma");
        TRY(read_argument(p, *parameters, filter));
        first = false;
    }
    TRY(filter_check_size(0, filter->count, p->err));
    return accept(p, ")") ? 0 : expected(p, ")");
}

/* Puts "Name(a, b[, c]): " before the message. */
static int show_signature(const struct signature *signature, int rc, struct error *err)
{
    struct buf usage = { 0 };
    const char *separator = "";
    int optional = 0;
    for (const enum parameter *at = signature->parameters; *at != END; at++) {
        if (*at == MAY_END) {
            buf_add_char(&usage, '[');
            optional++;
            continue;
        }
        buf_printf(&usage, "%s%s", separator, parameter_names[*at]);
        separator = ", ";
    }
    error_prefix(err, rc, "%s(%s%.*s)", signature->name, buf_text(&usage), optional, "]]");
    buf_release(&usage);
    return rc;
}

/* ---- Expressions ---- */

static int parse_list(struct parser *p, enum store_filter_kind kind, struct store_filter *out);

static int parse_call(struct parser *p, struct store_filter *out)
{
    struct slice name = peek_word(p);
    if (!name.size)
        return expected(p, "a filter's name");
    int kind = store_filter_kind_named(name, p->err);
    TRY(kind);
    advance(p, name.size);
    out->kind = (enum store_filter_kind)kind;
    int rc = read_arguments(p, signatures[kind].parameters, out);
    return rc < 0 ? show_signature(&signatures[kind], rc, p->err) : 0;
}

static int parse_unary(struct parser *p, struct store_filter *out)
{
    TRY(filter_check_size(p->depth, ++p->nodes, p->err));
    p->depth++;
    bool skips = accept_keyword(p, "SKIP");
    if (skips || accept_keyword(p, "WHILE")) {
        struct store_filter *operand = arena_calloc(p->arena, 1, sizeof *operand);
        out->kind = skips ? STORE_FILTER_SKIP : STORE_FILTER_WHILE;
        out->operands = operand;
        out->count = 1;
        TRY(parse_unary(p, operand));
    } else if (accept(p, "(")) {
        TRY(parse_list(p, STORE_FILTER_OR, out));
        if (!accept(p, ")"))
            return expected(p, "AND, OR or )");
    } else {
        TRY(parse_call(p, out));
    }
    p->depth--;
    return 0;
}

/* Operands joined by AND or by OR. A list of one is just its operand. */
static int parse_list(struct parser *p, enum store_filter_kind kind, struct store_filter *out)
{
    bool is_or = kind == STORE_FILTER_OR;
    struct buf list = { 0 };
    size_t count = 0;
    int rc;
    do {
        *out = (struct store_filter){ 0 };
        rc = is_or ? parse_list(p, STORE_FILTER_AND, out) : parse_unary(p, out);
        buf_append(&list, out, sizeof *out);
        count++;
    } while (rc == 0 && accept_keyword(p, is_or ? "OR" : "AND"));
    if (rc == 0 && count > 1)
        *out =
            (struct store_filter){ .kind = kind, .count = count, .operands = keep_list(p, &list) };
    buf_release(&list);
    return rc;
}

int store_filter_parse(struct slice text, struct arena *arena, const struct store_filter **out,
                       struct error *err)
{
    struct parser p = { .text = slice_trim(text), .arena = arena, .err = err };
    p.rest = p.text;
    struct store_filter *filter = arena_calloc(arena, 1, sizeof *filter);
    int rc = parse_list(&p, STORE_FILTER_OR, filter);
    if (rc == 0 && p.rest.size)
        rc = expected(&p, "AND or OR, in capitals,");
    if (rc < 0)
        return error_prefix(err, rc, "bad filter");
    *out = filter;
    return 0;
}
