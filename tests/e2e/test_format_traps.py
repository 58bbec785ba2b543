"""Each agency's traps, on a few lines of our own in its format."""

import pytest

from archive import INMET_HEADER, counted, flags, load, refusal, series, values_at

FULL_INMET_HEADER = (
    "Estacao;Data;Hora;Precipitacao;TempBulboSeco;TempBulboUmido;TempMaxima;TempMinima;"
    "UmidadeRelativa;PressaoAtmEstacao;PressaoAtmMar;DirecaoVento;VelocidadeVentoInsolacao;"
    "Nebulosidade;Evaporacao Piche;Temp Comp Media;Umidade Relativa Media;"
    "Velocidade do Vento Media;\n"
)


def facts(isobar, *names):
    [station] = isobar.rows("stations")
    return [station[name] for name in names]


def quoted(*rows):
    return "".join(",".join(f'"{cell}"' for cell in row.split("|")) + "\n" for row in rows)


class TestInmetConventional:
    @pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
    def test_a_saved_web_page_with_the_fused_header(self, isobar, encoding):
        page = (
            '<html><meta content="text/html; charset=iso-8859-1">\r\r\n<script>a = 1; b = 2;'
            "</script>\r\r\n<pre>-----\nEstação           : SÃO GONÇALO - PB (OMM: 82689)\n"
            "Latitude  (graus) : -6.75\nLongitude (graus) : -38.21\nAltitude  (metros): 233.06\n"
            f"Estação Operante\n{FULL_INMET_HEADER}"
            '82689;13/01/1970;0000;;;;33;;;;;;2;9.5;;6.1;27.02;61;1.666667;\n</pre>"'
        )
        assert counted(load(isobar, page.encode(encoding)), "set aside") == 0
        assert facts(isobar, "name", "longitude") == ["SÃO GONÇALO - PB", "-38.21"]
        assert values_at(isobar, "82689", "1970-01-13T00:00") == {
            "max_temp": 33,
            "wind_speed": 2,
            "sunshine": 9.5,
            "evaporation": 6.1,
            "mean_temp": 27.02,
            "mean_humidity": 61,
            "mean_wind_speed": 1.666667,
        }

    def test_the_other_fused_header_and_the_wind_codes(self, isobar):
        load(
            isobar,
            "Estacao;Data;Hora;DirecaoVento;VelocidadeVentoNebulosidade;\n"
            "1;13/01/1970;0000;36;3.08664;6.25;\n1;13/01/1970;1200;0;0;;\n"
            "1;13/01/1970;1800;99;2;;\n",
        )
        assert [values_at(isobar, "1", f"1970-01-13T{hour}:00") for hour in ("00", 12, 18)] == [
            {"wind_direction": 360, "wind_speed": 3.08664, "cloud_cover": 6.25},
            {"wind_calm": 1, "wind_speed": 0},
            {"wind_speed": 2},
        ]

    def test_the_mean_takes_midnight_from_the_next_year(self, isobar):
        rows = "1;31/12/1970;0000;;10;31.9;;\n1;31/12/1970;1200;4;23.9;;18.1;\n"
        load(isobar, INMET_HEADER + rows)
        day = {"max_temp": 31.9, "min_temp": 18.1, "precipitation": 4}
        assert values_at(isobar, "1", "1970-12-31", "day") == day
        load(isobar, INMET_HEADER + "1;01/01/1971;0000;;27.7;;;\n")
        assert values_at(isobar, "1", "1970-12-31", "day") == day | {"mean_temp": 25.86}

    def test_the_monthly_wind_export_is_no_daily_one(self, isobar):
        text = "Estacao;Data;Hora;DirecaoVento;VelocidadeVentoMedia;\n1;31/01/1961;0000;5;2.2;\n"
        assert "monthly" in refusal(isobar, text)


