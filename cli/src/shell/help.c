/* The catalogue of commands, and the two that concern the shell itself. */
#include "base/suggest.h"
#include "shell/arguments.h"

int shell_find_command(const char *name, const struct shell_command **out, struct error *err)
{
    struct suggestion near = { .typed = slice_from(name) };
    for (const struct shell_group *group = shell_groups; group->title; group++) {
        for (*out = group->commands; (*out)->name; ++*out) {
            if (!strcmp((*out)->name, name))
                return 0;
        }
    }
    for (const struct shell_group *group = shell_groups; group->title; group++)
        for (const struct shell_command *command = group->commands; command->name; command++)
            suggest_consider(&near, command->name);
    if (near.best)
        return error_set(err, ERR_NOT_FOUND, "Unknown command %s; did you mean %s?", name,
                         near.best);
    return error_set(err, ERR_NOT_FOUND, "Unknown command %s; help lists them", name);
}

static int help(struct shell *shell, struct error *err)
{
    const struct shell_command *command;
    if (shell->argument) {
        const char *name;
        TRY(take_only_name(shell, "The command", &name, err));
        TRY(shell_find_command(name, &command, err));
        printf("%s %s\n  %s.\n%s", command->name, command->arguments, command->summary,
               command->details ? command->details : "");
        return 0;
    }
    for (const struct shell_group *group = shell_groups; group->title; group++) {
        printf("%s:\n", group->title);
        for (command = group->commands; command->name; command++)
            printf("  %-22s %s\n", command->name, command->summary);
    }
    puts("\nQuote names and put commas between arguments; \"\\x00\" in double quotes is a byte.\n"
         "For example:  scan 'observations', {ROWPREFIXFILTER => '83936#1961-01', LIMIT => 3}\n"
         "help 'scan' tells more about a command.");
    return 0;
}

static int leave(struct shell *shell, struct error *err)
{
    TRY(take_end(shell, err));
    shell->done = true;
    return 0;
}

static const struct shell_command own_commands[] = {
    { "help", help, "['command']", "List the commands, or explain one", .silent = true },
    { "exit", leave, "", "Leave the shell", .silent = true },
    { "quit", leave, "", "The same", .silent = true },
    { 0 },
};

const struct shell_group shell_groups[] = {
    { "Tables", shell_table_commands },  { "Reading", shell_read_commands },
    { "Writing", shell_write_commands }, { "Regions and snapshots", shell_upkeep_commands },
    { "The shell", own_commands },       { 0 },
};
