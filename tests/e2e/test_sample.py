"""`isobar sample`, on which many other tests rest."""

from collections import Counter


def test_the_seed_decides_the_weather(isobar):
    first, again, other = (isobar("sample", "--years", 1, "--seed", seed) for seed in (7, 7, 8))
    assert first == again != other


def test_every_order_holds_the_same_lines(isobar):
    options = ("sample", "--stations", 7, "--rows", 5500, "--years", 2, "--gaps", "common")
    by_station, by_time, shuffled = (
        isobar(*options, "--order", order).splitlines()[1:]
        for order in ("station", "time", "shuffled")
    )
    assert sorted(by_station) == sorted(by_time) == sorted(shuffled) != shuffled

    def moment(line):
        _, day, hour = line.split(";")[:3]
        return day.split("/")[::-1], hour

    assert by_time == sorted(by_time, key=moment) != by_station
    copies = Counter(tuple(line.split(";")[:3]) for line in by_station)
    assert Counter(copies.values()) == {1: 5495, 2: 5}


def test_rows_that_do_not_fit_are_refused(isobar):
    message = isobar.fails("sample", "--stations", 2, "--years", 1, "--rows", 2191, status=2)
    assert "at most 2190 rows" in message


def test_the_default_sample_has_names_and_mostly_complete_years(isobar):
    isobar("load", "-", stdin=isobar("sample", "--stations", 1))
    isobar("load", "-", stdin=isobar("sample", "--stations", 1, "--catalogue"))
    [station] = isobar.rows("stations")
    assert (station["station"], station["name"]) == ("90001", "SAMPLE 1")
    assert (station["first"], station["last"]) == ("1961-01-01", "2020-12-31")
    years = isobar.rows("query", "90001", "--by", "year", "--vars", "mean_temp,precipitation")
    assert sum(bool(year["mean_temp"] and year["precipitation"]) for year in years) >= 48
