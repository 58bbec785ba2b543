/* The bodies of the `dfs` subcommands, whose parameters are declared in dfs.c. */
#ifndef CLI_DFS_COMMANDS_H
#define CLI_DFS_COMMANDS_H

#include "session.h"

session_body run_dfs_put;
session_body run_dfs_get, run_dfs_cat;
session_body run_dfs_ls, run_dfs_du, run_dfs_locate;
session_body run_dfs_mv, run_dfs_rm, run_dfs_fsck;
session_body run_dfs_export, run_dfs_import;

#endif
