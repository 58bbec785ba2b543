/* Every node judges a row's key, then its cells, and a verdict on the rest of the row stands until
 * the next row. AND shows a cell to its operands in order, up to the first that rejects it, so a
 * counting filter counts only what reached it. OR shows it to all of them.
 *
 * Some filters judge a whole row by cells that may come late in it. For those the row goes through
 * twice. The preview is a dry run of the same code, in which they take notes instead of rejecting;
 * so the evaluator never holds a row, however wide. */
#include "filter/evaluator.h"

#include <endian.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "filter/plan.h"

struct evaluator {
    struct filter_plan plan;
    bool previewing;
    bool row_kept;
    int64_t rows_kept;                  /* before the current one */
    const struct filter_node *key_only; /* a KeyOnlyFilter among those that kept the cell */
};

int evaluator_open(const struct store_filter *filter, bool reversed, struct evaluator **out,
                   struct error *err)
{
    struct evaluator *evaluator = xcalloc(1, sizeof *evaluator);
    int rc = filter_plan_init(&evaluator->plan, filter, reversed, err);
    if (rc < 0) {
        evaluator_close(evaluator);
        return rc;
    }
    *out = evaluator;
    return 0;
}

void evaluator_close(struct evaluator *evaluator)
{
    if (evaluator)
        filter_plan_release(&evaluator->plan);
    free(evaluator);
}

void evaluator_bounds(struct evaluator *evaluator, struct slice *low, struct slice *high)
{
    const struct filter_plan *plan = &evaluator->plan;
    *low = plan->root.low;
    *high = plan->root.high;
    if (plan->has_while)
        *(plan->reversed ? high : low) = (struct slice){ 0 };
}

/* Moves `key` in the read's direction to the nearest bound beyond which the node may accept a row.
 * Returns false if there is none. */
static bool approach(const struct filter_node *node, bool reversed, struct slice *key)
{
    bool below = slice_compare(*key, node->low) < 0;
    bool above = node->high.size && slice_compare(*key, node->high) >= 0;
    if (reversed ? below : above)
        return false;
    if (below || above) {
        *key = reversed ? node->high : node->low;
        return true;
    }
    bool is_or = node->filter.kind == STORE_FILTER_OR;
    struct slice from = *key;
    size_t open = 0;
    for (size_t i = 0; node->operands && i < node->filter.count; i++) {
        struct slice bound = from;
        if (!approach(&node->operands[i], reversed, &bound))
            continue;
        bool nearer = (slice_compare(bound, *key) < 0) != reversed;
        if (open++ == 0 || nearer == is_or)
            *key = bound;
    }
    return !node->operands || (is_or ? open > 0 : open == node->filter.count);
}

bool evaluator_jump(const struct evaluator *evaluator, struct slice row, struct slice *low,
                    struct slice *high)
{
    const struct filter_plan *plan = &evaluator->plan;
    struct slice bound = row;
    if (plan->has_while || !approach(&plan->root, plan->reversed, &bound) ||
        slice_equal(bound, row))
        return false;
    *low = *high = (struct slice){ 0 };
    *(plan->reversed ? high : low) = bound;
    return true;
}

bool evaluator_previews(const struct evaluator *evaluator)
{
    return evaluator->plan.previews;
}

/* What a node with operands makes of one more operand's verdict. */
static int combine(const struct filter_node *node, int so_far, int verdict)
{
    if (node->filter.kind == STORE_FILTER_WHILE && verdict != FILTER_KEEP)
        return FILTER_STOP;
    return node->filter.kind == STORE_FILTER_OR ? MIN(so_far, verdict) : MAX(so_far, verdict);
}

/* What `combine` starts from. */
static int neutral(const struct filter_node *node)
{
    return node->filter.kind == STORE_FILTER_OR ? FILTER_STOP : FILTER_KEEP;
}

/* ---- Row keys ---- */

static int judge_key(struct evaluator *self, struct filter_node *node, struct slice row,
                     struct error *err)
{
    if (node->rest_verdict == FILTER_STOP)
        return node->key_verdict = FILTER_STOP;

    int verdict = neutral(node);
    if (node->operands) {
        for (size_t i = 0; i < node->filter.count; i++) {
            int operand = judge_key(self, &node->operands[i], row, err);
            TRY(operand);
            verdict = combine(node, verdict, operand);
        }
    } else if (node->filter.kind == STORE_FILTER_ROW) {
        int accepted = matcher_accepts(&node->matcher, row, err);
        TRY(accepted);
        verdict = accepted ? FILTER_KEEP : FILTER_NEXT_ROW;
    } else if (node->filter.kind == STORE_FILTER_PAGE && self->rows_kept >= node->filter.limit) {
        verdict = FILTER_STOP;
    }
    node->columns = 0;
    node->found = node->matched = node->failed = false;
    node->timestamps.size = 0;
    return node->key_verdict = node->rest_verdict = verdict;
}

