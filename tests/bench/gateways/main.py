"""Gets, scans and batched puts through the REST and Thrift gateways, with a client in C."""

import argparse
import fcntl
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from gateways import gateways
from harness import BUILD, Isobar

CLIENT = BUILD / "tests" / "bin" / "bench-gateways"
SCANNED_PREFIX = "9000"  # nine stations
SAMPLED_STATIONS = 30


def load(isobar: Isobar, rows: int, stations: int) -> None:
    path = isobar.root.parent / "sample.csv"
    with path.open("wb") as file:
        options = ["--stations", stations, "--rows", rows, "--gaps", "common"]
        assert isobar.start("sample", *options, stdout=file).wait() == 0
    isobar("load", path)
    path.unlink()
    isobar("shell", stdin="create 'puts', 'f'")


def keys_with(isobar: Isobar, prefix: str) -> list[str]:
    script = f"count 'observations', ROWPREFIXFILTER => '{prefix}', INTERVAL => 1"
    return [line.split()[-1] for line in isobar("shell", stdin=script).splitlines()[:-2]]


def command_scan_s(isobar: Isobar) -> float:
    """`isobar scan` in its fastest format, into a pipe whose reader discards it."""
    start = time.perf_counter()
    with isobar.start("scan", SCANNED_PREFIX, "--output", "csv", stdout=subprocess.PIPE) as scan:
        fcntl.fcntl(scan.stdout, fcntl.F_SETPIPE_SZ, 1 << 20)
        room = bytearray(1 << 20)
        while os.readv(scan.stdout.fileno(), [room]):
            pass
    assert scan.returncode == 0
    return time.perf_counter() - start


def client(*arguments: object, keys: list[str]) -> tuple[int, float]:
    """What was done, and in how many seconds."""
    output = subprocess.check_output([CLIENT, *map(str, arguments)], input="\n".join(keys).encode())
    return int(output.split()[0]), float(output.split()[1])


def compare(title: str, ours: Callable[[], float], base: Callable[[], float], runs: int) -> None:
    """Runs the two in turn, and prints the median rates and the range of the ratio."""
    pairs = [(ours(), base()) for _ in range(runs)]
    ratios = sorted(a / b for a, b in pairs)
    rates = (statistics.median(side) for side in zip(*pairs, strict=True))
    print(
        f"{title:52}",
        *(f"{rate:11,.0f}/s" for rate in rates),
        f"  {statistics.median(ratios):.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})",
    )


def measure(isobar: Isobar, protocol: str, port: int, keys: list[str], runs: int) -> int:
    """Returns the count of rows put."""
    scanned_rows = len(keys_with(isobar, SCANNED_PREFIX))

    def rate(work: str, connections: int) -> float:
        done, seconds = client(protocol, port, work, connections, 0.5, keys=keys)
        return done / seconds

    def scan_rate() -> float:
        rows, seconds = client(protocol, port, "scan", 1, 0, keys=[SCANNED_PREFIX])
        assert rows == scanned_rows, (rows, scanned_rows)
        return rows / seconds

    for n in (1, 8):
        title = f"{protocol}: gets against empty requests, {n} connection(s)"
        compare(title, lambda n=n: rate("get", n), lambda n=n: rate("empty", n), runs)
    title = f"{protocol}: rows scanned against `isobar scan`"
    compare(title, scan_rate, lambda: scanned_rows / command_scan_s(isobar), runs)

    rows, seconds = client(protocol, port, "put", 1, 1.5, keys=keys)
    print(f"{protocol + ': rows put, 10 cells each, 1,000 a sync':52} {rows / seconds:11,.0f}/s")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=12_250_000)
    parser.add_argument("--stations", type=int, default=265)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        isobar = Isobar(Path(folder) / "warehouse")
        load(isobar, options.rows, options.stations)
        chance = random.Random(1)
        keys = []
        for n in chance.sample(range(options.stations), min(SAMPLED_STATIONS, options.stations)):
            keys += keys_with(isobar, f"{90001 + n}#")[::10]
        with gateways(isobar, "--allow-writes") as server:
            ports = {"rest": server.rest_port, "thrift": server.thrift_port}
            put = sum(measure(isobar, *gateway, keys, options.runs) for gateway in ports.items())
        assert f"\n{put} row(s)" in isobar("shell", stdin="count 'puts'")


if __name__ == "__main__":
    main()
