"""A file as people save it reads as the clean one does, or gets a message that names the cause."""

import re
from datetime import datetime, timedelta

import pytest

from archive import contents, inmet_text, load, refusal, series

CLEAN = {
    "inmet": inmet_text(count=20),
    "plain": "station;time;precipitation;temperature;\n"
    + "".join(f"X;{day:02}/01/2001 12:00;{day}.5;;\n" for day in range(1, 21))
    + "X;21/01/2001 00:00;;-2.25;\n",
}


def each_line(change):
    """Rewrites each line, as a list of cells."""
    return lambda text: "".join(
        ";".join(change(line.split(";")[:-1])) + "\n" for line in text.splitlines()
    )


def header(change):
    return lambda text: change(text.partition("\n")[0]) + "\n" + text.partition("\n")[2]


def blanks_as(word):
    return each_line(lambda cells: [cell or word for cell in cells])


def replaced(pattern, replacement):
    return lambda text: re.sub(pattern, replacement, text)


def quoted_decimal_commas(text):
    return re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', text.replace(";", ","))


SAVED = {
    "commas": replaced(";", ","),
    "tabs": replaced(";", "\t"),
    "decimal commas": replaced(r"\.", ","),
    "decimal commas among commas": quoted_decimal_commas,
    "quotes": each_line(lambda cells: [f'"{cell}"' for cell in cells]),
    "spaces": replaced(";", " ; "),
    "no last separator": each_line(list),
    "BOM": lambda text: "\ufeff" + text,
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": replaced("\n", "\r\n"),
    "CR": replaced("\n", "\r"),
    "no last line end": str.rstrip,
    "upper-case header": header(str.upper),
    "titles": lambda text: "Weather, January;;\nsaved 3 March\n\n" + text,
    "blank rows": lambda text: text.replace("\n", "\n\n;;;;\n", 3) + "\n\n",
    "header repeated": lambda text: text + text,
    "extra column": each_line(lambda cells: [cells[0], '"a note; or two"', *cells[1:]]),
    "columns reversed": each_line(reversed),
    "exponents": replaced(r"\d+\.\d+", lambda number: f"{float(number[0]):.3E}"),
    "dash for minus": replaced(";-", ";\u2013"),
    "NA": blanks_as("NA"),
    "NaN": blanks_as("NaN"),
    "null": blanks_as("null"),
    "ISO dates": replaced(r"(\d\d)/(\d\d)/(\d{4})", r"\3-\2-\1"),
    "dates without zeros": replaced(r"0?(\d+)/0?(\d+)/", r"\1/\2/"),
    "dates with points": replaced("/", "."),
    "hours as numbers": replaced(";0000;", ";0;"),
    "hours with a colon": replaced(r"(/2001;\d\d)00;", r"\1:00;"),
    "midnight as 24:00": replaced(
        r"21(/01/2001) 00:00|20(/01/2001;)0000",
        lambda m: f"20{m[1]} 24:00" if m[1] else f"19{m[2]}24:00",
    ),
}


@pytest.fixture(scope="module", params=CLEAN)
def clean(request, new_isobar):
    isobar = new_isobar()
    load(isobar, CLEAN[request.param])
    cells = contents(isobar, ("observations", "daily"))
    assert len(cells["observations"]) > 20
    return CLEAN[request.param], cells


@pytest.mark.parametrize("way", SAVED)
def test_it_reads_as_the_clean_file(isobar, clean, way):
    text, cells = clean
    load(isobar, SAVED[way](text))
    assert contents(isobar, ("observations", "daily")) == cells


def test_day_and_month_are_never_guessed(isobar):
    text = "station,time,precipitation\nX,01/02/2001,1\nX,01/03/2001,2\n"
    assert "--date-order" in refusal(isobar, text)
    load(isobar, text, "--date-order", "mdy")
    assert series(isobar, "X", "precipitation") == {"2001-01-02": 1, "2001-01-03": 2}


def test_an_agency_file_saved_month_first_is_not_half_misread(isobar):
    text = re.sub(r"(\d\d)/(\d\d)/", r"\2/\1/", inmet_text(count=14))
    isobar.run("load", "-", stdin=text, status=None)
    if isobar.run("query", "83000", status=None).returncode == 0:
        assert max(series(isobar, "83000", "precipitation")) == "2001-01-14T12:00"


@pytest.mark.parametrize("pressure", ["1,013.2", "1.013,2", "1 013,2"])
def test_a_thousands_mark_is_read_right_or_named(isobar, pressure):
    text = f"station;time;pressure\nX;2001-01-01T12:00;{pressure}\n"
    done = isobar.run("load", "-", stdin=text, status=None)
    if done.returncode == 0:
        assert series(isobar, "X", "pressure") == {"2001-01-01T12:00": 1013.2}
    else:
        assert "thousands" in done.stderr


