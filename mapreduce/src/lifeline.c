#include "lifeline.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/memory.h"

/* The most that Linux passes in one message. */
enum { MAX_DESCRIPTORS = 253 };

/* One message: the descriptors, and the number that each had. */
struct parcel {
    int numbers[MAX_DESCRIPTORS];
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(MAX_DESCRIPTORS * sizeof(int))];
    struct iovec data;
    struct msghdr header;
};

static void parcel_size(struct parcel *parcel, size_t count)
{
    parcel->data = (struct iovec){ parcel->numbers, count * sizeof(int) };
    parcel->header = (struct msghdr){ .msg_iov = &parcel->data,
                                      .msg_iovlen = 1,
                                      .msg_control = parcel->control,
                                      .msg_controllen = CMSG_SPACE(count * sizeof(int)) };
}

/* Those that a child would inherit, in rising order. */
static size_t list_descriptors(int *numbers)
{
    size_t count = 0;
    DIR *folder = opendir("/proc/self/fd");
    for (struct dirent *entry; folder && count < MAX_DESCRIPTORS && (entry = readdir(folder));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (entry->d_name[0] != '.' && fcntl(fd, F_GETFD) == 0)
            numbers[count++] = fd;
    }
    if (folder)
        closedir(folder);
    return count;
}

static int send_descriptors(int line)
{
    struct parcel parcel = { 0 };
    size_t count = list_descriptors(parcel.numbers);
    parcel_size(&parcel, count);
    struct cmsghdr *rights = CMSG_FIRSTHDR(&parcel.header);
    *rights = (struct cmsghdr){ .cmsg_len = CMSG_LEN(count * sizeof(int)),
                                .cmsg_level = SOL_SOCKET,
                                .cmsg_type = SCM_RIGHTS };
    memcpy(CMSG_DATA(rights), parcel.numbers, count * sizeof(int));
    return sendmsg(line, &parcel.header, MSG_NOSIGNAL) < 0 ? -1 : 0;
}

static int move_above(int fd, int highest)
{
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, highest + 1);
    close(fd);
    return moved;
}

/* Returns the socket, under a number that is out of the way. */
static int receive_descriptors(int line, int rank, int *stderr_fd)
{
    struct parcel parcel;
    parcel_size(&parcel, MAX_DESCRIPTORS);
    ssize_t size = recvmsg(line, &parcel.header, 0);
    struct cmsghdr *rights = CMSG_FIRSTHDR(&parcel.header);
    size_t count = size > 0 ? size / sizeof(int) : 0;
    if (!count || !rights || rights->cmsg_len != CMSG_LEN(count * sizeof(int)))
        return -1;

    int fds[MAX_DESCRIPTORS], highest = parcel.numbers[count - 1];
    memcpy(fds, CMSG_DATA(rights), count * sizeof(int));
    line = move_above(line, highest);
    for (size_t i = 0; i < count; i++)
        fds[i] = move_above(fds[i], highest);
    for (size_t i = 0; i < count; i++) {
        if (parcel.numbers[i] == STDERR_FILENO) {
            *stderr_fd = fds[i];
            continue;
        }
        if (rank == 0)
            dup2(fds[i], parcel.numbers[i]);
        close(fds[i]);
    }
    return line;
}

int mr_lifeline_listen(char name[LIFELINE_NAME_BYTES], struct error *err)
{
    /* Binding to no name has the kernel choose one in the abstract namespace: no file is left. */
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    socklen_t size = sizeof address;
    int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return error_from_errno(err, "cannot make a socket");
    if (bind(listener, (struct sockaddr *)&address, sizeof address.sun_family) < 0 ||
        listen(listener, SOMAXCONN) < 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) < 0) {
        int rc = error_from_errno(err, "cannot listen on a socket");
        close(listener);
        return rc;
    }
    snprintf(name, LIFELINE_NAME_BYTES, "%.*s", LIFELINE_NAME_BYTES - 1, address.sun_path + 1);
    return listener;
}

static bool peer_is_this_user(int line)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(line, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

int mr_lifeline_accept(int listener, struct error *err)
{
    int line = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (line >= 0 && peer_is_this_user(line) && send_descriptors(line) == 0)
        return line;
    if (line >= 0)
        close(line);
    return error_set(err, ERR_REFUSED, "cannot accept a rank");
}

int mr_lifeline_connect(const char *name, int rank, int *stderr_fd, struct error *err)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    snprintf(address.sun_path + 1, LIFELINE_NAME_BYTES, "%s", name);
    socklen_t size = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address.sun_path + 1);

    *stderr_fd = -1;
    int line = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (line >= 0 && connect(line, (struct sockaddr *)&address, size) == 0 &&
        peer_is_this_user(line))
        line = receive_descriptors(line, rank, stderr_fd);
    else
        line = -1;

    /* Nothing more comes down, so the next event is the hang-up. One that came too early to raise
     * the signal fails the send. */
    if (line < 0 || fcntl(line, F_SETOWN, getpid()) < 0 || fcntl(line, F_SETSIG, SIGKILL) < 0 ||
        fcntl(line, F_SETFL, O_ASYNC) < 0 || send(line, &rank, sizeof rank, MSG_NOSIGNAL) < 0)
        return error_set(err, ERR_IO, "the process that started this rank is gone");
    return line;
}
