#include "commands.h"
#include "upload.h"

#define PARAMS(...) ((const struct param[]){ __VA_ARGS__, { 0 } })
#define PATHS(help)                                                                  \
    {                                                                                \
        "path", "PATH", help, .positional = true, .required = true, .repeated = true \
    }
#define ONE_PATH(help)                                             \
    {                                                              \
        "path", "PATH", help, .positional = true, .required = true \
    }
#define ANY_PATH                                                                \
    {                                                                           \
        "path", "PATH", "A file or folder", .fallback = "/", .positional = true \
    }
#define SNAPSHOT(help)                                                     \
    {                                                                      \
        "snapshot", "SNAPSHOT", help, .positional = true, .required = true \
    }
#define RECURSIVE(help)                                    \
    {                                                      \
        "recursive", NULL, help, PARAM_FLAG, .letter = 'r' \
    }

static const struct cli_command subcommands[] = {
    {
        .name = "put",
        .summary = "Copy local files and folders into a folder",
        .description = "The files appear together, or not at all. With - for a source, standard "
                       "input is copied, and the last path names the file.",
        .examples = "isobar dfs put 83936.csv 83967.csv dfs:/raw\n"
                    "isobar sample | isobar dfs put - dfs:/raw/sample.csv",
        .params =
            PARAMS(PATHS("Local files or folders, then the folder to put them in"), UPLOAD_PARAMS),
        IN_SESSION(run_dfs_put),
    },
    {
        .name = "get",
        .summary = "Copy files and folders out",
        .examples = "isobar dfs get dfs:/raw/sample.csv\nisobar dfs get dfs:/raw backup",
        .params = PARAMS(PATHS("Files or folders, then the local target (default: here)"),
                         { "force", NULL, "Replace files that exist", PARAM_FLAG, .letter = 'f' }),
        IN_SESSION(run_dfs_get),
    },
    {
        .name = "cat",
        .summary = "Write files to stdout",
        .examples = "isobar dfs cat dfs:/raw/sample.csv | head",
        .params = PARAMS(PATHS("Files, or folders for all their files in order")),
        IN_SESSION(run_dfs_cat),
    },
    {
        .name = "ls",
        .summary = "List a folder",
        .params = PARAMS(ANY_PATH, RECURSIVE("List every file under it")),
        .shared_params = cli_output_params,
        IN_SESSION(run_dfs_ls),
    },
    {
        .name = "du",
        .summary = "Show sizes: plain, compressed and with all replicas",
        .params =
            PARAMS(ANY_PATH, { "summary", NULL, "Show only the total", PARAM_FLAG, .letter = 's' }),
        .shared_params = cli_output_params,
        IN_SESSION(run_dfs_du),
    },
    {
        .name = "locate",
        .summary = "Show which containers hold a file's chunks",
        .params = PARAMS(ONE_PATH("A file")),
        .shared_params = cli_output_params,
        IN_SESSION(run_dfs_locate),
    },
    {
        .name = "mv",
        .summary = "Rename files and folders, or move them into a folder",
        .examples = "isobar dfs mv dfs:/raw/sample.csv dfs:/old/",
        .params = PARAMS(PATHS("What to move, then its new path or folder")),
        IN_SESSION(run_dfs_mv),
    },
    {
        .name = "rm",
        .summary = "Remove files",
        .description = "The source of a load is pinned, and only `isobar unload` removes it.",
        .params = PARAMS(PATHS("What to remove"), RECURSIVE("Remove folders too")),
        IN_SESSION(run_dfs_rm),
    },
    {
        .name = "fsck",
        .summary = "Verify every replica, and repair the damage",
        .description = "Exits with 1 if it leaves damage. Where data folders are local to nodes, "
                       "run it with a rank on each.",
        .examples = "isobar dfs fsck\nsrun --mpi=pmix --ntasks-per-node=1 isobar dfs fsck --repair",
        .params = PARAMS({ "repair", NULL, "Restore missing replicas, and free unused space",
                           .type = PARAM_FLAG }),
        IN_SESSION(run_dfs_fsck),
    },
    {
        .name = "export",
        .summary = "Copy a snapshot of a table into a file",
        .examples = "echo \"snapshot 'daily', 'monday'\" | isobar shell\n"
                    "isobar dfs export monday dfs:/snapshots/monday",
        .params = PARAMS(SNAPSHOT("A snapshot that the shell took"), ONE_PATH("The file to write"),
                         UPLOAD_PARAMS),
        IN_SESSION(run_dfs_export),
    },
    {
        .name = "import",
        .summary = "Bring an exported snapshot back into the store",
        .examples = "isobar dfs import dfs:/snapshots/monday rescued\n"
                    "echo \"clone_snapshot 'rescued', 'daily_on_monday'\" | isobar shell",
        .params = PARAMS(ONE_PATH("A file that export wrote"), SNAPSHOT("The name to give it")),
        IN_SESSION(run_dfs_import),
    },
    { 0 },
};

const struct cli_command command_dfs = {
    .description = "hdfs-lite keeps files as compressed, checksummed and replicated chunks. A path "
                   "in it is written dfs:/folder/file; in these commands the dfs: may be left out. "
                   "Under mpirun or srun they reach the data folders of every node with a rank.",
    .subcommands = subcommands,
};
