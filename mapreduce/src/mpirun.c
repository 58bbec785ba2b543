#include "mpirun.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/memory.h"
#include "collective.h"
#include "lifeline.h"
#include "stop.h"

/* For one machine, with no ssh and whatever a scheduler has allotted. Leaving out the search for
 * fabrics, GPUs and disks cuts the start from 340 ms to 45. The user's environment overrides it. */
static const char *const settings[] = {
    "OMPI_ALLOW_RUN_AS_ROOT=1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
    "OMPI_MCA_coll=basic,libnbc,self",
    "OMPI_MCA_osc=sm",
    "OMPI_MCA_pml=ob1",
    "OMPI_MCA_mpi_yield_when_idle=0",
    "OMPI_MCA_odls_base_sigkill_timeout=0",
    "HWLOC_COMPONENTS=-linuxio,-x86",
    "HWLOC_PLUGINS_PATH=/dev/null",
    "PMIX_MCA_gds=hash",
};

/* The ranks exit without MPI_Finalize, because their lifelines tell how they ended. */
static const char options[] = "mpirun -q --oversubscribe --bind-to none --stdin none "
                              "--mca plm isolated --mca ras ^slurm,gridengine --mca btl self,vader "
                              "--mca orte_allowed_exit_without_sync 1";

enum { MAX_ARGUMENT_BYTES = 1 << 30, POLL_MS = 100 };
enum { LISTENER, OUTPUT, FIRST_RANK };

struct launcher {
    pid_t mpirun;
    int script;
    /* The listener, mpirun's output, which ends when it does, and the lifelines. */
    struct pollfd watched[FIRST_RANK + MR_MAX_LOCAL_RANKS];
    struct rank {
        int number;
        enum { CONNECTED, NUMBERED, STARTED, FINISHED } state;
    } ranks[MR_MAX_LOCAL_RANKS];
    int rank_count, connected, finished;
    bool started;
    struct buf output;
    int rc;
};

static void add_word(struct buf *words, const char *word)
{
    buf_append(words, &word, sizeof word);
}

static void add_quoted(struct buf *script, struct slice word)
{
    buf_add_text(script, " '");
    for (size_t i = 0; i < word.size; i++) {
        if (word.data[i] == '\'')
            buf_add_text(script, "'\\'");
        buf_add_char(script, word.data[i]);
    }
    buf_add_char(script, '\'');
}

/* The ranks start from a shell script, held in memory, because mpirun would take some arguments
 * for its own (":", "--mca") and fails on more than 128 KiB of them. */
static int write_script(int fd, struct error *err)
{
    char program[PATH_MAX];
    if (fd < 0 || !realpath("/proc/self/exe", program))
        return error_from_errno(err, "cannot prepare the command");
    struct buf line = { 0 }, script = { 0 };
    int rc = vfs_read_file(vfs_system(), "/proc/self/cmdline", MAX_ARGUMENT_BYTES, &line, err);
    struct slice rest = buf_slice(&line);
    buf_add_text(&script, "exec");
    add_quoted(&script, slice_from(program));
    for (slice_cut(&rest, '\0'); rest.size;)
        add_quoted(&script, slice_cut(&rest, '\0'));
    if (rc >= 0 && write(fd, script.data, script.size) != (ssize_t)script.size)
        rc = error_from_errno(err, "cannot prepare the command");
    buf_release(&line);
    buf_release(&script);
    return rc;
}

static void build_arguments(const struct launcher *self, struct arena *arena, struct buf *words)
{
    struct slice rest = slice_from(arena_printf(arena, "%s -np %d /bin/sh /proc/%d/fd/%d", options,
                                                self->rank_count, getpid(), self->script));
    while (rest.size)
        add_word(words, arena_copy(arena, slice_cut(&rest, ' ')).data);
    add_word(words, NULL);
}

static void build_environment(const char *lifeline, struct arena *arena, struct buf *words)
{
    add_word(words, arena_printf(arena, LIFELINE_VARIABLE "=%s", lifeline));
    for (char **variable = environ; *variable; variable++)
        add_word(words, *variable);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        struct slice setting = slice_from(settings[i]);
        if (!getenv(arena_copy(arena, slice_cut(&setting, '=')).data))
            add_word(words, settings[i]);
    }
    add_word(words, NULL);
}

/* In a session of its own, rank 0 may read the terminal, and Ctrl-C reaches only the launcher. */
static int spawn(pid_t *pid, char **arguments, char **environment, int output, struct error *err)
{
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    errno = posix_spawnp(pid, arguments[0], &actions, &attributes, arguments, environment);
    int rc = errno ? error_from_errno(err, "%s", arguments[0]) : 0;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return rc;
}

