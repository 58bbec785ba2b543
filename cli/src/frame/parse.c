#include "frame/parse.h"

#include <ctype.h>

/* "-" is stdin and "-5" a number. */
static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]);
}

static int find_option(const struct args *args, const char *word, const struct param **out,
                       struct error *err)
{
    if (word[1] == '-')
        return args_find(args, slice_of(word + 2, strcspn(word + 2, "=")), out, err);
    for (*out = NULL; (*out = args_next_param(args, *out));) {
        if ((*out)->letter == word[1] && !word[2])
            return 0;
    }
    return error_set(err, ERR_USAGE, "unknown option '%s'", word);
}

/* Returns how many words the option took. */
static int parse_option(struct args *args, char *const *words, struct error *err)
{
    const struct param *param;
    TRY(find_option(args, words[0], &param, err));
    const char *equals = strchr(words[0], '=');
    if (equals || param->type == PARAM_FLAG) {
        TRY(args_add(args, param, equals ? equals + 1 : NULL, err));
        return 1;
    }
    if (!words[1])
        return error_set(err, ERR_USAGE, "%s needs a value: %s", words[0], param->value);
    TRY(args_add(args, param, words[1], err));
    return 2;
}

static size_t required_after(const struct args *args, const struct param *param)
{
    size_t count = 0;
    while ((param = args_next_param(args, param)))
        count += param->positional && param->required;
    return count;
}

/* A repeated or optional parameter takes only what the required ones after it can spare. */
static int assign_arguments(struct args *args, const char **arguments, size_t count,
                            struct error *err)
{
    size_t used = 0;
    for (const struct param *param = NULL; (param = args_next_param(args, param));) {
        if (!param->positional)
            continue;
        size_t reserved = required_after(args, param);
        for (size_t taken = 0; used < count && (!taken || param->repeated); taken++) {
            if (count - used <= reserved && (taken || !param->required))
                break;
            TRY(args_add(args, param, arguments[used++], err));
        }
    }
    if (used < count)
        return error_set(err, ERR_USAGE, "unexpected argument '%s'", arguments[used]);
    return 0;
}

int cli_parse(struct args *args, char *const *words, struct error *err)
{
    size_t total = 0, count = 0;
    while (words[total])
        total++;
    const char **arguments = arena_calloc(args->arena, total + 1, sizeof *arguments);

    bool options_ended = false;
    while (*words) {
        int taken = 1;
        if (options_ended || !is_option(*words))
            arguments[count++] = *words;
        else if (!strcmp(*words, "--"))
            options_ended = true;
        else
            TRY(taken = parse_option(args, words, err));
        words += taken;
    }
    TRY(assign_arguments(args, arguments, count, err));
    return args_finish(args, err);
}

const char *cli_take_name(const struct args *args, char **words)
{
    while (*words && is_option(*words)) {
        const struct param *param;
        struct error unknown;
        bool has_value = find_option(args, *words, &param, &unknown) == 0 &&
                         param->type != PARAM_FLAG && !strchr(*words, '=') && words[1];
        words += has_value ? 2 : 1;
    }
    const char *name = *words;
    for (; *words; words++)
        words[0] = words[1];
    return name;
}

bool cli_mentions(char *const *words, const char *option)
{
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (!strcmp(*words, option))
            return true;
    }
    return false;
}
