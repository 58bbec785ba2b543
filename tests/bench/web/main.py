"""Queries from the command line beside sqlite3, and over HTTP beside nginx and sqlite3."""

import argparse
import json
import random
import shlex
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from string import Template

from harness import PROGRAM, Isobar
from serving import Server, serving

HERE = Path(__file__).parent
SQLITE_STATIONS = 10
STATIC_FILES = 500


def output_of(*command: object, stdin: str = "") -> str:
    words = list(map(str, command))
    return subprocess.run(words, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def check(holds: bool, what: str) -> None:
    if not holds:
        raise SystemExit(f"wrong answer: {what}")


class Bench:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder, self.options = folder, options
        self.isobar = Isobar(folder / "warehouse")
        self.database = folder / "stations.sqlite"
        if not self.isobar.root.exists():
            self.load()
        rows = self.isobar.json("stations", "--details")["rows"]
        rows.sort(key=lambda row: -row["observations"])
        self.stations = [row["station"] for row in rows]
        counts = self.isobar.rows("query", *self.stations, "--by=month", "--vars=mean_temp_days")
        self.months = [(row["station"], row["time"]) for row in counts if row["mean_temp_days"]]
        if not self.database.exists():
            self.fill_sqlite()

    def load(self) -> None:
        shape = ("--stations", 265, "--rows", self.options.rows, "--gaps", "common")
        with tempfile.NamedTemporaryFile(dir=self.folder) as file:
            check(self.isobar.start("sample", *shape, stdout=file).wait() == 0, "no sample")
            self.isobar("load", file.name)

    def fill_sqlite(self) -> None:
        """Text cells spare sqlite3 the printing of numbers, and a small table its deep index."""
        text = self.isobar("query", *self.stations[:SQLITE_STATIONS], "--output", "csv")
        header, lines = text.split("\n", 1)
        names = header.split(",")
        columns = ", ".join(f"{name} TEXT" for name in names)
        nulls = ", ".join(f"{name} = nullif({name}, '')" for name in names[2:])
        create = f"CREATE TABLE o ({columns}, PRIMARY KEY (station, time)) WITHOUT ROWID"
        steps = (create, ".import --csv /dev/stdin o", f"UPDATE o SET {nulls}", "VACUUM")
        output_of("sqlite3", self.database, *steps, stdin=lines)

    def sqlite(self, station: str, month: str = "") -> list[object]:
        where = f"station = '{station}' AND time >= '{month}' AND time < '{month}~'"
        return ["sqlite3", "-csv", "-header", self.database, f"SELECT * FROM o WHERE {where}"]

    def process_ms(self, command: list[object]) -> float:
        report = self.folder / "hyperfine.json"
        options = ("-N", "--warmup=5", "--min-runs=20", "--max-runs=500", "--style=none")
        line = shlex.join(map(str, command))
        output_of("hyperfine", *options, "--export-json", report, line)
        return json.loads(report.read_text())["results"][0]["median"] * 1000

    def month_paths(self, output: str) -> list[str]:
        months = random.Random(1).choices(self.months, k=50_000)
        return [f"/api/query?station={s}&from={m}&to={m}&output={output}" for s, m in months]

    def wrk(self, url: str, paths: list[str], connections: int, seconds: int) -> dict:
        listed = self.folder / "paths.txt"
        listed.write_text("\n".join(paths) + "\n")
        options = ("-t1", f"-c{connections}", f"-d{seconds}", "--timeout=10")
        said = output_of("wrk", *options, "-s", HERE / "paths.lua", url, "--", listed)
        result = json.loads(said.splitlines()[-1])
        check(result["errors"] == 0, f"requests failed: {result}")
        return result | {"rate": result["requests"] / result["seconds"]}


@contextmanager
def nginx(replies: list[str]) -> Iterator[str]:
    """Serves the replies as /0, /1 and so on."""
    with tempfile.TemporaryDirectory() as name, socket.create_server(("127.0.0.1", 0)) as probe:
        folder, port = Path(name), probe.getsockname()[1]
        probe.close()
        folder.chmod(0o755)  # the workers drop root
        (folder / "static").mkdir()
        for number, reply in enumerate(replies):
            (folder / "static" / str(number)).write_text(reply)
        settings = Template((HERE / "nginx.conf").read_text()).substitute(port=port)
        (folder / "nginx.conf").write_text(settings)
        command = ["/usr/sbin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        with subprocess.Popen(command) as process:
            try:
                while process.poll() is None and not (folder / "nginx.pid").exists():
                    time.sleep(0.01)
                check(process.poll() is None, "nginx did not start")
                yield f"http://127.0.0.1:{port}"
            finally:
                process.terminate()


def commands(bench: Bench, _: Server) -> None:
    station, month = bench.months[0]
    for title, times in {"A station-month": month, "A whole history": ""}.items():
        ours = [PROGRAM, "query", station, "--output=csv", "--root", bench.isobar.root]
        ours += ["--from", times, "--to", times] if times else []
        theirs = bench.sqlite(station, times)
        check(output_of(*ours) == output_of(*theirs), "sqlite3 writes another CSV")
        our_ms, their_ms = bench.process_ms(ours), bench.process_ms(theirs)
        print(
            f"{title}: isobar {our_ms:.2f} ms, sqlite3 {their_ms:.2f} ms: {their_ms / our_ms:.1f}x"
        )


def rates(bench: Bench, server: Server) -> None:
    for output in ("csv", "json"):
        paths = bench.month_paths(output)
        replies = [server.get(path).text for path in paths[:STATIC_FILES]]
        check(all(reply.count("\n") > 1 for reply in replies), "a month has no rows")
        ours = bench.wrk(server.url, paths, 32, bench.options.seconds)
        with nginx(replies) as url:
            files = [f"/{number}" for number in range(STATIC_FILES)]
            theirs = bench.wrk(url, files, 32, bench.options.seconds)
        for name, result in {"isobar": ours, "nginx": theirs}.items():
            print(
                f"{output}, {name}: {result['rate']:,.0f} requests a second of "
                f"{result['bytes'] / result['requests']:,.0f} bytes, p99 {result['p99_ms']:.1f} ms"
            )
        print(f"{output}: {ours['rate'] / theirs['rate']:.2f} of nginx")


def history(bench: Bench, server: Server) -> None:
    station = bench.stations[0]
    path = f"/api/query?station={station}&output=csv"
    text = server.get(path).text
    check(text == output_of(*bench.sqlite(station)), "sqlite3 writes another CSV")
    curl = ("curl", "-sS", "--noproxy", "*", "-o", "/dev/null", "-w", "%{time_total}")
    our_ms = 1000 * median(float(output_of(*curl, server.url + path)) for _ in range(30))
    their_ms = bench.process_ms(bench.sqlite(station))
    print(
        f"A whole history, {len(text.splitlines()) - 1:,} rows: over HTTP {our_ms:.1f} ms, "
        f"sqlite3 {their_ms:.1f} ms: {their_ms / our_ms:.1f}x"
    )
    page = f"{server.url}/history?station={station}&by=observation"
    seconds = median(float(output_of("node", HERE / "draw.mjs", page)) for _ in range(3))
    print(f"Its page, by observation: drawn in {seconds:.2f} s")


def soak(bench: Bench, server: Server) -> None:
    """One request in a hundred takes a thread of its own."""
    paths = bench.month_paths("json")
    for kind in ("/api/query?by=day&station=", "/station?station="):
        paths += [kind + station for station in bench.stations]
    bench.wrk(server.url, paths, 256, 5)
    before = server.heap_mib()
    result = bench.wrk(server.url, paths, 256, bench.options.soak)
    print(
        f"256 connections for {bench.options.soak} s: {result['requests']:,} requests, no error, "
        f"p99 {result['p99_ms']:.0f} ms; heap {before:.1f} MiB, then {server.heap_mib():.1f}"
    )


def main() -> None:
    parts = {part.__name__: part for part in (commands, rates, history, soak)}
    parser = argparse.ArgumentParser(prog="scripts/bench web", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--rows", type=int, default=12_250_000)
    parser.add_argument("--seconds", type=int, default=3, help="of each run of wrk")
    parser.add_argument("--soak", type=int, default=60, help="seconds with 256 connections")
    parser.add_argument("--folder", type=Path, help="keep the data here, for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.folder or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        bench = Bench(folder, options)
        with serving(bench.isobar) as server:
            for name in options.only:
                parts[name](bench, server)


if __name__ == "__main__":
    main()
