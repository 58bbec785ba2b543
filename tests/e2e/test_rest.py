"""The REST gateway, byte for byte. tests/e2e/clients drives it with a real client."""

import json
import re
import signal
import socket
import time
from base64 import b64decode, b64encode
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlsplit

import pytest

from gateways import JSON, gateways

BYTES = {"Content-Type": "application/octet-stream", "Accept": "application/octet-stream"}
SCHEMA = {"ColumnSchema": [{"name": "f", "VERSIONS": 3}, {"name": "g"}]}


def b64(text):
    return b64encode(text.encode("latin-1")).decode()


def cell_set(*cells):
    """From (row, column, value[, timestamp]). Cells of one row go together."""
    rows = {}
    for key, column, value, *timestamp in cells:
        cell = {"column": b64(column), "$": b64(value), "timestamp": (timestamp or [None])[0]}
        rows.setdefault(key, []).append(cell)
    return {"Row": [{"key": b64(key), "Cell": row} for key, row in rows.items()]}


def cells(reply):
    assert reply.status == 200, reply.data
    return [
        b" ".join(map(b64decode, [row["key"], cell["column"], cell["$"]])).decode("latin-1")
        for row in json.loads(reply.data)["Row"]
        for cell in row["Cell"]
    ]


@pytest.fixture
def server(isobar):
    with gateways(isobar, "--allow-writes") as started:
        assert started.rest("PUT", "/t/schema", SCHEMA).status == 201
        body = cell_set(
            ("a#1", "f:x", "old", 10),
            ("a#1", "f:x", "new", 20),
            ("a#1", "g:y", "1", 10),
            ("a#2", "f:x", "2", 20),
            ("b", "g:y", "3", 30),
        )
        assert started.rest("PUT", "/t/dummy", body).status == 200
        yield started


def open_scanner(server, **specification):
    reply = server.rest("POST", "/t/scanner", specification)
    assert reply.status == 201, reply.data
    return urlsplit(reply.headers["Location"]).path


def test_reads(server):
    everything = ["a#1 f:x new", "a#1 g:y 1", "a#2 f:x 2", "b g:y 3"]
    for path, wanted in {
        "a%231": everything[:2],
        "a%231/f%3Ax?v=2": ["a#1 f:x new", "a#1 f:x old"],
        "a%231/f:x,g/20": ["a#1 f:x old", "a#1 g:y 1"],
        "a%231/f/15,25?v=9": ["a#1 f:x new"],
        "a%232,c": everything[2:],
        "a*": everything[:3],
        "a*/g": ["a#1 g:y 1"],
        "z*": [],
        "*?startrow=a%232&endrow=b": ["a#2 f:x 2"],
        "*?reversed=true&limit=2&column=f:x&column=g": ["b g:y 3", "a#2 f:x 2"],
        "*?starttime=10&endtime=20&maxversions=3": ["a#1 f:x old", "a#1 g:y 1"],
        "*?filter=" + quote("ValueFilter(>, 'binary:2') AND PrefixFilter('b')"): ["b g:y 3"],
        "multiget?row=b&row=none&row=a%232": ["b g:y 3", "a#2 f:x 2"],
    }.items():
        assert cells(server.rest("GET", "/t/" + path)) == wanted, path


def test_failures_have_hbase_s_statuses(server):
    for method, path, body, status in [
        ("GET", "/t/none", None, 404),
        ("GET", "/t/b/f", None, 404),
        ("GET", "/t/b/h:q", None, 404),
        ("GET", "/u/b", None, 404),
        ("GET", "/u/exists", None, 404),
        ("GET", "/t%00u/b", None, 400),
        ("GET", "/t/multiget?row=none", None, 404),
        ("GET", "/t/scanner/123", None, 404),
        ("GET", "/t/b%zz", None, 400),
        ("GET", "/t/b?v=many", None, 400),
        ("GET", "/t/*?filter=Bad(", None, 400),
        ("PATCH", "/t/b", None, 405),
        ("DELETE", "/t/regions", None, 405),
        ("DELETE", "/t/a*", None, 400),
        ("DELETE", "/t/b/,", None, 400),
        ("PUT", "/t/b", "{", 400),
        ("PUT", "/t/b", {"Row": [{"key": "not base64!", "Cell": [{}]}]}, 400),
        ("PUT", "/t/b", cell_set(("b", "g:y", "4"), ("b", "h:y", "4")), 404),
        ("PUT", "/t/b", cell_set(("b", "g:y", "4"), ("k" * 32768, "g:y", "4")), 400),
        ("PUT", "/t/b?check=maybe", cell_set(("b", "g:y", "4")), 400),
        ("PUT", "/t/scanner", {"filter": '{"type":"PrefixFilter"}'}, 400),
    ]:
        assert server.rest(method, path, body).status == status, (method, path)
    assert server.rest("GET", "/t/b", headers={"Accept": "text/xml"}).status == 406
    assert cells(server.rest("GET", "/t/b")) == ["b g:y 3"]


