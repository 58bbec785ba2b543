"""The frame that every command shares."""

import re
import subprocess

import pytest


def test_every_listed_command_has_help(isobar):
    listed = isobar("--help").split("Options:")[0]
    names = re.findall(r"^  ([a-z]+)  ", listed, re.MULTILINE)
    assert {"load", "query", "serve"} <= set(names)
    for name in names:
        assert isobar(name, "--help").startswith(f"Usage: isobar {name}")
    assert isobar("help", "query") == isobar("query", "83936", "-h")


def test_version(isobar):
    assert re.fullmatch(r"isobar \d+\.\d+\.\d+\n", isobar("--version"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("qeury 1", "unknown command 'qeury'; did you mean query?"),
        ("dfs cta x", "did you mean cat?"),
        ("query 1 --form 1961", "unknown option '--form'; did you mean --from?"),
        ("query", "STATION is missing"),
        ("query 1 --from", "--from needs a value"),
        ("query 1 --from 1961 --from 1962", "--from is given twice"),
        ("query 1 --from 01/02/1961", "--from: '01/02/1961' is not a time such as"),
        ("query 1 --from 1990 --to 1961", "--from 1990 is after --to 1961"),
        ("query 1 --by week", "--by must be one of observation|day|month|year, not 'week'"),
        ("query 1 --vars precip", "did you mean precipitation?"),
        ("query 1 --vars max_temp_max", "max_temp_max exists only by month or year"),
        ("get a b", "unexpected argument 'b'"),
        ("scan a --limit 0", "--limit must be from 1 to"),
        ("stations --near 100,0", "--near must be a latitude and a longitude"),
        ("stations --within 5", "--within needs --near"),
        ("load x --memory lots", "--memory must be a size such as 512M"),
    ],
)
def test_wrong_usage_names_its_cause(isobar, line, message):
    assert message in isobar.fails(*line.split(), status=2)


def test_options_may_stand_anywhere(isobar):
    expected = isobar("stations", "--output", "csv")
    assert isobar("--root", "elsewhere", "stations", "x", "--output=CSV") == expected
    assert isobar("stations", "--output", "csv", "--", "--help") == expected


def test_reading_creates_no_warehouse(isobar):
    assert "isobar load" in isobar.fails("query", "83936")
    assert "isobar load" in isobar("stations")
    assert not isobar.root.exists()


@pytest.mark.parametrize("command", ["--help", "stations"])
def test_a_failed_write_is_a_failure(isobar, command):
    with open("/dev/full", "wb") as full:
        process = isobar.start(command, stdout=full, stderr=subprocess.PIPE)
        message = process.communicate()[1]
    assert process.returncode == 1
    assert b"cannot write the output: No space left" in message
