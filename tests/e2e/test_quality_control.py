"""Each test of quality control, on faults planted in four years of smooth weather."""

import math

import pytest

from archive import contents, days, flags, load, series, write

DAYS = [str(day) for day in days("2001-01-01", 1461)]
COLUMNS = ("max_temp", "min_temp", "precipitation", "pressure", "sunshine", "humidity")
STUCK, COLD_SURGE, DROUGHT = DAYS[200:225], DAYS[500:503], DAYS[700:800]


def planted():
    rows = {
        day: {
            "max_temp": round(30 + math.sin(i), 1),
            "min_temp": round(20 + math.cos(i), 1),
            "precipitation": i % 5,
            "pressure": 1000 + i % 7,
            "sunshine": i % 9,
            "humidity": 70 + i % 11,
        }
        for i, day in enumerate(DAYS)
    }
    for day in STUCK:
        rows[day]["pressure"] = 1002.5
    for day in COLD_SURGE:
        rows[day]["min_temp"] = 4
    for day in DROUGHT:
        rows[day] |= {"precipitation": 0, "sunshine": 0, "humidity": 100}
    rows["2001-02-01"]["pressure"] = 8.1
    rows["2001-03-01"]["min_temp"] = 2
    rows["2001-04-01"]["max_temp"] = 56.5
    rows["2001-05-01"] |= {"max_temp": 24.5, "min_temp": 25}
    rows["2001-06-01"]["precipitation"] = 280
    lines = (
        ",".join(["X", day, *(str(row[name]) for name in COLUMNS)]) for day, row in rows.items()
    )
    return "\n".join([f"station,time,{','.join(COLUMNS)}", *lines, ""])


@pytest.fixture
def checked(isobar):
    load(isobar, planted())
    return isobar


def test_each_fault_is_flagged_and_nothing_else(checked):
    assert flags(checked, "X") == {
        ("2001-02-01", "pressure"): "failed range 8.1",
        ("2001-03-01", "min_temp"): "failed outlier 2",
        ("2001-04-01", "max_temp"): "failed spike 56.5",
        ("2001-05-01", "max_temp"): "failed consistency 24.5",
        ("2001-05-01", "min_temp"): "failed consistency 25",
        ("2001-06-01", "precipitation"): "suspect outlier 280",
        **{(day, "pressure"): "failed flat_line 1002.5" for day in STUCK},
        **{(day, "min_temp"): "suspect outlier 4" for day in COLD_SURGE},
    }


def test_a_failed_value_leaves_the_aggregates_and_a_suspect_one_stays(checked):
    lowest = series(checked, "X", "min_temp_min", "month")
    assert lowest["2001-03"] >= 19
    assert lowest[COLD_SURGE[0][:7]] == 4
    assert series(checked, "X", "precipitation_max", "year")["2001"] == 280


def test_a_step_is_only_suspect(isobar):
    load(isobar, "station,time,temperature\nX,2001-01-01T10:00,12\nX,2001-01-01T11:00,19\n")
    assert flags(isobar, "X") == {("2001-01-01T11:00", "temperature"): "suspect step 19"}
    assert len(series(isobar, "X", "temperature")) == 2


def test_a_correction_replaces_or_rejects(checked):
    before = contents(checked)
    text = "station,time,min_temp,precipitation\nX,2001-03-01,20.2,reject\n"
    load(checked, text, name="fix.csv")
    assert series(checked, "X", "min_temp", "day")["2001-03-01"] == 20.2
    assert "2001-03" not in series(checked, "X", "precipitation", "month")
    assert ("2001-03-01", "min_temp") not in flags(checked, "X")
    checked("unload", "fix.csv")
    assert contents(checked) == before


def test_rebuild_applies_new_thresholds_from_the_archive(checked):
    (checked.root.parent / "data.csv").unlink()
    checked("rebuild", "--qc", write(checked, "qc.ini", "[precipitation]\nmax = 250\n"))
    assert flags(checked, "X")["2001-06-01", "precipitation"] == "failed range 280"
    assert "2001-06" not in series(checked, "X", "precipitation", "month")
