/* Reads format files. Each key is a row in a table, which says where its value goes. */
#include "format/definition.h"

#include <stdlib.h>

#include "base/memory.h"
#include "format/names.h"
#include "format/unit.h"
#include "settings.h"

const char *const wx_day_rule_names[WX_RULE_COUNT] = {
    [WX_RULE_NONE] = "none",         [WX_RULE_INMET] = "inmet",
    [WX_RULE_HOURLY] = "hourly",     [WX_RULE_HOUR_ENDING] = "hour_ending",
    [WX_RULE_SYNOPTIC] = "synoptic", [WX_RULE_REGULAR] = "regular",
};

static const char *const role_names[ROLE_COUNT] = {
    "name",  "latitude", "longitude", "altitude", "station", "date",  "year",
    "month", "day",      "hour",      "minute",   "element", "value", "utc_offset",
};
static const char *const no_yes[] = { "no", "yes" };
static const char *const rows_names[] = { "days", "times", "either", "stations" };
static const char *const order_names[] = { "unstated", "dmy", "mdy" };
static const char *const units_names[] = { "fixed", "optional", "required" };

enum key_kind { TEXT, NUMBER, TEXTS, PATTERNS, CHOICE, EXPRESSION };

struct key {
    const char *name;
    size_t offset;
    enum key_kind kind;
    int choice_count;
    const char *const *choices;
};

#define KEY(type, name, member, kind)                      \
    {                                                      \
        name, offsetof(struct type, member), kind, 0, NULL \
    }
#define CHOICE_KEY(type, member, names)                                        \
    {                                                                          \
#member, offsetof(struct type, member), CHOICE, COUNT_OF(names), names \
    }

static const struct key format_keys[] = {
    KEY(format, "agency", agency, TEXT),
    KEY(format, "clock", clock, TEXT),
    CHOICE_KEY(format, rows, rows_names),
    CHOICE_KEY(format, day_rule, wx_day_rule_names),
    CHOICE_KEY(format, date_order, order_names),
    CHOICE_KEY(format, units, units_names),
    CHOICE_KEY(format, numeric_ids, no_yes),
    KEY(format, "unless", unless, PATTERNS),
    KEY(format, "monthly", monthly, PATTERNS),
    KEY(format, "fused", fused, TEXT),
    KEY(format, "header", header, TEXTS),
    KEY(format, "row_pattern", row_pattern, EXPRESSION),
    KEY(format, "id_digits", id_digits, NUMBER),
    KEY(format, "id_in_name", id_in_name, TEXT),
    KEY(format, "id_in_file_name", id_in_file_name, EXPRESSION),
    { 0 },
};

static const struct key variable_keys[] = {
    KEY(variable_definition, "column", columns, PATTERNS),
    KEY(variable_definition, "unit", unit, TEXT),
    KEY(variable_definition, "missing", missing, TEXTS),
    KEY(variable_definition, "trace", trace, TEXTS),
    KEY(variable_definition, "calm", calm, TEXTS),
    KEY(variable_definition, "add_1000_below", add_1000_below, NUMBER),
    KEY(variable_definition, "flag", flag_columns, PATTERNS),
    KEY(variable_definition, "flag_missing", flags[FLAG_MISSING], TEXTS),
    KEY(variable_definition, "flag_failed", flags[FLAG_FAILED], TEXTS),
    KEY(variable_definition, "flag_suspect", flags[FLAG_SUSPECT], TEXTS),
    KEY(variable_definition, "flag_trace", flags[FLAG_TRACE], TEXTS),
    CHOICE_KEY(variable_definition, needs_flag, no_yes),
    { 0 },
};

struct draft {
    struct format *format;
    struct arena *arena;
};

int list_match(struct list patterns, const char *name)
{
    for (int i = 0; i < patterns.count; i++)
        if (name_matches(patterns.items[i], name))
            return i;
    return -1;
}

/* Adds the items of "a | b | c". */
static void list_extend(struct list *list, const char *value, bool fold, struct arena *arena)
{
    size_t most = (size_t)list->count + 1;
    for (const char *c = value; *c; c++)
        most += *c == '|';
    const char **items = ARENA_ARRAY(arena, const char *, most);
    for (int i = 0; i < list->count; i++)
        items[i] = list->items[i];
    list->items = items;
    for (struct slice rest = slice_from(value); rest.size;) {
        struct slice item = slice_trim(slice_cut(&rest, '|'));
        struct name pattern = pattern_of(item);
        items[list->count++] = arena_copy(arena, fold ? slice_from(pattern.text) : item).data;
    }
}

static int set_expression(regex_t **place, const char *value, struct arena *arena,
                          struct error *err)
{
    regex_t *expression = arena_alloc(arena, sizeof *expression);
    if (*place || regcomp(expression, value, REG_EXTENDED) != 0)
        return error_set(err, ERR_INPUT, "expected one POSIX extended regular expression");
    *place = expression;
    return 0;
}

static int set_key(const struct key *keys, void *object, const char *name, const char *value,
                   struct arena *arena, struct error *err)
{
    const struct key *key = keys;
    while (key->name && strcasecmp(key->name, name) != 0)
        key++;
    if (!key->name)
        return error_set(err, ERR_INPUT, "unknown key '%s'", name);

