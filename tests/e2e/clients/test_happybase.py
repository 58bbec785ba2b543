"""Every public method of happybase, and the rest of the Thrift service through its raw client."""

import inspect
import itertools
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import happybase
import pytest
from Hbase_thrift import AlreadyExists, IllegalArgument, Mutation, TAppend, TIncrement
from Hbase_thrift import IOError as HbaseError

from gateways import gateways

table_numbers = itertools.count()


@pytest.fixture(scope="module")
def address(new_isobar):
    with gateways(new_isobar(), "--allow-writes", "--scanner-timeout", "2") as server:
        yield {"host": "127.0.0.1", "port": server.thrift_port}


@pytest.fixture(params=["buffered", "framed"])
def connection(address, request):
    opened = happybase.Connection(**address, transport=request.param, autoconnect=False)
    opened.open()
    yield opened
    opened.close()


@pytest.fixture
def table(connection):
    name = f"t{next(table_numbers)}"
    connection.create_table(name, {"f": {}, "g": {"max_versions": 1}})
    return connection.table(name)


def keys(rows):
    return b" ".join(key for key, _ in rows).decode()


def test_these_tests_call_every_public_method():
    source = Path(__file__).read_text()
    for kind in [happybase.Connection, happybase.Table, happybase.Batch, happybase.ConnectionPool]:
        for name, _ in inspect.getmembers(kind, inspect.isfunction):
            assert name.startswith("_") or re.search(rf"\.{name}\(", source), name


def test_tables(address):
    connection = happybase.Connection(**address, table_prefix="app")
    connection.create_table("log", {"d": {"time_to_live": 60, "compression": "GZ"}})
    assert connection.tables() == [b"log"]
    with pytest.raises(AlreadyExists):
        connection.create_table("log", {"d": {}})
    with pytest.raises(IllegalArgument):
        connection.create_table("no/slash", {"d": {}})

    log = connection.table("log")
    family = log.families()[b"d"]
    assert (family["name"], family["max_versions"], family["time_to_live"]) == (b"d:", 3, 60)
    assert [(r["start_key"], r["end_key"]) for r in log.regions()] == [(b"", b"")]
    log.put(b"r", {b"d:q": b"v"})
    connection.compact_table("log")
    connection.compact_table("log", major=True)

    with pytest.raises(HbaseError, match="Disable it first"):
        connection.delete_table("log")
    connection.disable_table("log")
    assert not connection.is_table_enabled("log")
    with pytest.raises(HbaseError):
        log.row(b"r")
    connection.enable_table("log")
    assert log.row(b"r") == {b"d:q": b"v"}
    connection.delete_table("log", disable=True)
    with pytest.raises(HbaseError, match="Unknown table"):
        log.row(b"r")


def test_rows_and_versions(table):
    key = bytes(range(256))
    table.put(key, {b"f:a": b"old", b"g:b": b""}, timestamp=10)
    table.put(key, {b"f:a": b"new"}, timestamp=20, wal=False)
    table.put(b"other", {b"f:": b"v"})
    assert table.row(key) == {b"f:a": b"new", b"g:b": b""}
    assert table.row(key, [b"f"], timestamp=20, include_timestamp=True) == {b"f:a": (b"old", 10)}
    assert table.row(key, timestamp=10) == table.row(b"absent") == {}
    assert table.rows([b"other", b"absent", key], [b"f"]) == [
        (b"other", {b"f:": b"v"}),
        (key, {b"f:a": b"new"}),
    ]
    assert table.rows([key, b"other"], timestamp=11) == [(key, {b"f:a": b"old", b"g:b": b""})]
    assert table.cells(key, b"f:a") == [b"new", b"old"]
    assert table.cells(key, b"f:a", versions=1, include_timestamp=True) == [(b"new", 20)]
    assert table.cells(key, b"f:a", timestamp=20) == [b"old"]

    table.delete(key, [b"f:a"], timestamp=10)
    assert table.cells(key, b"f:a") == [b"new"]
    table.delete(key, [b"g"])
    assert table.row(key) == {b"f:a": b"new"}
    table.delete(key)
    assert table.row(key) == {}


def test_a_delete_followed_at_once_by_a_put_keeps_the_put(table):
    for n in range(100):
        table.delete(b"r")
        table.put(b"r", {b"f:q": str(n)})
        assert table.row(b"r") == {b"f:q": str(n).encode()}
    with table.batch() as batch:
        batch.delete(b"r")
        batch.put(b"r", {b"g:q": b"kept", b"g:z": b"gone"})
        batch.delete(b"r", [b"g:z"])
    assert table.row(b"r") == {b"g:q": b"kept"}


