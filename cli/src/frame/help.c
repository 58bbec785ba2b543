#include "frame/help.h"

#include <stdio.h>

enum { LINE_WIDTH = 80, COMMAND_WIDTH = 15, OPTION_WIDTH = 26 };

/* Fills lines from column `indent`, where the cursor is. Line breaks in `text` are kept. */
static void print_wrapped(const char *text, size_t indent)
{
    size_t column = indent;
    while (*text) {
        size_t gap = strspn(text, " ");
        size_t length = strcspn(text + gap, " \n");
        if (*text == '\n' || (column > indent && column + gap + length > LINE_WIDTH)) {
            printf("\n%*s", (int)indent, "");
            column = indent;
            text += *text == '\n' ? 1 : gap;
            continue;
        }
        fwrite(text, 1, gap + length, stdout);
        column += gap + length;
        text += gap + length;
    }
    putchar('\n');
}

static void print_item(const char *term, const char *meaning, int width)
{
    int used = printf("  %s", term);
    if (used + 2 > width) {
        putchar('\n');
        used = 0;
    }
    printf("%*s", width - used, "");
    print_wrapped(meaning ? meaning : "", (size_t)width);
}

static const char *term_of(const struct param *param, struct arena *arena)
{
    if (param->positional)
        return arena_printf(arena, "%s%s", param->value, param->repeated ? "..." : "");
    const char *letter = param->letter ? arena_printf(arena, "-%c, ", param->letter) : "";
    if (param->type == PARAM_FLAG)
        return arena_printf(arena, "%s--%s", letter, param->name);
    return arena_printf(arena, "%s--%s %s", letter, param->name, param->value);
}

static void print_params(const struct args *args, bool positional)
{
    const char *heading = positional ? "\nArguments:\n" : "\nOptions:\n";
    for (const struct param *param = NULL; (param = args_next_param(args, param));) {
        if (param->positional != positional)
            continue;
        fputs(heading, stdout);
        heading = "";
        const char *help = param->help;
        if (param->fallback)
            help = arena_printf(args->arena, "%s (default: %s)", help, param->fallback);
        print_item(term_of(param, args->arena), help, OPTION_WIDTH);
    }
}

static void print_usage(const char *title, const struct cli_command *command,
                        const struct args *args)
{
    printf("Usage: %s%s", title, command->subcommands ? " COMMAND" : "");
    for (const struct param *param = NULL; (param = args_next_param(args, param));) {
        if (param->required)
            printf(" %s", term_of(param, args->arena));
        else if (param->positional)
            printf(" [%s]", term_of(param, args->arena));
    }
    puts(" [OPTIONS]");
}

void cli_print_help(const char *title, const struct cli_command *command, const char *summary,
                    const struct args *args)
{
    print_usage(title, command, args);
    printf("\n%s.\n", summary);
    if (command->description) {
        putchar('\n');
        print_wrapped(command->description, 0);
    }
    if (command->subcommands) {
        puts("\nCommands:");
        for (const struct cli_command *sub = command->subcommands; sub->name; sub++)
            print_item(sub->name, sub->summary, COMMAND_WIDTH);
    }
    print_params(args, true);
    print_params(args, false);
    if (command->examples) {
        puts("\nExamples:");
        for (struct slice rest = slice_from(command->examples); rest.size;) {
            struct slice line = slice_cut(&rest, '\n');
            printf("  %.*s\n", SLICE_ARGS(line));
        }
    }
}

void cli_print_overview(const struct cli_entry *catalog, const struct args *args)
{
    puts("Usage: isobar COMMAND [ARGUMENTS] [OPTIONS]\n\n"
         "Isobar turns the files that weather agencies publish into a cleaned, aggregated,\n"
         "searchable archive.");
    const char *section = NULL;
    for (const struct cli_entry *entry = catalog; entry->name; entry++) {
        if (entry->section != section)
            printf("\n%s:\n", entry->section);
        section = entry->section;
        print_item(entry->name, entry->summary, COMMAND_WIDTH);
    }
    print_params(args, false);
    print_item("--version", "Show the version", OPTION_WIDTH);
    puts("\n'isobar COMMAND --help' describes a command. To try it all on made-up data:\n"
         "  isobar sample > sample.csv && isobar load sample.csv && isobar serve");
}
