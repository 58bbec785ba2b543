#include "pages/subject.h"

#include "base/memory.h"
#include "pages/html.h"

int subject_choose(struct page *page, struct subject *out, struct error *err)
{
    static const enum wx_variable_id usual[] = { WX_MEAN_TEMP, WX_MAX_TEMP, WX_PRECIPITATION };
    enum wx_variable_id asked[WX_VARIABLE_COUNT];
    struct query_call call = { &page->args, .arena = page->arena };
    int count = query_arg_variables(&call, asked, err);
    TRY(count);
    TRY(query_station_variables(page->call->view, &page->station, QUERY_BY_MONTH, &out->choices,
                                err));
    for (size_t i = 0; i < COUNT_OF(usual) && !count; i++) {
        if (out->choices >> usual[i] & 1)
            asked[count++] = usual[i];
    }
    if (!count)
        asked[0] = out->choices ? (enum wx_variable_id)__builtin_ctz(out->choices) : usual[0];
    out->id = wx_variables[asked[0]].daily;
    out->variable = &wx_variables[out->id];
    return 0;
}

static bool has_blank(const struct answer_table *table, const char *columns)
{
    for (struct slice rest = slice_from(columns); rest.size;) {
        struct slice name = slice_cut(&rest, ',');
        for (size_t i = 0; i < table->head.column_count; i++) {
            bool wanted = slice_equal(name, slice_from(table->head.columns[i].name));
            for (size_t row = 0; wanted && row < table->row_count; row++) {
                if (table->rows[row][i].kind == QUERY_CELL_MISSING)
                    return true;
            }
        }
    }
    return false;
}

struct ask *subject_ask_with_base(struct page *page, const char *operation, const char *columns,
                                  void (*prepare)(struct ask *ask, const void *context),
                                  const void *context)
{
    enum { ENOUGH_YEARS = 10 };
    struct ask *standard = ask_about(page, operation), *whole = ask_about(page, operation);
    if (prepare) {
        prepare(standard, context);
        prepare(whole, context);
    }
    if (!ask_quietly(standard) || !has_blank(standard->tables, columns))
        return standard;

    int first = wx_date_of_day(page->station.first).year;
    int last = wx_date_of_day(page->station.last).year;
    ask_set(whole, "period", arena_printf(page->arena, "%d-%d", first, last));
    ask_set(whole, "min-years",
            arena_printf(page->arena, "%d", MIN(ENOUGH_YEARS, 1 + (last - first) / 4)));
    return whole;
}

void subject_show_base_notes(const struct ask *ask)
{
    const char *years = args_text(&ask->args, "min-years");
    if (years)
        html(ask->page,
             "<p class=\"note\">No standard period is complete enough, so these normals are from "
             "the whole record, and each rests on {text} or more years.</p>",
             years);
    for (const struct query_remark *each = ask->remarks; each; each = each->next) {
        bool said = years && slice_starts_with(slice_from(each->text), SLICE("Provisional"));
        if (!each->name && !said)
            html(ask->page, "<p class=\"note\">{text}</p>", each->text);
    }
}

const char *subject_date(struct page *page, wx_day day)
{
    char text[QUERY_TIME_BYTES];
    size_t bytes = query_time_print(wx_stamp_of(day, 0), QUERY_BY_DAY, text);
    return arena_copy(page->arena, slice_of(text, bytes)).data;
}

const char *subject_rule(const struct ask *ask, const char *name)
{
    for (const struct query_remark *each = ask->remarks; each; each = each->next) {
        if (each->name && !strcmp(each->name, name))
            return each->text;
    }
    return NULL;
}
