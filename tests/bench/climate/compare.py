"""Usage: scripts/bench climate [sarima|indices]"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from climate import xclim_peer
from harness import BUILD, Isobar

HERE = Path(__file__).parent
SHARED = Path(os.environ["ISOBAR_TEST_DATA"]).resolve()
STATION = "83936"


def report(title: str, ours_s: float, theirs_s: float, remark: str = "") -> None:
    times = f"{ours_s * 1000:8.1f} ms {theirs_s * 1000:9.0f} ms {theirs_s / ours_s:6.0f}x"
    print(f"{title:44}{times}  {remark}", flush=True)


def read_series(name: str) -> pd.Series:
    return pd.read_csv(SHARED / "expected" / "forecast" / f"{name}.csv", index_col="month").value


def filled(months: pd.Series) -> pd.Series:
    """With each gap set to its calendar month's mean, since R's search needs a complete series."""
    return months.fillna(months.groupby(months.index.str[-2:]).transform("mean"))


def compare_fit(title: str, months: pd.Series, mode: str, folder: Path) -> None:
    path = folder / "series.csv"
    months.to_csv(path)
    ours, theirs = (
        subprocess.check_output([*command, path, mode], text=True).split()
        for command in ([BUILD / "tests/bin/bench_sarima"], ["Rscript", HERE / "peer.R"])
    )
    excess = float(ours[3]) - float(theirs[3])
    assert ours[1:3] == theirs[1:3], "the differences must agree, or AICc cannot be compared"
    assert excess <= 0.02 if mode == "auto" else abs(excess) <= 0.02
    remark = f"AICc {ours[3]} {ours[4]}, R {theirs[3]} {theirs[4]}"
    report(title, float(ours[0]), float(theirs[0]), remark)


def sarima(folder: Path) -> None:
    heat, rain = read_series("taguatinga_tmean"), np.sqrt(read_series("taguatinga_precip"))
    compare_fit("arima: 684 months, 75 missing", heat, "fixed", folder)
    compare_fit("arima: 684 months, complete", filled(heat), "fixed", folder)
    compare_fit("auto.arima: temperature, 684 months", filled(heat), "auto", folder)
    compare_fit("auto.arima: root of rain, 683 months", filled(rain), "auto", folder)
    passengers = np.log(read_series("airpassengers"))
    compare_fit("auto.arima: log passengers, 144 months", passengers, "auto", folder)


def indices(folder: Path) -> None:
    isobar = Isobar(folder / "warehouse")
    isobar("load", SHARED / "data" / "inmet-bdmep-full" / f"{STATION}.txt")
    query = f"query {STATION} --by day --vars max_temp,min_temp,precipitation --output netcdf"
    (folder / "days.nc").write_bytes(isobar.run(*query.split(), text=False).stdout)
    days, base = xclim_peer.open_days(folder / "days.nc"), slice("1961", "1990")

    command = ("indices", STATION, "--period", "1961-1990", "--min-years", 10)
    start = time.perf_counter()
    years = isobar.rows(*command)
    isobar(*command, "--vars", "spi1,spi3,spi6,spi12", "--output", "csv")
    ours_s = time.perf_counter() - start

    xclim_peer.percentile_indices(days, slice("1971", "1972"))  # has Numba compile
    xclim_peer.plain_indices(days)
    start = time.perf_counter()
    theirs = xclim_peer.plain_indices(days) | xclim_peer.rain_indices(days, base)
    theirs |= xclim_peer.spi(days, base)
    rest_s = time.perf_counter() - start
    theirs |= xclim_peer.percentile_indices(days, base)
    theirs_s = time.perf_counter() - start

    for name, tolerance in (("txx", 0.01), ("prcptot", 0.01), ("tx90p", 0.6), ("tn10p", 0.6)):
        for row, value in zip(years, theirs[name].values, strict=True):
            assert not row[name] or abs(float(row[name]) - value) <= tolerance, (name, row["time"])
    remark = f"xclim without the percentile indices: {rest_s * 1000:.0f} ms"
    report(f"xclim: {len(theirs)} indices, {len(years)} years", ours_s, theirs_s, remark)


if __name__ == "__main__":
    print(f"{'':44}{'Isobar':>11}{'peer':>13}")
    for part in (sarima, indices):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
