"""normals, anomalies, records, trend, indices and windrose, and their charts."""

import calendar
import csv
import datetime

import pytest

NORMAL_FILES = (
    "inmet-bdmep-daily/barreiras.txt",
    "inmet-bdmep-daily/bom_jesus_do_piaui.txt",
    "inmet-bdmep-daily/taguatinga.txt",
    "inmet-bdmep-full/83936.txt",
)


def invented_days():
    """1961 to 1995. Rain is 2 mm on odd days, but 4 in 1995, and misses a day in 7 Februaries
    and in June 1993. The maximum warms by 0.05 a year, beneath a weekly wobble."""
    lines = ["station,time,max_temp,precipitation"]
    day = datetime.date(1961, 1, 1)
    while day.year <= 1995:
        gap = day.day == 9 and ((day.month == 2 and day.year < 1968) or f"{day:%Y%m}" == "199306")
        rain = "" if gap else (2 if day.year == 1995 else 1) * (0, 2)[day.day % 2]
        heat = 20 + 0.05 * (day.year - 1961) + day.month / 2 + day.day % 7 / 10
        lines.append(f"farm,{day},{heat:.2f},{rain}")
        day += datetime.timedelta(1)
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def farm(new_isobar):
    isobar = new_isobar()
    isobar("load", "-", stdin=invented_days())
    return isobar


def test_normals_reproduce_inmets(isobar, real_data, expected):
    isobar("load", *(real_data / name for name in NORMAL_FILES))
    with open(expected / "inmet-normals-1961-1990.csv") as file:
        published = [row for row in csv.DictReader(file) if row["variable"] == "precip_mm"]
    assert len(published) == 4
    for theirs in published:
        options = ("--vars", "precipitation", "--period", "1961-1990", "--min-years", 10)
        rows = isobar.rows("normals", theirs["station"], *options)
        assert [row["month"] for row in rows] == [*map(str, range(1, 13)), "year"]
        for row in rows:
            whole = row["month"] == "year"
            value = float(theirs["year" if whole else f"m{int(row['month']):02}"])
            assert float(row["precipitation"]) == pytest.approx(value, abs=0.1 if whole else 0.06)


def test_a_thin_month_has_no_normal_until_the_rule_is_loosened(farm):
    strict = farm.json("normals", "farm", "--vars", "precipitation")
    assert strict["rules"]["period"] == "1971-2000"
    options = ("normals", "farm", "--vars", "precipitation", "--period", "1961-1990")
    strict = farm.json(*options)
    january, february, *_, year = strict["rows"]
    assert (january["precipitation"], january["precipitation_years"]) == (32, 30)
    assert (february["precipitation"], february["precipitation_years"]) == (None, 23)
    assert year["precipitation"] is None
    assert "fewer than 24 valid years (Feb 23)" in " ".join(strict["notes"])

    loose = farm.run(*options, "--min-years", 23, "--output", "csv")
    assert "farm,year,372.52,23" in loose.stdout
    assert "Provisional: --min-years accepts 23 of the 30 years" in loose.stderr


def test_anomalies(farm):
    options = ("--period", "1971-1990", "--from", 1993)
    rain = farm.json("anomalies", "farm", "--vars", "precipitation", *options)
    months = {row["time"]: row for row in rain["rows"]}
    assert (months["1995-01"]["anomaly"], months["1995-01"]["percent_of_normal"]) == (32, 200)
    assert (months["1993-06"]["normal"], months["1993-06"]["anomaly"]) == (30, None)
    years = farm.json("anomalies", "farm", "--vars", "max_temp", "--by", "year", *options)["rows"]
    assert years[-1]["anomaly"] == pytest.approx(0.05 * (1995 - 1980.5), abs=0.006)


def test_records_are_dated_by_their_first_occurrence(farm):
    january, *_, year = farm.json("records", "farm", "--vars", "max_temp")["rows"]
    assert (january["lowest"], january["lowest_time"]) == (20.5, "1961-01-07")
    assert (year["highest"], year["highest_time"], year["highest_ties"]) == (28.3, "1995-12-06", 3)
    (year,) = farm.json("records", "farm", "--vars", "precipitation", "--by", "year")["rows"]
    assert (year["highest"], year["highest_time"], year["count"]) == (744, "1995", 27)


def test_incomplete_years_stay_out_of_a_trend(farm):
    answer = farm.json("trend", "farm")
    heat, rain = answer["rows"]
    assert (heat["years"], heat["sen_per_decade"]) == (35, pytest.approx(0.5, abs=1e-3))
    assert (rain["years"], rain["first"]) == (27, 1968)
    assert "max_temp shifts after 197" in " ".join(answer["notes"])

    short = farm.json("trend", "farm", "--vars", "max_temp", "--from", 1987)
    assert (short["rows"][0]["years"], short["rows"][0]["ols_per_decade"]) == (9, None)
    assert "9 complete years, and a trend needs 10" in " ".join(short["notes"])


