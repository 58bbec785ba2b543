"""Time, memory and size beside Polars and DuckDB."""

import math
import os
import sys
from pathlib import Path

import duckdb
import polars as pl

import oracle
from archive import counted
from bench import Bench, check, megabytes, print_header, print_row
from harness import PROGRAM
from measure import Cost, measure, typical
from peer_job import AGGREGATED

HERE = Path(__file__).resolve().parent
VARIANTS = {"polars": ["in-memory", "streaming"], "duckdb": ["float", "decimal"]}


def run_peer(bench: Bench, peer: str, path: Path) -> Cost:
    """The cost of its fastest variant."""
    output = bench.folder / peer
    output.mkdir(exist_ok=True)
    command = [sys.executable, HERE / f"peer_{peer}.py", path, output]
    costs = (
        typical([measure(*command, variant) for _ in range(bench.runs)])
        for variant in VARIANTS[peer]
    )
    return min(costs, key=lambda cost: cost.seconds)


def check_against_peers(bench: Bench, ours: Cost) -> None:
    """The same rows, and for each aggregated variable the same count and sum. The peers keep the
    values that fail any test but the range, so those are counted in."""
    yearly = {peer: pl.read_parquet(bench.folder / peer / "yearly.parquet") for peer in bench.peers}
    columns = {c: name for c, name in AGGREGATED.items() if f"{c}_sum" in yearly[bench.peers[0]]}
    query = ("query", *(row["station"] for row in bench.isobar.rows("stations")), "--output", "csv")
    kept = bench.write_output("kept.csv", *query, "--vars", ",".join(columns.values()))
    flagged = bench.write_output("flagged.csv", *query, "--qc")
    totals = duckdb.sql(f"""
        SELECT variable, count(*), sum(value::DOUBLE) FROM (
            (UNPIVOT read_csv('{kept}', all_varchar = true) ON {", ".join(columns.values())}
             INTO NAME variable VALUE value)
            UNION ALL BY NAME
            FROM read_csv('{flagged}', all_varchar = true)
            WHERE status = 'failed' AND test <> 'range')
        GROUP BY variable
    """).fetchall()
    found = {variable: (count, total) for variable, count, total in totals}
    for peer, theirs in yearly.items():
        [rows] = duckdb.sql(
            f"SELECT count(*) FROM '{bench.folder}/{peer}/observations.parquet'"
        ).fetchone()
        check(counted(ours.output, "stored") == rows, f"{peer} has {rows} rows")
        for column, variable in columns.items():
            count, total = found[variable]
            their_total = theirs[f"{column}_sum"].cast(pl.Float64).sum()
            check(count == theirs[f"{column}_count"].sum(), f"{peer}'s count of {variable}")
            check(math.isclose(total, their_total, rel_tol=1e-6), f"{peer}'s sum of {variable}")


