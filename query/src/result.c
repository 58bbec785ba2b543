#include "query/result.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

struct query_cell query_real(double number, int decimals)
{
    for (; decimals >= 0 && isfinite(number); decimals--) {
        double digits = round(number * (double)decimal_powers[decimals]);
        if (fabs(digits) < 1e18)
            return query_decimal((struct decimal){ (int64_t)digits, decimals });
    }
    return QUERY_NO_CELL;
}

void query_table(struct query_result *result, const char *name, const char *title,
                 const struct query_column *columns, size_t count)
{
    struct query_column *copy = ARENA_ARRAY(result->arena, struct query_column, count);
    memcpy(copy, columns, count * sizeof *copy);
    struct query_table *table = arena_alloc(result->arena, sizeof *table);
    *table = (struct query_table){ name, title, copy, count };
    result->sink->table(result->sink, table);
}

static void add_remark(struct query_result *result, const char *name, const char *format,
                       va_list arguments)
{
    struct query_remark *remark = arena_alloc(result->arena, sizeof *remark);
    *remark = (struct query_remark){ name, arena_vprintf(result->arena, format, arguments), NULL };
    *(result->remarks ? &result->last_remark->next : &result->remarks) = remark;
    result->last_remark = remark;
}

void query_rule(struct query_result *result, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_remark(result, name, format, arguments);
    va_end(arguments);
}

void query_note(struct query_result *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_remark(result, NULL, format, arguments);
    va_end(arguments);
}