def test_trend_check_values(isobar, expected):
    lines = ["station,time,mean_temp"]
    with open(expected / "forecast" / "taguatinga_tmean.csv") as file:
        for row in csv.DictReader(file):
            length = calendar.monthrange(*map(int, row["month"].split("-")))[1]
            for day in range(1, length + 1) if row["value"] else ():
                wobble = (-1) ** day if day <= 28 else 0  # keeps the mean, and is no flat line
                lines.append(f"t,{row['month']}-{day:02},{float(row['value']) + wobble:.2f}")
    isobar("load", "-", stdin="\n".join(lines))
    assert "33 complete years are 61%" in " ".join(isobar.json("trend", "t")["notes"])

    answer = isobar.json("trend", "t", "--min-coverage", 60)
    (row,), (tests,) = answer["rows"], answer["tests"]
    slopes = [row[name] for name in ("ols_per_decade", "sen_per_decade", "sen_low95", "sen_high95")]
    # The stored years are rounded to 4 decimals, which a slope over few years can feel.
    assert slopes == pytest.approx([0.43897, 0.44362, 0.36786, 0.51944], abs=2e-4)
    assert (tests["kendall_s"], tests["pettitt_k"], tests["pettitt_year"]) == (396, 254, 1989)
    assert (tests["snht"], tests["snht_year"]) == (19.84, 1982)


def test_indices(farm):
    answer = farm.json("indices", "farm", "--from", 1993, "--to", 1993)
    (row,) = answer["rows"]
    assert (row["txx"], row["rx5day"], row["cwd"], row["precipitation_missing"]) == (28.2, 6, 2, 1)
    assert row["tx90p"] > 20
    assert "tnn" not in row
    assert answer["units"]["r95p"] == "mm"

    thin = farm.json("indices", "farm", "--vars", "TXx,tx90p,wsdi", "--period", "1991-2020")
    assert all(row["txx"] and row["tx90p"] is None for row in thin["rows"])
    assert "No tx90p, wsdi: some calendar days have 5 years" in " ".join(thin["notes"])
    assert farm.rows("indices", "farm", "--vars", "spi3")[0]["time"] == "1961-01"


def test_wind_rose(isobar):
    readings = [(350, 3), (10, 3), (360, 11), (90, 1), (200, 0)]
    lines = [f"mast,2020-01-01T0{hour}:00,{d},{s}" for hour, (d, s) in enumerate(readings)]
    lines += ["mast,2020-02-01T00:00,,0", "mast,2020-02-01T01:00,,5"]  # the vane is gone
    isobar("load", "-", stdin="\n".join(["station,time,wind_direction,wind_speed", *lines]))
    answer = isobar.json("windrose", "mast")
    north, (summary,) = answer["rows"][0], answer["summary"]
    assert [north[name] for name in ("sector", "percent", "speed_2_4")] == ["N", 60, 40]
    assert [row["count"] for row in answer["rows"]] == [3, 0, 1, 0, 0, 0, 0, 0]
    assert (summary["calm"], summary["vector_direction"], summary["mean_speed"]) == (20, 3, 3.6)


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("normals nowhere", 1, "nowhere"),
        ("normals farm --vars pressure", 1, "station farm has no pressure"),
        ("normals farm --period 1961-01/1990-06", 2, "--period must be whole years"),
        ("normals farm --period 1981-1990 --min-years 11", 2, "has only 10 years"),
        ("trend farm --vars wind_direction", 2, "see windrose"),
        ("indices farm --vars tx95p", 2, "try tx90p"),
        ("indices farm --vars cdd --by month", 2, "cdd has no values by month"),
        ("windrose farm", 1, "no wind directions"),
        ("records farm --output chart", 2, "--output"),
        ("query farm --qc --output netcdf", 2, "values through time"),
    ],
)
def test_refusals(farm, command, status, words):
    assert words in farm.fails(*command.split(), status=status)


def test_a_chart_rises_with_its_series(farm):
    title, *plot, axis = (
        farm("trend", "farm", "--vars", "max_temp", "--output", "chart")
        .split("\n\n")[0]
        .splitlines()
    )
    assert title == "farm max_temp (°C), Sen's slope"
    assert axis.split() == ["1961", "1995"]
    ends = [len(line) for line in plot]
    assert ends == sorted(set(ends), reverse=True)


def test_a_chart_shows_a_gap_as_a_gap(farm):
    options = ("--by", "month", "--vars", "precipitation", "--from", "1993-05", "--to", "1993-07")
    chart = farm("query", "farm", *options, "--output", "chart")
    assert sum("\u2800" < character <= "\u28ff" for character in chart) == 2
