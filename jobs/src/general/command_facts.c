/* This is no shell: taking a word for a name when it is none only costs a rerun some work. */
#include "general/command_facts.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

/* Appends the value of $NAME or ${NAME}, given what follows the $. Returns what follows that. */
static const char *add_variable(const char *text, struct buf *out)
{
    const char *start = text + (*text == '{'), *end = start;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    char *name = xasprintf("%.*s", (int)(end - start), start);
    buf_add_text(out, variable(name));
    free(name);
    return end + (*end == '}');
}

static void expand(const char *text, struct buf *out)
{
    while (*text) {
        char c = *text++;
        if (c == '$')
            text = add_variable(text, out);
        else if (c == '~' && *text == '/')
            buf_add_text(out, variable("HOME"));
        else if (c != '"' || *text != '/') /* "$FOLDER"/script is one word */
            buf_add_char(out, c);
    }
}

/* An installed program has the same time of modification on every node, but not of change. */
static void describe_file(const char *path, bool installed, struct buf *out)
{
    struct stat file;
    if (stat(path, &file) < 0 || !S_ISREG(file.st_mode))
        return;
    struct timespec time = installed ? file.st_mtim : file.st_ctim;
    buf_printf(out, "%jd %jd.%ld\n", (intmax_t)file.st_size, (intmax_t)time.tv_sec, time.tv_nsec);
}

static void describe_words(const char *text, const char *separators, struct buf *out)
{
    char *words = xstrdup(text), *rest = words;
    for (char *word; (word = strtok_r(rest, separators, &rest));) {
        describe_file(word, false, out);
        for (struct slice folders = slice_from(variable("PATH")); folders.size;) {
            struct slice folder = slice_cut(&folders, ':');
            char *path = xasprintf("%.*s/%s", SLICE_ARGS(folder), word);
            if (!strchr(word, '/'))
                describe_file(path, true, out);
            free(path);
        }
    }
    free(words);
}

void describe_command(const char *command, struct buf *out)
{
    struct buf expanded = { 0 };
    command = command ? command : "";
    expand(command, &expanded);
    write_string(out, slice_from(command));
    write_string(out, buf_slice(&expanded));
    describe_words(buf_text(&expanded), " \t\n'\";|&<>()=", out);
    describe_words(buf_text(&expanded), "'\"", out); /* a quoted name may hold spaces */
    buf_release(&expanded);
}
