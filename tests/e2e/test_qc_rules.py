"""Each test of quality control, on a small series that does or does not deserve it."""

import random
from datetime import datetime, timedelta

import pytest

START = datetime(2001, 1, 1)


def series(station, minutes, **columns):
    """Plain CSV with a row every `minutes`; a row a day has only a date."""
    pattern = "%Y-%m-%d" if minutes == 1440 else "%Y-%m-%dT%H:%M"
    lines = [",".join(["station", "time", *columns])]
    for i, values in enumerate(zip(*columns.values(), strict=True)):
        time = (START + timedelta(minutes=minutes * i)).strftime(pattern)
        lines.append(",".join(map(str, [station, time, *values])))
    return "\n".join(lines) + "\n"


def steady(count, mean, changes=None):
    noise = random.Random(count)
    values = [round(mean + noise.uniform(-1.5, 1.5), 1) for _ in range(count)]
    return [(changes or {}).get(i, value) for i, value in enumerate(values)]


def findings(isobar, station):
    rows = isobar.rows("query", station, "--qc")
    return [(row["variable"], row["status"], row["test"], row["value"]) for row in rows]


YEARS = 365 * 8
CASES = {
    "impossible value": (
        1440,
        {"humidity": [50, 101, 100]},
        [("humidity", "failed", "range", "101")],
    ),
    "stuck sensor": (
        1440,
        {"max_temp": [21, *[22.5] * 20, 23]},
        [("max_temp", "failed", "flat_line", "22.5")] * 20,
    ),
    "nineteen equal days": (1440, {"max_temp": [21, *[22.5] * 19, 23]}, []),
    "a day of melting snow": (60, {"temperature": [0] * 30}, []),
    "natural bounds": (
        1440,
        {name: [bound] * 60 for name, bound in [("precipitation", 0), ("humidity", 100)]}
        | {"sunshine": [0] * 60, "cloud_cover": [10] * 60, "wind_speed": [0] * 60},
        [],
    ),
    "spike": (1440, {"max_temp": [20, 46, 19]}, [("max_temp", "failed", "spike", "46")]),
    "desert days and nights": (780, {"temperature": [1, 27, 2, 29, 1.5]}, []),
    "spike among few readings": (
        780,
        {"temperature": [1, 3, 2, 29, 1.5]},
        [("temperature", "failed", "spike", "29")],
    ),
    "a front that stays": (1440, {"max_temp": [20, -6, -5]}, []),
    "lost digit": (
        1440,
        {"min_temp": steady(YEARS, 20, {500: 2})},
        [("min_temp", "failed", "outlier", "2")],
    ),
    "cold surge": (
        1440,
        {"min_temp": steady(YEARS, 20, {500: 4, 501: 11})},
        [("min_temp", "suspect", "outlier", "4")],
    ),
    "one rainy day": (
        1440,
        {"max_temp": steady(YEARS, 35, {500: 22.4})},
        [("max_temp", "suspect", "outlier", "22.4")],
    ),
    "hurricane": (
        1440,
        {"pressure": steady(YEARS, 1012, {600: 925})},
        [("pressure", "suspect", "outlier", "925")],
    ),
    "a week in mmHg": (
        1440,
        {"pressure": steady(YEARS, 1012, {600 + i: 760 + i for i in range(7)})},
        [("pressure", "failed", "outlier", str(760 + i)) for i in range(7)],
    ),
    "cloudburst": (
        1440,
        {"precipitation": [0, 404.8, 3]},
        [("precipitation", "suspect", "outlier", "404.8")],
    ),
    "extremes out of order": (
        1440,
        {"max_temp": [12.4], "min_temp": [17.2]},
        [
            ("max_temp", "failed", "consistency", "12.4"),
            ("min_temp", "failed", "consistency", "17.2"),
        ],
    ),
    "wet bulb above dry": (
        360,
        {"temperature": [22, 15, 26], "wet_bulb_temp": [16, 15.8, 18]},
        [("wet_bulb_temp", "failed", "consistency", "15.8")],
    ),
    "thermometer drops below the dew point": (
        60,
        {"temperature": [13, 3, 3.1, 12.8], "dew_point": [11.5, 11.7, 11.8, 11.7]},
        [
            ("temperature", "failed", "consistency", "3"),
            ("temperature", "failed", "consistency", "3.1"),
        ],
    ),
    "calm with a speed": (
        60,
        {"wind_calm": [1, 1], "wind_speed": [0, 3]},
        [("wind_speed", "suspect", "consistency", "3")],
    ),
    "step": (360, {"temperature": [12.2, 28, 20]}, [("temperature", "suspect", "step", "28")]),
}


@pytest.mark.parametrize("name", CASES)
def test_finding(isobar, name):
    minutes, columns, expected = CASES[name]
    isobar("load", "-", stdin=series("S", minutes, **columns))
    assert findings(isobar, "S") == expected


def test_failed_value_leaves_the_aggregates_and_a_suspect_one_stays(isobar):
    rain = [250] + [0] * 30
    isobar(
        "load", "-", stdin=series("S", 1440, precipitation=rain, humidity=[150, *steady(30, 50)])
    )
    [month] = isobar.rows(
        "query", "S", "--by", "month", "--vars", "precipitation,mean_humidity_days"
    )
    assert (month["precipitation"], month["mean_humidity_days"]) == ("250", "30")


def test_later_data_can_fail_a_stored_value_and_a_correction_can_clear_it(isobar):
    isobar("load", "-", stdin=series("S", 1440, max_temp=[20, 46]))
    assert findings(isobar, "S") == []
    isobar("load", "-", stdin="station,time,max_temp\nS,2001-01-03,19\n")
    assert findings(isobar, "S") == [("max_temp", "failed", "spike", "46")]
    isobar("load", "-", stdin="station,time,max_temp\nS,2001-01-03,40\n")
    assert findings(isobar, "S") == []
    assert [row["max_temp"] for row in isobar.rows("query", "S", "--by", "day")] == [
        "20",
        "46",
        "40",
    ]


def test_thresholds_change_only_by_a_rebuild_and_then_stay(isobar, tmp_path):
    isobar("load", "-", stdin=series("S", 1440, max_temp=[30, 41]))
    (isobar.root / "qc.ini").write_text("[max_temp]\nmax = 35\n")
    isobar("load", "-", stdin=series("T", 1440, max_temp=[42]))
    assert findings(isobar, "S") == findings(isobar, "T") == []

    isobar("rebuild")
    isobar("load", "-", stdin=series("U", 1440, max_temp=[43]))
    assert [findings(isobar, id)[0][3] for id in "STU"] == ["41", "42", "43"]

    looser = tmp_path / "looser.ini"
    looser.write_text("[max_temp]\nmax = 42.5\n")
    isobar("rebuild", "--qc", looser)
    looser.unlink()
    isobar("rebuild")
    assert [len(findings(isobar, id)) for id in "STU"] == [0, 0, 1]


def test_a_mistake_in_the_thresholds_names_its_line(isobar, tmp_path):
    isobar("load", "-", stdin=series("S", 1440, max_temp=[30]))
    (tmp_path / "qc.ini").write_text("[max_temp]\nmax = 35\nmaximum = 3\n")
    assert "qc.ini:3: 'maximum' is not one of" in isobar.fails(
        "rebuild", "--qc", tmp_path / "qc.ini"
    )
