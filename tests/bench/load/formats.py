"""Each format's bytes per second, beside those of INMET's conventional export."""

import math
import random
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from archive import counted, series
from bench import Bench, check, megabytes, print_header, print_row

DAY, HOUR = timedelta(days=1), timedelta(hours=1)
ROWS_PER_FILE = 12000


@dataclass
class Format:
    """A file for each station, with all the columns that the agency gives. "@" stands for the
    station's number, and the fields of `row` are those of `weather`."""

    step: timedelta
    station: str
    head: str
    row: str
    name: str = "@.csv"
    options: tuple[str, ...] = ()
    decimal_mark: str = "."
    encoding: str = "utf-8"


def quoted(cells: str) -> str:
    return '"' + cells.replace("|", '","') + '"'


FORMATS = {
    "INMET new daily": Format(
        DAY,
        "8@",
        "Nome: SOMEWHERE\nCodigo Estacao: 8@\nLatitude: -21.9\nLongitude: -42\nAltitude: 640\n"
        "Periodicidade da Medicao: Diaria\n\nData Medicao;EVAPORACAO DO PICHE, DIARIA(mm);"
        "INSOLACAO TOTAL, DIARIO(h);PRECIPITACAO TOTAL, DIARIO(mm);TEMPERATURA MAXIMA, DIARIA(°C);"
        "TEMPERATURA MEDIA COMPENSADA, DIARIA(°C);TEMPERATURA MINIMA, DIARIA(°C);"
        "UMIDADE RELATIVA DO AR, MEDIA DIARIA(%);UMIDADE RELATIVA DO AR, MINIMA DIARIA(%);"
        "VENTO, VELOCIDADE MEDIA DIARIA(m/s);\n",
        "{at:%Y-%m-%d};{gust:g};{sun:g};{rain:g};{high:g};{t:.2f};{low:g};{rh:.2f};null;{wind:f};",
    ),
    "INMET automatic": Format(
        HOUR,
        "A@",
        "REGIAO:;NE\nUF:;SE\nESTACAO:;SOMEWHERE\nCODIGO (WMO):;A@\nLATITUDE:;-10,9\n"
        "LONGITUDE:;-37,1\nALTITUDE:;3,72\nDATA DE FUNDACAO:;12/02/03\nData;Hora UTC;"
        "PRECIPITAÇÃO TOTAL, HORÁRIO (mm);PRESSAO ATMOSFERICA AO NIVEL DA ESTACAO, HORARIA (mB);"
        "PRESSÃO ATMOSFERICA MAX.NA HORA ANT. (AUT) (mB);"
        "PRESSÃO ATMOSFERICA MIN. NA HORA ANT. (AUT) (mB);RADIACAO GLOBAL (Kj/m²);"
        "TEMPERATURA DO AR - BULBO SECO, HORARIA (°C);TEMPERATURA DO PONTO DE ORVALHO (°C);"
        "TEMPERATURA MÁXIMA NA HORA ANT. (AUT) (°C);TEMPERATURA MÍNIMA NA HORA ANT. (AUT) (°C);"
        "TEMPERATURA ORVALHO MAX. NA HORA ANT. (AUT) (°C);"
        "TEMPERATURA ORVALHO MIN. NA HORA ANT. (AUT) (°C);"
        "UMIDADE REL. MAX. NA HORA ANT. (AUT) (%);UMIDADE REL. MIN. NA HORA ANT. (AUT) (%);"
        "UMIDADE RELATIVA DO AR, HORARIA (%);VENTO, DIREÇÃO HORARIA (gr) (° (gr));"
        "VENTO, RAJADA MAXIMA (m/s);VENTO, VELOCIDADE HORARIA (m/s);\n",
        "{at:%Y/%m/%d;%H00} UTC;{rain:g};{p:g};{p:g};{p:g};{rays:g};{t:g};{dew:g};{high:g};{low:g};"
        "{dew:g};{dew:g};{rh:g};{rh:g};{rh:g};{dir};{gust:g};{wind:g};",
        decimal_mark=",",
        encoding="latin-1",
    ),
    "GHCN-Daily by year": Format(
        DAY,
        "USC0000@",
        "",
        "USC0000@,{at:%Y%m%d},TMAX,{high10},,,7,0700\nUSC0000@,{at:%Y%m%d},TMIN,{low10},,,7,0700\n"
        "USC0000@,{at:%Y%m%d},PRCP,{rain10},,,7,0700\nUSC0000@,{at:%Y%m%d},SNOW,0,,,7,",
    ),
    "Climate Data Online": Format(
        DAY,
        "USC0000@",
        quoted("STATION|NAME|DATE|PRCP|SNOW|SNWD|TMAX|TMIN|TOBS") + "\n",
        quoted(
            "USC0000@|SOME PLACE, CA US|{at:%Y-%m-%d}|{inches:.2f}|0.0|0.0|{high_f:.0f}|"
            "{low_f:.0f}|{t_f:.0f}"
        ),
        options=("--units", "us"),
    ),
    "GSOD": Format(
        DAY,
        "724@9999",
        quoted(
            "STATION|DATE|LATITUDE|LONGITUDE|ELEVATION|NAME|TEMP|TEMP_ATTRIBUTES|DEWP|"
            "DEWP_ATTRIBUTES|SLP|SLP_ATTRIBUTES|STP|STP_ATTRIBUTES|VISIB|VISIB_ATTRIBUTES|WDSP|"
            "WDSP_ATTRIBUTES|MXSPD|GUST|MAX|MAX_ATTRIBUTES|MIN|MIN_ATTRIBUTES|PRCP|"
            "PRCP_ATTRIBUTES|SNDP|FRSHTT"
        )
        + "\n",
        quoted(
            "724@9999|{at:%Y-%m-%d}|39.106|-84.41609|144.8|SOME MUNICIPAL AIRPORT, OH US|"
            "{t_f:6.1f}|24|{low_f:6.1f}|24|{p:6.1f}|24|{p_cut:05.1f}|24|{sun:5.1f}|24|{wind:5.1f}|"
            "24|{gust:5.1f}|999.9|{high_f:6.1f}| |{low_f:6.1f}|*|{inches:5.2f}|G|999.9|010000"
        ),
    ),
    "ISD-Lite": Format(
        HOUR,
        "07@-99999",
        "",
        "{at:%Y %m %d %H}{t10:6}{low10:6}{p10:6}{dir:6}{wind10:6}{oktas:6}{rain10:6} -9999",
        name="07@-99999-1990",
    ),
    "DWD daily": Format(
        DAY,
        "@",
        "STATIONS_ID;MESS_DATUM;QN_3;  FX;  FM;QN_4; RSK;RSKF; SDK;SHK_TAG;  NM; VPM;  PM; TMK;"
        " UPM; TXK; TNK; TGK;eor\n",
        "       @;{at:%Y%m%d};   10;{gust:6.1f};{wind:6.1f};    3;{rain:6.1f};   6;{sun:9.3f};   0;"
        "{oktas:6.1f};   9.1;{p:8.2f};{t:7.1f};{rh:8.2f};{high:7.1f};{low:7.1f};{dew:7.1f};eor",
    ),
    "DWD hourly": Format(
        HOUR,
        "@",
        "STATIONS_ID;MESS_DATUM;QN_9;TT_TU;RF_TU;eor\n",
        "       @;{at:%Y%m%d%H};    3;{t:6.1f};{rh:6.1f};eor",
    ),
    "Environment Canada": Format(
        HOUR,
        "820@",
        quoted(
            "Longitude (x)|Latitude (y)|Station Name|Climate ID|Date/Time (LST)|Year|Month|Day|"
            "Time (LST)|Temp (°C)|Temp Flag|Dew Point Temp (°C)|Dew Point Temp Flag|Rel Hum (%)|"
            "Rel Hum Flag|Precip. Amount (mm)|Precip. Amount Flag|Wind Dir (10s deg)|Wind Dir Flag|"
            "Wind Spd (km/h)|Wind Spd Flag|Visibility (km)|Visibility Flag|Stn Press (kPa)|"
            "Stn Press Flag|Hmdx|Hmdx Flag|Wind Chill|Wind Chill Flag|Weather"
        )
        + "\n",
        quoted(
            "-63.51|44.88|SOME AIRPORT A|820@|{at:%Y-%m-%d %H:00|%Y|%m|%d|%H:00}|{t:.1f}||"
            "{dew:.1f}||{rh:g}||{rain:.1f}||{tens}||{wind10}||{sun:.1f}||{kpa:.2f}||||||Rain,Fog"
        ),
    ),
    "KNMI daily": Format(
        DAY,
        "@",
        "# STN,YYYYMMDD,DDVEC,FHVEC,   FG,  FHX, FHXH,  FHN, FHNH,  FXX, FXXH,   TG,   TN,  TNH,"
        "   TX,  TXH, T10N,T10NH,   SQ,   SP,    Q,   DR,   RH,  RHX, RHXH,   PG,   PX,  PXH,   PN,"
        "  PNH,  VVN, VVNH,  VVX, VVXH,   NG,   UG,   UX,  UXH,   UN,  UNH, EV24\n",
        " @,{at:%Y%m%d},{dir:5},{wind10:5},{wind10:5},   40,    7,   10,   15,{gust10:5},    8,"
        "{t10:5},{low10:5},   19,{high10:5},   12,{low10:5},   24,{sun10:5},   50,{rays:5.0f},"
        "   20,{rain10:5},    5,    6,{p10:5},{p10:5},   23,{p10:5},    5,    6,    9,   63,   14,"
        "{oktas:5},{rh:5g},   99,    9,{rh:5g},   16,{oktas:5}",
    ),
    "KNMI hourly": Format(
        HOUR,
        "@",
        "# STN,YYYYMMDD,   HH,   DD,   FH,   FF,   FX,    T, T10N,   TD,   SQ,    Q,   DR,   RH,"
        "    P,   VV,    N,    U,   WW,   IX,    M,    R,    S,    O,    Y\n\n",
        " @,{at:%Y%m%d},{hour_ended:5},{dir:5},{wind10:5},{wind10:5},{gust10:5},{t10:5},     ,"
        "{low10:5},{oktas:5},{oktas:5},    0,{rain10:5},{p10:5},   63,{oktas:5},{rh:5g},    4,"
        "    1,    0,    0,    0,    0,    0",
    ),
    "Open-Meteo": Format(
        HOUR,
        "X",
        "latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation\n"
        "9.03,7.47,480.0,0,GMT,GMT\n\ntime,temperature_2m (°C),relative_humidity_2m (%),"
        "precipitation (mm),wind_speed_10m (km/h)\n",
        "{at:%Y-%m-%dT%H:00},{t:.1f},{rh:g},{rain:.2f},{gust:.1f}",
        options=("--station", "X"),
    ),
    "Plain CSV": Format(
        HOUR,
        "S@",
        "station,time,temperature,dew_point,precipitation,humidity,pressure,wind_speed\n",
        "S@,{at:%Y-%m-%dT%H:00},{t:g},{dew:g},{rain:g},{rh:g},{p:g},{wind:g}",
    ),
}


