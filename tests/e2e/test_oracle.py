"""Observations, days, months and years equal those of the rules as DuckDB works them out."""

import json
import subprocess

from archive import load, write
from harness import PROGRAM, SOURCE


def compare(isobar, peer_python, *files):
    command = [peer_python, SOURCE / "tests/oracle/oracle.py", PROGRAM, *files]
    return json.loads(subprocess.check_output(command, env=isobar.env))


def assert_agreement(report):
    assert {by: result["examples"] for by, result in report.items() if result["different"]} == {}
    assert min(result["compared"] for result in report.values()) > 1000


def test_real_files(isobar, peer_python, real_data):
    files = [*real_data.glob("inmet-bdmep-full/*"), *real_data.glob("inmet-bdmep-daily/*")]
    isobar("load", *files)
    assert_agreement(compare(isobar, peer_python, *files))


def test_the_generated_workload(isobar, peer_python):
    """Twice, with other weather, so that the second file fills gaps and overrides."""
    sample = ("sample", "--stations", 6, "--years", 8, "--rows", 40000, "--gaps", "common")
    files = [
        write(isobar, f"{seed}.csv", isobar(*sample, "--seed", seed, "--order", "shuffled"))
        for seed in (1, 2)
    ]
    isobar("load", *files, "--ranks", 2)
    assert_agreement(compare(isobar, peer_python, *files))


def test_the_comparison_notices_one_changed_value(isobar, peer_python):
    original = write(isobar, "a.csv", isobar("sample", "--stations", 1, "--years", 1))
    isobar("load", original)
    load(isobar, "station,time,precipitation\n90001,1961-06-15T12:00,0.05\n")
    report = compare(isobar, peer_python, original)
    assert all(1 <= result["different"] <= 2 for result in report.values())
