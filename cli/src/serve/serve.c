#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "frame/command.h"
#include "server/server.h"

static struct gateway_options gateway_options(const struct args *args)
{
    return (struct gateway_options){
        .rest = args_given(args, "rest-port"),
        .thrift = args_given(args, "thrift-port"),
        .rest_port = (int)args_integer(args, "rest-port"),
        .thrift_port = (int)args_integer(args, "thrift-port"),
        .allow_writes = args_flag(args, "allow-writes"),
        .rest_token = getenv("ISOBAR_REST_TOKEN"),
        .trust_network = args_flag(args, "trust-network"),
        .scanner_timeout_s = (int)args_integer(args, "scanner-timeout"),
    };
}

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
        .gateways = gateway_options(call->args),
    };
    struct server *server;
    int rc = server_start(&options, &server, err);
    if (rc == ERR_EXISTS)
        return error_prefix(err, rc, "choose another port");
    TRY(rc);

    printf("Serving %s at %s\n", call->root, server_web_url(server));
    if (server_rest_url(server))
        printf("HBase REST gateway at %s\n", server_rest_url(server));
    if (server_thrift_address(server))
        printf("HBase Thrift gateway at %s\n", server_thrift_address(server));
    fflush(stdout);
    while (sigtimedwait(&stop_signals, NULL, &(struct timespec){ .tv_sec = 1 }) < 0)
        malloc_trim(0); /* bursts leave holes in the heap, which would otherwise stay resident */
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
    { "rest-port", "P",
      "Also serve HBase's REST protocol. On an address other than loopback, it needs a token in "
      "ISOBAR_REST_TOKEN",
      PARAM_INTEGER, .max = 65535 },
    { "thrift-port", "P", "Also serve HBase's Thrift protocol", PARAM_INTEGER, .max = 65535 },
    { "allow-writes", NULL, "Let those two change tables", .type = PARAM_FLAG },
    { "trust-network", NULL,
      "Allow Thrift, which has no authentication, on an address other than loopback",
      .type = PARAM_FLAG },
    { "scanner-timeout", "SECONDS", "How long their scanners may lie unused", PARAM_INTEGER, "600",
      .min = 1, .max = 86400 },
    { 0 },
};

const struct cli_command command_serve = {
    .description = "Loads appear as they commit, without a restart. Ctrl-C or SIGTERM stops it.",
    .examples = "isobar serve\n"
                "isobar serve --rest-port 8080 --thrift-port 9090\n"
                "curl 'http://127.0.0.1:8000/api/query?station=83936&by=year&output=csv'",
    .params = params,
    .run = run,
};
