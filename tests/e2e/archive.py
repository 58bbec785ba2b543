"""Makes weather files for tests, and reads back what a warehouse holds."""

import re
from datetime import date, timedelta
from pathlib import Path

from harness import Argument, Isobar

WEATHER_TABLES = ("observations", "daily", "monthly", "yearly", "stations")
INMET_HEADER = "Estacao;Data;Hora;Precipitacao;TempBulboSeco;TempMaxima;TempMinima;\n"


def days(first: str, count: int) -> list[date]:
    return [date.fromisoformat(first) + timedelta(offset) for offset in range(count)]


def inmet_text(station: str = "83000", count: int = 40, first: str = "2001-01-01") -> str:
    """An INMET file of unremarkable weather, three rows a day."""
    lines = [INMET_HEADER]
    for i, day in enumerate(days(first, count)):
        key = f"{station};{day:%d/%m/%Y}"
        lines.append(f"{key};0000;;2{i % 3}.5;3{i % 2}.1;;\n")
        lines.append(f"{key};1200;{i % 7}.2;2{i % 4}.8;;1{7 + i % 3};\n")
        lines.append(f"{key};1800;;2{6 + i % 3};;;\n")
    return "".join(lines)


def write(isobar: Isobar, name: str, content: str | bytes) -> Path:
    """Writes a file in the folder where `isobar` runs."""
    path = isobar.root.parent / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def load(isobar: Isobar, content: str | bytes, *options: Argument, name: str = "data.csv") -> str:
    """Loads `content` as a file, and returns all that the load says."""
    write(isobar, name, content)
    done = isobar.run("load", name, *options)
    return done.stdout + done.stderr


def refusal(
    isobar: Isobar, content: str | bytes, *options: Argument, name: str = "data.csv"
) -> str:
    """The message with which a load of `content` fails."""
    write(isobar, name, content)
    return isobar.fails("load", name, *options)


def counted(summary: str, what: str) -> int:
    """The count of rows or lines that a load's summary gives: "stored", "set aside"."""
    found = re.search(rf"(?:rows|lines) {what} +([\d,]+)", summary)
    assert found, f"no count of {what!r} in:\n{summary}"
    return int(found[1].replace(",", ""))


def contents(isobar: Isobar, tables: tuple[str, ...] = WEATHER_TABLES) -> dict[str, list[str]]:
    """Every cell of these tables, as lines."""
    return {
        table: isobar("scan", "", "--table", table, "--output", "csv").splitlines()
        for table in tables
    }


def series(
    isobar: Isobar, station: str, variable: str, by: str = "observation"
) -> dict[str, float]:
    """The values that are not missing, by time."""
    rows = isobar.rows("query", station, "--by", by, "--vars", variable)
    return {row["time"]: float(row[variable]) for row in rows if row[variable]}


def values_at(isobar: Isobar, station: str, time: str, by: str = "observation") -> dict[str, float]:
    """The values that are not missing at one time, by variable."""
    rows = isobar.rows("query", station, "--by", by, "--from", time, "--to", time)
    return {
        name: float(text)
        for row in rows
        if row["time"] == time
        for name, text in row.items()
        if text and name not in ("station", "time")
    }


def flags(isobar: Isobar, station: str) -> dict[tuple[str, str], str]:
    """What quality control says, as "STATUS TEST VALUE", by time and variable."""
    return {
        (row["time"], row["variable"]): f"{row['status']} {row['test']} {row['value']}".strip()
        for row in isobar.rows("query", station, "--qc")
    }
