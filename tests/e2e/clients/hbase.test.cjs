// Every public method of the npm package `hbase`, against the REST gateway at REST_PORT.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const hbase = require("hbase");

const client = hbase({ host: "127.0.0.1", port: Number(process.env.REST_PORT) });
const table = client.table("readings");
const called = new Set();

/** Calls a method that takes a callback, and notes that it was called. */
function call(object, method, ...args) {
  called.add(`${object.constructor.name}.${method}`);
  return new Promise((resolve, reject) => {
    object[method](...args, (error, result) => (error ? reject(error) : resolve(result)));
  });
}

const values = (cells) => cells.map((cell) => cell.$).join(" ");
const scan = async (options) => values(await call(table, "scan", options));

test("the server describes itself", async () => {
  const names = async (method) => Object.keys(await call(client, method)).sort().join(" ");
  assert.equal(await names("version"), "JVM Jersey OS REST Server");
  assert.equal(await names("status_cluster"), "DeadNodes LiveNodes averageLoad regions requests");
  assert.match(await call(client, "version_cluster"), /^\d+\.\d+/);
});

test("tables are made, changed and deleted", async () => {
  const scratch = client.table("scratch");
  assert.equal(await call(scratch, "exists"), false);
  await call(scratch, "create", "one family");
  await call(scratch, "update", { READ_ONLY: true, ColumnSchema: [{ name: "g", IN_MEMORY: true }] });
  const schema = await call(scratch, "schema");
  assert.deepEqual(schema.ColumnSchema.map((family) => family.name), ["g", "one family"]);
  assert.equal((await call(scratch, "regions")).Region[0].startKey, "");
  assert.deepEqual(await call(client, "tables"), [{ name: "scratch" }]);
  await call(scratch, "delete");
  assert.equal(await call(scratch, "exists"), false);
  await call(table, "create", { IS_META: false, ColumnSchema: [{ name: "f", VERSIONS: "5" }] });
  assert.equal(await call(table, "exists"), true);
});

test("rows are put, read and deleted", async () => {
  const row = table.row("83936#é/, ?");
  await call(row, "put", "f:", "empty");
  await call(row, "put", ["f:a", "f:b"], ["a1", "b1"], [10, 10]);
  await call(row, "put", [{ column: "f:a", timestamp: 20, $: "a2" }]);
  assert.equal(values(await call(row, "get")), "empty a2 b1");
  assert.equal(values(await call(row, "get", ["f:a", "f:b"], { v: 2 })), "a2 a1 b1");
  assert.deepEqual(await call(row, "get", "f:a", { start: 5, end: 20 }), [
    { column: "f:a", timestamp: 10, $: "a1" },
  ]);
  await call(row, "delete", ["f:a", "f:b"]);
  assert.equal(await call(row, "exists", "f:a"), false);
  assert.equal(await call(row, "exists", "unknown"), false);
  assert.equal(await call(row, "exists"), true);
  await call(row, "delete");
  await assert.rejects(call(row, "get"), { code: 404 });
});

test("a delete followed at once by a put keeps the put", async () => {
  const row = table.row("again");
  for (let n = 0; n < 100; n++) {
    await call(row, "delete");
    await call(row, "put", ["f:q", "f:q"], ["overwritten", `${n}`]);
    assert.equal(values(await call(row, "get")), `${n}`);
  }
  await call(row, "delete");
});

test("scans take ranges, times, columns and filters", async () => {
  await call(table.row(), "put", [
    { key: "s1", column: "f:a", timestamp: 1, $: "old" },
    { key: "s1", column: "f:a", timestamp: 2, $: "1a" },
    { key: "s1", column: "f:b", timestamp: 2, $: "1b" },
    { key: "s2", column: "f:a", timestamp: 3, $: "2a" },
    { key: "t", column: "f:a", timestamp: 3, $: "ta" },
  ]);
  assert.equal(values(await call(table.row("s*"), "get")), "1a 1b 2a");
  assert.equal(await scan({ batch: 2 }), "1a old 1b 2a ta");
  assert.equal(await scan({ startRow: "s1", endRow: "t", column: "f:a", maxVersions: 1 }), "1a 2a");
  assert.equal(await scan({ startTime: 2, endTime: 3 }), "1a 1b");
  assert.equal(await scan({ filter: { type: "PageFilter", value: "2" } }), "1a old 1b 2a");
  assert.equal(await scan({ filter: { type: "FirstKeyOnlyFilter" } }), "1a 2a ta");
  const filters = [
    { type: "RowFilter", op: "EQUAL", comparator: { type: "RegexStringComparator", value: "^s" } },
    { type: "ValueFilter", op: "LESS", comparator: { type: "BinaryComparator", value: "1b" } },
  ];
  assert.equal(await scan({ filter: { type: "FilterList", op: "MUST_PASS_ALL", filters } }), "1a");
});

test("a scanner works as a stream and by hand", async () => {
  assert.equal(values(await table.scan({ startRow: "s2" }).toArray()), "2a ta");
  const scanner = new hbase.Scanner(client, { table: "readings", startRow: "t" });
  await call(scanner, "init");
  assert.equal(values(await call(scanner, "get")), "ta");
  assert.equal(await call(scanner, "get"), undefined);
  await call(scanner, "delete");
});

test("the connection makes plain requests", async () => {
  const { connection } = client;
  await call(connection, "put", "/plain/schema", { ColumnSchema: [{ name: "f" }] });
  await call(connection, "post", "/plain/schema", { ColumnSchema: [{ name: "g" }] });
  assert.equal((await call(connection, "get", "/plain/schema")).ColumnSchema.length, 2);
  await call(connection, "delete", "/plain/schema");
});

test("these tests call every public method", () => {
  const offline = ["table", "row", "_read", "codes", "makeRequest", "handleJson"];
  for (const kind of [hbase.Client, hbase.Connection, hbase.Table, hbase.Row, hbase.Scanner]) {
    for (const method of Object.keys(kind.prototype).filter((name) => !offline.includes(name))) {
      assert.ok(called.has(`${kind.name}.${method}`), `${kind.name}.${method}`);
    }
  }
});