def weather(step: timedelta, count: int) -> Iterator[dict]:
    rng = random.Random(1)
    warmth = air = 0.0
    for i in range(count):
        warmth, air = 0.9 * warmth + rng.gauss(0, 0.8), 0.9 * air + rng.gauss(0, 0.7)
        t, wind = 15 + warmth, rng.gammavariate(4, 0.8)
        values = {
            "t": t,
            "high": t + rng.uniform(0, 3),
            "low": t - rng.uniform(0, 3),
            "dew": t - rng.uniform(0, 9),
            "p": 1010 + air,
            "rain": rng.expovariate(0.4) if rng.random() < 0.25 else 0,
            "wind": wind,
            "gust": 2 * wind,
            "sun": rng.uniform(0, 10),
            "rays": rng.uniform(0, 2500),
        }
        at, tens = datetime(1990, 1, 1) + i * step, rng.randint(1, 36)
        yield {
            **{name: round(value, 1) for name, value in values.items()},
            **{f"{name}10": round(value * 10) for name, value in values.items()},
            **{f"{name}_f": values[name] * 1.8 + 32 for name in ("t", "high", "low")},
            "at": at,
            "hour_ended": at.hour + 1,
            "inches": values["rain"] / 25.4,
            "kpa": values["p"] / 10,
            "p_cut": values["p"] % 1000,
            "rh": rng.randint(40, 99),
            "oktas": rng.randint(0, 8),
            "tens": tens,
            "dir": 10 * tens,
        }


