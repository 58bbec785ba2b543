"""Usage: peer_duckdb.py INPUT OUTPUT_FOLDER float|decimal"""

import sys

import duckdb

from peer_job import RANGES, job_from_arguments

job = job_from_arguments()
db = duckdb.connect()
db.execute("SET enable_progress_bar = false")


def save(name: str, query: str) -> None:
    db.execute(
        f"COPY ({query}) TO '{job.output}/{name}.parquet' "
        "(FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1)"
    )


def for_each_aggregated(template: str) -> str:
    return ", ".join(template.format(c=c) for c in job.aggregated)


types = {"Estacao": "INTEGER" if job.numeric_ids else "VARCHAR", "Data": "DATE", "Hora": "SMALLINT"}
if sys.argv[3] == "decimal":
    decimals = {"Temp Comp Media": 2, "Umidade Relativa Media": 2, "Velocidade do Vento Media": 6}
    types |= {name: f"DECIMAL(9, {decimals.get(name, 1)})" for name in job.measured}
schema = {name: types.get(name, "FLOAT") for name in job.headings} | {"end": "BOOLEAN"}
values = ", ".join(
    f'CASE WHEN "{c}" BETWEEN {RANGES[c][0]} AND {RANGES[c][1]} THEN "{c}" END AS "{c}"'
    for c in job.measured
)
time = "(Data - DATE '1900-01-01') * 2400 + Hora"
key = f"(Estacao::BIGINT << 32) + {time}" if job.numeric_ids else f"(Estacao, {time})"

db.execute(f"""
    CREATE TABLE obs AS SELECT Estacao, Data, Hora, {values}
    FROM read_csv('{job.input}', delim = ';', header = true, auto_detect = false, quote = '',
                  dateformat = '%d/%m/%Y', columns = {schema})
    ORDER BY {key}
""")
db.execute(
    f"DELETE FROM obs WHERE rowid IN (SELECT rowid FROM obs QUALIFY {key} = lag({key}) OVER ())"
)
save("observations", "FROM obs")

of_rows = for_each_aggregated(
    "count({c})::INTEGER AS {c}_count, min({c}) AS {c}_min, max({c}) AS {c}_max, "
    "avg({c})::FLOAT AS {c}_mean, sum({c})::FLOAT AS {c}_sum"
)
of_months = for_each_aggregated(
    "sum({c}_count)::INTEGER AS {c}_count, min({c}_min) AS {c}_min, max({c}_max) AS {c}_max, "
    "sum({c}_sum) / sum({c}_count) AS {c}_mean, sum({c}_sum) AS {c}_sum"
)
save("daily", f"SELECT Estacao, Data, {of_rows} FROM obs GROUP BY ALL ORDER BY Estacao, Data")
db.execute(f"""
    CREATE TABLE monthly AS SELECT Estacao, year(Data) AS year, month(Data) AS month, {of_rows}
    FROM obs GROUP BY ALL ORDER BY Estacao, year, month
""")
save("monthly", "FROM monthly")
save(
    "yearly", f"SELECT Estacao, year, {of_months} FROM monthly GROUP BY ALL ORDER BY Estacao, year"
)
db.close()
