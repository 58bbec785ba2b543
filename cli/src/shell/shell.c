/* `isobar shell`: reads commands from a script or a terminal, and runs them. */
#include "shell/shell.h"

#include <unistd.h>

#include "base/clock.h"
#include "frame/command.h"
#include "query/schema.h"
#include "shell/lines.h"
#include "shell/terminal.h"

volatile sig_atomic_t shell_interrupted;

static int execute(struct shell *shell, struct statement *statement, struct error *err)
{
    const struct shell_command *command;
    TRY(shell_find_command(statement->name, &command, err));
    double start_s = clock_monotonic_s();
    if (command->reads)
        TRY(store_view_open(shell->store, &shell->view, err));
    shell->command = command;
    shell->argument = statement->arguments.first;
    int rc = command->run(shell, err);
    store_view_close(shell->view);
    shell->view = NULL;
    if (rc == 0 && !command->silent)
        printf("Took %.4f seconds\n", clock_monotonic_s() - start_s);
    return rc;
}

/* Reads and runs one command. */
static int step(struct shell *shell, struct syntax *syntax, struct error *err)
{
    struct statement statement;
    arena_reset(&shell->arena);
    shell->command = NULL;
    int rc = syntax_read(syntax, &shell->arena, &statement, err);
    shell->done = rc == 0;
    if (rc > 0)
        rc = execute(shell, &statement, err);
    fflush(stdout); /* whoever feeds a pipe may be waiting for the answer */
    return rc;
}

static void report(const struct shell *shell, int rc, const struct error *err)
{
    if (err->message[0])
        fprintf(stderr, "ERROR: %s\n", err->message);
    if (rc == ERR_USAGE && shell->command)
        fprintf(stderr, "Usage: %s %s\n", shell->command->name, shell->command->arguments);
}

static int run_script(struct shell *shell, const char *path, struct error *err)
{
    struct lines lines;
    TRY(lines_open(&lines, path, err));
    struct syntax syntax = { .next_line = lines_next, .context = &lines };
    int rc = 0;
    while (rc == 0 && !shell->done)
        rc = step(shell, &syntax, err);
    if (rc < 0) {
        fprintf(stderr, "%s, line %ld: ", lines.name, syntax.statement_line);
        report(shell, rc, err);
    }
    lines_close(&lines);
    return rc < 0 ? CLI_EXIT_FAILED : 0;
}

static void run_interactively(struct shell *shell, struct error *err)
{
    puts("Isobar's HBase shell. Type help for the commands, and exit to leave.");
    terminal_open(shell->store);
    struct syntax syntax = { .next_line = terminal_next_line };
    while (!shell->done) {
        int rc = step(shell, &syntax, err);
        if (rc < 0) {
            report(shell, rc, err);
            syntax.rest.size = 0; /* a failure ends its line */
        }
    }
    terminal_close();
}

static int run(const struct cli_call *call, struct error *err)
{
    struct shell shell = {
        .store = schema_store_open(call->root, NULL),
        .pads_columns = isatty(STDOUT_FILENO),
    };
    const char *script = args_text(call->args, "script");
    int rc = 0;
    if (script || args_flag(call->args, "noninteractive") || !isatty(STDIN_FILENO))
        rc = run_script(&shell, script, err);
    else
        run_interactively(&shell, err);
    store_close(shell.store);
    arena_release(&shell.arena);
    buf_release(&shell.line);
    return rc;
}

static const struct param params[] = {
    { "script", "SCRIPT", "A file of commands (default: stdin)", .positional = true },
    { "noninteractive", NULL, "Read stdin as a script, even at a terminal", PARAM_FLAG,
      .letter = 'n' },
    { 0 },
};

const struct cli_command command_shell = {
    .description = "Runs HBase shell commands on the warehouse's tables. At a terminal it has "
                   "history and completion, and `help` lists the commands. A script stops at its "
                   "first error, with the line's number and exit status 1.",
    .examples = "isobar shell\n"
                "isobar shell setup.hbase\n"
                "echo \"scan 'stations', {LIMIT => 3}\" | isobar shell",
    .params = params,
    .run = run,
};
