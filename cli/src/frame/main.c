/* The start of all four programs. Each knows every command by name, runs those that it holds,
 * and hands the rest to a sibling by exec, which keeps the process that mpirun started. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/suggest.h"
#include "frame/catalog.h"
#include "frame/help.h"
#include "frame/parse.h"
#include "query/text.h"

static const struct param global_params[] = {
    { "root", "DIR", "The warehouse folder (default: $ISOBAR_ROOT, else ./isobar-data)",
      .local = true },
    { "help", NULL, "Show this help", PARAM_FLAG, .letter = 'h', .local = true },
    { 0 },
};

struct invocation {
    char **argv;
    char **words;      /* what is left of argv once the command's names are taken out */
    const char *title; /* "isobar", then those names */
    bool wants_help;
    struct args args;
    struct arena arena;
};

void cli_say(const char *message)
{
    struct buf text = { 0 };
    for (struct slice rest = slice_from(message); rest.size; buf_add_char(&text, '\n'))
        query_add_terminal(&text, slice_cut(&rest, '\n'));
    fprintf(stderr, "isobar: %s", buf_text(&text));
    buf_release(&text);
}

int cli_exec_sibling(const char *program, char **argv, struct error *err)
{
    char path[PATH_MAX + NAME_MAX];
    if (!realpath("/proc/self/exe", path))
        return error_from_errno(err, "cannot find %s: /proc/self/exe", program);
    char *name = strrchr(path, '/') + 1;
    if (!strcmp(name, program))
        return error_set(err, ERR_NOT_FOUND, "%s lacks this command", path);
    snprintf(name, NAME_MAX, "%s", program);
    execv(path, argv);
    return error_from_errno(err, "cannot start %s", path);
}

static int unknown_command(const struct suggestion *near, struct error *err)
{
    if (!near->best)
        return error_set(err, ERR_USAGE, "unknown command '%.*s'", SLICE_ARGS(near->typed));
    return error_set(err, ERR_USAGE, "unknown command '%.*s'; did you mean %s?",
                     SLICE_ARGS(near->typed), near->best);
}

static int find_root(const struct args *args, const char **root, struct error *err)
{
    *root = args_text(args, "root");
    if (*root)
        return **root ? 0 : error_set(err, ERR_USAGE, "--root is empty");
    *root = getenv("ISOBAR_ROOT");
    if (!*root || !**root)
        *root = "isobar-data";
    return 0;
}

static int run_command(struct invocation *self, const struct cli_command *command,
                       const char *summary, struct error *err)
{
    if (!command->subcommands) {
        self->args.tables[0] = command->params;
        self->args.tables[1] = command->shared_params;
    }
    if (self->wants_help) {
        cli_print_help(self->title, command, summary, &self->args);
        return 0;
    }
    if (command->subcommands)
        return error_set(err, ERR_USAGE, "a command is missing, such as '%s %s'", self->title,
                         command->subcommands->name);

    struct cli_call call = { command, &self->args, .arena = &self->arena, .argv = self->argv };
    TRY(cli_parse(&self->args, self->words, err));
    TRY(find_root(&self->args, &call.root, err));
    return command->run(&call, err);
}

static int run_entry(struct invocation *self, const struct cli_entry *entry, struct error *err)
{
    const struct cli_command *command = entry->command;
    if (!command)
        return cli_exec_sibling(entry->program, self->argv, err);

    self->title = arena_printf(&self->arena, "isobar %s", entry->name);
    const char *name = command->subcommands ? cli_take_name(&self->args, self->words) : NULL;
    if (!name)
        return run_command(self, command, entry->summary, err);

    struct suggestion near = { .typed = slice_from(name) };
    for (const struct cli_command *sub = command->subcommands; sub->name; sub++) {
        if (!strcmp(sub->name, name)) {
            self->title = arena_printf(&self->arena, "%s %s", self->title, name);
            return run_command(self, sub, sub->summary, err);
        }
        suggest_consider(&near, sub->name);
    }
    return unknown_command(&near, err);
}

static int dispatch(struct invocation *self, struct error *err)
{
    const char *name = cli_take_name(&self->args, self->words);
    self->wants_help = cli_mentions(self->words, "--help") || cli_mentions(self->words, "-h");
    if (name && !strcmp(name, "help")) {
        self->wants_help = true;
        name = cli_take_name(&self->args, self->words);
    }
    if (!name && cli_mentions(self->words, "--version")) {
        puts("isobar " ISOBAR_VERSION);
        return 0;
    }

    const struct cli_entry *catalog = cli_catalog(&self->arena);
    if (!name) {
        TRY(cli_parse(&self->args, self->words, err));
        cli_print_overview(catalog, &self->args);
        return self->wants_help ? 0 : CLI_EXIT_USAGE;
    }
    for (const struct cli_entry *entry = catalog; entry->name; entry++) {
        if (!strcmp(entry->name, name))
            return run_entry(self, entry, err);
    }
    struct suggestion near = { .typed = slice_from(name) };
    for (const struct cli_entry *entry = catalog; entry->name; entry++)
        suggest_consider(&near, entry->name);
    return unknown_command(&near, err);
}

static int exit_status(const struct invocation *self, int rc, struct error *err)
{
    if (fflush(stdout) != 0 && rc >= 0)
        rc = error_from_errno(err, "cannot write the output");
    else if (ferror(stdout) && rc >= 0)
        rc = error_set(err, ERR_IO, "cannot write the output");
    if (rc >= 0)
        return rc;

    if (err->message[0]) {
        cli_say(err->message);
        if (rc == ERR_USAGE)
            fprintf(stderr, "See '%s --help'.\n", self->title);
    }
    return rc == ERR_USAGE ? CLI_EXIT_USAGE : CLI_EXIT_FAILED;
}

int main(int argc, char **argv)
{
    struct invocation self = { .argv = argv, .title = "isobar" };
    self.args = (struct args){ .tables[ARGS_MAX_TABLES - 1] = global_params, .arena = &self.arena };
    self.words = arena_calloc(&self.arena, (size_t)argc + 1, sizeof *self.words);
    for (int i = 1; i < argc; i++)
        self.words[i - 1] = argv[i];

    struct error err = { 0 };
    int status = exit_status(&self, dispatch(&self, &err), &err);
    arena_release(&self.arena);
    return status;
}
