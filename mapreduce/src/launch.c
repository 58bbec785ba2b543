/* A process finds itself in one of three places: started by the user, started by our own mpirun,
 * or started by the user's mpirun or srun. Its environment says which. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "collective.h"
#include "lifeline.h"
#include "mpirun.h"
#include "stop.h"

/* About what a rank gets through in the time that it takes to start. */
enum { MIN_BYTES_PER_RANK = 20 << 20 };

static int number_in(const char *variable, int fallback)
{
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : fallback;
}

/* Returns the first failure, or else this rank's own result. */
static int run_in(struct mr_world *world, const struct mr_launch *launch, struct error *err)
{
    int rc = launch->run(world, launch->context, err);
    TRY(mr_world_agree(world, rc, err));
    return rc;
}

static int run_as_rank(const struct mr_launch *launch, bool use_mpi, struct error *err)
{
    struct mr_world world;
    mr_world_init(&world, use_mpi);
    int rc = run_in(&world, launch, err);
    mr_world_release(&world, true);
    return world.rank == 0 ? rc : 0;
}

static int run_on_lifeline(const struct mr_launch *launch, const char *name, struct error *err)
{
    int stderr_fd;
    int line = mr_lifeline_connect(name, number_in("PMIX_RANK", 0), &stderr_fd, err);
    TRY(line);
    unsetenv(LIFELINE_VARIABLE);

    struct mr_world world;
    mr_world_init(&world, true);
    if (stderr_fd >= 0) {
        dup2(stderr_fd, STDERR_FILENO);
        close(stderr_fd);
    }
    send(line, "", 1, MSG_NOSIGNAL);

    struct buf outcome = { 0 };
    mr_write_outcome(&outcome, run_in(&world, launch, err), err);
    mr_world_release(&world, false);
    send(line, outcome.data, outcome.size, MSG_NOSIGNAL);
    buf_release(&outcome);
    return 0;
}

static int choose_ranks(const struct mr_launch *launch)
{
    if (launch->ranks || !launch->input_bytes)
        return launch->ranks;
    uint64_t worthwhile = launch->input_bytes(launch->context) / MIN_BYTES_PER_RANK;
    return (int)MIN(worthwhile, (uint64_t)MIN(cpu_count(), MR_MAX_LOCAL_RANKS));
}

static int run_for_user(const struct mr_launch *launch, struct error *err)
{
    int ranks = choose_ranks(launch);
    if (ranks > MR_MAX_LOCAL_RANKS)
        return error_set(err, ERR_LIMIT, "at most %d ranks are started on one machine",
                         MR_MAX_LOCAL_RANKS);
    if (ranks > 1) {
        bool started;
        int rc = mr_mpirun_self(ranks, &started, err);
        if (started)
            return rc;
        /* The answer does not depend on the number of ranks, so this is only slower. */
        fprintf(stderr, "isobar: using one rank, as %d could not be started (%s)\n", ranks,
                err->message);
    }
    return run_as_rank(launch, false, err);
}

int mr_launch(const struct mr_launch *launch, struct error *err)
{
    mr_stop_listen();
    signal(SIGXFSZ, SIG_IGN); /* so that the write fails, as on a full disk */

    const char *lifeline = getenv(LIFELINE_VARIABLE);
    if (lifeline)
        return run_on_lifeline(launch, lifeline, err);
    if (getenv("PMIX_RANK"))
        return run_as_rank(launch, number_in("OMPI_COMM_WORLD_SIZE", 0) != 1, err);
    /* Each of these tasks would do the whole job by itself. */
    if (number_in("SLURM_STEP_NUM_TASKS", 1) > 1)
        return number_in("SLURM_PROCID", 0) > 0
                   ? 0
                   : error_set(err, ERR_USAGE, "srun needs --mpi=pmix to start several ranks");
    return run_for_user(launch, err);
}
