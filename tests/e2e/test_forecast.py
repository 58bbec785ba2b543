"""forecast: of a file, of a station, and of all stations."""

import json
import math
import random

import pytest

TRANSFORMS = {"none": float, "log": math.log, "sqrt": math.sqrt}


def series(count=96, value=None):
    noise = random.Random(1)
    value = value or (lambda t: round(20 + 5 * math.sin(t * math.pi / 6) + noise.gauss(), 2))
    return [(f"{1990 + t // 12}-{t % 12 + 1:02}", value(t)) for t in range(count)]


def as_file(rows, header="month,value", line="{},{}"):
    return "\n".join([header, *(line.format(*row) for row in rows)]) + "\n"


@pytest.mark.parametrize("name", ["airpassengers", "taguatinga_tmean", "taguatinga_precip"])
def test_every_model_matches_r(isobar, expected, name):
    path = expected / "forecast" / f"{name}.csv"
    for model in json.loads(path.with_suffix(".json").read_text())["models"]:
        answer = isobar.json(
            *("forecast", "--series", path, "--transform", model["transform"]),
            *("--order", ",".join(map(str, model["order"]))),
            *("--seasonal", ",".join(map(str, model["seasonal_order"]))),
        )
        r, transform = model["R"], TRANSFORMS[model["transform"]]
        terms = answer["coefficients"]
        assert {t["term"]: t["estimate"] for t in terms} == pytest.approx(r["coef"], abs=0.005)
        errors = {t["term"]: t["standard_error"] for t in terms}
        assert errors == pytest.approx(r["coef_se"], rel=0.01)
        assert answer["models"][0]["loglik"] == pytest.approx(r["loglik"], abs=0.01)
        for row, mean, error in zip(answer["rows"], r["forecast"], r["se"], strict=True):
            assert transform(row["forecast"]) == pytest.approx(mean, abs=0.01 * error)
            spread = (transform(row["high95"]) - transform(row["forecast"])) / 1.959964
            assert spread == pytest.approx(error, rel=0.002 if transform is math.sqrt else 0.001)


def test_auto_is_no_worse_than_r(isobar, expected):
    for path in (expected / "forecast").glob("*.json"):
        r = json.loads(path.read_text())["auto_arima"]
        options = ("--auto", "--transform", r["transform"])
        answer = isobar.json("forecast", "--series", path.with_suffix(".csv"), *options)
        (model,) = answer["models"]
        theirs = r["chosen"].removeprefix("ARIMA")
        assert (model["model"][3], model["model"][10]) == (theirs[3], theirs[10])
        assert model["aicc"] <= r["aicc"] + 0.02


def test_a_file_reads_the_same_however_it_was_saved(isobar):
    rows = series()
    rows[40] = (rows[40][0], "")
    clean = as_file(rows)
    command = ("forecast", "--series", "-", "--output", "csv")
    answer = isobar(*command, stdin=clean)
    assert answer.splitlines()[1].startswith("stdin,1998-01,value,")
    for variant in (
        as_file(reversed(rows[:40] + rows[41:]), header=""),
        as_file(rows, "station,time,rain", "x,{}-01,{}").replace(",\n", ",NA\n"),
        "Título\r\n" + clean.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        as_file(rows, '"value"\t"month"', '{1}\t"{0}"').encode("utf-16"),
    ):
        assert isobar(*command, stdin=variant) == answer
    isobar.env["ISOBAR_SIMD"] = "off"
    assert isobar(*command, stdin=clean) == answer


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (as_file(series(30)), "", "too little data: 30 valid months"),
        (as_file(series(value=lambda t: 4)), "", "is constant"),
        (as_file(row for row in series() if row[0][-2:] != "03"), "", "March is never observed"),
        (as_file(series(value=lambda t: t % 12)), "--seasonal 1,0,0", "does not converge"),
        (as_file(series(value=lambda t: t)), "--transform log", "1990-01 is 0"),
        (
            as_file(series(value=lambda t: round(1.2**t * (20 + t * t % 7)))),
            "--transform log --months 120",
            "the interval passes 1e+18",
        ),
        ("", "", "no lines such as"),
        ("month,value\n1990-13,4\n", "", "line 2: '1990-13' is not a month"),
        ("1990-01,4\n1990-01,5\n", "", "line 2: line 1 has given 1990-01 already"),
        ("1990-01,4,5\n", "", "more than 2 fields"),
        ("month,low,high\n1990-01,4,5\n", "", "several columns could hold"),
        ("1990-01,-9999\n", "", "code for missing"),
        ("1990-01,warm\n", "", "'warm' is not a number"),
    ],
    ids=range(13),
)
def test_a_hopeless_series_gets_a_message_and_no_number(isobar, text, options, words):
    result = isobar.run("forecast", "--series", "-", *options.split(), stdin=text, status=1)
    assert words in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    "options",
    [
        "",
        "x --all",
        "x --order 1,0",
        "x --order 13,0,0",
        "x --auto --order 1,0,0",
        "x --auto --drift",
        "x --months 0",
    ],
)
def test_wrong_usage(isobar, options):
    isobar.fails("forecast", *options.split(), status=2)


@pytest.fixture
def stations(isobar):
    """Three stations of the sample, and `new`, which has too little data."""
    isobar("load", "-", stdin=isobar("sample", "--stations", 3, "--years", 10))
    ids = [row["station"] for row in isobar.rows("stations")]
    isobar("load", "-", stdin="station,time,precipitation\nnew,2020-01-01,1\n")
    return ids


def test_all_stations_on_any_number_of_ranks(isobar, stations):
    fresh = isobar.json("forecast", stations[1])
    answer = isobar.json("forecast", "--all", "--ranks", 1)
    assert isobar.json("forecast", "--all", "--ranks", 2) == answer
    assert [(row["station"], row["variable"]) for row in answer["skipped"]] == [
        ("new", "precipitation")
    ]
    assert len(answer["rows"]) == 3 * 2 * 12
    assert [row for row in answer["rows"] if row["station"] == stations[1]] == fresh["rows"]
    assert isobar.json("forecast", stations[1]) == fresh
    assert all(row["low95"] >= 0 for row in answer["rows"] if row["variable"] == "precipitation")
    assert all(row["backtest_mae"] and row["climatology_mae"] for row in answer["rows"])


def test_a_stored_forecast_does_not_outlive_its_data_or_options(isobar, stations):
    command = ("forecast", stations[0], "--vars", "mean_temp")
    isobar("forecast", "--all", "--vars", "mean_temp")
    before = isobar.json(*command)
    assert isobar.rows("scan", stations[0], "--table", "forecasts")
    assert isobar.json(*command, "--order", "1,0,0")["models"][0]["model"] == "(1,0,0)(0,1,1)"

    month = before["models"][0]["last"]
    days = "".join(f"{stations[0]},{month}-{day:02},{15 + day % 3}\n" for day in range(1, 29))
    isobar("load", "-", stdin="station,time,mean_temp\n" + days)
    assert not isobar.rows("scan", stations[0], "--table", "forecasts")
    assert isobar.json(*command)["rows"] != before["rows"]


def test_a_chart_has_the_past_and_the_forecast(isobar):
    chart = isobar("forecast", "--series", "-", "--output", "chart", stdin=as_file(series()))
    title, *_, axis = chart.split("\n\n")[0].splitlines()
    assert title == "stdin value, 95% interval dotted, forecast"
    assert axis.split() == ["1994-01", "1998-12"]