def test_a_batch_is_all_or_nothing(table):
    batch = table.batch(timestamp=5)
    batch.put(b"a", {b"f:q": b"v"})
    batch.send()
    batch.put(b"b", {b"f:q": b"v"})
    batch.put(b"c", {b"unknown:q": b"v"})
    with pytest.raises(HbaseError, match="Unknown column family"):
        batch.send()
    with pytest.raises(IllegalArgument):
        table.delete(b"a", [b""])
    assert list(table.scan(include_timestamp=True)) == [(b"a", {b"f:q": (b"v", 5)})]


@pytest.mark.parametrize("compat", ["0.90", "0.98"])
def test_scans(table, compat):
    with table.batch(timestamp=10, batch_size=4) as batch:
        for key in [b"a1", b"a2", b"b1", b"c"]:
            batch.put(key, {b"g:z": key, b"f:y": b"2", b"f:x": b"1"})
    table.put(b"d", {b"f:x": b"late"})
    table.connection.compat = compat
    assert keys(table.scan(batch_size=2)) == "a1 a2 b1 c d"
    assert keys(table.scan(row_start=b"a2", row_stop=b"c", timestamp=11)) == "a2 b1"
    assert keys(table.scan(row_start=b"c", timestamp=11)) == "c"
    assert keys(table.scan(row_prefix=b"a")) == "a1 a2"
    assert list(table.scan(columns=[b"g"], limit=1)) == [(b"a1", {b"g:z": b"a1"})]
    if compat == "0.90":
        return
    assert keys(table.scan(row_start=b"c", row_stop=b"a1", reverse=True)) == "c b1 a2"
    assert keys(table.scan(filter="ValueFilter(=, 'regexstring:^[ab]1')")) == "a1 b1"
    assert [
        list(row) for _, row in table.scan(b"c", b"d", scan_batching=2, sorted_columns=True)
    ] == [
        [b"f:x", b"f:y"],
        [b"g:z"],
    ]
    with pytest.raises(HbaseError, match="bad filter"):
        next(table.scan(filter="Bad("))


def test_a_scan_of_large_rows_comes_whole_in_smaller_replies(table):
    with table.batch() as batch:
        for n in range(10):
            batch.put(str(n), {b"f:q": bytes(1 << 20)})
    assert keys(table.scan()) == "0 1 2 3 4 5 6 7 8 9"


def test_counters_lose_nothing_across_a_pool(address, table):
    table.counter_set(b"r", b"f:n", 10)
    assert table.counter_dec(b"r", b"f:n", 3) == 7
    pool = happybase.ConnectionPool(8, **address)

    def add(_):
        with pool.connection() as connection:
            return connection.table(table.name).counter_inc(b"r", b"f:n")

    with ThreadPoolExecutor(8) as threads:
        assert sorted(threads.map(add, range(400))) == list(range(8, 408))
    assert table.counter_get(b"r", b"f:n") == 407


def test_a_slow_scan_lives_and_an_abandoned_one_gets_an_error(address):
    connection = happybase.Connection(**address)
    connection.create_table("slow", {"f": {}})
    table = connection.table("slow")
    for key in "abcdefgh":
        table.put(key, {b"f:q": b"v"})
    abandoned = table.scan(batch_size=1)
    next(abandoned)
    for _ in table.scan(batch_size=1):
        time.sleep(0.5)
    with pytest.raises(IllegalArgument, match="expired"):
        next(abandoned)
    assert table.row(b"h")


def test_the_calls_that_happybase_does_not_wrap(table):
    client, name = table.connection.client, table.name
    client.mutateRowTs(name, b"r", [Mutation(column=b"f:a", value=b"1")], 5, {})
    change = Mutation(column=b"f:a", value=b"2")
    assert not client.checkAndPut(name, b"r", b"f:a", b"0", change, {})
    assert client.checkAndPut(name, b"r", b"f:a", b"1", change, {})
    assert [c.value for c in client.append(TAppend(name, b"r", [b"f:a"], [b"3"]))] == [b"23"]
    client.increment(TIncrement(name, b"n", b"f:n", 1))
    client.incrementRows([TIncrement(name, b"n", b"f:n", 2)] * 2)
    assert table.counter_get(b"n", b"f:n") == 5

    assert client.get(name, b"r", b"f:a", {})[0].value == b"23"
    assert client.getRowTs(name, b"r", 6, {})[0].columns[b"f:a"].value == b"1"
    assert [row.row for row in client.getRows(name, [b"r", b"n"], {})] == [b"r", b"n"]
    scanner = client.scannerOpenWithPrefix(name, b"n", [], {})
    assert [len(client.scannerGet(scanner)) for _ in range(2)] == [1, 0]
    client.scannerClose(scanner)

    client.deleteAllTs(name, b"r", b"f:a", 5, {})
    assert table.cells(b"r", b"f:a") == [b"23", b"2"]
    client.deleteAll(name, b"r", b"f", {})
    client.deleteAllRow(name, b"n", {})
    assert list(table.scan()) == []
