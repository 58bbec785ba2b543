"""The indices of a real station against xclim's, fed through the NetCDF export.

docs/indices.md lists the definitions that differ; each is allowed for below, and no more.
"""

import pandas as pd
import pytest

from climate import xclim_peer

STATION = "83936"
BASE = slice("1961", "1990")
ROUNDING = 0.0051


@pytest.fixture(scope="module")
def warehouse(new_isobar, real_data):
    isobar = new_isobar()
    isobar("load", real_data / "inmet-bdmep-full" / f"{STATION}.txt")
    return isobar


@pytest.fixture(scope="module")
def days(warehouse):
    path = warehouse.root.parent / "days.nc"
    query = f"query {STATION} --by day --vars max_temp,min_temp,precipitation --output netcdf"
    path.write_bytes(warehouse.run(*query.split(), text=False).stdout)
    return xclim_peer.open_days(path)


def ours(warehouse, by, base=BASE):
    period = f"{base.start}-{base.stop}"
    answer = warehouse.json("indices", STATION, "--by", by, "--period", period, "--min-years", 5)
    return pd.DataFrame(answer["rows"]).set_index("time").drop(columns="station").astype(float)


def differences(table, name, theirs, time_format="%Y"):
    """Where our completeness rule lets the index stand."""
    theirs = pd.Series(theirs.values, theirs.time.dt.strftime(time_format).values)
    mine = table[name].dropna()
    assert len(mine) >= 20
    return (mine - theirs[mine.index]).abs()


def years_touching(crossings):
    """The years on either side of each New Year's Day that is marked."""
    marked = crossings.time.dt.year[crossings & (crossings.time.dt.dayofyear == 1)].values
    return {str(year - side) for year in marked for side in (0, 1)}


def test_indices_without_a_base_period(warehouse, days):
    table = ours(warehouse, "year")
    rain = days.precipitation
    dry, wet = rain < 1, rain >= 1
    sums = rain.fillna(0).rolling(time=5, center=True, min_periods=1).sum()
    peak = sums.groupby("time.year") == sums.groupby("time.year").max()
    odd_window = rain.isnull().rolling(time=5, center=True).sum().fillna(1) > 0
    odd_window |= (rain.time.dt.dayofyear <= 2) | (rain.time.dt.dayofyear >= 364)
    excused = {
        "cdd": years_touching(dry & dry.shift(time=1, fill_value=False)),
        "cwd": years_touching(wet & wet.shift(time=1, fill_value=False)),
        "rx5day": set(map(str, rain.time.dt.year[peak & odd_window].values)),
    }
    for name, theirs in xclim_peer.plain_indices(days).items():
        apart = differences(table, name, theirs)
        differing = set(apart.index[~(apart <= ROUNDING)])
        assert differing <= excused.get(name, set()), name
        assert len(differing) <= len(apart) / 5, name


def test_totals_of_very_wet_days(warehouse, days):
    table = ours(warehouse, "year")
    for name, theirs in xclim_peer.rain_indices(days, BASE).items():
        assert (differences(table, name, theirs) <= ROUNDING).all(), name


def test_percentile_indices_with_the_bootstrap(warehouse, days):
    base = slice("1971", "1982")  # xclim's time grows with the square of the years
    table = ours(warehouse, "year", base)
    table = table[table.index.astype(int) % 4 != 0]  # xclim was not given 29 February
    one_day = 100 / 350
    for name, theirs in xclim_peer.percentile_indices(days, base).items():
        apart = differences(table, name, theirs)
        assert (apart <= one_day + ROUNDING).all(), name
        assert apart.median() <= ROUNDING, name


def test_spi(warehouse, days):
    table = ours(warehouse, "month")
    for name, theirs in xclim_peer.spi(days, BASE).items():
        apart = differences(table, name, theirs.clip(-3.09, 3.09), "%Y-%m")
        assert (apart <= ROUNDING).all(), name
