#include "general/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/decimal.h"
#include "base/memory.h"

enum { PIPE_BYTES = 256 << 10, POLL_MS = 100, MAX_QUOTED_BYTES = 300 };

/* Without MPI's variables, by which a command that uses MPI would take itself for this rank. */
static char **environment_with(const char *variable)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **kept = xcalloc(count + 2, sizeof *kept), **end = kept;
    if (variable)
        *end++ = (char *)variable;
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], "OMPI_", 5) != 0 && strncmp(environ[i], "PMIX_", 5) != 0)
            *end++ = environ[i];
    return kept;
}

/* Starts a script in a session of its own, so that one signal reaches all that it starts. */
static int spawn(pid_t *pid, const char *command, const int ends[4], const char *variable)
{
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    sigaddset(&defaults, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < 4; fd++)
        posix_spawn_file_actions_adddup2(&actions, ends[fd], fd);
    /* MPI's sockets must close when this rank dies, or nobody would notice. */
    posix_spawn_file_actions_addclosefrom_np(&actions, 4);

    /* Slurm warns every process of the time limit, but it is for the rank to stop the job. */
    char *script = xasprintf("trap '' USR1; %s", command);
    char *arguments[] = { "sh", "-c", script, NULL };
    char **environment = environment_with(variable);
    int failure = posix_spawn(pid, "/bin/sh", &actions, &attributes, arguments, environment);
    free(environment);
    free(script);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

/* A killed rank cannot end its command, so another process waits for the rank's pipe to close. */
static int spawn_guard(struct child *child)
{
    int pair[2];
    if (pipe2(pair, O_CLOEXEC) < 0)
        return errno;
    int failure = spawn(&child->guard, "read group && { read never; kill -KILL -$group; }",
                        (int[]){ pair[0], pair[0], pair[0], pair[0] }, NULL);
    close(pair[0]);
    if (failure)
        close(pair[1]);
    child->guard_pipe = pair[1];
    return failure;
}

/* The shell itself tells the guard its id, so there is no moment at which it runs unguarded. */
static int spawn_command(struct child *child, const int ends[3], const char *variable)
{
    char *command = xasprintf("echo $$ >&3; exec 3>&-; %s", child->command);
    int failure = spawn(&child->pid, command,
                        (int[]){ ends[0], ends[1], ends[2], child->guard_pipe }, variable);
    free(command);
    return failure;
}

static void dismiss_guard(struct child *child)
{
    if (!child->guard)
        return;
    kill(child->guard, SIGKILL);
    waitpid(child->guard, NULL, 0);
    close(child->guard_pipe);
    child->guard = 0;
}

int child_start(struct child *child, const char *variable, struct error *err)
{
    int ends[3], failure = 0;
    for (int fd = 0; fd < 3; fd++) {
        int pair[2] = { -1, -1 };
        if (pipe2(pair, O_CLOEXEC) < 0)
            failure = errno;
        bool is_input = fd == STDIN_FILENO;
        ends[fd] = pair[!is_input];
        child->pipes[fd] =
            (struct pollfd){ .fd = pair[is_input], .events = is_input ? POLLOUT : POLLIN };
        fcntl(child->pipes[fd].fd, F_SETFL, O_NONBLOCK);
        fcntl(child->pipes[fd].fd, F_SETPIPE_SZ, PIPE_BYTES);
    }
    if (!failure)
        failure = spawn_guard(child);
    if (!failure)
        failure = spawn_command(child, ends, variable);
    for (int fd = 0; fd < 3; fd++)
        close(ends[fd]);
    errno = failure;
    return failure ? error_from_errno(err, "cannot start the %s", child->role) : 0;
}

static void close_pipe(struct child *child, int fd)
{
    if (child->pipes[fd].fd >= 0)
        close(child->pipes[fd].fd);
    child->pipes[fd].fd = -1;
}

static bool count_if_counter(struct child *child, struct slice line)
{
    struct slice prefix = SLICE("reporter:counter:");
    if (!slice_starts_with(line, prefix))
        return false;
    struct slice rest = slice_skip(line, prefix.size);
    struct slice group = slice_cut(&rest, ','), name = slice_cut(&rest, ',');
    struct decimal amount;
    if (!decimal_parse(slice_trim(rest), &amount) || amount.scale)
        return false;
    char counter[128];
    snprintf(counter, sizeof counter, "%.*s: %.*s", SLICE_ARGS(group), SLICE_ARGS(name));
    mr_task_count(child->task, counter, amount.digits);
    return true;
}

static void take_messages(struct child *child, struct slice lines)
{
    while (lines.size) {
        struct slice line = slice_cut(&lines, '\n');
        if (count_if_counter(child, line) || slice_starts_with(line, SLICE("reporter:status:")))
            continue;
        fprintf(stderr, "%.*s\n", SLICE_ARGS(line));
        line = slice_trim(line);
        if (line.size) {
            child->last_words.size = 0;
            buf_append(&child->last_words, line.data, MIN(line.size, MAX_QUOTED_BYTES));
        }
    }
}

static int read_pipe(struct child *child, int fd, struct error *err)
{
    struct buf *text = &child->unfinished[fd];
    char *room = buf_reserve(text, PIPE_BYTES);
    ssize_t count = read(child->pipes[fd].fd, room, PIPE_BYTES);
    if (count < 0)
        return errno == EAGAIN ? 0 : error_from_errno(err, "cannot read from the %s", child->role);
    if (count == 0)
        close_pipe(child, fd);
    text->size += count;

    const char *line_end = memrchr(room, '\n', count);
    size_t whole = line_end ? (size_t)(line_end + 1 - text->data) : 0;
    bool too_long = !whole && text->size > MR_MAX_LINE_BYTES;
    if (too_long && fd == STDOUT_FILENO)
        return error_set(err, ERR_LIMIT, "the %s wrote a line longer than the limit of 1 MiB",
                         child->role);
    if (count == 0 || too_long)
        whole = text->size;
    if (fd == STDOUT_FILENO)
        TRY(child->take_lines(child->context, slice_of(text->data, whole), err));
    else
        take_messages(child, slice_of(text->data, whole));
    text->size -= whole;
    memmove(text->data, text->data + whole, text->size);
    return 0;
}

/* Whether the shell has ended. If it failed, so does all that it left running, which could hold the
 * pipes open for ever. It is not reaped, so its id still names its own group and no other. */
static bool notice_end(const struct child *child)
{
    siginfo_t end = { 0 };
    if (waitid(P_PID, child->pid, &end, WEXITED | WNOHANG | WNOWAIT) < 0)
        return true;
    if (end.si_pid && end.si_status)
        kill(-child->pid, SIGKILL);
    return end.si_pid;
}

static bool has_output(const struct child *child)
{
    return child->pipes[STDOUT_FILENO].fd >= 0 || child->pipes[STDERR_FILENO].fd >= 0;
}

/* Waits until something can be read, or some of `input` written. */
static int pump(struct child *child, struct slice *input, struct error *err)
{
    if (mr_task_cancelled(child->task))
        return error_set(err, ERR_IO, "the job was cancelled");
    notice_end(child);
    if (poll(child->pipes, 3, has_output(child) ? POLL_MS : 1) <= 0)
        return 0;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (child->pipes[fd].revents)
            TRY(read_pipe(child, fd, err));
    if (child->pipes[STDIN_FILENO].revents) {
        ssize_t count = write(child->pipes[STDIN_FILENO].fd, input->data, input->size);
        if (count >= 0)
            *input = slice_skip(*input, count);
        else if (errno != EAGAIN)
            close_pipe(child, STDIN_FILENO);
    }
    return 0;
}

int child_feed(struct child *child, struct slice input, struct error *err)
{
    while (input.size && child->pipes[STDIN_FILENO].fd >= 0)
        TRY(pump(child, &input, err));
    return 0;
}

/* ERR_IO, because the cause may well pass, and then the work done so far is worth keeping. */
static int judge(const struct child *child, int status, struct error *err)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return 0;
    struct slice words = buf_slice(&child->last_words);
    return error_set(err, ERR_IO, "the %s `%.*s` %s %d%s%.*s", child->role, MAX_QUOTED_BYTES,
                     child->command, WIFEXITED(status) ? "exited with status" : "died of signal",
                     WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status),
                     words.size ? ": " : "", SLICE_ARGS(words));
}

int child_finish(struct child *child, int rc, struct error *err)
{
    close_pipe(child, STDIN_FILENO);
    while (rc >= 0 && (has_output(child) || !notice_end(child)))
        rc = pump(child, &SLICE(""), err);
    for (int fd = 0; fd < 3; fd++) {
        close_pipe(child, fd);
        buf_release(&child->unfinished[fd]);
    }

    int status = 0;
    if (child->pid && rc < 0)
        kill(-child->pid, SIGKILL);
    dismiss_guard(child);
    if (child->pid && waitpid(child->pid, &status, 0) < 0 && rc >= 0)
        rc = error_from_errno(err, "cannot wait for the %s", child->role);
    if (rc >= 0)
        rc = judge(child, status, err);
    buf_release(&child->last_words);
    child->pid = 0;
    return rc;
}
