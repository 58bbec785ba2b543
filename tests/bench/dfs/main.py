"""Times `dfs put` and `dfs cat` beside the zstd command. Both use one core, and sync."""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from harness import PROGRAM

WORKLOAD = "--stations 265 --rows 12250000 --gaps common"
SMALL_FILES = 5000


def shell(command: str) -> None:
    environment = os.environ | {
        "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}",
        "ISOBAR_ROOT": "out",
    }
    subprocess.run(["bash", "-o", "pipefail", "-c", command], check=True, env=environment)


def seconds(command: str, runs: int, before: str = ":") -> str:
    """The median wall time and processor time."""
    walls, cpus = [], []
    for _ in range(runs):
        shell(f"{before}; sync")
        start, cpu = time.perf_counter(), sum(os.times()[2:4])
        shell(f"({command}) &> /dev/null")
        walls.append(time.perf_counter() - start)
        cpus.append(sum(os.times()[2:4]) - cpu)
    return f"{median(walls):.2f} s ({median(cpus):.2f} s)"


def compare(name: str, write: str, read: str, runs: int) -> None:
    written = seconds(write, runs, before="rm -rf out; mkdir out")
    size = sum(path.stat().st_size for path in Path("out").rglob("*") if path.is_file())
    shell(f"{read} | cmp - input.csv")
    print(f"| {name} | {written} | {seconds(read, runs)} | {size / 1e6:.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs
    folder = tempfile.mkdtemp(prefix="isobar-bench-")
    os.chdir(folder)
    try:
        shell(f"isobar sample {WORKLOAD} > input.csv")
        shell(f"mkdir small; split -n l/{SMALL_FILES} -a 4 input.csv small/")
        print(f"{Path('input.csv').stat().st_size / 1e6:.0f} MB of CSV; wall time (processor time)")
        print("| | Write and sync | Read and verify | Size |\n|---|---|---|---|")
        zstd = "zstd -1 --single-thread input.csv -o out/zst && sync out/zst out"
        compare("`zstd -1`", zstd, "zstd -dc out/zst", runs)
        for name, arguments in {
            "`dfs put`": "input.csv",
            f"`dfs put`, as {SMALL_FILES:,} files": "small",
            "`dfs put --level 1`": "--level 1 input.csv",
        }.items():
            compare(name, f"isobar dfs put {arguments} /", "isobar dfs cat /", runs)
    finally:
        shutil.rmtree(folder)


main()
