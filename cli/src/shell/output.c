#include "shell/output.h"

#include <inttypes.h>

#include "shell/arguments.h"

enum { LEFT_COLUMN_WIDTH = 32 };

void output_next_column(struct shell *shell)
{
    do
        buf_add_char(&shell->line, ' ');
    while (shell->pads_columns && shell->line.size < LEFT_COLUMN_WIDTH);
}

void output_line(struct shell *shell)
{
    buf_add_char(&shell->line, '\n');
    fwrite_unlocked(shell->line.data, 1, shell->line.size, stdout);
    shell->line.size = 0;
}

void output_heading(struct shell *shell, const char *left, const char *right)
{
    buf_printf(&shell->line, "%s ", left);
    output_next_column(shell);
    buf_add_text(&shell->line, right);
    output_line(shell);
}

void output_row_count(uint64_t rows)
{
    printf("%" PRIu64 " row(s)\n", rows);
}

int output_check(struct error *err)
{
    if (ferror_unlocked(stdout))
        return error_set(err, ERR_IO, "Cannot write the output");
    return shell_interrupted ? error_set(err, ERR_REFUSED, "Interrupted") : 0;
}

int name_list_begin(struct shell *shell, const char *heading, struct name_list *list,
                    struct error *err)
{
    const char *pattern = ".*";
    if (shell->argument)
        TRY(take_only_name(shell, "The pattern", &pattern, err));
    if (regcomp(&list->pattern, arena_printf(&shell->arena, "^(%s)$", pattern),
                REG_EXTENDED | REG_NOSUB))
        return error_set(err, ERR_USAGE, "'%s' is not a regular expression", pattern);
    list->count = 0;
    puts(heading);
    return 0;
}

bool name_list_admits(struct name_list *list, const char *name)
{
    bool admitted = regexec(&list->pattern, name, 0, NULL, 0) == 0;
    list->count += admitted;
    return admitted;
}

void name_list_end(struct name_list *list)
{
    output_row_count(list->count);
    regfree(&list->pattern);
}
