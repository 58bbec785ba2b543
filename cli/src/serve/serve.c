#include <signal.h>
#include <stdio.h>

#include "frame/command.h"
#include "server/server.h"

static int run(const struct cli_call *call, struct error *err)
{
    /* Blocked before any thread starts, so that only the wait below receives them. */
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGINT);
    sigaddset(&stop_signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);
    signal(SIGPIPE, SIG_IGN);

    struct server_options options = {
        .root = call->root,
        .bind = args_text(call->args, "bind"),
        .port = (int)args_integer(call->args, "port"),
        .allowed_hosts = args_list(call->args, "allow-host", NULL),
    };
    struct server *server;
    int rc = server_start(&options, &server, err);
    if (rc == ERR_EXISTS)
        return error_prefix(err, rc, "choose another port");
    TRY(rc);

    printf("Serving %s at %s\n", call->root, server_web_url(server));
    fflush(stdout);
    int received;
    sigwait(&stop_signals, &received);
    server_stop(server);
    return 0;
}

static const struct param params[] = {
    { "port", "P", "The port of the pages and the API; 0 takes any that is free", PARAM_INTEGER,
      "8000", .max = 65535 },
    { "bind", "ADDRESS",
      "The address to listen on. With 0.0.0.0, anyone who can reach this "
      "machine can read the whole warehouse",
      .fallback = "127.0.0.1" },
    { "allow-host", "NAME", "A host name to answer to beside localhost, as behind a proxy",
      .repeated = true },
    { 0 },
};

const struct cli_command command_serve = {
    .description = "Loads appear as they commit, without a restart. Ctrl-C or SIGTERM stops it.",
    .examples = "isobar serve\n"
                "curl 'http://127.0.0.1:8000/api/query?station=83936&by=year&output=csv'",
    .params = params,
    .run = run,
};
