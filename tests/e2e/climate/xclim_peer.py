"""Isobar's indices as xclim computes them, for the comparison and for the benchmark."""

import xarray as xr
from xclim import indices
from xclim.core.calendar import percentile_doy

SPI_SPANS = (1, 3, 6, 12)


def plain_indices(days: xr.Dataset) -> dict[str, xr.DataArray]:
    tx, tn, rain = days.max_temp, days.min_temp, as_rate(days.precipitation)
    return {
        "txx": indices.tx_max(tx),
        "txn": indices.tx_min(tx),
        "su": indices.tx_days_above(tx),
        "id": indices.ice_days(tx),
        "tnx": indices.tn_max(tn),
        "tnn": indices.tn_min(tn),
        "tr": indices.tn_days_above(tn),
        "fd": indices.frost_days(tn),
        "dtr": indices.daily_temperature_range(tn, tx),
        "prcptot": indices.prcptot(rain, thresh="1 mm/d"),
        "sdii": indices.daily_pr_intensity(rain),
        "rx1day": indices.max_1day_precipitation_amount(rain),
        "rx5day": indices.max_n_day_precipitation_amount(rain, window=5),
        "r10mm": indices.wetdays(rain, thresh="10 mm/d"),
        "r20mm": indices.wetdays(rain, thresh="20 mm/d"),
        "cdd": indices.maximum_consecutive_dry_days(rain),
        "cwd": indices.maximum_consecutive_wet_days(rain, thresh="0.999 mm/d"),
    }


def as_rate(amounts: xr.DataArray) -> xr.DataArray:
    return amounts.drop_attrs().assign_attrs(units="mm/d")


def percentile_indices(days: xr.Dataset, base: slice) -> dict[str, xr.DataArray]:
    """On a 365-day calendar, and with counts of days turned into percent of valid days."""
    days = days.convert_calendar("noleap")
    results = {}
    for name, percentile, count, spell in (
        ("max_temp", 90, indices.tx90p, {"wsdi": indices.warm_spell_duration_index}),
        ("max_temp", 10, indices.tx10p, {}),
        ("min_temp", 90, indices.tn90p, {}),
        ("min_temp", 10, indices.tn10p, {"csdi": indices.cold_spell_duration_index}),
    ):
        values = days[name]
        limits = percentile_doy(values.sel(time=base), per=percentile).sel(percentiles=percentile)
        beyond = count(values, limits, bootstrap=True)
        results[count.__name__] = 100 * beyond / values.resample(time="YS").count()
        results |= {label: index(values, limits) for label, index in spell.items()}
    return results


def rain_indices(days: xr.Dataset, base: slice) -> dict[str, xr.DataArray]:
    """xclim gives R95p and R99p as fractions of the wet days' total."""
    rain = as_rate(days.precipitation)
    wet = rain.sel(time=base).where(rain >= 1)
    total = indices.prcptot(rain, thresh="1 mm/d")
    results = {}
    for percentile in (95, 99):
        limit = wet.quantile(percentile / 100, method="median_unbiased").assign_attrs(units="mm/d")
        results[f"r{percentile}p"] = total * indices.fraction_over_precip_thresh(
            rain, limit, thresh="0.999 mm/d"
        )
    return results


def spi(days: xr.Dataset, base: slice) -> dict[str, xr.DataArray]:
    """From monthly totals, since xclim would average the days of an incomplete month."""
    totals = as_rate(days.precipitation.resample(time="MS").sum(skipna=False))
    return {
        f"spi{span}": indices.standardized_precipitation_index(
            totals,
            freq=None,
            window=span,
            method="APP",
            fitkwargs={"floc": 0},
            cal_start=f"{base.start}-01-01",
            cal_end=f"{base.stop}-12-31",
        )
        for span in SPI_SPANS
    }


def open_days(path: str) -> xr.Dataset:
    """One station's export by day, padded to whole years."""
    days = xr.load_dataset(path).isel(station=0).reset_coords(drop=True).drop_vars("time_bounds")
    first, last = days.time.dt.year.values[[0, -1]]
    return days.reindex(time=xr.date_range(f"{first}-01-01", f"{last}-12-31", freq="D"))
