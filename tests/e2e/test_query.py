"""query, stations, get, scan and sources, on data whose every value is known."""

import pytest

from weather_files import known_stations

FAULTS = "station,time,temperature\n9,2000-01-01T06:00,99.5\n9,2000-01-01T12:00,21\n" + "".join(
    f"9,2000-01-{day:02}T12:00,{20 + day % 3}\n" for day in range(2, 30)
)


@pytest.fixture(scope="module")
def loaded(new_isobar):
    isobar = new_isobar()
    folder = isobar.root.parent
    (folder / "known.csv").write_text(known_stations())
    (folder / "faults.csv").write_text(FAULTS + "9,2000-02-31T12:00,20\n")
    isobar("load", "known.csv", "faults.csv")
    return isobar


def csv_of(isobar, line):
    return isobar(*line.split(), "--output", "csv").splitlines()


def ids(isobar, *args):
    return [row["station"] for row in isobar.rows("stations", *args)]


def test_a_range_includes_both_ends_and_only_its_station(loaded):
    assert csv_of(loaded, "query 007 --from 2000-01-31 --to 2000-02-01") == [
        "station,time,max_temp,precipitation",
        "007,2000-01-31,23.1,2",
        "007,2000-02-01,20.1,2",
    ]
    assert csv_of(loaded, "query 9 --from 2000-01-01T12:00 --to 2000-01-02T11:59") == [
        "station,time,temperature",
        "9,2000-01-01T12:00,21",
    ]


def test_a_missing_period_is_an_empty_row_and_never_zero(loaded):
    line = "query 007 --by month --to 2000-04 --vars precipitation,precipitation_days,max_temp_max"
    assert csv_of(loaded, line)[1:] == [
        "007,2000-01,32,31,23.1",
        "007,2000-02,30,29,22.9",
        "007,2000-03,,,",
        "007,2000-04,,29,23",
    ]
    days = csv_of(loaded, "query 007 --by day --from 2000-04-10 --to 2000-04-11")
    assert days[1:] == ["007,2000-04-10,,", "007,2000-04-11,21.1,2"]


def test_several_stations_come_in_the_order_given(loaded):
    assert csv_of(loaded, "query 0070 007 0070 --by year --vars precipitation")[1:] == [
        "0070,2000,374",
        "0070,2001,372",
        "007,2000,",
        "007,2001,372",
    ]


def test_json_has_nulls_units_and_rules(loaded):
    answer = loaded.json("query", "007", "--by", "year", "--vars", "precipitation")
    assert answer["rows"][0] == {"station": "007", "time": "2000", "precipitation": None}
    assert answer["units"] == {"precipitation": "mm"}
    assert "12 months" in answer["rules"]["years"]


def test_no_matching_row_is_no_failure(loaded):
    done = loaded.run("query", "007", "--from", "2005", "--by", "month", "--output", "csv")
    assert len(done.stdout.splitlines()) == 1
    assert "runs from 2000-01-01 to 2001-12-31" in done.stderr


def test_flagged_values_are_listed_with_their_tests(loaded):
    assert csv_of(loaded, "query 9 --qc") == [
        "station,time,variable,value,unit,status,test",
        "9,2000-01-01T06:00,temperature,99.5,°C,failed,range",
    ]
    assert len(csv_of(loaded, "query 9 --qc --vars pressure")) == 1


def test_a_station_may_be_named_and_a_miss_has_near_matches(loaded):
    assert loaded.rows("query", "sao goncalo")[0]["station"] == "007"
    assert "did you mean 0070 (SAO PAULO - SP)?" in loaded.fails("query", "sao paolo")
    assert "007 (São Gonçalo - PB)" in loaded.fails("query", "008")


def test_search_ignores_accents_case_and_order(loaded):
    assert ids(loaded, "são") == ["007", "0070"]
    assert ids(loaded, "GONCALO", "sao") == ["007"]
    assert ids(loaded, "0070") == ["0070"]
    assert ids(loaded, "zanzibar") == []


def test_search_by_distance(loaded):
    rows = loaded.rows("stations", "--near", "-22.5,-46.61", "--within", "2500")
    assert [row["station"] for row in rows] == ["0070", "007"]
    assert rows[0]["distance"] == "111.2"  # one degree of latitude


def test_search_by_completeness(loaded):
    args = ("--vars", "precipitation", "--period", "2000", "--min-complete")
    rows = loaded.rows("stations", *args, "50")
    assert [row["precipitation_complete"] for row in rows] == ["100", "91.2"]  # 334 of 366
    assert ids(loaded, *args, "95") == ["0070"]


def test_get_and_scan_show_cells(loaded):
    assert "007#2000-01-02#day,measurements:max_temp,20.2" in csv_of(
        loaded, "get 007#2000-01-02#day"
    )
    assert "007#2000-01,measurements:precipitation,32" in csv_of(loaded, "get 007#2000-01")
    assert csv_of(loaded, "get 007#2000-03-02#day") == ["row,column,value"]
    assert len({row["row"] for row in loaded.rows("scan", "007#2000-04")}) == 29
    assert len({row["row"] for row in loaded.rows("scan", "", "--limit", "3")}) == 3
    assert "nope" in loaded.fails("scan", "x", "--table", "nope")


def test_sources_and_their_lines_set_aside(loaded):
    sources = loaded.rows("sources")
    assert [(row["name"], row["set_aside"]) for row in sources] == [
        ("known.csv", "0"),
        ("faults.csv", "1"),
    ]
    (line,) = loaded.rows("sources", "--set-aside", "faults.csv")
    assert (line["file"], line["line"], line["text"]) == (
        "faults.csv",
        "32",
        "9,2000-02-31T12:00,20",
    )
    assert "2000-02-31" in line["reason"] or "date" in line["reason"]
    assert loaded.rows("sources", "--set-aside", "1") == []
    assert "no source is called 'x'" in loaded.fails("sources", "x")


def test_a_formula_stays_text_in_csv(loaded):
    assert loaded.rows("stations", "=1+1")[0]["name"] == "'=1+1"
    assert loaded.json("stations", "=1+1")["rows"][0]["name"] == "=1+1"