static int start_mpirun(struct launcher *self, struct error *err)
{
    char name[LIFELINE_NAME_BYTES];
    int output[2];
    TRY(write_script(self->script, err));
    self->watched[LISTENER].fd = mr_lifeline_listen(name, err);
    TRY(self->watched[LISTENER].fd);
    if (pipe2(output, O_CLOEXEC) < 0)
        return error_from_errno(err, "cannot make a pipe");
    self->watched[OUTPUT].fd = output[0];

    struct arena arena = { 0 };
    struct buf arguments = { 0 }, environment = { 0 };
    build_environment(name, &arena, &environment);
    build_arguments(self, &arena, &arguments);
    int rc =
        spawn(&self->mpirun, (char **)arguments.data, (char **)environment.data, output[1], err);
    close(output[1]);
    buf_release(&arguments);
    buf_release(&environment);
    arena_release(&arena);
    return rc;
}

static void stop_watching(struct pollfd *watched)
{
    if (watched->fd >= 0)
        close(watched->fd);
    watched->fd = -1;
}

/* Returns false once mpirun has ended. */
static bool read_output(struct launcher *self)
{
    char bytes[4096];
    ssize_t size = read(self->watched[OUTPUT].fd, bytes, sizeof bytes);
    if (size > 0 && self->output.size < sizeof bytes)
        buf_append(&self->output, bytes, size);
    return size > 0;
}

static int hear_rank(struct launcher *self, int index, struct error *err)
{
    struct rank *rank = &self->ranks[index];
    char bytes[2 * sizeof *err];
    ssize_t size = recv(self->watched[FIRST_RANK + index].fd, bytes, sizeof bytes, 0);
    if (size <= 0 && rank->state != FINISHED)
        return error_set(err, ERR_IO, "rank %d was killed, or crashed", rank->number);
    if (size <= 0) {
        stop_watching(&self->watched[FIRST_RANK + index]);
        return 0;
    }
    struct reader in = reader_of(slice_of(bytes, size));
    if (++rank->state == NUMBERED)
        rank->number = (int)read_u32(&in);
    self->started |= rank->state == STARTED;
    self->finished += rank->state == FINISHED;
    if (rank->state == FINISHED && rank->number == 0)
        self->rc = mr_read_outcome(&in, err);
    return 0;
}

/* Until mpirun ends or a rank is lost. */
static int supervise(struct launcher *self, struct error *err)
{
    for (bool running = true;;) {
        int ready = poll(self->watched, FIRST_RANK + self->connected, running ? POLL_MS : 0);
        if (self->started && running && mr_stop_take_request())
            kill(self->mpirun, STOP_SIGNAL);
        if (ready == 0 && !running)
            break;
        if (ready <= 0)
            continue;
        for (int i = 0; i < self->connected; i++)
            if (self->watched[FIRST_RANK + i].revents)
                TRY(hear_rank(self, i, err));
        if (self->watched[OUTPUT].revents && !(running = read_output(self)))
            stop_watching(&self->watched[OUTPUT]);
        if (self->watched[LISTENER].revents) {
            struct error ignored;
            int line = mr_lifeline_accept(self->watched[LISTENER].fd, &ignored);
            if (line >= 0)
                self->watched[FIRST_RANK + self->connected++].fd = line;
            if (self->connected == self->rank_count)
                stop_watching(&self->watched[LISTENER]);
        }
    }
    if (self->finished < self->rank_count)
        return error_set(err, ERR_IO, "mpirun ended before its ranks did");
    return self->rc;
}

/* The first line of mpirun's complaint, which follows a rule of dashes. */
static struct slice complaint(struct slice output)
{
    while (output.size) {
        struct slice line = slice_trim(slice_cut(&output, '\n'));
        if (line.size && line.data[0] != '-')
            return line;
    }
    return output;
}

int mr_mpirun_self(int ranks, bool *started, struct error *err)
{
    struct launcher self = { .rank_count = ranks, .script = memfd_create("ranks", MFD_CLOEXEC) };
    for (size_t i = 0; i < COUNT_OF(self.watched); i++)
        self.watched[i] = (struct pollfd){ .fd = -1, .events = POLLIN };

    int rc = start_mpirun(&self, err);
    bool spawned = rc >= 0;
    if (spawned)
        rc = supervise(&self, err);
    /* This kills any rank that is left, after which mpirun clears up and ends. */
    for (size_t i = 0; i < COUNT_OF(self.watched); i++)
        if (i != OUTPUT)
            stop_watching(&self.watched[i]);
    while (spawned && self.watched[OUTPUT].fd >= 0 && read_output(&self))
        continue;
    stop_watching(&self.watched[OUTPUT]);

    int status = 0;
    if (spawned)
        waitpid(self.mpirun, &status, 0);
    struct slice why = complaint(buf_slice(&self.output));
    if (!self.started && why.size)
        error_set(err, rc, "mpirun: %.*s", SLICE_ARGS(why));
    if (rc == 0 && WIFEXITED(status) && WEXITSTATUS(status))
        rc = error_set(err, ERR_IO, "the work is done, but a rank failed as it exited");
    buf_release(&self.output);
    if (self.script >= 0)
        close(self.script);
    *started = self.started;
    return rc;
}
