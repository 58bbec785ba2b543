#include "shell/arguments.h"

#include <inttypes.h>

int value_text(const struct value *value, const char *what, struct slice *out, struct error *err)
{
    if (!value)
        return 0;
    if (value->type == VALUE_NIL || value->type > VALUE_STRING)
        return error_set(err, ERR_USAGE, "%s must be a string", what);
    *out = value->text;
    return 0;
}

int value_integer(const struct value *value, const char *what, int64_t least, int64_t *out,
                  struct error *err)
{
    if (!value)
        return 0;
    if (value->type != VALUE_INTEGER)
        return error_set(err, ERR_USAGE, "%s must be a 64-bit whole number", what);
    if (value->integer < least)
        return error_set(err, ERR_USAGE, "%s must be at least %" PRId64, what, least);
    *out = value->integer;
    return 0;
}

int value_boolean(const struct value *value, const char *what, bool *out, struct error *err)
{
    if (!value)
        return 0;
    *out = slice_equal(value->text, SLICE("true"));
    if (!*out && !slice_equal(value->text, SLICE("false")))
        return error_set(err, ERR_USAGE, "%s must be true or false", what);
    return 0;
}

int value_texts(const struct value *value, const char *what, struct arena *arena,
                struct slice **out, size_t *count, struct error *err)
{
    if (!value)
        return 0;
    bool is_list = value->type == VALUE_LIST;
    const struct value *item = is_list ? value->first : value;
    *count = is_list ? value->count : 1;
    *out = ARENA_ARRAY(arena, struct slice, *count);
    for (size_t i = 0; i < *count; i++, item = item->next)
        TRY(value_text(item, what, &(*out)[i], err));
    return 0;
}

struct value *hash_get(struct value *hash, const char *key)
{
    struct value *found = NULL;
    for (struct value *item = hash ? hash->first : NULL; item; item = item->next) {
        if (!strcmp(item->key, key)) {
            item->used = true;
            found = item;
        }
    }
    return found && found->type != VALUE_NIL ? found : NULL;
}

int hash_end(const struct value *hash, struct error *err)
{
    for (const struct value *item = hash ? hash->first : NULL; item; item = item->next)
        if (!item->used)
            return error_set(err, ERR_USAGE, "Unknown option %s", item->key);
    return 0;
}

struct value *take_if(struct shell *shell, enum value_type type)
{
    struct value *value = shell->argument;
    if (!value || value->type != type)
        return NULL;
    shell->argument = value->next;
    return value;
}

int take_text(struct shell *shell, const char *what, struct slice *out, struct error *err)
{
    if (!shell->argument)
        return error_set(err, ERR_USAGE, "%s is missing", what);
    return value_text(take_if(shell, shell->argument->type), what, out, err);
}

int take_name(struct shell *shell, const char *what, const char **out, struct error *err)
{
    struct slice name = SLICE("");
    TRY(take_text(shell, what, &name, err));
    *out = name.data;
    return strlen(name.data) == name.size ? 0 : error_set(err, ERR_USAGE, "%s holds a NUL", what);
}

int take_end(struct shell *shell, struct error *err)
{
    const struct value *extra = shell->argument;
    if (!extra)
        return 0;
    if (extra->type > VALUE_STRING)
        return error_set(err, ERR_USAGE, "Unexpected %s",
                         extra->type == VALUE_LIST ? "list" : "hash");
    return error_set(err, ERR_USAGE, "Unexpected argument '%.40s'", extra->text.data);
}

int take_only_name(struct shell *shell, const char *what, const char **out, struct error *err)
{
    TRY(take_name(shell, what, out, err));
    return take_end(shell, err);
}
