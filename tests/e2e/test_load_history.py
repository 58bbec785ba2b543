"""Any history of loads and unloads reads the same as one load of the surviving files."""

import random

import pytest

from archive import (
    INMET_HEADER,
    WEATHER_TABLES,
    contents,
    days,
    inmet_text,
    load,
    refusal,
    series,
    write,
)

STATIONS = ["83000", "83001", "83002"]


def new_export(station, rain_by_day, name="NOVA"):
    rows = "".join(f"{day};{rain};\n" for day, rain in rain_by_day.items())
    return (
        f"Nome: {name}\nCodigo Estacao: {station}\nLatitude: -21.5\nLongitude: -42\n"
        "Altitude: 640\nPeriodicidade da Medicao: Diaria\n\n"
        f"Data Medicao;PRECIPITACAO TOTAL, DIARIO(mm);\n{rows}"
    )


class Files:
    """Files of several formats that overlap around one New Year, with all kinds of value."""

    def __init__(self, rng):
        self.rng = rng

    def span(self):
        return days("2000-11-20", 110)[self.rng.randrange(50) :][: self.rng.randrange(1, 80)]

    def value(self, low, high):
        usable = f"{self.rng.uniform(low, high):.{self.rng.choice([0, 1, 1, 3])}f}"
        return self.rng.choices([usable, "", "-99.9"], [90, 2, 1])[0]

    def old_export(self):
        lines = [INMET_HEADER]
        for station in self.rng.sample(STATIONS, self.rng.randint(1, 2)):
            stuck = self.rng.random() < 0.3
            for day in self.span():
                key, dry = f"{station};{day:%d/%m/%Y}", 21.5 if stuck else self.value(18, 28)
                lines.append(f"{key};0000;;{dry};{self.value(20, 34)};;\n")
                lines.append(f"{key};1200;{self.value(0, 30)};{dry};;{self.value(12, 21)};\n")
        return "".join(lines)

    def new_export(self):
        rain = {day: self.value(0, 30) for day in self.span()}
        return new_export(self.rng.choice(STATIONS), rain, f"NOVA {self.rng.randrange(99)}")

    def corrections(self):
        lines = ["station,time,precipitation,min_temp\n"]
        for day in self.span()[::7]:
            time = f"{day}{self.rng.choice(['', 'T12:00'])}"
            cells = (self.rng.choice(["reject", self.value(10, 20)]) for _ in range(2))
            lines.append(f"{self.rng.choice(STATIONS)},{time},{','.join(cells)}\n")
        return "".join(lines)

    def catalogue(self):
        return (
            "name;code;latitude;longitude;altitude;status_operation;start_operation\n"
            f"LISTED {self.rng.randrange(99)};{self.rng.choice(STATIONS)};-9.5;-37;605;;\n"
        )

    def any(self):
        kinds = [self.old_export, self.new_export, self.corrections, self.catalogue]
        return self.rng.choices(kinds, [5, 2, 2, 1])[0]()


@pytest.mark.parametrize("seed", range(4))
def test_a_random_history(isobar, new_isobar, seed):
    rng = random.Random(seed)
    pool = [write(isobar, f"{i}.csv", Files(rng).any()) for i in range(9)]
    surviving = []
    for step in range(12):
        if len(surviving) > 1 and rng.random() < 0.35:
            isobar("unload", surviving.pop(rng.randrange(len(surviving))))
        else:
            paths = rng.sample(pool, rng.randint(1, 2))
            isobar("load", *paths, "--ranks", 2 if step == 7 else 1)
            surviving += [path for path in paths if path not in surviving]
        if step % 2:
            at_once = new_isobar()
            at_once("load", *surviving)
            assert contents(isobar) == contents(at_once), f"after step {step}"

    assert [source["name"] for source in isobar.rows("sources")] == list(map(str, surviving))
    isobar("rebuild")
    assert contents(isobar) == contents(at_once)


def test_old_and_new_exports_do_not_double_the_rain(isobar):
    load(isobar, inmet_text(count=31), name="old.csv")
    rain = series(isobar, "83000", "precipitation", "day")
    load(isobar, new_export("83000", rain), name="new.csv")
    assert series(isobar, "83000", "precipitation", "day") == rain
    assert series(isobar, "83000", "precipitation", "month") == {"2001-01": 93.2}


def test_the_same_content_again_changes_nothing(isobar):
    load(isobar, inmet_text(), name="a.csv")
    load(isobar, "station,time,precipitation\n83000,2001-01-01T12:00,50\n", name="fix.csv")
    before = contents(isobar, (*WEATHER_TABLES, "sources"))
    load(isobar, inmet_text(), name="copy.csv")
    assert contents(isobar, (*WEATHER_TABLES, "sources")) == before


def test_the_same_content_under_other_options_is_refused(isobar):
    load(isobar, inmet_text())
    assert "unload" in refusal(isobar, inmet_text(), "--station-prefix", "br-")


def test_a_name_used_again_replaces_nothing(isobar):
    load(isobar, inmet_text(first="2001-01-01"))
    load(isobar, inmet_text(first="2002-01-01"))
    assert len(series(isobar, "83000", "precipitation")) == 80
    isobar.run("unload", "data.csv", status=None)  # which one? It must not guess.
    assert len(isobar.rows("sources")) == 2


def test_a_source_is_archived_whole_and_kept_until_unloaded(isobar):
    text = inmet_text().replace("\n", "\r\n")
    load(isobar, text)
    archive = isobar.rows("sources")[0]["archive"]
    assert isobar("dfs", "cat", archive) == text
    assert "unload" in isobar.fails("dfs", "rm", archive)
    isobar("unload", "data.csv")
    isobar.fails("dfs", "cat", archive)
    assert all(len(lines) <= 1 for lines in contents(isobar).values())


def test_the_output_of_a_query_loads_back(isobar, new_isobar):
    load(isobar, isobar("sample", "--stations", 1, "--years", 2))
    copy = new_isobar()
    load(copy, isobar("query", "90001", "--by", "observation", "--output", "csv"))
    for by in ("observation", "day", "month", "year"):
        assert copy.rows("query", "90001", "--by", by) == isobar.rows("query", "90001", "--by", by)