def write_files(folder: Path, form: Format, size_bytes: int) -> int:
    """Returns the count of rows. Each file starts a row later, so that no two are the same."""
    row = form.row + "\n"
    rows = [
        row.format(**fields).replace(".", form.decimal_mark)
        for fields in weather(form.step, ROWS_PER_FILE)
    ]
    files = math.ceil(size_bytes / sum(map(len, rows)))
    for i in range(files):
        text = (form.head + "".join(rows[i:])).replace("@", str(1000 + i))
        (folder / form.name.replace("@", str(1000 + i))).write_text(text, form.encoding)
    return sum(ROWS_PER_FILE - i for i in range(files))


def formats(bench: Bench) -> None:
    conventional = bench.workload(rows=bench.rows // 4)
    size_bytes = conventional.stat().st_size
    reference = bench.load(conventional)
    reference_rate = size_bytes / reference.seconds
    print_header(f"Formats, {megabytes(size_bytes)} of each", "Format", "Time", "A second", "Ratio")
    print_row("INMET conventional", reference, megabytes(reference_rate), "1.00")

    folder = bench.folder / "format"
    for title, form in FORMATS.items():
        folder.mkdir()
        rows = write_files(folder, form, size_bytes)
        cost = bench.load(folder, *form.options)
        check(counted(cost.output, "read") == rows * (1 + form.row.count("\n")), cost.output)
        check(counted(cost.output, "set aside") == 0, cost.output)
        variable = "max_temp" if form.step == DAY else "temperature"
        found = series(bench.isobar, form.station.replace("@", "1000"), variable).values()
        given = (row["high" if form.step == DAY else "t"] for row in weather(form.step, len(found)))
        check(len(found) == ROWS_PER_FILE, f"{title} has {len(found)} of {variable}")
        check(
            all(abs(a - b) < 0.35 for a, b in zip(found, given, strict=True)), f"{title}'s values"
        )

        rate = sum(path.stat().st_size for path in folder.iterdir()) / cost.seconds
        print_row(title, cost, megabytes(rate), f"{rate / reference_rate:.2f}")
        shutil.rmtree(folder)
