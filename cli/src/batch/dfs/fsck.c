/* dfs fsck. */
#include <inttypes.h>
#include <stdio.h>

#include "commands.h"
#include "dfs/health.h"
#include "query/text.h"

static void print_finding(void *context, const char *finding)
{
    (void)context;
    struct buf line = { 0 };
    query_add_terminal(&line, slice_from(finding));
    puts(buf_text(&line));
    buf_release(&line);
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

int run_dfs_fsck(struct dfs_session *session, struct error *err)
{
    struct dfs_check_options options = { args_flag(session->args, "repair"), print_finding, NULL };
    struct dfs_check_result result;
    TRY(dfs_check(session->dfs, &options, &result, err));

    printf("Checked %" PRIu64 " replica%s: ", result.replicas_checked,
           plural(result.replicas_checked));
    if (!result.faults_found && !result.faults_left) {
        puts("healthy.");
        return 0;
    }
    printf("%" PRIu64 " container%s at fault", result.faults_found, plural(result.faults_found));
    if (options.repair && result.faults_left)
        printf(", %" PRIu64 " not repaired", result.faults_left);
    if (result.files_lost)
        printf(", %" PRIu64 " file%s unreadable", result.files_lost, plural(result.files_lost));
    puts(!options.repair      ? ". `isobar dfs fsck --repair` restores what it can."
         : result.faults_left ? "."
                              : ", now repaired.");
    return result.faults_left ? CLI_EXIT_FAILED : 0;
}