def test_any_bytes_make_a_key_a_qualifier_and_a_value(server):
    every = bytes(range(256))
    for key in [quote(every, safe=""), "%73chema", "star%2A"]:
        path = f"/t/{key}/f:{quote(every, safe='')}"
        assert server.rest("PUT", path, every, BYTES | {"X-Timestamp": "7"}).status == 200
        reply = server.rest("GET", path, headers=BYTES)
        assert (reply.data, reply.headers["X-Timestamp"]) == (every, "7")
        assert b64decode(reply.headers["X-Column"]) == b"f:" + every
        assert server.rest("DELETE", f"/t/{key}").status == 200
        assert server.rest("GET", path).status == 404


def test_deletes(server):
    assert server.rest("DELETE", "/t/a%231/f:x/10").status == 200
    assert server.rest("DELETE", "/t/a%231/g").status == 200
    assert cells(server.rest("GET", "/t/a%231?v=3")) == ["a#1 f:x new"]


def test_atomic_updates(server):
    def check(kind, *changes):
        return server.rest("PUT", f"/t/b?check={kind}", cell_set(*(("b", *c) for c in changes)))

    assert check("put", ("g:y", "4"), ("g:y", "wrong")).status == 304
    assert check("put", ("g:y", "4"), ("f:z", "z"), ("g:y", "3")).status == 200
    assert cells(check("append", ("g:y", "5"))) == ["b g:y 45"]
    assert cells(check("increment", ("f:n", "65"))) == ["b f:n " + "\0" * 7 + "A"]
    assert check("increment", ("g:y", "1")).status == 400
    assert check("delete", ("g:y", "4")).status == 304
    assert check("delete", ("f", ""), ("g:y", "45")).status == 200
    assert cells(server.rest("GET", "/t/b")) == ["b g:y 45"]
    assert check("delete", ("g:y", "45")).status == 200
    assert server.rest("GET", "/t/b").status == 404


def test_schemas(server):
    def families():
        schema = json.loads(server.rest("GET", "/t/schema").data)
        return {family["name"]: family["VERSIONS"] for family in schema["ColumnSchema"]}

    assert server.rest("POST", "/t/schema", {"ColumnSchema": {"name": "h"}}).status == 200
    assert families() == {"f": "3", "g": "1", "h": "1"}
    assert server.rest("PUT", "/t/schema", {"ColumnSchema": [{"name": "g"}]}).status == 201
    assert families() == {"g": "1"}
    assert cells(server.rest("GET", "/t/a*")) == ["a#1 g:y 1"]


def test_an_update_of_several_columns_is_one_write(server):
    def update(kind, *columns):
        return server.rest("PUT", f"/t/b?check={kind}", cell_set(*(("b", *c) for c in columns)))

    assert update("increment", ("f:n", "1"), ("g:y", "1")).status == 400
    assert update("append", ("g:y", "x"), ("unknown:q", "x")).status == 404
    assert cells(server.rest("GET", "/t/b")) == ["b g:y 3"]

    reply = update("append", ("g:y", "4"), ("f:q", "a"), ("g:y", "5"))
    assert cells(reply) == ["b g:y 34", "b f:q a", "b g:y 345"]
    stored = server.rest("GET", "/t/b")
    assert cells(stored) == ["b f:q a", "b g:y 345"]
    assert len(set(re.findall(rb'"timestamp":\d+', reply.data + stored.data))) == 1


def test_simultaneous_schema_changes_all_hold(server, isobar):
    def add_family(number):
        if number % 4 == 0:
            isobar("shell", stdin=f"alter 't', 'n{number}'")
        else:
            body = {"ColumnSchema": [{"name": f"n{number}"}]}
            assert server.rest("POST", "/t/schema", body).status == 200

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add_family, range(40)))
    assert len(json.loads(server.rest("GET", "/t/schema").data)["ColumnSchema"]) == 42


