#include "frame/catalog.h"

#include "base/memory.h"
#include "frame/operation.h"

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
#define SHELL "isobar-shell"

static const struct cli_entry lines[] = {
#define SECTION(title) { .section = (title) },
#define OPERATIONS { .program = READER },
#define COMMAND(name, program, summary) { NULL, #name, summary, program, &command_##name },
#include "frame/commands.def"
};

static struct cli_entry entry_of_operation(const struct query_operation *operation,
                                           const char *section, struct arena *arena)
{
    struct cli_command *command = arena_alloc(arena, sizeof *command);
    *command = cli_command_of_operation(operation);
    return (struct cli_entry){ section, operation->name, operation->summary, READER, command };
}

const struct cli_entry *cli_catalog(struct arena *arena)
{
    size_t operation_count = 0;
    while (query_operations[operation_count])
        operation_count++;
    struct cli_entry *entries =
        arena_calloc(arena, COUNT_OF(lines) + operation_count, sizeof *entries);
    struct cli_entry *next = entries;
    const char *section = NULL;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        if (lines[i].section) {
            section = lines[i].section;
        } else if (lines[i].name) {
            *next = lines[i];
            next++->section = section;
        } else {
            for (size_t j = 0; j < operation_count; j++)
                *next++ = entry_of_operation(query_operations[j], section, arena);
        }
    }
    return entries;
}
