"""The NetCDF export, as ncdump and xarray read it."""

import subprocess

import numpy as np
import pandas as pd
import pytest
import xarray as xr

MIXED = """station,time,temperature,precipitation,name,latitude
são,2020-02-28T00:00,21.5,,São João,-12.5
são,2020-02-28,,3.2,São João,-12.5
são,2020-02-28T06:30,19.123456,,São João,-12.5
são,2020-03-01,,0,São João,-12.5
old,1799-12-31T12:00,-4,,,
"""


def export(isobar, *args):
    path = isobar.root.parent / "export.nc"
    path.write_bytes(isobar.run(*args, "--output", "netcdf", text=False).stdout)
    return path


@pytest.fixture(scope="module")
def sample(new_isobar):
    isobar = new_isobar()
    isobar("load", "-", stdin=isobar("sample", "--stations", 2, "--years", 12))
    return isobar, [row["station"] for row in isobar.rows("stations")]


@pytest.mark.parametrize("by", ["observation", "day", "month", "year"])
def test_every_value_of_a_query_is_there(sample, by):
    isobar, stations = sample
    rows = pd.DataFrame(isobar.json("query", *stations, "--by", by)["rows"])
    rows["time"] = pd.to_datetime(rows.time)
    rows = rows.set_index(["station", "time"]).astype(float)
    data = xr.load_dataset(export(isobar, "query", *stations, "--by", by))
    assert list(data.station.values) == stations
    assert ("time_bounds" in data) == (by != "observation")
    for name in rows:
        exported = data[name].to_series()
        assert exported.count() == rows[name].count()
        np.testing.assert_array_equal(exported[rows.index], rows[name])


def test_ncdump_shows_a_cf_time_series(sample):
    isobar, stations = sample
    names = "precipitation,max_temp,max_temp_max,max_temp_days"
    path = export(isobar, "query", stations[0], "--by", "month", "--vars", names)
    assert subprocess.check_output(["ncdump", "-k", path], text=True) == "netCDF-4\n"
    text = subprocess.check_output(["ncdump", path], text=True)
    for line in (
        ':featureType = "timeSeries"',
        'station:cf_role = "timeseries_id"',
        'time:bounds = "time_bounds"',
        "double precipitation(station, time)",
        'precipitation:cell_methods = "time: sum"',
        'max_temp:units = "degC"',
        'max_temp_max:cell_methods = "time: maximum"',
    ):
        assert line in text
    data = xr.load_dataset(path)
    assert data.max_temp_days.dtype == float
    np.testing.assert_array_equal(data.time_bounds[:-1, 1], data.time[1:])


def test_readings_and_whole_days_keep_apart(isobar):
    isobar("load", "-", stdin=MIXED)
    data = xr.load_dataset(export(isobar, "query", "são", "old"))
    here = data.sel(station="são")
    assert (here.station_name, here.latitude) == ("São João", -12.5)
    assert here.temperature.sel(time="2020-02-28T06:30") == 19.123456
    assert list(here.precipitation_day.values) == [3.2, 0]
    assert here.precipitation.isnull().all()
    assert data.temperature.sel(station="old", time="1799-12-31T12:00") == -4
    assert data.latitude.sel(station="old").isnull()


def test_a_forecast_exports_too(sample):
    isobar, stations = sample
    command = ("forecast", stations[0], "--vars", "max_temp")
    data = xr.load_dataset(export(isobar, *command)).isel(station=0)
    rows = isobar.json(*command)["rows"]
    assert list(data.max_temp_forecast.dropna("time").values) == [row["forecast"] for row in rows]