def test_a_heavy_row_is_scanned_in_little_memory(isobar):
    with gateways(isobar, "--allow-writes") as server:
        server.rest("PUT", "/t/schema", SCHEMA)
        for number in range(65):
            assert server.rest("PUT", f"/t/r/f:{number:02}", bytes(1 << 20), BYTES).status == 200
    with gateways(isobar) as server:
        for _ in range(8):
            assert len(cells(server.rest("GET", open_scanner(server, batch=1)))) == 1
        assert server.peak_memory_mib() < 200
        reply = server.rest("GET", "/t/r")
        assert (reply.status, b"scan it in batches" in reply.data) == (400, True)
        assert server.rest("GET", "/t/r*").data.count(b'"column"') == 65


def test_a_scanner_reads_one_snapshot_in_batches(server):
    path = open_scanner(server, batch=2)
    server.rest("DELETE", "/t/b")
    assert cells(server.rest("GET", path)) == ["a#1 f:x new", "a#1 f:x old"]
    assert cells(server.rest("GET", path + "?n=1")) == ["a#1 g:y 1"]
    assert server.rest("GET", path, headers=BYTES).data == b"2"
    assert cells(server.rest("GET", path + "?c=9")) == ["b g:y 3"]
    assert server.rest("GET", path).status == 204
    assert server.rest("DELETE", path).status == 200
    assert server.rest("GET", path).status == 404


def test_json_filters(server):
    def compare(kind, op, comparator, value=None, /, **more):
        return {"type": kind, "op": op, "comparator": {"type": comparator, "value": value} | more}

    column = {"family": b64("g"), "qualifier": b64("y")}
    is_3 = compare("SingleColumnValueFilter", "EQUAL", "BinaryComparator", b64("3")) | column
    in_f = compare("FamilyFilter", "LESS", "BinaryPrefixComparator", b64("g"))
    for wanted, spec in [
        ("2 3", is_3),
        ("3", is_3 | {"ifMissing": True}),
        ("new", compare("ValueFilter", "EQUAL", "SubstringComparator", "EW")),
        ("2 3", compare("ValueFilter", "EQUAL", "BitComparator", b64("\2"), op="AND")),
        ("1 3", compare("ColumnValueFilter", "NOT_EQUAL", "NullComparator") | column),
        ("2", {"type": "SkipFilter", "filters": [in_f]}),
        ("new", {"type": "WhileMatchFilter", "filters": [in_f]}),
        ("new 2 3", {"type": "FilterList", "op": "MUST_PASS_ONE", "filters": [in_f, is_3]}),
        ("new 1 2", {"type": "InclusiveStopFilter", "value": b64("a#2")}),
        ("1", {"type": "ColumnPaginationFilter", "limit": 1, "offset": 1}),
        ("1 3", {"type": "ColumnRangeFilter", "minColumn": b64("x")}),
        ("1 3", {"type": "MultipleColumnPrefixFilter", "prefixes": [b64("y"), b64("z")]}),
        ("old 1", {"type": "TimestampsFilter", "timestamps": [10]}),
    ]:
        path = open_scanner(server, filter=json.dumps(spec), maxVersions=1)
        assert [cell.split()[2] for cell in cells(server.rest("GET", path))] == wanted.split(), spec


def test_a_wide_row_streams_whole(server):
    wide = [("w", f"f:{n:05}", "v") for n in range(10000)]
    assert server.rest("PUT", "/t/w", cell_set(*wide)).status == 200
    for path in ["/t/w", "/t/w*", open_scanner(server, startRow=b64("w"))]:
        reply = server.rest("GET", path)
        assert len(json.loads(reply.data)["Row"]) == 1
        assert cells(reply) == [" ".join(cell) for cell in wide]


def test_an_acknowledged_write_survives_kill_9(isobar):
    with gateways(isobar, "--allow-writes", status=-signal.SIGKILL) as server:
        server.rest("PUT", "/t/schema", SCHEMA)
        assert server.rest("PUT", "/t/r", cell_set(("r", "f:x", "kept"))).status == 200
        server.process.kill()
    assert "value=kept" in isobar("shell", stdin="get 't', 'r'")


