"""How readings make a day, and days a month, on inputs small enough to add up by hand."""

import re
from datetime import datetime, timedelta

from harness import SOURCE

INMET_HEADER = (
    "Estacao;Data;Hora;TempBulboSeco;TempMaxima;TempMinima;UmidadeRelativa;DirecaoVento;"
    "VelocidadeVento;Temp Comp Media;\n"
)
INMET_DAY = (
    INMET_HEADER + "1;31/12/1961;0000;10;31.9;;10;18;9;;\n"
    "1;31/12/1961;1200;23.9;;18.1;79;35;2;;\n"
    "1;31/12/1961;1800;30.6;;;63;0;0;;\n"
)
INMET_NEXT = INMET_HEADER + "1;01/01/1962;0000;27.7;;;75;1;2;;\n"


def days(isobar, station, variable):
    rows = isobar.rows("query", station, "--by", "day", "--vars", variable)
    return {row["time"]: row[variable] for row in rows if row[variable]}


def logged(variable, minutes, values, start=datetime(2020, 3, 1)):
    times = (start + timedelta(minutes=minutes * i) for i in range(len(values)))
    return f"station,time,{variable}\n" + "".join(
        f"S,{time:%Y-%m-%dT%H:%M},{value}\n" for time, value in zip(times, values, strict=True)
    )


def test_inmet_day_ends_on_the_next_dates_first_row_even_in_a_later_load(isobar):
    isobar("load", "-", stdin=INMET_DAY)
    assert days(isobar, "1", "mean_temp") == {}
    isobar("load", "-", stdin=INMET_NEXT)
    expected = {
        "mean_temp": "25.86",
        "mean_humidity": "73",
        "mean_wind_speed": "1.3333",
        "wind_direction": "360",
    }
    for variable, value in expected.items():
        assert days(isobar, "1", variable) == {"1961-12-31": value}
    [year, _] = isobar.rows("query", "1", "--by", "year", "--vars", "mean_temp_days")
    assert year["mean_temp_days"] == "1"


def test_published_beats_derived_and_a_rejected_day_has_no_value(isobar):
    isobar("load", "-", stdin=INMET_DAY + INMET_NEXT)
    isobar("load", "-", stdin="station,time,mean_temp\n1,1961-12-31T00:00,25\n")
    assert days(isobar, "1", "mean_temp") == {"1961-12-31": "25"}
    isobar("load", "-", stdin="station,time,mean_temp\n1,1961-12-31,24\n")
    assert days(isobar, "1", "mean_temp") == {"1961-12-31": "24"}
    isobar("load", "-", stdin="station,time,mean_temp\n1,1961-12-31,reject\n")
    assert days(isobar, "1", "mean_temp") == {}


def test_exported_inmet_observations_make_the_same_days(isobar, new_isobar):
    isobar("load", "-", stdin=INMET_DAY + INMET_NEXT)
    copy = new_isobar()
    copy("load", "-", stdin=isobar("query", "1", "--output", "csv"))
    for by in ("observation", "day"):
        assert copy.rows("query", "1", "--by", by) == isobar.rows("query", "1", "--by", by)


def test_an_amount_at_midnight_fell_the_day_before(isobar):
    isobar("load", "-", stdin=logged("precipitation", 10, [7, *[0] * 143, 2, 1]))
    assert days(isobar, "S", "precipitation") == {"2020-03-01": "2"}


def test_one_missing_interval_leaves_no_total(isobar):
    isobar("load", "-", stdin=logged("precipitation", 60, [0, 1, "", *[0] * 22]))
    assert days(isobar, "S", "precipitation") == {}


def test_a_gauge_read_once_a_day_keeps_its_dates(isobar):
    isobar("load", "-", stdin=logged("precipitation", 1440, [1, 2, 3]))
    assert days(isobar, "S", "precipitation") == {f"2020-03-0{n}": str(n) for n in (1, 2, 3)}


def test_a_mean_needs_three_quarters_of_the_readings_spread_over_the_day(isobar):
    spread = ["" if hour % 4 == 1 else 10 + hour % 4 for hour in range(24)]
    too_few = ["", *spread[1:]]
    no_evening = [10 + hour % 2 if hour < 18 else "" for hour in range(24)]
    isobar("load", "-", stdin=logged("temperature", 60, spread + too_few + no_evening))
    assert days(isobar, "S", "mean_temp") == {"2020-03-01": "11.6667"}
    assert days(isobar, "S", "max_temp") == {"2020-03-01": "13"}


def test_a_month_tolerates_ten_missing_days_but_not_five_in_a_row(isobar):
    missing = {1: range(1, 30, 3), 3: range(1, 23, 2), 5: range(10, 14), 7: range(27, 32)}
    lines = [
        f"S,2020-{month:02}-{day:02},{day % 7}\n"
        for month, gaps in missing.items()
        for day in range(1, 32)
        if day not in gaps
    ]
    isobar("load", "-", stdin="station,time,mean_temp\n" + "".join(lines))
    rows = isobar.rows("query", "S", "--by", "month", "--vars", "mean_temp")
    assert [row["time"] for row in rows if row["mean_temp"]] == ["2020-01", "2020-05"]


def test_the_manuals_logger_format_loads_and_survives_a_rebuild(isobar, tmp_path):
    manual = (SOURCE / "docs" / "formats.md").read_text().split("## Adding a format")[1]
    for name, language in [("logger.csv", "csv"), ("logger.ini", "ini")]:
        (tmp_path / name).write_text(re.search(f"```{language}\n(.*?)```", manual, re.S)[1])
    isobar("load", "--format", tmp_path / "logger.ini", tmp_path / "logger.csv")
    (tmp_path / "logger.ini").unlink()
    isobar("rebuild")
    assert isobar("query", "L-204", "--output", "csv") == (
        "station,time,temperature,precipitation,wind_speed\n"
        "L-204,2024-05-31T09:00,21.94,0.508,1.78816\n"
        "L-204,2024-05-31T09:30,,,2.68224\n"
    )


def test_a_direction_of_zero_is_north_only_if_the_wind_blows(isobar):
    rows = "S,2020-03-01T00:00,0,3\nS,2020-03-01T01:00,0,0.0\n"
    isobar("load", "-", stdin="station,time,wind_direction,wind_speed\n" + rows)
    read = isobar.rows("query", "S", "--vars", "wind_direction,wind_calm")
    assert [(row["wind_direction"], row["wind_calm"]) for row in read] == [("360", ""), ("", "1")]
