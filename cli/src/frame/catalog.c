#include "frame/catalog.h"

#include "base/memory.h"

/* Each program links only its own commands. The references to the others are weak, and so NULL. */
#define SECTION(title)
#define OPERATIONS
#define COMMAND(name, program, summary) \
    extern const struct cli_command command_##name __attribute__((weak));
#include "frame/commands.def"
#undef SECTION
#undef OPERATIONS
#undef COMMAND

#define READER "isobar"
#define BATCH "isobar-batch"
#define SERVE "isobar-serve"

static const struct cli_entry lines[] = {
#define SECTION(title) { .section = (title) },
#define OPERATIONS { .program = READER },
#define COMMAND(name, program, summary) { NULL, #name, summary, program, &command_##name },
#include "frame/commands.def"
};

const struct cli_entry *cli_catalog(struct arena *arena)
{
    struct cli_entry *entries = arena_calloc(arena, COUNT_OF(lines), sizeof *entries);
    struct cli_entry *next = entries;
    const char *section = NULL;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        if (lines[i].section) {
            section = lines[i].section;
        } else if (lines[i].name) {
            *next = lines[i];
            next++->section = section;
        }
    }
    return entries;
}
