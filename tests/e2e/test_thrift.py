"""The Thrift gateway's transports and limits. tests/e2e/clients drives its methods."""

import signal
import socket
from struct import pack, unpack

import pytest

from gateways import gateways
from serving import TIMEOUT_S

REPLY, EXCEPTION = b"\x80\x01\0\2", b"\x80\x01\0\3"


def string(text):
    return pack(">i", len(text)) + text


def field(number, kind, value):
    return pack(">bh", kind, number) + value


def call(name, *fields):
    return b"\x80\x01\0\1" + string(name) + pack(">i", 7) + b"".join(fields) + b"\0"


TABLE, ROW = field(1, 11, string(b"t")), field(2, 11, string(b"r"))
GET = call(b"getRow", TABLE, ROW)
MUTATION = field(2, 11, string(b"f:q")) + field(3, 11, string(b"written")) + b"\0"
PUT = call(b"mutateRow", TABLE, ROW, field(3, 15, pack(">bi", 12, 1) + MUTATION))


def connect(server):
    return socket.create_connection(("127.0.0.1", server.thrift_port), TIMEOUT_S)


def exchange(server, request):
    """All that the server sends before it closes."""
    with connect(server) as link, link.makefile("rb") as replies:
        link.sendall(request)
        link.shutdown(socket.SHUT_WR)
        return replies.read()


@pytest.fixture
def warehouse(isobar):
    isobar("shell", stdin="create 't', 'f'\nput 't', 'r', 'f:q', 'stored'")
    return isobar


@pytest.fixture
def server(warehouse):
    with gateways(warehouse) as started:
        yield started


def test_calls_may_be_framed_pipelined_and_have_unknown_fields(server):
    reply = exchange(server, GET)
    assert reply.startswith(REPLY + string(b"getRow") + pack(">i", 7))
    assert string(b"stored") in reply
    extended = call(b"getRow", field(99, 13, pack(">bbi", 4, 2, 1) + bytes(9)), ROW, TABLE)
    assert exchange(server, GET + string(GET) + extended) == reply + string(reply) + reply


def test_an_unknown_method_keeps_the_connection(server):
    reply = exchange(server, call(b"getWeather") + GET)
    assert reply.startswith(EXCEPTION)
    assert b"stored" in reply


def test_bad_messages_get_an_error_while_the_client_waits(server):
    head = call(b"getRow")[:-1]
    for request, reason in [
        (pack(">i", 2**31 - 1), b"frame is past the limit"),
        (b"POST / HTTP/1.1\r\nHost: localhost\r\n\r\n" + GET, b"frame is past the limit"),
        (string(GET[:-3]), b"past the end of its frame"),
        (string(GET + b"\0"), b"before its frame"),
        (b"\x82\x21\0\0", b"not the compact one"),
        (head + field(1, 11, pack(">i", 2**31 - 1)), b"64 MiB"),
        (head + field(1, 11, pack(">i", -1)), b"64 MiB"),
        (head + field(2, 15, pack(">bi", 12, 2**31 - 1)), b"list items"),
        (head + field(2, 12, b"") * 100000, b"nested past"),
        (head + field(2, 77, b""), b"unknown type"),
    ]:
        with connect(server) as link, link.makefile("rb") as replies:
            link.sendall(request)
            reply = replies.read()
        assert EXCEPTION in reply[:8]
        assert reason in reply
        assert b"stored" not in reply
    assert server.peak_memory_mib() < 100
    assert b"stored" in exchange(server, GET)


def test_open_scanners_are_limited(server):
    replies = exchange(server, call(b"scannerOpen", TABLE) * 1025).split(REPLY)[1:]
    assert [b"limit of 1024" in reply for reply in replies] == [False] * 1024 + [True]
    (first,) = unpack(">i", replies[0][-5:-1])
    close = call(b"scannerClose", field(1, 8, pack(">i", first)))
    assert b"limit" not in exchange(server, close + call(b"scannerOpen", TABLE))


def test_scanners_with_large_filters_are_limited_sooner(server):
    scan = field(6, 11, string(b"PrefixFilter('" + b"k" * (3 << 20) + b"')")) + b"\0"
    replies = exchange(server, call(b"scannerOpenWithScan", TABLE, field(2, 12, scan)) * 3)
    assert [b"8 MiB" in reply for reply in replies.split(REPLY)[1:]] == [False, False, True]


def test_idle_and_stalled_connections_delay_nobody_nor_the_shutdown(warehouse):
    with gateways(warehouse) as server:
        idle, stalled = connect(server), connect(server)
        stalled.sendall(GET[:10])
        assert b"stored" in exchange(server, GET)
    idle.close()
    stalled.close()


def test_nothing_changes_without_allow_writes(server):
    one = field(3, 11, string(b"f:n")) + field(4, 10, pack(">q", 1))
    requests = [PUT, call(b"atomicIncrement", TABLE, ROW, one)]
    requests += [call(name, TABLE, ROW) for name in [b"deleteAllRow", b"disableTable", b"compact"]]
    assert exchange(server, b"".join(requests)).count(b"--allow-writes") == len(requests)
    assert b"stored" in exchange(server, GET)


def test_an_acknowledged_write_survives_kill_9(warehouse):
    with gateways(warehouse, "--allow-writes", status=-signal.SIGKILL) as server:
        assert exchange(server, PUT) == REPLY + call(b"mutateRow")[4:]
        server.process.kill()
    assert "value=written" in warehouse("shell", stdin="get 't', 'r'")