int evaluator_begin_row(struct evaluator *evaluator, struct slice row, struct error *err)
{
    evaluator->rows_kept += evaluator->row_kept;
    evaluator->row_kept = false;
    evaluator->previewing = evaluator->plan.previews;
    return judge_key(evaluator, &evaluator->plan.root, row, err);
}

/* ---- Cells ---- */

static int keep_if(int accepted)
{
    return accepted < 0 ? accepted : accepted ? FILTER_KEEP : FILTER_NEXT_CELL;
}

static bool is_its_column(const struct filter_node *node, const struct store_cell *cell)
{
    return slice_equal(cell->qualifier, node->filter.qualifier) &&
           slice_equal(cell->family, node->filter.family);
}

static bool has_a_prefix(const struct store_filter *filter, struct slice qualifier)
{
    for (size_t i = 0; i < filter->count; i++)
        if (slice_starts_with(qualifier, filter->prefixes[i]))
            return true;
    return false;
}

static bool in_range(const struct store_filter *filter, struct slice qualifier)
{
    const struct store_qualifier_bound *min = &filter->min;
    const struct store_qualifier_bound *max = &filter->max;
    return (!min->qualifier.size || slice_compare(qualifier, min->qualifier) >= !min->inclusive) &&
           (!max->qualifier.size || slice_compare(max->qualifier, qualifier) >= !max->inclusive);
}

static bool is_listed(int64_t timestamp, const void *timestamps, size_t count)
{
    return count && bsearch(&timestamp, timestamps, count, sizeof timestamp, filter_newest_first);
}

/* Keeps one version each of `limit` columns, after `offset` columns. */
static int count_columns(struct filter_node *node, const struct store_cell *cell, int past_limit)
{
    if (node->columns && slice_equal(cell->qualifier, buf_slice(&node->last_qualifier)) &&
        slice_equal(cell->family, buf_slice(&node->last_family)))
        return FILTER_NEXT_CELL;
    node->last_family.size = node->last_qualifier.size = 0;
    buf_add(&node->last_family, cell->family);
    buf_add(&node->last_qualifier, cell->qualifier);
    int64_t place = node->columns++ - node->filter.offset;
    return place < 0 ? FILTER_NEXT_CELL : place < node->filter.limit ? FILTER_KEEP : past_limit;
}

static int judge_by_column(const struct evaluator *self, struct filter_node *node,
                           const struct store_cell *cell, struct error *err)
{
    if (!is_its_column(node, cell))
        return FILTER_KEEP;
    if (!self->previewing)
        return keep_if(node->filter.kind != STORE_FILTER_SINGLE_COLUMN_VALUE_EXCLUDE);
    if (!node->matched) {
        int accepted = matcher_accepts(&node->matcher, cell->value, err);
        TRY(accepted);
        node->found = true;
        node->matched = accepted;
    }
    return node->matched || node->filter.any_version ? FILTER_KEEP : FILTER_NEXT_ROW;
}

static int judge_dependent(const struct evaluator *self, struct filter_node *node,
                           const struct store_cell *cell, struct error *err)
{
    if (!is_its_column(node, cell))
        return keep_if(self->previewing || is_listed(cell->timestamp, node->timestamps.data,
                                                     node->timestamps.size / sizeof(int64_t)));
    int accepted = node->filter.test.op ? matcher_accepts(&node->matcher, cell->value, err) : 1;
    TRY(accepted);
    if (accepted && self->previewing)
        write_i64(&node->timestamps, cell->timestamp);
    return keep_if(accepted && !node->filter.drop_column);
}

static int judge_cell(struct evaluator *self, struct filter_node *node,
                      const struct store_cell *cell, struct error *err);

static int judge_by_operands(struct evaluator *self, struct filter_node *node,
                             const struct store_cell *cell, struct error *err)
{
    int verdict = neutral(node);
    for (size_t i = 0; i < node->filter.count; i++) {
        const struct filter_node *key_only = self->key_only;
        int operand = judge_cell(self, &node->operands[i], cell, err);
        TRY(operand);
        verdict = combine(node, verdict, operand);
        if (operand == FILTER_KEEP)
            continue;
        self->key_only = key_only;
        node->failed = true;
        if (node->filter.kind != STORE_FILTER_OR)
            break;
    }
    return verdict;
}

