"""INMET's conventional stations, against the files themselves and INMET's published normals."""

import csv
import shutil
from statistics import mean

import pytest

from archive import counted, flags, series, values_at

FOLDERS = ("inmet-bdmep-full", "inmet-bdmep-daily")


@pytest.fixture(scope="module")
def loaded(new_isobar, real_data):
    isobar = new_isobar()
    summary = isobar.run("load", *(real_data / folder for folder in FOLDERS)).stderr
    return isobar, summary


@pytest.fixture
def inmet(loaded):
    return loaded[0]


def test_every_row_loads_but_the_one_cut_short(loaded, real_data):
    inmet, summary = loaded
    lines = [
        line
        for folder in FOLDERS
        for path in (real_data / folder).iterdir()
        for line in path.read_bytes().splitlines()
        if line[:5].isdigit()
    ]
    assert counted(summary, "stored") == len(lines) - 1
    [aside] = inmet.rows("sources", "--set-aside")
    assert aside["file"].endswith("bom_jesus_do_piaui.txt")
    assert (aside["line"], aside["text"]) == ("24084", "82975;02/01/2008;00")
    assert values_at(inmet, "82975", "2008-01-01T12:00") == {"precipitation": 0, "min_temp": 20.2}


def test_the_published_rain_normals_reproduce(inmet, expected):
    with (expected / "inmet-normals-1961-1990.csv").open() as file:
        normals = [row for row in csv.DictReader(file) if row["variable"] == "precip_mm"]
    assert len(normals) == 4
    for normal in normals:
        totals = series(inmet, normal["station"], "precipitation", "month")
        for month in range(1, 13):
            times = (f"{year}-{month:02}" for year in range(1961, 1991))
            ours = mean(totals[time] for time in times if time in totals)
            assert ours == pytest.approx(float(normal[f"m{month:02}"]), abs=0.06), normal["station"]


def test_the_fused_header_shifts_no_column(inmet):
    assert "31.9" in inmet("get", "83936#1961-01-01#0000")
    assert values_at(inmet, "83936", "1961-01-01T00:00") == {
        "max_temp": 31.9,
        "sunshine": 7.7,
        "evaporation": 1.1,
        "mean_temp": 25.86,
        "mean_humidity": 73,
        "mean_wind_speed": 1,
    }
    assert values_at(inmet, "83936", "1961-01-01", "day")["mean_temp"] == 25.86
    assert values_at(inmet, "83936", "1961-01-02T00:00")["mean_wind_speed"] == 0.666667


def test_a_month_without_rain_readings_is_empty(inmet):
    stations = [station["station"] for station in inmet.rows("stations")]
    months = inmet.rows(
        "query", *stations, "--by", "month", "--vars", "precipitation,precipitation_days"
    )
    unread = [month for month in months if month["precipitation_days"] in ("", "0")]
    assert unread
    assert {month["precipitation"] for month in unread} == {""}


def test_preambles_in_either_encoding_name_the_stations(inmet):
    stations = {station["station"]: station for station in inmet.rows("stations")}
    santa_maria = [stations["83936"][fact] for fact in ("name", "latitude", "altitude", "first")]
    assert santa_maria == ["SANTA MARIA - RS", "-29.7", "95", "1961-01-01"]
    assert stations["82975"]["name"] == "BOM JESUS DO PIAUI - PI"


def test_known_errors_fail(inmet):
    assert flags(inmet, "83334")["1987-03-24T12:00", "min_temp"] == "failed outlier 2"
    assert "min_temp" not in values_at(inmet, "83334", "1987-03-24", "day")
    assert flags(inmet, "83936")["2002-06-30T12:00", "min_temp"] == "failed consistency 17.2"
    said = [text for station in ("83936", "83985") for text in flags(inmet, station).values()]
    assert "failed range 8.1" in said
    assert sum(text.startswith(("failed outlier 76", "failed outlier 77")) for text in said) == 15
    for station in ("83004", "83936", "83985"):
        assert min(series(inmet, station, "pressure").values()) > 850


def test_real_weather_stays(inmet):
    assert values_at(inmet, "83936", "1961-04-07T12:00")["temperature"] == 12.2
    assert values_at(inmet, "83936", "1961-04-07T18:00")["temperature"] == 28


def test_the_catalogues_describe_stations(inmet, new_isobar, real_data):
    isobar = new_isobar()
    shutil.copytree(inmet.root, isobar.root)
    isobar("load", *(real_data / "inmet-catalogue").glob("*_stations_codes.csv"))
    assert len(isobar.rows("stations")) == 610 + 265 + 1  # 83004 has data but no entry
    assert [row["station"] for row in isobar.rows("stations", "acaraú")][:1] == ["82294"]
    assert isobar.rows("stations", "--near", "-15.7894,-47.9258")[0]["station"] in ("A001", "83377")
    assert "83936" in isobar.fails("query", "83963")
