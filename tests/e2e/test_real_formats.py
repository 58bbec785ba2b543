"""Every agency's real files, against what Python reads in them."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pytest

from archive import flags, series


def scaled(factor):
    return lambda value: value * factor


def same(value):
    return value


def fahrenheit(value):
    return (value - 32) / 1.8


def tenths_or_trace(value):
    return max(value, 0) / 10


@dataclass
class Reading:
    """How to read some columns of a file. `time` is a template of columns, then its format."""

    station: str
    header: str  # how the header starts; or, after "=", the header that the file lacks
    time: tuple[str, str]
    columns: dict  # by variable: how its column's name starts, and the conversion
    missing: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    keep: dict = field(default_factory=dict)  # by variable: a test of the row


def inmet_daily(station):
    columns = {"precipitation": ("PRECIP", same), "max_temp": ("TEMPERATURA MAXIMA", same)}
    columns["mean_wind_speed"] = ("VENTO, VELOCIDADE MEDIA", same)
    return Reading(station, "Data Medicao;", ("{0}", "%Y-%m-%d"), columns, ("null",))


def inmet_hourly(station, time_format, **columns):
    columns |= {"precipitation": ("PRECIP", same), "humidity": ("UMIDADE RELATIVA", same)}
    columns |= {"pressure": ("PRESSAO ATM", same), "wind_gust": ("VENTO, RAJADA", same)}
    return Reading(station, "Data;|DATA \\(", ("{0} {1}", time_format), columns, ("-9999",))


def canada_hourly(station, time_column):
    columns = {"temperature": ("Temp (", same), "pressure": ("Stn Press (", scaled(10))}
    columns |= {"wind_speed": ("Wind Spd (", scaled(1 / 3.6))}
    columns |= {"wind_direction": ("Wind Dir (", scaled(10))}
    return Reading(station, '.*"Date/Time', (f"{{{time_column}}}", "%Y-%m-%d %H:%M"), columns)


def climate_data_online(station):
    columns = {"precipitation": ("PRCP", scaled(25.4)), "max_temp": ("TMAX", fahrenheit)}
    return Reading(station, '"STATION"', ("{2}", "%Y-%m-%d"), columns, options=("--units", "us"))


def gsod(station, **columns):
    columns |= {"mean_temp": ("TEMP", fahrenheit), "sea_level_pressure": ("SLP", same)}
    keep = {"precipitation": lambda row: row[25] not in ("H", "I")}
    time = ("{1}", "%Y-%m-%d")
    return Reading(station, '"STATION"', time, columns, ("9999.9", "99.99"), keep=keep)


def isd_lite(station, **columns):
    columns |= {"temperature": ("T", scaled(0.1))}
    time = ("{0}{1}{2}{3}", "%Y%m%d%H")
    return Reading(station, "=Y M D H T DEW P DIR WIND SKY R1 R6", time, columns, ("-9999",))


FILES = {
    "dwd/produkt_klima_tag_19450101_20201231_01346.txt": Reading(
        "1346",
        "STATIONS_ID",
        ("{1}", "%Y%m%d"),
        {
            "precipitation": ("RSK", same),
            "mean_temp": ("TMK", same),
            "pressure": ("PM", same),
            "cloud_cover": ("NM", scaled(1.25)),
            "wind_gust": ("FX", same),
            "snow_depth": ("SHK_TAG", same),
        },
        ("-999",),
    ),
    "dwd/produkt_tu_stunde_20210814_20230214_04177.txt": Reading(
        "4177",
        "STATIONS_ID",
        ("{1}", "%Y%m%d%H"),
        {"temperature": ("TT_TU", same), "humidity": ("RF_TU", same)},
        ("-999", "-999.0"),
    ),
    "eccc/eng-daily-01012017-12312017.csv": Reading(
        "X",
        '.*"Date/Time',
        ("{0}", "%Y-%m-%d"),
        {"precipitation": ("Total Precip (", same), "snowfall": ("Total Snow (", same)},
        options=("--station", "X"),
    ),
    "eccc/test_met_vsn1.csv": canada_hourly("8202250", 0),
    "eccc/test_met_vsn2.csv": canada_hourly("2403497", 4),
    "eccc/test_met_vsn3.csv": canada_hourly("8202251", 4),
    "ghcnd-by-year/1800.csv": Reading(
        "EZE00100082",
        "=ID,DATE,ELEMENT,VALUE",
        ("{1}", "%Y%m%d"),
        {"max_temp": ("VALUE", scaled(0.1)), "min_temp": ("VALUE", scaled(0.1))},
        keep={
            "max_temp": lambda row: (row[0], row[2]) == ("EZE00100082", "TMAX"),
            "min_temp": lambda row: (row[0], row[2]) == ("EZE00100082", "TMIN"),
        },
    ),
    "ghcnd-cdo/death_valley_2018_full.csv": climate_data_online("USC00042319"),
    "ghcnd-cdo/sitka_weather_2018_full.csv": climate_data_online("USW00025333"),
    "gsod/2015/72429793812.csv": gsod("72429793812", precipitation=("PRCP", scaled(25.4))),
    "gsod/2021/99495199999.csv": gsod("99495199999"),
    "inmet-auto/INMET_NE_PE_A307_PETROLINA_01-01-2010_A_31-12-2010.CSV": inmet_hourly(
        "A307", "%d/%m/%Y %H:%M"
    ),
    "inmet-auto/INMET_NE_PE_A307_PETROLINA_01-01-2019_A_31-12-2019.CSV": inmet_hourly(
        "A307", "%d/%m/%Y %H%M UTC", temperature=("TEMPERATURA DO AR", same)
    ),
    "inmet-auto/INMET_NE_SE_A409_ARACAJU_01-01-2025_A_31-08-2025.CSV": inmet_hourly(
        "A409", "%Y/%m/%d %H%M UTC"
    ),
    "inmet-bdmep-new/dados_83696_D_1961-01-01_2021-12-31.csv": inmet_daily("83696"),
    "inmet-bdmep-new/dados_A001_D_2000-05-06_2024-03-14.csv": inmet_daily("A001"),
    "isd-lite/071470-99999-2014": isd_lite(
        "071470-99999",
        precipitation=("R1", tenths_or_trace),
        sea_level_pressure=("P", scaled(0.1)),
    ),
    "isd-lite/642820-99999-2014": isd_lite("642820-99999"),
    "knmi/etmgeg_260.txt": Reading(
        "260",
        "# STN,",
        ("{1}", "%Y%m%d"),
        {
            "precipitation": ("RH", tenths_or_trace),
            "sunshine": ("SQ", tenths_or_trace),
            "min_temp": ("TN", scaled(0.1)),
            "sea_level_pressure": ("PG", scaled(0.1)),
        },
    ),
    "knmi/uurgeg_260_1991-2000.txt": Reading(
        "260",
        "# STN,",
        ("{1}+{2}", "%Y%m%d"),
        {
            "precipitation": ("RH", tenths_or_trace),
            "sunshine": ("SQ", tenths_or_trace),
            "temperature": ("T", scaled(0.1)),
            "humidity": ("U", same),
        },
    ),
    "open-meteo/open-meteo-55.78N37.58E152m_Moscow.csv": Reading(
        "X",
        "time,",
        ("{0}", "%Y-%m-%d"),
        {"mean_temp": ("temperature_2m_mean", same)},
        options=("--station", "X"),
    ),
    "open-meteo/open-meteo-9.03N7.47E480mabuja.csv": Reading(
        "X",
        "time,",
        ("{0}", "%Y-%m-%dT%H:%M"),
        {"temperature": ("temperature_2m", same), "humidity": ("relative_humidity", same)},
        options=("--station", "X"),
    ),
}
# The share of a variable that may fail, where it is over a thousandth: docs/rules.md says why.
FAULTY = {"ghcnd-by-year/1800.csv": 0.02, "isd-lite/071470-99999-2014": 0.02}
REFUSED = {
    "lcd/3876540.csv": "REPORT_TYPE",
    "inmet-bdmep-monthly/83743.csv": "monthly",
    "inmet-bdmep-monthly/barreiras.txt": "monthly",
    "inmet-bdmep-new/dados_83698_M_1961-01-01_2024-10-19.csv": "monthly",
}


def table_of(path, reading):
    """The header and the rows, as stripped cells."""
    lines = [line.decode("latin-1") for line in path.read_bytes().splitlines()]
    if reading.header.startswith("="):
        lines.insert(0, reading.header[1:])
    else:
        del lines[: next(i for i, line in enumerate(lines) if re.match(reading.header, line))]
    separator = next(mark for mark in ";, " if mark in lines[0])
    rows = csv.reader(filter(str.strip, lines), delimiter=separator, skipinitialspace=True)
    header, *rows = ([cell.strip() for cell in row] for row in rows)
    return header, rows


def time_of(row, reading):
    template, time_format = reading.time
    text, _, hours = template.format(*row).partition("+")
    time = datetime.strptime(text, time_format) + timedelta(hours=int(hours or 0))
    return f"{time:%Y-%m-%dT%H:%M}" if hours or "%H" in time_format else f"{time:%Y-%m-%d}"


def column_of(header, start):
    if start in header:
        return header.index(start)
    return next(i for i, name in enumerate(header) if name.startswith(start))


@pytest.mark.parametrize("name", FILES)
def test_every_value_is_stored_or_has_failed(isobar, real_data, name):
    reading = FILES[name]
    isobar("load", real_data / name, *reading.options)
    header, rows = table_of(real_data / name, reading)
    timed_rows = [(time_of(row, reading), row) for row in rows]
    failed = {key for key, said in flags(isobar, reading.station).items() if "failed" in said}

    for variable, (start, convert) in reading.columns.items():
        column, keep = column_of(header, start), reading.keep.get(variable, bool)
        in_file = {
            time: convert(float(row[column].replace(",", ".")))
            for time, row in timed_rows
            if row[column] not in ("", *reading.missing) and keep(row)
        }
        passed = {time: value for time, value in in_file.items() if (time, variable) not in failed}
        assert len(passed) > (1 - FAULTY.get(name, 0.001)) * len(in_file), variable
        stored = series(isobar, reading.station, variable)
        assert stored.keys() == passed.keys(), variable
        assert max(abs(stored[time] - passed[time]) for time in passed) < 0.0051, variable


@pytest.mark.parametrize("name", [name for name in FILES if FILES[name].options])
def test_what_a_file_does_not_say_is_asked_for(isobar, real_data, name):
    assert FILES[name].options[0] in isobar.fails("load", real_data / name)


@pytest.mark.parametrize("name", REFUSED)
def test_summaries_and_unknown_formats_are_refused(isobar, real_data, name):
    assert REFUSED[name] in isobar.fails("load", real_data / name)


def test_no_observation_file_is_left_untested(real_data):
    elsewhere = ("inmet-bdmep-full", "inmet-bdmep-daily", "inmet-catalogue")
    found = {path.relative_to(real_data) for path in real_data.glob("*/**/*") if path.is_file()}
    assert {str(path) for path in found if path.parts[0] not in elsewhere} == {*FILES, *REFUSED}


def test_only_days_with_every_hour_have_a_rain_total(isobar, real_data):
    isobar("load", real_data / "inmet-auto")
    hours, totals = Counter(), Counter()
    for time, amount in series(isobar, "A307", "precipitation").items():
        day = str((datetime.fromisoformat(time) - timedelta(hours=1)).date())
        hours[day] += 1
        totals[day] += amount
    complete = {day: totals[day] for day in hours if hours[day] == 24}
    assert 0 < len(complete) < len(hours)
    assert series(isobar, "A307", "precipitation", "day") == pytest.approx(complete)


def test_de_bilt_keeps_its_sunless_nights(isobar, real_data):
    isobar("load", real_data / "knmi/uurgeg_260_1991-2000.txt")
    said = flags(isobar, "260").items()
    assert [key for key, text in said if key[1] == "sunshine" and "trace" not in text] == []
    assert len(series(isobar, "260", "sunshine", "day")) == 366
