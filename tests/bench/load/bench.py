"""What the parts of the benchmark share."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import PROGRAM, Argument, Isobar
from measure import Cost, measure, typical

STATIONS = 265


def check(holds: bool, what: str) -> None:
    if not holds:
        raise SystemExit(f"wrong answer: {what}")


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
    print("|" + "---|" * len(columns))


def megabytes(count: float) -> str:
    return f"{count / 1e6:,.{0 if count >= 1e8 else 1 if count >= 1e7 else 2}f} MB"


@dataclass
class Bench:
    folder: Path
    rows: int
    runs: int
    peers: list[str]

    @property
    def isobar(self) -> Isobar:
        return Isobar(self.folder / "warehouse")

    def write_output(self, name: str, *args: Argument) -> Path:
        with (self.folder / name).open("w") as out, self.isobar.start(*args, stdout=out) as process:
            check(process.wait() == 0, f"isobar {args[0]} failed")
        return self.folder / name

    def workload(self, order: str = "station", rows: int = 0) -> Path:
        """A file shaped like INMET's whole archive. A smaller one has fewer stations."""
        rows = rows or self.rows
        stations = max(4, -(-rows * STATIONS // 12_250_000))
        return self.sample(rows, stations, order)

    def sample(self, rows: int, stations: int, order: str = "station") -> Path:
        name = f"{rows}-{stations}-{order}.csv"
        if not (self.folder / name).exists():
            shape = ("--stations", stations, "--rows", rows, "--gaps", "common", "--order", order)
            self.write_output(name, "sample", *shape)
        return self.folder / name

    def load(self, *args: Argument, prepare: Callable[[], object] = lambda: None) -> Cost:
        """Times loads, each into a new warehouse that `prepare` has filled. The last one stays."""
        costs = []
        for _ in range(self.runs):
            shutil.rmtree(self.isobar.root, ignore_errors=True)
            prepare()
            costs.append(measure(PROGRAM, "load", *args, "--root", self.isobar.root))
        return typical(costs)
