"""Times loads, checks their answers, and prints the ratios as Markdown tables."""

import argparse
import os
import tempfile
from pathlib import Path

import duckdb
import polars as pl

import against_peers
import formats
import growth
from bench import Bench
from harness import BUILD

PARTS = {
    "speed": against_peers.speed,
    "size": against_peers.size,
    "shapes": against_peers.shapes,
    "formats": formats.formats,
    "small-files": growth.small_files,
    "one-day": growth.one_more_day,
}

parser = argparse.ArgumentParser(prog="scripts/bench load", description=__doc__)
parser.add_argument("parts", nargs="*", choices=PARTS, help="default: all")
parser.add_argument("--rows", type=int, default=12_250_000)
parser.add_argument("--runs", type=int, default=3, help="of each command; the median counts")
parser.add_argument("--peer", action="append", choices=against_peers.VARIANTS, help="default: both")
parser.add_argument("--folder", type=Path, default=BUILD, help="on the disk to measure; needs 5 GB")
args = parser.parse_args()

cores = len(os.sched_getaffinity(0))
print(f"{cores} cores, Polars {pl.__version__}, DuckDB {duckdb.__version__}, runs: {args.runs}")
with tempfile.TemporaryDirectory(prefix="bench-load-", dir=args.folder) as folder:
    bench = Bench(Path(folder), args.rows, args.runs, args.peer or list(against_peers.VARIANTS))
    for part in args.parts or PARTS:
        PARTS[part](bench)
