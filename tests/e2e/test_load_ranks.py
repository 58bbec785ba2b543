"""Answers depend neither on the number of ranks nor on the order of the lines."""

import random

import pytest

from archive import INMET_HEADER, contents, counted, days, load, series

SAMPLE = ("sample", "--stations", 9, "--rows", 30000, "--years", 5, "--gaps", "common")
STATIONS = [str(90001 + i) for i in range(9)]


def answers(isobar):
    queries = [
        isobar("query", *STATIONS, *options, "--output", "csv")
        for options in (*(("--by", by) for by in ("observation", "day", "month", "year")), ["--qc"])
    ]
    return [text.splitlines() for text in queries], contents(isobar)


@pytest.fixture(scope="module")
def reference(new_isobar):
    isobar = new_isobar()
    summary = load(isobar, isobar(*SAMPLE), "--ranks", 1)
    assert [counted(summary, what) for what in ("read", "stored", "duplicated", "set aside")] == [
        30030,
        30000,
        30,
        0,
    ]
    found = answers(isobar)
    assert sum("info:hour" in cell for cell in found[1]["observations"]) == 30000
    return found


@pytest.mark.parametrize(
    ("order", "ranks"),
    [("station", 2), ("station", 5), ("time", 1), ("time", 5), ("shuffled", 1), ("shuffled", 2)],
)
def test_ranks_and_order_change_nothing(isobar, reference, order, ranks):
    load(isobar, isobar(*SAMPLE, "--order", order), "--ranks", ranks)
    assert answers(isobar) == reference


def test_the_portable_parser_agrees(isobar, reference):
    isobar.env["ISOBAR_SIMD"] = "off"
    load(isobar, isobar(*SAMPLE), "--ranks", 1)
    assert answers(isobar) == reference


@pytest.mark.parametrize("ranks", [1, 2, 5])
def test_the_last_usable_value_of_a_key_wins(isobar, ranks):
    """Each key comes some 60 times, all over two files of several chunks each."""
    rng = random.Random(2)
    keys = [(station, day) for station in ("7", "83000", "A1") for day in days("1990-01-01", 300)]
    winners = {}
    for name in ("a.csv", "b.csv"):
        lines = [INMET_HEADER]
        for station, day in rng.choices(keys, k=27000):
            usable = f"{rng.uniform(20, 25):.1f}"
            text = rng.choice([usable, usable, "", "99.9"])
            lines.append(f"{station};{day:%d/%m/%Y};1800;;{text};;;\n")
            if text == usable:
                winners.setdefault(station, {})[f"{day}T18:00"] = float(text)
        (isobar.root.parent / name).write_text("".join(lines))

    isobar("load", "a.csv", "b.csv", "--ranks", ranks)
    assert {station: series(isobar, station, "temperature") for station in winners} == winners
