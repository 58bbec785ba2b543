"""The job that both peers do: parse an INMET file, blank values out of range, sort, drop repeated
rows, and write the rows and their daily, monthly and yearly aggregates as Parquet.

That is less than a load does: calendar days, five variables, no archive and no fsync.
"""

import sys
from dataclasses import dataclass

RANGES = {
    "Precipitacao": (0, 500),
    "TempBulboSeco": (-20, 50),
    "TempBulboUmido": (-20, 50),
    "TempMaxima": (-20, 50),
    "TempMinima": (-20, 50),
    "UmidadeRelativa": (0, 100),
    "PressaoAtmEstacao": (700, 1100),
    "PressaoAtmMar": (900, 1100),
    "DirecaoVento": (0, 99),
    "VelocidadeVento": (0, 60),
    "Insolacao": (0, 24),
    "Nebulosidade": (0, 10),
    "Evaporacao Piche": (0, 50),
    "Temp Comp Media": (-20, 50),
    "Umidade Relativa Media": (0, 100),
    "Velocidade do Vento Media": (0, 60),
}
# The columns that are aggregated, with Isobar's names for them.
AGGREGATED = {
    "Precipitacao": "precipitation",
    "TempBulboSeco": "temperature",
    "UmidadeRelativa": "humidity",
    "PressaoAtmEstacao": "pressure",
    "VelocidadeVento": "wind_speed",
}


@dataclass
class Job:
    input: str
    output: str
    headings: list[str]
    measured: list[str]
    aggregated: list[str]
    numeric_ids: bool


def job_from_arguments() -> Job:
    path, output = sys.argv[1:3]
    with open(path) as file:
        headings, first_row = (next(file).split(";")[:-1] for _ in range(2))
    return Job(
        input=path,
        output=output,
        headings=headings,
        measured=[name for name in headings if name in RANGES],
        aggregated=[name for name in headings if name in AGGREGATED],
        numeric_ids=first_row[headings.index("Estacao")].isdigit(),
    )
