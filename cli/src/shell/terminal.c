/* libedit's readline interface keeps its state in globals and gives callbacks no context, so this
 * file has one global of its own. */
#include "shell/terminal.h"

#include <editline/readline.h>
#include <locale.h>
#include <stdlib.h>

#include "base/memory.h"

enum { HISTORY_LINES = 1000 };

static struct {
    struct store *store;
    char *history_path; /* NULL without a home */
    struct buf line;
    struct buf offers; /* completions, each terminated */
    size_t next_offer;
} terminal;

/* ---- Completion ---- */

static void offer(struct slice word, const char *typed)
{
    if (!slice_starts_with(word, slice_from(typed)))
        return;
    buf_add(&terminal.offers, word);
    buf_add_char(&terminal.offers, '\0');
}

static void offer_commands(const char *typed)
{
    for (const struct shell_group *group = shell_groups; group->title; group++)
        for (const struct shell_command *command = group->commands; command->name; command++)
            offer(slice_from(command->name), typed);
}

static void offer_tables(const char *typed)
{
    struct store_view *view;
    struct error ignored;
    if (store_view_open(terminal.store, &view, &ignored) < 0)
        return;
    const struct store_table *tables;
    size_t count = store_list_tables(view, &tables);
    for (size_t i = 0; i < count; i++)
        offer(slice_from(tables[i].name), typed);
    store_view_close(view);
}

/* A command's options are the words in its help that stand before an arrow. */
static void offer_options(const char *help, const char *typed)
{
    for (const char *end = help; end && (end = strstr(end, " =>")); end++) {
        const char *start = end;
        while (start > help && strchr("ABCDEFGHIJKLMNOPQRSTUVWXYZ_", start[-1]))
            start--;
        offer(slice_of(start, (size_t)(end - start)), typed);
    }
}

static char *next_offer(const char *typed, int state)
{
    (void)typed;
    (void)state;
    if (terminal.next_offer == terminal.offers.size)
        return NULL;
    char *word = xstrdup(terminal.offers.data + terminal.next_offer);
    terminal.next_offer += strlen(word) + 1;
    return word;
}

static char **complete(const char *typed, int start, int end)
{
    (void)end;
    struct slice before = slice_trim(slice_of(rl_line_buffer, strnlen(rl_line_buffer, start)));
    char *name = slice_dup(slice_cut(&before, ' '));
    const struct shell_command *command;
    struct error ignored;
    terminal.offers.size = terminal.next_offer = 0;
    rl_completion_append_character = ' ';
    if (!*name) {
        offer_commands(typed);
    } else if (slice_equal(before, SLICE("'")) || slice_equal(before, SLICE("\""))) {
        rl_completion_append_character = (unsigned char)*before.data;
        (strcmp(name, "help") ? offer_tables : offer_commands)(typed);
    } else if (shell_find_command(name, &command, &ignored) == 0) {
        offer_options(command->arguments, typed);
        offer_options(command->details, typed);
    }
    free(name);
    rl_attempted_completion_over = 1; /* never offer file names */
    return rl_completion_matches(typed, next_offer);
}

/* ---- Reading ---- */

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    shell_interrupted = 1;
}

void terminal_open(struct store *store)
{
    terminal.store = store;
    setlocale(LC_CTYPE, "");
    sigaction(SIGINT, &(struct sigaction){ .sa_handler = note_interrupt, .sa_flags = SA_RESTART },
              NULL);
    rl_readline_name = "isobar";
    rl_basic_word_break_characters = " \t\"'{[(,";
    rl_attempted_completion_function = complete;
    using_history();
    stifle_history(HISTORY_LINES);
    const char *home = getenv("HOME");
    if (home && *home) {
        terminal.history_path = xasprintf("%s/.isobar_history", home);
        read_history(terminal.history_path);
    }
}

void terminal_close(void)
{
    if (terminal.history_path)
        write_history(terminal.history_path);
    free(terminal.history_path);
    buf_release(&terminal.line);
    buf_release(&terminal.offers);
}

int terminal_next_line(void *context, bool continues, struct slice *line, struct error *err)
{
    (void)context;
    shell_interrupted = 0;
    char *typed = readline(continues ? "   ...> " : "isobar> ");
    if (!typed) {
        putchar('\n');
        return shell_interrupted ? error_set(err, ERR_REFUSED, "%s", "") : 0;
    }
    if (*typed)
        add_history(typed);
    terminal.line.size = 0;
    buf_printf(&terminal.line, "%s\n", typed);
    free(typed);
    *line = buf_slice(&terminal.line);
    return 1;
}
