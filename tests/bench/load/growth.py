"""Archives as they really come: in many small files, and a day at a time."""

import itertools
import shutil
from datetime import date, timedelta

from archive import contents, counted, series
from bench import STATIONS, Bench, check, megabytes, print_header, print_row

SMALL_FILES = 5000


def small_files(bench: Bench) -> None:
    print_header("Small files", "Input", "One file", f"{SMALL_FILES:,} files", "Ratio")
    folder = bench.folder / "small"
    for rows in (bench.rows, bench.rows // 8):
        whole = bench.workload(rows=rows)
        one = bench.load(whole)
        expected = contents(bench.isobar, ("yearly",))

        folder.mkdir()
        with whole.open("rb") as lines:
            header = next(lines)
            share, extra = divmod(counted(one.output, "read"), SMALL_FILES)
            for i in range(SMALL_FILES):
                part = b"".join(itertools.islice(lines, share + (i < extra)))
                (folder / f"{i:04}.csv").write_bytes(header + part)
        many = bench.load(folder)
        check(contents(bench.isobar, ("yearly",)) == expected, "the years differ")
        shutil.rmtree(folder)
        print_row(megabytes(whole.stat().st_size), one, many, f"{many.seconds / one.seconds:.2f}")


def one_more_day(bench: Bench) -> None:
    archive = bench.sample(bench.rows, STATIONS)
    full = bench.load(archive)
    kept = bench.folder / "kept"
    shutil.copytree(bench.isobar.root, kept)

    # Each station's next day has the weather of the first day of another sample.
    weather = bench.isobar("sample", "--stations", STATIONS, "--years", 1, "--order", "time")
    header, *lines = weather.splitlines(keepends=True)
    next_days = {
        row["station"]: date.fromisoformat(row["last"]) + timedelta(1)
        for row in bench.isobar.rows("stations")
    }
    day = bench.folder / "day.csv"
    day.write_text(
        header
        + "".join(
            line.replace("01/01/1961", f"{next_days[line.partition(';')[0]]:%d/%m/%Y}")
            for line in lines
            if "01/01/1961" in line
        )
    )
    added = bench.load(day, prepare=lambda: shutil.copytree(kept, bench.isobar.root))
    check(str(next_days["90001"]) in series(bench.isobar, "90001", "max_temp", "day"), "no new day")
    grown = contents(bench.isobar, ("monthly", "stations"))
    shutil.rmtree(kept)
    shutil.rmtree(bench.isobar.root)
    bench.isobar("load", archive, day)
    check(contents(bench.isobar, ("monthly", "stations")) == grown, "one load of both differs")

    print_header(f"Adding a day for {STATIONS} stations", "", "Full load", "One day", "Ratio")
    print_row("Time", full, added, f"{added.seconds / full.seconds:.3f}")
    written = full.written_bytes, added.written_bytes
    if written[0]:  # a folder in memory counts nothing
        print_row("Written", *map(megabytes, written), f"{written[1] / written[0]:.3f}")