class TestInmetNewExport:
    TEXT = (
        "Nome: BRASÍLIA\nCodigo Estacao: A001\nLatitude: -15.78\nLongitude: -47.92\n"
        "Altitude: 1160.96\nPeriodicidade da Medicao: Diaria\n\n"
        "Data Medicao;PRECIPITACAO TOTAL, DIARIO (AUT)(mm);"
        "VENTO, VELOCIDADE MEDIA DIARIA (AUT)(m/s);\n"
        "2020-01-01;.2;.666667;\n2020-01-02;null;null;\n"
    )

    @pytest.mark.parametrize("mark", ".,")
    def test_either_decimal_mark_without_a_leading_zero(self, isobar, mark):
        load(isobar, self.TEXT.replace(".", mark))
        assert series(isobar, "A001", "precipitation", "day") == {"2020-01-01": 0.2}
        assert series(isobar, "A001", "mean_wind_speed", "day") == {"2020-01-01": 0.666667}
        assert facts(isobar, "name", "latitude") == ["BRASÍLIA", "-15.78"]

    def test_months_are_refused(self, isobar):
        text = self.TEXT.replace("Diaria", "Mensal").replace("DIARIO", "MENSAL")
        assert "monthly" in refusal(isobar, text.replace("DIARIA", "MENSAL"))


