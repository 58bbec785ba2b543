"""Bad input gets a message with the file, the line and the cause, and loses nothing."""

import random

import pytest

from archive import (
    INMET_HEADER,
    WEATHER_TABLES,
    contents,
    counted,
    inmet_text,
    load,
    refusal,
    series,
    write,
)

GOOD = inmet_text("83001")
MONTHLY = (
    "Estacao;Data;Hora;PrecipitacaoTotal;TempMaximaMedia;\n"
    "83001;31/01/2001;0000;99.8;29.458065;\n83001;28/02/2001;0000;12;30.1;\n"
)
UNUSABLE = {
    "empty": ("", "empty"),
    "binary": (b"\x7fELF" + random.Random(1).randbytes(100000), "binary"),
    "prose": ("Dear colleague,\nthe data will follow.\n", "format"),
    "monthly": (MONTHLY, "monthly"),
    "mostly bad lines": (GOOD + "83001;yesterday;1200;1;;;;\n" * 20, "bad.csv:122: the date"),
    "a bad column": (GOOD.replace(".5;", " deg;"), "TempBulboSeco"),
    "long line": (GOOD + "83001;01/01/2002;1200;" + "1" * (1 << 20) + ";;;;\n" + GOOD, "1 MiB"),
    "one long line": ("x" * (3 << 20), "1 MiB"),
}


def everything(isobar):
    return contents(isobar, (*WEATHER_TABLES, "sources")), isobar("dfs", "ls", "/")


@pytest.fixture(scope="module")
def filled(new_isobar):
    isobar = new_isobar()
    load(isobar, inmet_text(), name="first.csv")
    return isobar


@pytest.mark.parametrize("case", UNUSABLE)
def test_an_unusable_file_fails_the_whole_load(filled, case):
    content, cause = UNUSABLE[case]
    before = everything(filled)
    message = filled.fails(
        "load", write(filled, "good.csv", GOOD), write(filled, "bad.csv", content), "--ranks", 1
    )
    assert "bad.csv" in message
    assert cause in message
    assert everything(filled) == before


@pytest.mark.parametrize("case", ["empty", "mostly bad lines", "long line"])
def test_several_ranks_give_one_message_and_no_banner(filled, case):
    content = UNUSABLE[case][0]
    assert refusal(filled, content, "--ranks", 3) == refusal(filled, content, "--ranks", 1)


def test_a_missing_file_is_named(filled):
    before = everything(filled)
    message = filled.fails("load", write(filled, "good.csv", GOOD), "absent.csv", "--ranks", 2)
    assert "absent.csv: No such file" in message
    assert len(message.splitlines()) == 1
    assert everything(filled) == before


def test_bad_files_can_be_skipped(isobar, new_isobar):
    write(isobar, "in/good.csv", inmet_text())
    skippable = UNUSABLE.keys() - {"long line"}
    for case in skippable:
        write(isobar, f"in/{case}.csv", UNUSABLE[case][0])
    message = isobar.run("load", "in", "--skip-bad-files").stderr
    assert [case for case in skippable if f"in/{case}.csv" not in message] == []

    clean = new_isobar()
    load(clean, inmet_text())
    assert contents(isobar) == contents(clean)
    assert [source["name"] for source in isobar.rows("sources")] == ["in/good.csv"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("83001;30/02/2001;1200;1;;;;", "date"),
        ("83001;01/03/2001;2500;1;;;;", "hour|time"),
        (";01/03/2001;1200;1;;;;", "station"),
        ("83#01;01/03/2001;1200;1;;;;", "station"),
        ("83001;01/03/2001;1200;1;2;3;4;5;6;", "fields"),
        ("83001;01/03/2001;12", "fields"),
    ],
)
def test_a_bad_line_is_set_aside(isobar, line, cause):
    lines = GOOD.splitlines(keepends=True)
    summary = load(isobar, "".join([*lines[:50], line + "\n", *lines[50:]]))
    assert (counted(summary, "stored"), counted(summary, "set aside")) == (120, 1)
    assert "data.csv" in summary
    [aside] = isobar.rows("sources", "--set-aside")
    assert (aside["file"], aside["line"], aside["text"]) == ("data.csv", "51", line)
    assert any(word in aside["reason"] for word in cause.split("|"))


def test_line_numbers_count_through_chunks_and_ranks(isobar):
    lines = inmet_text(count=12000).splitlines(keepends=True)
    spoiled = [2, 9000, 9001, 20000, len(lines)]
    for number in spoiled:
        lines[number - 1] = "83000;never;1200;1;;;;\n"
    load(isobar, "".join(lines), "--ranks", 3)
    assert [int(row["line"]) for row in isobar.rows("sources", "--set-aside")] == spoiled


def test_an_open_quote_costs_only_its_line(isobar):
    load(isobar, GOOD.replace("83001;05/01/2001;1200;4.2", '83001;05/01/2001;1200;"4.2'))
    assert len(series(isobar, "83001", "precipitation")) == 39


def test_an_unreadable_cell_costs_only_its_value(isobar):
    summary = load(isobar, GOOD.replace("05/01/2001;1200;4.2;", "05/01/2001;1200;4.2x;"))
    assert "data.csv:15: Precipitacao (precipitation) '4.2x' is not a number" in summary
    assert "2001-01-05T12:00" not in series(isobar, "83001", "precipitation")
    assert series(isobar, "83001", "temperature")["2001-01-05T12:00"] == 20.8


def test_a_download_cut_inside_a_number_does_not_store_the_stump(isobar):
    summary = load(isobar, GOOD + "83001;01/03/2001;1200;;;;1")
    assert counted(summary, "set aside") == 1
    assert "2001-03-01T12:00" not in series(isobar, "83001", "min_temp")


def test_a_header_without_rows_stores_nothing(filled):
    before = contents(filled)
    write(filled, "header.csv", INMET_HEADER)
    assert "no rows" in filled.run("load", "header.csv", status=None).stderr
    assert contents(filled) == before
