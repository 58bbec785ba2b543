"""Usage: peer_polars.py INPUT OUTPUT_FOLDER in-memory|streaming"""

import sys

import polars as pl

from peer_job import RANGES, job_from_arguments

job = job_from_arguments()
STATION = pl.col("Estacao").to_physical().cast(pl.Int64) * 2**32
DAY = pl.col("Data").to_physical().cast(pl.Int64) + 25567
YEAR, MONTH = pl.col("Data").dt.year(), pl.col("Data").dt.month()


def save(name: str, frame: pl.DataFrame) -> None:
    frame.write_parquet(
        f"{job.output}/{name}.parquet",
        compression="zstd",
        compression_level=1,
        row_group_size=122880,
    )


def parse() -> pl.DataFrame:
    types = {
        "Estacao": pl.Int32 if job.numeric_ids else pl.Categorical,
        "Data": pl.String,
        "Hora": pl.Int16,
    }
    schema = {name: types.get(name, pl.Float32) for name in job.headings} | {"end": pl.String}
    csv = pl.scan_csv(
        job.input, separator=";", quote_char=None, schema=schema, has_header=False, skip_rows=1
    )
    values = (pl.when(pl.col(c).is_between(*RANGES[c])).then(pl.col(c)) for c in job.measured)
    return (
        csv.select("Estacao", pl.col("Data").str.to_date("%d/%m/%Y"), "Hora", *values)
        .with_columns(key=STATION + DAY * 2400 + pl.col("Hora"))
        .collect(engine=sys.argv[3])
    )


def sorted_distinct(rows: pl.DataFrame) -> pl.DataFrame:
    is_new = pl.col("key").ne_missing(pl.col("key").shift())
    if rows["key"].is_sorted():
        return rows.filter(is_new).drop("key")
    # Sorting the keys alone moves each row only once.
    order = rows.select("key").with_row_index().sort("key").filter(is_new)
    return rows.drop("key").rechunk()[order["index"]]


def grouped(frame: pl.DataFrame, key: pl.Expr, from_rows: bool) -> pl.DataFrame:
    """Days are tiny groups, for which hashing is three times faster than walking sorted keys."""
    keyed = frame.lazy().with_columns(key=key)
    aggregates = [
        getattr(pl.col(c), first)().alias(f"{c}_{first}")
        if from_rows
        else getattr(pl.col(f"{c}_{first}"), later)()
        for c in job.aggregated
        for first, later in (("count", "sum"), ("min", "min"), ("max", "max"), ("sum", "sum"))
    ]
    return (
        (keyed if from_rows else keyed.set_sorted("key"))
        .group_by("key", maintain_order=True)
        .agg(pl.col("Estacao").first(), pl.col("Data").first(), *aggregates)
        .drop("key")
        .collect(engine="in-memory")
    )


means = [
    (pl.col(f"{c}_sum") / pl.col(f"{c}_count")).cast(pl.Float32).fill_nan(None).alias(f"{c}_mean")
    for c in job.aggregated
]
table = parse()
table = sorted_distinct(table)
save("observations", table)
for name, period in (("daily", DAY), ("monthly", YEAR * 12 + MONTH), ("yearly", YEAR)):
    table = grouped(table, STATION + period, from_rows=name == "daily")
    save(name, table.with_columns(means))
