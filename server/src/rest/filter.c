/* Filters in the JSON of a scanner's body. */
#include "store/filter.h"

#include "rest/call.h"
#include "rest/json.h"

struct name {
    const char *text;
    int value;
};

static const struct name operators[] = {
    { "LESS", STORE_LESS },
    { "LESS_OR_EQUAL", STORE_LESS_OR_EQUAL },
    { "EQUAL", STORE_EQUAL },
    { "NOT_EQUAL", STORE_NOT_EQUAL },
    { "GREATER_OR_EQUAL", STORE_GREATER_OR_EQUAL },
    { "GREATER", STORE_GREATER },
    { 0 },
};

static const struct name comparators[] = {
    { "BinaryComparator", STORE_BINARY },
    { "BinaryPrefixComparator", STORE_BINARY_PREFIX },
    { "SubstringComparator", STORE_SUBSTRING },
    { "RegexStringComparator", STORE_REGEX },
    { "BitComparator", STORE_BIT_AND },
    { "NullComparator", STORE_NULL },
    { 0 },
};

static const struct name bit_operators[] = {
    { "AND", STORE_BIT_AND }, { "OR", STORE_BIT_OR }, { "XOR", STORE_BIT_XOR }, { 0 }
};

static const struct name list_operators[] = { { "MUST_PASS_ALL", STORE_FILTER_AND },
                                              { "MUST_PASS_ONE", STORE_FILTER_OR },
                                              { 0 } };

struct filter_reader {
    struct arena *arena;
    struct store_filter *root;
    struct error *err;
    size_t operands; /* so far, which bounds the memory taken before the store counts them */
};

/* The value that a member names, or an error. */
static int look_up(const struct name *names, const json_t *value, const char *what,
                   struct error *err)
{
    const char *text = json_string_value(value);
    for (const struct name *name = names; text && name->text; name++)
        if (!strcmp(name->text, text))
            return name->value;
    return error_set(err, ERR_USAGE, "\"%s\" must be a name such as %s", what, names->text);
}

/* A filter whose argument is absent would silently match everything, or nothing. */
static int require(const json_t *value, const char *what, struct error *err)
{
    return value ? 0 : error_set(err, ERR_USAGE, "\"%s\" is missing", what);
}

static int read_kind(const json_t *object, struct error *err)
{
    const char *type = json_string_value(json_object_get(object, "type"));
    if (!type)
        return require(NULL, "type", err);
    if (!strcmp(type, "FilterList"))
        return look_up(list_operators, MEMBER(object, "op"), err);
    if (!strcmp(type, "SkipFilter"))
        return STORE_FILTER_SKIP;
    if (!strcmp(type, "WhileMatchFilter"))
        return STORE_FILTER_WHILE;
    return store_filter_kind_named(slice_from(type), err);
}

static int read_test(struct filter_reader *in, const json_t *object, struct store_test *test)
{
    const json_t *comparator = json_object_get(object, "comparator");
    int op = look_up(operators, MEMBER(object, "op"), in->err);
    TRY(op);
    int kind =
        look_up(comparators, json_object_get(comparator, "type"), "comparator.type", in->err);
    if (kind == STORE_BIT_AND)
        kind = look_up(bit_operators, json_object_get(comparator, "op"), "comparator.op", in->err);
    TRY(kind);
    test->op = (enum store_operator)op;
    test->comparator = (enum store_comparator)kind;
    if (kind != STORE_NULL)
        TRY(require(MEMBER(comparator, "value"), in->err));
    if (kind == STORE_SUBSTRING || kind == STORE_REGEX)
        return json_get_text(MEMBER(comparator, "value"), in->arena, &test->constant, in->err);
    return json_get_bytes(MEMBER(comparator, "value"), in->arena, &test->constant, in->err);
}

static int read_filter(struct filter_reader *in, const json_t *object, struct store_filter *filter);

static int read_operands(struct filter_reader *in, const json_t *list, struct store_filter *filter)
{
    filter->count = json_item_count(list);
    if ((in->operands += filter->count) > STORE_FILTER_MAX_NODES)
        return error_set(in->err, ERR_LIMIT, "it has over %d terms", STORE_FILTER_MAX_NODES);
    struct store_filter *operands = arena_calloc(in->arena, filter->count, sizeof *operands);
    filter->operands = operands;
    for (size_t i = 0; i < filter->count; i++)
        TRY(read_filter(in, json_item(list, i), &operands[i]));
    return 0;
}

static int read_prefixes(struct filter_reader *in, const json_t *list, struct store_filter *filter)
{
    TRY(require(list, "prefixes", in->err));
    filter->count = json_item_count(list);
    struct slice *prefixes = arena_calloc(in->arena, filter->count, sizeof *prefixes);
    filter->prefixes = prefixes;
    for (size_t i = 0; i < filter->count; i++)
        TRY(json_get_bytes(json_item(list, i), "prefixes", in->arena, &prefixes[i], in->err));
    return 0;
}

