#include "frame/command.h"
#include "store/inspect.h"

static int run(const struct cli_call *call, struct error *err)
{
    enum store_dump_detail detail = args_flag(call->args, "cells")    ? STORE_DUMP_CELLS
                                    : args_flag(call->args, "blocks") ? STORE_DUMP_BLOCKS
                                                                      : STORE_DUMP_SUMMARY;
    for (const char *const *path = args_list(call->args, "file", NULL); *path; path++)
        TRY(store_dump_hfile(vfs_system(), *path, detail, stdout, err));
    return 0;
}

static const struct param params[] = {
    { "file", "FILE", "HFiles, from the folder store/ of a warehouse", .positional = true,
      .required = true, .repeated = true },
    { "blocks", NULL, "Also show each block, and how its columns are packed", PARAM_FLAG,
      .letter = 'b' },
    { "cells", NULL, "Also show the blocks and every cell", PARAM_FLAG, .letter = 'p' },
    { 0 },
};

const struct cli_command command_hfile = {
    .description = "Shows an HFile's format version, key range, counts and sizes.",
    .params = params,
    .run = run,
};
