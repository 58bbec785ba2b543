/* HBase's Thrift 1 gateway. */
#ifndef SERVER_THRIFT_H
#define SERVER_THRIFT_H

#include "gateway/gateway.h"

struct thrift_server;

/* `gateway` must outlive the server. */
int thrift_start(const struct gateway *gateway, const char *bind, int port,
                 struct thrift_server **out, struct error *err);
void thrift_stop(struct thrift_server *server); /* accepts NULL */

/* Such as "127.0.0.1:9090". */
const char *thrift_address(const struct thrift_server *server);

#endif
