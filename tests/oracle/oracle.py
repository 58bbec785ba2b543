"""Compares a warehouse of INMET files with inmet.sql, value by value. Needs DuckDB."""

import argparse
import configparser
import json
import subprocess
import tempfile
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import duckdb

HERE = Path(__file__).resolve().parent
HEADINGS = (
    "Estacao;Data;Hora;Precipitacao;TempBulboSeco;TempBulboUmido;TempMaxima;TempMinima;"
    "UmidadeRelativa;PressaoAtmEstacao;PressaoAtmMar;DirecaoVento;VelocidadeVento;Insolacao;"
    "Nebulosidade;Evaporacao Piche;Temp Comp Media;Umidade Relativa Media;"
    "Velocidade do Vento Media;"
)


def rows_of(path: Path, stations: Collection[str]) -> Iterator[str]:
    """The whole rows of an INMET file, laid out under HEADINGS."""
    with path.open(encoding="latin-1") as file:
        header = next(line for line in file if line.startswith("Estacao;"))
        names = header.strip().replace("VentoInsolacao", "Vento;Insolacao").split(";")
        for line in file:
            if stations and line.partition(";")[0] not in stations:
                continue
            cells = line.strip().split(";")
            if len(cells) == len(names):
                row = dict(zip(names, cells, strict=True))
                yield ";".join(row.get(name, "") for name in HEADINGS.split(";")) + "\n"


def merge(paths: Sequence[Path], merged: Path, stations: Collection[str] = ()) -> None:
    """Writes the rows of these stations, or of all, as one clean file."""
    with merged.open("w") as out:
        out.write(HEADINGS + "\n")
        for path in paths:
            out.writelines(rows_of(path, stations))


def ranges() -> list[tuple[str, str, str]]:
    """Each variable's lowest and highest possible value."""
    sections = configparser.ConfigParser()
    sections.read(HERE.parents[1] / "configs/qc.ini")
    settings: dict[str, dict] = {}
    for names, keys in sections.items():
        for name in names.split():
            settings.setdefault(name, {"min": "0"}).update(keys)
    return [(name, keys["min"], keys["max"]) for name, keys in settings.items() if "max" in keys]


class Comparison:
    def __init__(self, isobar: Sequence[str], scratch: Path) -> None:
        self.isobar, self.scratch = isobar, scratch
        self.db = duckdb.connect()
        self.stations: list[str] = []

    def column(self, sql: str) -> list:
        return [row[0] for row in self.db.execute(sql).fetchall()]

    def ask(self, *options: str) -> str:
        """Runs a query, and returns SQL that reads its answer."""
        answer = self.scratch / "answer.csv"
        with answer.open("w") as out:
            command = [*self.isobar, "query", *self.stations, *options, "--output", "csv"]
            subprocess.run(command, stdout=out, check=True)
        return f"read_csv('{answer}', all_varchar = true, header = true)"

    def state_rules(self, merged: Path) -> None:
        self.db.execute(f"""
            CREATE TABLE lines AS
            SELECT place, Estacao AS station, strptime(Data, '%d/%m/%Y')::DATE AS day,
                   Hora::INTEGER // 100 AS hour, heading, text
            FROM (UNPIVOT (SELECT row_number() OVER () AS place, *
                           FROM read_csv('{merged}', all_varchar = true, header = true, sep = ';'))
                  ON COLUMNS(* EXCLUDE (place, Estacao, Data, Hora)) INTO NAME heading VALUE text)
        """)
        self.stations = self.column("SELECT DISTINCT station FROM lines")

        self.db.execute("CREATE TABLE ranges (variable VARCHAR, low VARCHAR, high VARCHAR)")
        self.db.executemany("INSERT INTO ranges VALUES (?, ?, ?)", ranges())
        self.db.execute(f"""
            CREATE TABLE dismissed AS FROM {self.ask("--qc")}
            WHERE status = 'failed' AND test IN ('flat_line', 'spike', 'outlier')
        """)
        self.db.execute((HERE / "inmet.sql").read_text())

    def compare(self, by: str) -> dict:
        variables = self.column(f"SELECT DISTINCT variable FROM expected WHERE resolution = '{by}'")
        self.db.execute(f"""
            CREATE OR REPLACE TABLE pairs AS
            SELECT station, time, variable, value AS expected, millionths(text) AS found
            FROM (FROM expected WHERE resolution = '{by}')
            FULL JOIN (UNPIVOT {self.ask("--by", by, "--vars", ",".join(variables))}
                       ON COLUMNS(* EXCLUDE (station, time)) INTO NAME variable VALUE text)
            USING (station, time, variable)
            WHERE NOT (value IS NULL AND variable LIKE '%_days' AND text = '0')
        """)
        wrong = "FROM pairs WHERE expected IS DISTINCT FROM found"
        return {
            "compared": self.column("SELECT count(*) FROM pairs")[0],
            "different": self.column(f"SELECT count(*) {wrong}")[0],
            "examples": self.db.execute(f"{wrong} ORDER BY ALL LIMIT 8").fetchall(),
        }


def compare(isobar: Sequence[str], paths: Sequence[Path], stations: Collection[str] = ()) -> dict:
    """By resolution: how many values were compared, and which differ."""
    with tempfile.TemporaryDirectory() as folder:
        merged = Path(folder) / "merged.csv"
        merge(paths, merged, stations)
        comparison = Comparison(isobar, Path(folder))
        comparison.state_rules(merged)
        return {by: comparison.compare(by) for by in ("observation", "day", "month", "year")}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("isobar", help="the program; ISOBAR_ROOT names the warehouse")
    parser.add_argument("files", nargs="+", type=Path, help="all that was loaded, in order")
    args = parser.parse_args()
    print(json.dumps(compare([args.isobar], args.files)))
