"""Times the general jobs beside their peers, and loads on more data and fewer ranks."""

import argparse
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from archive import counted
from bench import Bench, check, megabytes, print_header, print_row
from harness import BUILD, PROGRAM, Argument
from measure import Cost, measure, typical

TOOLS = BUILD / "tests" / "bin"
MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "pml", "ob1", "-np", 2)


def make_text(bench: Bench, kind: str, size: int) -> Path:
    path = bench.folder / f"{kind}.txt"
    with path.open("w") as out:
        subprocess.run([TOOLS / "make_text", kind, str(size)], stdout=out, check=True)
    return path


def timed(bench: Bench, out: Path, *command: Argument) -> Cost:
    """Times a command that makes `out`, which stays after the last run."""
    costs = []
    for _ in range(bench.runs):
        subprocess.run(["rm", "-rf", out], check=True)
        costs.append(measure(*command))
    return typical(costs)


def job(bench: Bench, name: str, source: Path, *options: Argument) -> tuple[Cost, list[Path]]:
    out = bench.folder / "out"
    command = (PROGRAM, "job", name, source, out, "--ranks", 2, "--root", bench.isobar.root)
    return timed(bench, out, *command, *options), sorted(out.iterdir())


def same_bytes(parts: list[Path], whole: Path) -> bool:
    with whole.open("rb") as expected:
        same = all(expected.read(part.stat().st_size) == part.read_bytes() for part in parts)
        return same and not expected.read(1)


def print_contest(name: str, ours: Cost, peer: Cost) -> None:
    memory = map(megabytes, (ours.peak_bytes, peer.peak_bytes))
    print_row(name, ours, peer, f"{peer.seconds / ours.seconds:.1f}", *memory)


def sort(bench: Bench) -> None:
    lines, expected = make_text(bench, "lines", args.sort_bytes), bench.folder / "sorted.txt"
    title = f"Sorting {megabytes(lines.stat().st_size)} of 100-byte lines"
    print_header(title, "Memory", "Isobar", "GNU sort", "Ratio", "Our peak", "Its peak")
    # Each of two ranks also needs room for its merge and for MPI.
    for name, ours, theirs in ("Ample", "1G", "4G"), ("256 MB", "64M", "256M"):
        gnu = ("sort", "--parallel=2", "-S", theirs, "-T", bench.folder, "-o", expected, lines)
        peer = timed(bench, expected, *gnu)
        cost, parts = job(bench, "sort", lines, "--memory", ours)
        check(same_bytes(parts, expected), "the sorted lines differ")
        print_contest(name, cost, peer)
    lines.unlink()
    expected.unlink()


def wordcount(bench: Bench) -> None:
    words = make_text(bench, "words", args.word_bytes)
    title = f"Counting {megabytes(words.stat().st_size)} of words"
    print_header(title, "MR-MPI's way", "Isobar", "MR-MPI", "Ratio", "Our peak", "Its peak")
    cost, parts = job(bench, "wordcount", words)
    counts = b"".join(part.read_bytes() for part in parts).splitlines()
    for way in ("plain", "compress"):
        out = bench.folder / "counts"
        peer = timed(bench, out, *MPIRUN, TOOLS / "peer_mrmpi", words, out, way)
        expected = b"".join(path.read_bytes() for path in bench.folder.glob("counts.*"))
        check(counts == sorted(expected.splitlines()), "the counts differ")
        print_contest(way, cost, peer)
    words.unlink()


def scale(bench: Bench) -> None:
    print_header("Loads, --memory 256M", "Rows", "Ranks", "Time", "Ratio", "Peak of one process")
    usual = bench.workload(args.order)
    alone = bench.load(usual, "--ranks", 1)
    years = bench.isobar("query", "90002", "--by", "year")
    two = bench.load(usual, "--ranks", 2, "--memory", "256M")
    check(bench.isobar("query", "90002", "--by", "year") == years, "the years differ")
    usual.unlink()

    tenfold = bench.workload(args.order, 10 * bench.rows)
    large = bench.load(tenfold, "--ranks", 2, "--memory", "256M")
    check(counted(large.output, "stored") == 10 * counted(two.output, "stored"), "rows are missing")
    tenfold.unlink()
    shutil.rmtree(bench.isobar.root)
    for times, ranks, cost in (1, "1, default memory", alone), (1, 2, two), (10, 2, large):
        ratio = f"{cost.seconds / two.seconds:.2f}"
        print_row(f"{times * bench.rows:,}", ranks, cost, ratio, megabytes(cost.largest_bytes))


PARTS = {"sort": sort, "wordcount": wordcount, "scale": scale}

parser = argparse.ArgumentParser(prog="scripts/bench mapreduce", description=__doc__)
parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; default: all")
parser.add_argument("--sort-bytes", type=int, default=10**9)
parser.add_argument("--word-bytes", type=int, default=3 * 10**8)
parser.add_argument("--rows", type=int, default=12_250_000)
parser.add_argument("--order", default="station", help="of the rows, as for isobar sample")
parser.add_argument("--runs", type=int, default=3, help="of each command; the median counts")
parser.add_argument("--folder", type=Path, default=BUILD, help="on the disk to measure; 16 GB")
args = parser.parse_args()

os.environ["LC_ALL"] = "C"
with tempfile.TemporaryDirectory(prefix="bench-mapreduce-", dir=args.folder) as folder:
    for part in args.parts or PARTS:
        PARTS[part](Bench(Path(folder), args.rows, args.runs, []))