def test_nothing_changes_without_allow_writes(isobar):
    isobar("shell", stdin="create 't', 'f'\nput 't', 'r', 'f:x', 'v'")
    with gateways(isobar) as server:
        for method in ["PUT", "POST", "DELETE"]:
            for path in ["/t/r", "/t/r?check=append", "/t/schema"]:
                reply = server.rest(method, path, cell_set(("r", "f:x", "w")))
                assert (reply.status, b"--allow-writes" in reply.data) == (403, True)
        assert cells(server.rest("GET", open_scanner(server))) == ["r f:x v"]


def test_weather_tables_refuse_changes_even_then(isobar, tmp_path):
    (tmp_path / "one.csv").write_text("station,date,max_temp\n1,2000-01-01,31.9\n")
    isobar("load", "one.csv")
    change = SCHEMA | cell_set(("1#2000-01-01", "measurements:max_temp", "0"))
    with gateways(isobar, "--allow-writes") as server:
        for method in ["PUT", "POST", "DELETE"]:
            for path in ["/daily/schema", "/daily/1%232000-01-01"]:
                reply = server.rest(method, path, change)
                assert (reply.status, b"reject" in reply.data) == (403, True)
        assert cells(server.rest("GET", "/daily/*")) == ["1#2000-01-01 measurements:max_temp 31.9"]


def test_a_web_page_cannot_write(server):
    body = json.dumps(cell_set(("b", "g:y", "forged")))
    for headers, status in [
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "text/plain; application/json"}, 415),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
        ({}, 415),
        (JSON | {"Origin": "http://page.example"}, 403),
        (JSON | {"Host": "page.example"}, 403),
    ]:
        assert server.rest("POST", "/t/b", body, headers).status == status, headers
    preflight = server.rest("OPTIONS", "/t/b", headers={"Origin": "http://page.example"})
    assert "Access-Control-Allow-Origin" not in preflight.headers
    assert cells(server.rest("GET", "/t/b")) == ["b g:y 3"]


def test_another_address_needs_a_token_or_trust(isobar):
    serve = ["serve", "--port", "0", "--bind", "0.0.0.0"]
    assert "ISOBAR_REST_TOKEN" in isobar.fails(*serve, "--rest-port", "0", status=2)
    assert "--trust-network" in isobar.fails(*serve, "--thrift-port", "0", status=2)
    isobar.env["ISOBAR_REST_TOKEN"] = "short"
    assert "at least 16" in isobar.fails(*serve, "--rest-port", "0", status=2)

    token = isobar.env["ISOBAR_REST_TOKEN"] = "0123456789abcdef"
    with gateways(isobar) as server:
        assert server.rest("GET", "/").status == 401
        for given, status in [(token, 200), (token[:-1], 401), (token * 2, 401), ("", 401)]:
            assert (
                server.rest("GET", "/", None, {"Authorization": f"Bearer {given}"}).status == status
            )


def test_oversized_requests_are_refused(server):
    with socket.create_connection(("127.0.0.1", server.rest_port)) as link:
        link.sendall(b"PUT /t/b HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n")
        assert link.recv(100).startswith(b"HTTP/1.1 413")
    assert server.rest("PUT", "/t/b", '{"Row":' + "[" * 100000).status == 400
    assert b"1000000 values" in server.rest("PUT", "/t/b", '{"Row":[' + "{}," * 3000000).data
    deep = {"type": "KeyOnlyFilter"}
    for _ in range(65):
        deep = {"type": "SkipFilter", "filters": [deep]}
    assert b"64 levels" in server.rest("PUT", "/t/scanner", {"filter": json.dumps(deep)}).data
    assert server.peak_memory_mib() < 150
    assert server.rest("PUT", "/t/b", (b" " * (1 << 20) for _ in range(65))).status == 413
    assert cells(server.rest("GET", "/t/b")) == ["b g:y 3"]


def test_an_abandoned_scanner_expires(isobar):
    isobar("shell", stdin="create 't', 'f'")
    with gateways(isobar, "--scanner-timeout", "1") as server:
        abandoned, used = open_scanner(server), open_scanner(server)
        for _ in range(12):
            assert server.rest("GET", used).status == 204
            time.sleep(0.2)
        assert server.rest("GET", abandoned).status == 410