static int read_timestamps(struct filter_reader *in, const json_t *list,
                           struct store_filter *filter)
{
    TRY(require(list, "timestamps", in->err));
    filter->count = json_item_count(list);
    int64_t *timestamps = arena_calloc(in->arena, filter->count, sizeof *timestamps);
    filter->timestamps = timestamps;
    for (size_t i = 0; i < filter->count; i++)
        TRY(json_get_number(json_item(list, i), "timestamps", &timestamps[i], in->err));
    return 0;
}

static int read_column_test(struct filter_reader *in, const json_t *object,
                            struct store_filter *filter)
{
    bool latest_only = true;
    TRY(require(MEMBER(object, "family"), in->err));
    TRY(json_get_bytes(MEMBER(object, "family"), in->arena, &filter->family, in->err));
    TRY(json_get_bytes(MEMBER(object, "qualifier"), in->arena, &filter->qualifier, in->err));
    TRY(json_get_flag(MEMBER(object, "ifMissing"), &filter->drop_if_missing, in->err));
    TRY(json_get_flag(MEMBER(object, "latestVersion"), &latest_only, in->err));
    TRY(json_get_flag(MEMBER(object, "dropDependentColumn"), &filter->drop_column, in->err));
    filter->any_version = !latest_only;
    if (filter->kind == STORE_FILTER_DEPENDENT_COLUMN && !json_object_get(object, "comparator"))
        return 0;
    return read_test(in, object, &filter->test);
}

static int read_column_range(struct filter_reader *in, const json_t *object,
                             struct store_filter *filter)
{
    TRY(json_get_bytes(MEMBER(object, "minColumn"), in->arena, &filter->min.qualifier, in->err));
    TRY(json_get_bytes(MEMBER(object, "maxColumn"), in->arena, &filter->max.qualifier, in->err));
    TRY(json_get_flag(MEMBER(object, "minColumnInclusive"), &filter->min.inclusive, in->err));
    return json_get_flag(MEMBER(object, "maxColumnInclusive"), &filter->max.inclusive, in->err);
}

static int read_value(struct filter_reader *in, const json_t *object, struct slice *out)
{
    TRY(require(MEMBER(object, "value"), in->err));
    return json_get_bytes(MEMBER(object, "value"), in->arena, out, in->err);
}

static int read_limit(struct filter_reader *in, const json_t *object, const char *name,
                      struct store_filter *filter)
{
    TRY(require(MEMBER(object, name), in->err));
    return json_get_number(MEMBER(object, name), &filter->limit, in->err);
}

/* jansson bounds the depth of this recursion, and the store then applies its own limit. */
static int read_filter(struct filter_reader *in, const json_t *object, struct store_filter *filter)
{
    int kind = read_kind(object, in->err);
    TRY(kind);
    filter->kind = (enum store_filter_kind)kind;
    switch (filter->kind) {
    case STORE_FILTER_AND:
    case STORE_FILTER_OR:
    case STORE_FILTER_SKIP:
    case STORE_FILTER_WHILE:
        return read_operands(in, json_object_get(object, "filters"), filter);
    case STORE_FILTER_ROW:
    case STORE_FILTER_FAMILY:
    case STORE_FILTER_QUALIFIER:
    case STORE_FILTER_VALUE:
        return read_test(in, object, &filter->test);
    case STORE_FILTER_PREFIX:
    case STORE_FILTER_INCLUSIVE_STOP:
        return read_value(in, object, &filter->row);
    case STORE_FILTER_COLUMN_PREFIX:
        return read_value(in, object, &filter->qualifier);
    case STORE_FILTER_PAGE:
        return read_limit(in, object, "value", filter);
    case STORE_FILTER_COLUMN_COUNT_GET:
        return read_limit(in, object, "limit", filter);
    case STORE_FILTER_COLUMN_PAGINATION:
        TRY(read_limit(in, object, "limit", filter));
        return json_get_number(MEMBER(object, "offset"), &filter->offset, in->err);
    case STORE_FILTER_MULTIPLE_COLUMN_PREFIX:
        return read_prefixes(in, json_object_get(object, "prefixes"), filter);
    case STORE_FILTER_TIMESTAMPS:
        return read_timestamps(in, json_object_get(object, "timestamps"), filter);
    case STORE_FILTER_COLUMN_RANGE:
        return read_column_range(in, object, filter);
    case STORE_FILTER_FIRST_KEY_ONLY:
    case STORE_FILTER_KEY_ONLY:
        return 0;
    default:
        return read_column_test(in, object, filter);
    }
}

static int read_root(const json_t *root, void *context, struct error *err)
{
    struct filter_reader *in = context;
    in->err = err;
    return read_filter(in, root, in->root);
}

int rest_parse_filter(struct slice text, struct arena *arena, const struct store_filter **out,
                      struct error *err)
{
    if (!slice_starts_with(slice_trim(text), SLICE("{")))
        return store_filter_parse(text, arena, out, err);
    struct filter_reader in = { arena, .root = arena_calloc(arena, 1, sizeof *in.root) };
    *out = in.root;
    int rc = json_read(text, read_root, &in, err);
    return rc < 0 ? error_prefix(err, rc, "bad filter") : 0;
}