def test_a_mark_that_may_be_either_is_named(isobar):
    text = 'station,time,radiation\nX,2001-01-01T12:00,"1,013"\nX,2001-01-01T13:00,2\n'
    assert "thousands" in refusal(isobar, text)


HALF_HOURS = {
    "minute column": "year,month,day,hour,minute,temperature\n2001,1,2,9,0,1\n2001,1,2,9,30,2\n",
    "time after parts": "year,month,day,time,temperature\n2001,1,2,9:00,1\n2001,1,2,9:30,2\n",
    "helper hour": "time,hour,temperature\n2001-01-02 09:00,9,1\n2001-01-02 09:30,9,2\n",
}


@pytest.mark.parametrize("way", HALF_HOURS)
def test_minutes_are_kept(isobar, way):
    load(isobar, HALF_HOURS[way], "--station", "X")
    assert series(isobar, "X", "temperature") == {"2001-01-02T09:00": 1, "2001-01-02T09:30": 2}


def test_midnight_written_as_a_bare_date_is_no_whole_day(isobar):
    start = datetime(2001, 1, 1, 9)
    times = [start + timedelta(hours=i) for i in range(45)]
    rows = "".join(f"X,{time},0.{1 + i % 2}\n" for i, time in enumerate(times))
    load(isobar, "station,time,precipitation\n" + rows.replace(" 00:00:00", ""))
    assert series(isobar, "X", "precipitation", "day") == {"2001-01-02": 3.6}


def test_a_whole_day_above_its_readings_stays_one(isobar):
    load(
        isobar,
        "station,time,precipitation,temperature\nX,2001-01-01,5,\n"
        "X,2001-01-01T06:00,,1\nX,2001-01-01T12:00,,2\n",
    )
    assert series(isobar, "X", "precipitation") == {"2001-01-01": 5}


@pytest.mark.parametrize(
    ("header", "variable", "value"),
    [
        ("cloud_cover %", "cloud_cover", 0.6),
        ("cloud_cover\n,,%", "cloud_cover", 0.6),
        ("sunshine\n\n,,min", "sunshine", 0.1),
        ("precipitation\n,,0.1 mm", "precipitation", 0.6),
    ],
)
def test_a_stated_unit_is_heeded(isobar, header, variable, value):
    load(isobar, f"station,time,{header}\nX,2001-01-01,6\n")
    assert series(isobar, "X", variable) == {"2001-01-01": value}


UNCLEAR = {
    "'Bft' is not a known unit": "station,time,wind_speed\n,,Bft\nX,2001-01-01,6\n",
    "has a line end in it": 'station,time,"max_temp\n(°F)"\nX,2001-01-01,41\n',
    "rows above its header": "a,2001-01-01,1\nstation,time,max_temp\nz,2001-01-01,2\n",
    "could each give": "station,timestamp,date,max_temp\nX,2001-01-01 09:00,2001-01-01,2\n",
    "column of hours": "station,time,hour,max_temp\nX,2001-01-01 09:00,12,2\n",
}


@pytest.mark.parametrize("cause", UNCLEAR)
def test_what_cannot_be_read_for_certain_is_named(isobar, cause):
    assert cause in refusal(isobar, UNCLEAR[cause])


def test_a_gauge_in_inches_with_a_trace(isobar):
    load(isobar, "time,rain\n2001-01-01,1\n", "--station", "A", "--units", "us")
    load(isobar, "station,time,precipitation\nB,2001-01-01,T\n")
    assert series(isobar, "A", "precipitation") == {"2001-01-01": 25.4}
    assert series(isobar, "B", "precipitation") == {"2001-01-01": 0}


def test_a_date_order_needed_only_late_in_the_file_survives_a_rebuild(isobar):
    rows = "".join(f"X,2001-01-{day:02},{day}.5\n" for day in range(1, 21))
    text = f"station,time,precipitation\n{rows}X,02/03/2001,7\n"
    load(isobar, text, "--date-order", "mdy")
    isobar("rebuild")
    assert series(isobar, "X", "precipitation")["2001-02-03"] == 7
    assert "already loaded" in load(isobar, text)


def test_a_date_order_leaves_alone_a_file_that_shows_its_own(isobar):
    load(isobar, CLEAN["plain"], "--date-order", "mdy")
    assert series(isobar, "X", "precipitation")["2001-01-02T12:00"] == 2.5


@pytest.mark.parametrize("day", [1, 15])
def test_a_stray_decimal_comma_does_not_become_rain(isobar, day):
    rows = "".join(f"X,2001-01-{i:02},18{',2' * (i == day)},\n" for i in range(1, 21))
    load(isobar, "station,time,max_temp,precipitation\n" + rows)
    assert series(isobar, "X", "precipitation") == {}
    assert [row["line"] for row in isobar.rows("sources", "--set-aside")] == [str(day + 1)]