class TestInmetAutomatic:
    COLUMNS = (
        "PRECIPITAÇÃO TOTAL, HORÁRIO (mm);RADIACAO GLOBAL (Kj/m²);"
        "TEMPERATURA DO AR - BULBO SECO, HORARIA (°C);TEMPERATURA MÁXIMA NA HORA ANT. (AUT) (°C);"
    )
    PREAMBLE = (
        "{}:;NE\nUF:;PE\n{}:;SÃO JOÃO\nCODIGO (WMO):;A307\nLATITUDE:;-9,38\nALTITUDE:;372,5\n"
    )

    def hours(self, stamp, missing):
        """1 to 4 March, with an outage at 05:00 on the 2nd. Midnight ends a warm, wet hour."""
        cells = {0: "5;{0};20;29,5;", 24: "1;{0};20;27;", 29: "{0};{0};{0};{0};"}
        return "".join(
            stamp.format(day=1 + hour // 24, hour=hour % 24)
            + cells.get(hour, f",2;{{0}};2{hour % 3};23;").format(missing)
            + "\n"
            for hour in range(73)
        )

    @pytest.mark.parametrize("era", ["to 2018", "from 2019", "saved from a spreadsheet"])
    def test_each_era(self, isobar, era):
        old_header = f"DATA (YYYY-MM-DD);HORA (UTC);{self.COLUMNS}\n"
        text = {
            "to 2018": self.PREAMBLE.format("REGIÃO", "ESTAÇÃO")
            + old_header
            + self.hours("2015-03-{day:02};{hour:02}:00;", "-9999"),
            "from 2019": self.PREAMBLE.format("REGIAO", "ESTACAO")
            + f"Data;Hora UTC;{self.COLUMNS}\n"
            + self.hours("2015/03/{day:02};{hour:02}00 UTC;", ""),
            "saved from a spreadsheet": (
                old_header + self.hours("{day:02}/03/2015;{hour:02}:00;", "")
            ).replace(";\n", "\n"),
        }[era]
        load(isobar, text.encode("latin-1"), name="INMET_NE_PE_A307_X_01-01-2015_A_31-12-2015.CSV")
        assert series(isobar, "A307", "precipitation", "day") == {
            "2015-03-01": 5.6,
            "2015-03-03": 4.8,
        }
        assert series(isobar, "A307", "max_temp", "day")["2015-03-01"] == 27
        assert "2015-03-02" in series(isobar, "A307", "mean_temp", "day")
        assert values_at(isobar, "A307", "2015-03-02T05:00") == {}
        assert series(isobar, "A307", "radiation") == flags(isobar, "A307") == {}
        if era != "saved from a spreadsheet":
            assert facts(isobar, "name", "latitude") == ["SÃO JOÃO", "-9.38"]


class TestGhcnDaily:
    def test_by_year(self, isobar):
        elements = {
            "0101": ["TMAX,-75,,,E,", "TMIN,-148,,,E,", "PRCP,25,,,E,0700", "SNOW,25,,,E,"],
            "0102": ["TMAX,400,,X,E,", "PRCP,0,T,,E,", "SNWD,130,,,E,", "WT01,1,,,E,"],
            "0103": ["PRCP,0,P,,E,", "MDPR,88,,,E,", "DAPR,3,,,E,", "TMAX,-9999,,,E,"],
        }
        rows = (f"USC00000001,1990{day},{rest}\n" for day in elements for rest in elements[day])
        load(isobar, "".join(rows))
        assert [values_at(isobar, "USC00000001", f"1990-01-0{day}", "day") for day in "123"] == [
            {"max_temp": -7.5, "min_temp": -14.8, "precipitation": 2.5, "snowfall": 2.5},
            {"precipitation": 0, "snow_depth": 13},
            {},
        ]
        said = flags(isobar, "USC00000001")
        assert said["1990-01-02", "max_temp"] == "failed agency 40"
        assert said["1990-01-02", "precipitation"] == "note trace 0"

    def test_a_bad_first_line_is_not_taken_for_a_title(self, isobar):
        rows = [f"USC00000001,199001{day:02},TMAX,{day},,,E,\n" for day in range(1, 21)]
        load(isobar, "".join(["USC00000001,1989123,TMAX,1,,,E,\n", *rows]))
        assert [row["line"] for row in isobar.rows("sources", "--set-aside")] == ["1"]

    @pytest.mark.parametrize(("units", "rain", "warmest"), [("us", 11.43, 5), ("metric", 0.45, 41)])
    def test_climate_data_online_needs_its_units(self, isobar, units, rain, warmest):
        text = quoted(
            "STATION|NAME|DATE|PRCP|TAVG|TMAX", "USW00000001|A TOWN, AK US|2018-01-02|0.45||   41"
        )
        assert "--units" in refusal(isobar, text)
        load(isobar, text, "--units", units)
        day = values_at(isobar, "USW00000001", "2018-01-02", "day")
        assert day == {"precipitation": rain, "max_temp": warmest}
        assert facts(isobar, "name") == ["A TOWN, AK US"]


def test_gsod(isobar):
    header = (
        "STATION|DATE|LATITUDE|LONGITUDE|ELEVATION|NAME|TEMP|TEMP_ATTRIBUTES|DEWP|DEWP_ATTRIBUTES|"
        "STP|STP_ATTRIBUTES|WDSP|WDSP_ATTRIBUTES|GUST|MAX|MAX_ATTRIBUTES|PRCP|PRCP_ATTRIBUTES|"
        "SNDP|FRSHTT"
    )
    rows = [
        "  50.0|24|9999.9| 0|006.8|24| 10.0|24|999.9|  59.0|*| 0.10|G",
        "9999.9| 0|9999.9| 0|999.9| 0|999.9| 0|999.9|9999.9| | 0.00|I",
        "9999.9| 0|9999.9| 0|999.9|24|999.9| 0|999.9|9999.9| | 0.00|H",
        "9999.9| 0|9999.9| 0|987.6|24|999.9| 0|999.9|9999.9| |99.99| ",
    ]
    text = quoted(
        header,
        *(
            f"01001099999|2015-01-0{day}|70.9|-8.6|9.0|AN ISLAND, NO|{row}|999.9|010000"
            for day, row in enumerate(rows, 1)
        ),
    )
    load(isobar, text)
    assert [values_at(isobar, "01001099999", f"2015-01-0{day}", "day") for day in "1234"] == [
        {
            "mean_temp": 10,
            "max_temp": 15,
            "pressure": 1006.8,
            "mean_wind_speed": 5.14,
            "precipitation": 2.54,
        },
        {},
        {"pressure": 999.9},
        {"pressure": 987.6},
    ]
    assert facts(isobar, "name", "latitude") == ["AN ISLAND, NO", "70.9"]


class TestIsdLite:
    def row(self, hour, *values):
        return f"2014 01 {1 + hour // 24:02} {hour % 24:02}{''.join(f'{v:6}' for v in values)}\n"

    def test_one_row_with_a_trace_and_a_frost(self, isobar):
        text = self.row(6, -1, -9999, 10111, 220, 41, -9999, -1, 6)
        assert "--station" in refusal(isobar, text)
        load(isobar, text, name="071470-99999-2014")
        assert values_at(isobar, "071470-99999", "2014-01-01T06:00") == {
            "temperature": -0.1,
            "sea_level_pressure": 1011.1,
            "wind_direction": 220,
            "wind_speed": 4.1,
            "precipitation": 0,
            "precipitation_6h": 0.6,
        }
        assert flags(isobar, "071470-99999") == {
            ("2014-01-01T06:00", "precipitation"): "note trace 0"
        }

    def test_the_two_rain_columns_are_not_added(self, isobar):
        rows = (
            self.row(hour, *[-9999] * 6, hour % 2, -9999 if hour % 6 else 3) for hour in range(25)
        )
        load(isobar, "".join(rows), "--station", "X")
        assert series(isobar, "X", "precipitation", "day") == {"2014-01-01": 1.2}


class TestDwd:
    def test_daily(self, isobar):
        load(
            isobar,
            "STATIONS_ID;MESS_DATUM;QN_3;  FX;  FM;QN_4; RSK;RSKF; SDK;  NM;  PM; TMK; TXK;eor\r\n"
            "         44;19450101;-999;-999;-999;    5;   3.2;   7;    6.800;   8.0;  851.00;"
            "  -13.1;   -9.8;eor\r\n",
            name="produkt_klima_tag_19450101_19450101_00044.txt",
        )
        assert values_at(isobar, "44", "1945-01-01", "day") == {
            "precipitation": 3.2,
            "sunshine": 6.8,
            "cloud_cover": 10,
            "pressure": 851,
            "mean_temp": -13.1,
            "max_temp": -9.8,
        }
        assert flags(isobar, "44") == {}

    def test_hourly(self, isobar):
        load(
            isobar, "STATIONS_ID;MESS_DATUM;QN_9;TT_TU;RF_TU;eor\n 44;2021081423; 3; 7.9;-999;eor\n"
        )
        assert values_at(isobar, "44", "2021-08-14T23:00") == {"temperature": 7.9}


class TestEnvironmentCanada:
    @pytest.mark.parametrize("degree", ["°", "Â°", "∞"])
    @pytest.mark.parametrize("layout", [1, 2, 3])
    def test_hourly(self, isobar, layout, degree):
        header = (
            f"Temp ({degree}C)|Temp Flag|Wind Dir (10s deg)|Wind Dir Flag|Wind Spd (km/h)|"
            "Wind Spd Flag|Visibility (km)|Visibility Flag|Stn Press (kPa)|Stn Press Flag|Weather"
        )
        row = "2019-10-01 05:00|-3.2||18||36|||M|100.35||Rain,Fog"
        place = (
            "Longitude (x)|Latitude (y)|Station Name|Climate ID|",
            "-70.5|45.5|QUÉBEC A|702S006|",
        )
        lines = {
            1: [
                "Station Name|QUÉBEC A",
                "Latitude|45.5",
                "Climate Identifier|702S006",
                "M|Missing",
                f"Date/Time|{header}",
                row,
            ],
            2: [f"{place[0]}Date/Time|{header}", place[1] + row],
            3: [f"{place[0]}Date/Time (LST)|{header}", place[1] + row.replace("Rain,Fog", "NA")],
        }[layout]
        load(isobar, "\ufeff" + quoted(*lines))
        assert values_at(isobar, "702S006", "2019-10-01T05:00") == {
            "temperature": -3.2,
            "wind_direction": 180,
            "wind_speed": 10,
            "pressure": 1003.5,
        }
        assert facts(isobar, "name", "latitude") == ["QUÉBEC A", "45.5"]

    def test_daily_snow_is_in_centimetres(self, isobar):
        text = quoted(
            "Date/Time|Max Temp (°C)|Max Temp Flag|Total Snow (cm)|Total Snow Flag|"
            "Total Precip (mm)|Total Precip Flag",
            "2017-01-13|-2.5|E|3.0||0.0|T",
        )
        assert "--station" in refusal(isobar, text)
        load(isobar, text, "--station", "X")
        day = values_at(isobar, "X", "2017-01-13", "day")
        assert day == {"max_temp": -2.5, "snowfall": 3, "precipitation": 0}
        assert flags(isobar, "X")["2017-01-13", "precipitation"] == "note trace 0"


class TestKnmi:
    DAILY = (
        "BRON: KNMI\n\nRH = Etmaalsom van de neerslag (in 0.1 mm) (-1 voor <0.05 mm)\n\n"
        "# STN,YYYYMMDD,DDVEC,   TG,   TN,   SQ,   RH,   PG,   UG\n\n"
        "  260,20000102,  205,   73,   -1,   -1,   -1,10267,     \n"
    )

    def test_minus_one_is_a_trace_or_a_frost(self, isobar):
        load(isobar, self.DAILY)
        assert values_at(isobar, "260", "2000-01-02", "day") == {
            "wind_direction": 205,
            "mean_temp": 7.3,
            "min_temp": -0.1,
            "sunshine": 0,
            "precipitation": 0,
            "sea_level_pressure": 1026.7,
        }
        assert flags(isobar, "260") == {
            ("2000-01-02", "precipitation"): "note trace 0",
            ("2000-01-02", "sunshine"): "note trace 0",
        }

    def test_hour_24_belongs_to_the_day_that_it_ends(self, isobar):
        rows = [f"260,20001231,{hour},990,{hour},{hour % 2},90\n" for hour in range(1, 24)]
        rows.append("260,20001231,24,990,24,50,90\n")
        load(isobar, "# STN,YYYYMMDD,   HH,   DD,    T,   RH,    U\n" + "".join(rows))
        midnight = values_at(isobar, "260", "2001-01-01T00:00")
        assert midnight == {"temperature": 2.4, "precipitation": 5, "humidity": 90}
        assert series(isobar, "260", "precipitation", "day") == {"2000-12-31": 6.2}
        assert series(isobar, "260", "mean_temp", "day") == {"2000-12-31": 1.25}

    def test_another_agency_with_the_same_id_is_kept_apart(self, isobar):
        load(isobar, INMET_HEADER + "260;02/01/2000;1200;7;;;;\n", name="brazil.csv")
        assert "--station-prefix" in refusal(isobar, self.DAILY)
        load(isobar, self.DAILY, "--station-prefix", "nl-")
        assert series(isobar, "260", "precipitation", "day") == {"2000-01-02": 7}
        assert series(isobar, "nl-260", "precipitation", "day") == {"2000-01-02": 0}


class TestOpenMeteo:
    def text(self, offset_s, columns="temperature_2m (°F),precipitation (inch)"):
        return (
            "latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation\n"
            f"9.03,7.47,480.0,{offset_s},Somewhere,X\n\ntime,{columns}\n2024-12-28T01:00,77,0.1\n"
        )

    def test_units_come_from_the_names(self, isobar):
        assert "--station" in refusal(isobar, self.text(0))
        load(isobar, self.text(0), "--station", "X")
        values = values_at(isobar, "X", "2024-12-28T01:00")
        assert values == {"temperature": 25, "precipitation": 2.54}
        assert facts(isobar, "latitude", "altitude") == ["9.03", "480"]

    def test_clocks_are_not_mixed(self, isobar):
        load(isobar, self.text(0), "--station", "X")
        assert "--station-prefix" in refusal(isobar, self.text(3600), "--station", "X")

    def test_ignored_columns_are_listed(self, isobar):
        text = self.text(0, "temperature_2m (°F),soil_moisture_0_to_7cm (m³/m³)")
        assert "soil_moisture_0_to_7cm" in load(isobar, text, "--station", "X")


def test_ids_are_text(isobar):
    load(isobar, INMET_HEADER + "007;13/01/2000;1200;1;;;;\n7;13/01/2000;1200;2;;;;\n")
    assert series(isobar, "007", "precipitation") == {"2000-01-13T12:00": 1}
    assert series(isobar, "7", "precipitation") == {"2000-01-13T12:00": 2}


def test_open_meteo_places_are_kept_apart(isobar):
    text = "location_id,time,temperature_2m (°C)\n0,2024-01-01T00:00,1\n1,2024-01-01T00:00,2\n"
    load(isobar, text, "--station-prefix", "farm")
    assert series(isobar, "farm0", "temperature") == {"2024-01-01T00:00": 1}


def test_gsod_id_gets_back_the_zero_that_a_spreadsheet_dropped(isobar):
    load(isobar, "STATION,DATE,TEMP,FRSHTT\n1001099999,2020-01-01,32,0\n")
    assert facts(isobar, "station") == ["01001099999"]


def test_ghcn_file_of_one_station_is_in_tenths_but_for_snow(isobar):
    text = quoted("STATION|DATE|PRCP|SNWD|TMAX", "USW00000001|2020-01-01|   25|   30|  -11")
    load(isobar, text, "--units", "tenths")
    isobar("rebuild")
    assert values_at(isobar, "USW00000001", "2020-01-01") == {
        "precipitation": 2.5,
        "snow_depth": 3,
        "max_temp": -1.1,
    }


def test_canadian_download_in_utc_is_not_mixed_with_local_time(isobar):
    text = quoted("Climate ID|Date/Time (LST)|Temp (°C)", "6158355|2020-01-01 05:00|1.5")
    load(isobar, text)
    assert "--station-prefix" in refusal(isobar, text.replace("LST", "UTC"))


def test_first_station_of_a_catalogue_is_no_row_of_units(isobar):
    load(isobar, "UF;ESTACAO;CODIGO;LATITUDE;LONGITUDE\nDF;BRASILIA;A001;-15,78;-47,92\n")
    assert facts(isobar, "station", "latitude") == ["A001", "-15.78"]
