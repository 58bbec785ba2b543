#include "filter/plan.h"

#include <stdlib.h>

#include "store/read.h"

int filter_check_size(int depth, size_t nodes, struct error *err)
{
    if (depth > STORE_FILTER_MAX_DEPTH)
        return error_set(err, ERR_LIMIT, "it is nested past the limit of %d levels",
                         STORE_FILTER_MAX_DEPTH);
    if (nodes > STORE_FILTER_MAX_NODES)
        return error_set(err, ERR_LIMIT, "it is past the limit of %d terms",
                         STORE_FILTER_MAX_NODES);
    return 0;
}

int filter_newest_first(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a;
    int64_t second = *(const int64_t *)b;
    return (first < second) - (first > second);
}

/* ---- Row bounds ---- */

/* The keys that compare equal are [constant, end). */
static struct slice end_of_equals(const struct store_test *test, struct arena *arena)
{
    if (test->comparator == STORE_BINARY)
        return slice_of(arena_copy(arena, test->constant).data, test->constant.size + 1);
    return store_prefix_end(test->constant, arena_alloc(arena, test->constant.size + 1));
}

static void bound_by_test(struct filter_node *node, struct arena *arena)
{
    const struct store_test *test = &node->matcher.test;
    if (test->comparator > STORE_BINARY_PREFIX)
        return;
    struct slice end = end_of_equals(test, arena);
    if (!(test->op & STORE_LESS))
        node->low = test->op & STORE_EQUAL ? test->constant : end;
    if (!(test->op & STORE_GREATER))
        node->high = test->op & STORE_EQUAL ? end : test->constant;
}

static bool ends_before(struct slice high, struct slice other_high)
{
    return high.size && (!other_high.size || slice_compare(high, other_high) < 0);
}

/* OR spans its operands' ranges. The others keep what those have in common. */
static void bound_by_operands(struct filter_node *node)
{
    bool narrows = node->filter.kind != STORE_FILTER_OR;
    for (size_t i = 0; i < node->filter.count; i++) {
        const struct filter_node *operand = &node->operands[i];
        if (i == 0 || (slice_compare(operand->low, node->low) > 0) == narrows)
            node->low = operand->low;
        if (i == 0 || ends_before(operand->high, node->high) == narrows)
            node->high = operand->high;
    }
}

/* ---- Compiling ---- */

static struct store_filter expand(const struct store_filter *filter, bool reversed)
{
    switch (filter->kind) {
    case STORE_FILTER_PREFIX:
        return (struct store_filter){ .kind = STORE_FILTER_ROW,
                                      .test = { STORE_EQUAL, STORE_BINARY_PREFIX, filter->row } };
    case STORE_FILTER_INCLUSIVE_STOP:
        return (
            struct store_filter){ .kind = STORE_FILTER_ROW,
                                  .test = { reversed ? STORE_GREATER_OR_EQUAL : STORE_LESS_OR_EQUAL,
                                            STORE_BINARY, filter->row } };
    case STORE_FILTER_COLUMN_PREFIX:
        return (
            struct store_filter){ .kind = STORE_FILTER_QUALIFIER,
                                  .test = { STORE_EQUAL, STORE_BINARY_PREFIX, filter->qualifier } };
    default:
        return *filter;
    }
}

static void copy_arguments(struct store_filter *filter, struct arena *arena)
{
    filter->family = arena_copy(arena, filter->family);
    filter->qualifier = arena_copy(arena, filter->qualifier);
    filter->min.qualifier = arena_copy(arena, filter->min.qualifier);
    filter->max.qualifier = arena_copy(arena, filter->max.qualifier);
    if (filter->kind == STORE_FILTER_MULTIPLE_COLUMN_PREFIX) {
        struct slice *prefixes = ARENA_ARRAY(arena, struct slice, filter->count);
        for (size_t i = 0; i < filter->count; i++)
            prefixes[i] = arena_copy(arena, filter->prefixes[i]);
        filter->prefixes = prefixes;
    } else if (filter->kind == STORE_FILTER_TIMESTAMPS) {
        int64_t *timestamps = ARENA_ARRAY(arena, int64_t, filter->count);
        for (size_t i = 0; i < filter->count; i++)
            timestamps[i] = filter->timestamps[i];
        qsort(timestamps, filter->count, sizeof *timestamps, filter_newest_first);
        filter->timestamps = timestamps;
    }
}

static int check_arguments(const struct store_filter *filter, struct error *err)
{
    if (filter->kind >= STORE_FILTER_KINDS || filter->test.comparator > STORE_NULL)
        return error_set(err, ERR_USAGE, "its kind or comparator is unknown");
    if (filter->limit < 0 || filter->offset < 0)
        return error_set(err, ERR_USAGE, "a limit or an offset is negative");
    if ((filter->kind == STORE_FILTER_SKIP || filter->kind == STORE_FILTER_WHILE) &&
        filter->count != 1)
        return error_set(err, ERR_USAGE, "SKIP and WHILE take one operand");
    if (filter->kind <= STORE_FILTER_OR && !filter->count)
        return error_set(err, ERR_USAGE, "AND and OR need an operand");
    return 0;
}

static bool needs_preview(enum store_filter_kind kind)
{
    return kind == STORE_FILTER_SKIP || kind == STORE_FILTER_SINGLE_COLUMN_VALUE ||
           kind == STORE_FILTER_SINGLE_COLUMN_VALUE_EXCLUDE ||
           kind == STORE_FILTER_DEPENDENT_COLUMN;
}

static int compile(struct filter_plan *plan, const struct store_filter *source, int depth,
                   struct filter_node *node, struct error *err)
{
    TRY(check_arguments(source, err));
    TRY(filter_check_size(depth, plan->node_count += source->count, err));
    node->filter = expand(source, plan->reversed);
    copy_arguments(&node->filter, &plan->arena);
    TRY(matcher_init(&node->matcher, node->filter.test, &plan->arena, err));
    plan->previews |= needs_preview(source->kind);
    plan->has_while |= source->kind == STORE_FILTER_WHILE;

    if (node->filter.kind == STORE_FILTER_ROW)
        bound_by_test(node, &plan->arena);
    if (source->kind > STORE_FILTER_WHILE)
        return 0;
    node->operands = arena_calloc(&plan->arena, source->count, sizeof *node->operands);
    for (size_t i = 0; i < source->count; i++)
        TRY(compile(plan, &source->operands[i], depth + 1, &node->operands[i], err));
    bound_by_operands(node);
    return 0;
}

int filter_plan_init(struct filter_plan *plan, const struct store_filter *filter, bool reversed,
                     struct error *err)
{
    *plan = (struct filter_plan){ .reversed = reversed };
    int rc = compile(plan, filter, 0, &plan->root, err);
    return rc < 0 ? error_prefix(err, rc, "bad filter") : 0;
}

static void release_node(struct filter_node *node)
{
    for (size_t i = 0; node->operands && i < node->filter.count; i++)
        release_node(&node->operands[i]);
    matcher_release(&node->matcher);
    buf_release(&node->last_family);
    buf_release(&node->last_qualifier);
    buf_release(&node->timestamps);
}

void filter_plan_release(struct filter_plan *plan)
{
    release_node(&plan->root);
    arena_release(&plan->arena);
}