    void *place = (char *)object + key->offset;
    if (key->kind == NUMBER)
        TRY(setting_number(slice_from(value), &(wx_value){ 0 }, err));
    if (key->kind == TEXT || key->kind == NUMBER)
        *(const char **)place = arena_copy(arena, slice_from(value)).data;
    else if (key->kind == TEXTS || key->kind == PATTERNS)
        list_extend(place, value, key->kind == PATTERNS, arena);
    else if (key->kind == EXPRESSION)
        return set_expression(place, value, arena, err);
    else
        TRY(*(int *)place = setting_choice(value, key->choices, key->choice_count, err));
    return 0;
}

/* Sets a key of one variable, or of each if the section is [all]. */
static int set_variable_key(struct draft *draft, const char *section, const char *key,
                            const char *value, struct error *err)
{
    bool all = !strcmp(section, "all");
    int named = wx_variable_find(slice_from(section));
    if (!all && named < 0)
        return error_set(err, ERR_INPUT,
                         "[%s] is neither a variable nor one of format, columns, preamble and all",
                         section);
    for (int id = all ? 0 : named; id <= (all ? WX_VARIABLE_COUNT - 1 : named); id++) {
        struct variable_definition *variable = &draft->format->variables[id];
        TRY(set_key(variable_keys, variable, key, value, draft->arena, err));
        if (variable->flag_columns.count > MAX_FLAG_COLUMNS)
            return error_set(err, ERR_LIMIT, "a variable has at most two flag columns");
        if (variable->missing.count + variable->trace.count + variable->calm.count > MAX_SENTINELS)
            return error_set(err, ERR_LIMIT,
                             "a variable has at most %d values for missing, trace and calm",
                             MAX_SENTINELS);
        if (!strcasecmp(key, "unit"))
            TRY(conversion_find(slice_from(value), id, &(struct conversion){ 0 }, err));
    }
    return 0;
}

static int take_setting(void *context, const char *section, const char *key, const char *value,
                        struct error *err)
{
    struct draft *draft = context;
    struct format *format = draft->format;
    if (!strcmp(section, "columns") || !strcmp(section, "preamble")) {
        int role = setting_choice(key, role_names, ROLE_COUNT, err);
        TRY(role);
        struct list *lists = !strcmp(section, "columns") ? format->columns : format->preamble;
        list_extend(&lists[role], value, true, draft->arena);
        return 0;
    }
    if (strcmp(section, "format") != 0)
        return set_variable_key(draft, section, key, value, err);
    if (strcasecmp(key, "recognise") != 0)
        return set_key(format_keys, format, key, value, draft->arena, err);
    if (format->recogniser_count == MAX_RECOGNISERS)
        return error_set(err, ERR_LIMIT, "at most %d recognise keys", MAX_RECOGNISERS);
    list_extend(&format->recognisers[format->recogniser_count++], value, true, draft->arena);
    return 0;
}

static int check_complete(const struct format *format, struct error *err)
{
    const char *lack = NULL;
    bool has_variable = false;
    for (int id = 0; id < WX_VARIABLE_COUNT; id++)
        has_variable |= format->variables[id].columns.count > 0;
    if (format->rows == ROWS_STATIONS)
        lack = format->columns[ROLE_STATION].count ? NULL : "[columns] station";
    else if (!format->columns[ROLE_DATE].count && !format->columns[ROLE_YEAR].count)
        lack = "[columns] date";
    else if (!has_variable)
        lack = "a variable's section with a column";
    if (!format->header.count != !format->row_pattern)
        lack = "both header and row_pattern, or neither";
    return lack ? error_set(err, ERR_INPUT, "%s: a format needs %s", format->name, lack) : 0;
}

int wx_formats_add(struct wx_formats *formats, const char *name, struct slice text,
                   struct error *err)
{
    struct format *format = arena_calloc(&formats->arena, 1, sizeof *format);
    format->name = arena_copy(&formats->arena, slice_from(name)).data;
    format->rows = ROWS_EITHER;
    ARRAY_RESERVE(formats->of, formats->capacity, formats->count + 1);
    formats->of[formats->count++] = format;
    TRY(settings_read(name, text, take_setting, &(struct draft){ format, &formats->arena }, err));
    TRY(check_complete(format, err));
    return (int)formats->count - 1;
}

int wx_formats_new(struct wx_formats **out, struct error *err)
{
    struct wx_formats *formats = xcalloc(1, sizeof *formats);
    for (const struct embedded_file *file = builtin_formats; file->name; file++) {
        struct slice file_name = slice_from(file->name);
        int rc =
            wx_formats_add(formats, arena_copy(&formats->arena, slice_cut(&file_name, '.')).data,
                           file->bytes, err);
        if (rc < 0) {
            wx_formats_free(formats);
            return rc;
        }
    }
    formats->builtin_count = formats->count;
    *out = formats;
    return 0;
}

void wx_formats_free(struct wx_formats *formats)
{
    if (!formats)
        return;
    for (size_t i = 0; i < formats->count; i++) {
        if (formats->of[i]->row_pattern)
            regfree(formats->of[i]->row_pattern);
        if (formats->of[i]->id_in_file_name)
            regfree(formats->of[i]->id_in_file_name);
    }
    arena_release(&formats->arena);
    free(formats->of);
    free(formats);
}

int wx_formats_find(const struct wx_formats *formats, const char *name, struct error *err)
{
    const char **names = xcalloc(formats->builtin_count, sizeof *names);
    for (size_t i = 0; i < formats->builtin_count; i++)
        names[i] = formats->of[i]->name;
    int index = setting_choice(name, names, (int)formats->builtin_count, err);
    free(names);
    return index;
}

const char *wx_format_name(const struct wx_formats *formats, int index)
{
    return formats->of[index]->name;
}