static int judge_by_kind(struct evaluator *self, struct filter_node *node,
                         const struct store_cell *cell, struct error *err)
{
    const struct store_filter *filter = &node->filter;
    switch (filter->kind) {
    case STORE_FILTER_FAMILY:
        return keep_if(matcher_accepts(&node->matcher, cell->family, err));
    case STORE_FILTER_QUALIFIER:
        return keep_if(matcher_accepts(&node->matcher, cell->qualifier, err));
    case STORE_FILTER_VALUE:
        return keep_if(matcher_accepts(&node->matcher, cell->value, err));
    case STORE_FILTER_COLUMN_VALUE:
        return keep_if(is_its_column(node, cell) ? matcher_accepts(&node->matcher, cell->value, err)
                                                 : 0);
    case STORE_FILTER_MULTIPLE_COLUMN_PREFIX:
        return keep_if(has_a_prefix(filter, cell->qualifier));
    case STORE_FILTER_COLUMN_RANGE:
        return keep_if(in_range(filter, cell->qualifier));
    case STORE_FILTER_TIMESTAMPS:
        return keep_if(is_listed(cell->timestamp, filter->timestamps, filter->count));
    case STORE_FILTER_COLUMN_PAGINATION:
        return count_columns(node, cell, FILTER_NEXT_ROW);
    case STORE_FILTER_COLUMN_COUNT_GET:
        return count_columns(node, cell, FILTER_STOP);
    case STORE_FILTER_FIRST_KEY_ONLY:
        node->rest_verdict = FILTER_NEXT_ROW;
        return FILTER_KEEP;
    case STORE_FILTER_KEY_ONLY:
        self->key_only = node;
        return FILTER_KEEP;
    case STORE_FILTER_SINGLE_COLUMN_VALUE:
    case STORE_FILTER_SINGLE_COLUMN_VALUE_EXCLUDE:
        return judge_by_column(self, node, cell, err);
    case STORE_FILTER_DEPENDENT_COLUMN:
        return judge_dependent(self, node, cell, err);
    default:
        return node->operands ? judge_by_operands(self, node, cell, err) : FILTER_KEEP;
    }
}

static int judge_cell(struct evaluator *self, struct filter_node *node,
                      const struct store_cell *cell, struct error *err)
{
    if (node->rest_verdict != FILTER_KEEP)
        return node->rest_verdict;
    int verdict = judge_by_kind(self, node, cell, err);
    if (verdict >= FILTER_NEXT_ROW)
        node->rest_verdict = verdict;
    return verdict;
}

int evaluator_cell(struct evaluator *evaluator, struct store_cell *cell, struct arena *arena,
                   struct error *err)
{
    evaluator->key_only = NULL;
    int verdict = judge_cell(evaluator, &evaluator->plan.root, cell, err);
    if (verdict != FILTER_KEEP)
        return verdict;
    evaluator->row_kept = true;
    if (evaluator->key_only && evaluator->key_only->filter.length_as_value) {
        uint32_t length = htobe32((uint32_t)cell->value.size);
        cell->value = arena_copy(arena, slice_of(&length, sizeof length));
    } else if (evaluator->key_only) {
        cell->value.size = 0;
    }
    return FILTER_KEEP;
}

/* ---- The preview ---- */

int evaluator_preview(struct evaluator *evaluator, const struct store_cell *cell, struct error *err)
{
    TRY(judge_cell(evaluator, &evaluator->plan.root, cell, err));
    return 0;
}

static bool rejects_row(const struct filter_node *node)
{
    switch (node->filter.kind) {
    case STORE_FILTER_SKIP:
        return node->failed;
    case STORE_FILTER_SINGLE_COLUMN_VALUE:
    case STORE_FILTER_SINGLE_COLUMN_VALUE_EXCLUDE:
        return node->found ? !node->matched : node->filter.drop_if_missing;
    default:
        return false;
    }
}

/* Turns the preview's notes into a verdict on the row, and forgets the rest of the dry run. */
static int conclude(struct filter_node *node)
{
    int verdict = neutral(node);
    for (size_t i = 0; node->operands && i < node->filter.count; i++)
        verdict = combine(node, verdict, conclude(&node->operands[i]));
    if (rejects_row(node))
        verdict = MAX(verdict, FILTER_NEXT_ROW);
    node->columns = 0;
    return node->rest_verdict = MAX(verdict, node->key_verdict);
}

int evaluator_end_preview(struct evaluator *evaluator)
{
    evaluator->previewing = false;
    return conclude(&evaluator->plan.root);
}