def check_against_oracle(bench: Bench, path: Path) -> None:
    stations = [row["station"] for row in bench.isobar.rows("stations")]
    chosen = {stations[0], stations[len(stations) // 2], stations[-1]}
    report = oracle.compare([PROGRAM, "--root", bench.isobar.root], [path], chosen)
    for by, result in report.items():
        check(result["compared"] and not result["different"], f"by {by}: {result}")


def print_times_header(bench: Bench, title: str) -> None:
    columns = (text for peer in bench.peers for text in (peer, "its time / ours", "memory ratio"))
    print_header(title, "Input", "Isobar", *columns)


def print_times(title: str, ours: Cost, peers: list[Cost]) -> None:
    def described(cost: Cost) -> str:
        return f"{cost}, {megabytes(cost.peak_bytes)}"

    cells = [title, described(ours)]
    for peer in peers:
        speed, memory = peer.seconds / ours.seconds, peer.peak_bytes / max(ours.peak_bytes, 1)
        cells += [described(peer), f"{speed:.1f}x", f"{memory:.1f}x"]
    print_row(*cells)


def race(bench: Bench, title: str, path: Path) -> None:
    peers = [run_peer(bench, peer, path) for peer in bench.peers]
    ours = bench.load(path)
    check_against_peers(bench, ours)
    print_times(f"{title}, from CSV", ours, peers)

    ours = bench.load("dfs:/raw", prepare=lambda: bench.isobar("dfs", "put", path, "/raw"))
    check_against_peers(bench, ours)
    print_times(f"{title}, from hdfs-lite", ours, peers)


def speed(bench: Bench) -> None:
    size = megabytes(bench.workload().stat().st_size)
    print_times_header(bench, f"Loading {bench.rows:,} rows, {size}")
    for title, order in (("Ordered", "station"), ("Shuffled", "shuffled")):
        race(bench, title, bench.workload(order))
        check_against_oracle(bench, bench.workload(order))


def shapes(bench: Bench) -> None:
    """The same weather in other files, to show that nothing is tuned to the generator's."""
    rows = pl.scan_csv(bench.workload(), separator=";", infer_schema=False)
    key, values = ["Estacao", "Data", "Hora"], oracle.HEADINGS.split(";")[3:-1]
    number = pl.col("Estacao").cast(pl.Int64) * 7919 % 100003
    long_id = pl.format("BR-{}-conventional-{}", number % 27, number).alias("Estacao")
    daily = ["Precipitacao", "TempMaxima", "TempMinima", "Insolacao", "Temp Comp Media"]
    print_times_header(bench, f"Other shapes of {bench.rows:,} rows")
    for title, shaped in {
        "Long text ids": rows.select(long_id, "Data", "Hora", *values),
        "Columns reversed": rows.select(*key, *reversed(values)),
        "Five daily columns": rows.filter(pl.col("Hora") != "1800").select(*key, *daily),
        "Time-major": pl.scan_csv(bench.workload("time"), separator=";", infer_schema=False).select(
            *key, *values
        ),
    }.items():
        path = bench.folder / "shaped.csv"
        shaped.sink_csv(path, separator=";", line_terminator=";\n")
        race(bench, title, path)


def parquet_bytes(bench: Bench, path: Path) -> int:
    """The smallest Parquet file with zstd 3 that either peer can make of the cleaned rows."""
    (bench.folder / "duckdb").mkdir(exist_ok=True)
    measure(sys.executable, HERE / "peer_duckdb.py", path, bench.folder / "duckdb", "float")
    rows, packed = bench.folder / "duckdb/observations.parquet", bench.folder / "packed.parquet"
    pl.scan_parquet(rows).sink_parquet(packed, compression="zstd", compression_level=3)
    sizes = [packed.stat().st_size]
    for version in ("V1", "V2"):
        options = f"COMPRESSION zstd, COMPRESSION_LEVEL 3, PARQUET_VERSION {version}"
        duckdb.sql(f"COPY (FROM '{rows}') TO '{packed}' ({options})")
        sizes.append(packed.stat().st_size)
    return min(sizes)


def observations_bytes(bench: Bench) -> int:
    mebibytes = {row["table"]: row["size"] for row in bench.isobar.rows("status")}
    return round(float(mebibytes["observations"]) * 2**20)


def size(bench: Bench) -> None:
    inputs = {"Generated": bench.workload()}
    if "ISOBAR_TEST_DATA" in os.environ:
        data = Path(os.environ["ISOBAR_TEST_DATA"]) / "data"
        for kind in ("full", "daily"):
            merged = inputs[f"INMET's {kind} exports"] = bench.folder / f"real-{kind}.csv"
            oracle.merge(sorted(data.glob(f"inmet-bdmep-{kind}/*")), merged)
    print_header("`observations` on disk", "Input", "Rows", "Isobar", "Parquet, zstd 3", "Ratio")
    for title, path in inputs.items():
        rows = counted(bench.load(path).output, "stored")
        sizes = observations_bytes(bench), parquet_bytes(bench, path)
        check(sizes[0] > 0, "the table has no files")
        cells = (f"{megabytes(count)}, {count / rows:.1f} B a row" for count in sizes)
        print_row(title, f"{rows:,}", *cells, f"{sizes[0] / sizes[1]:.2f}")
