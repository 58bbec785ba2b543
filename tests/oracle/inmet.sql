-- docs/rules.md for INMET's conventional stations, stated in SQL apart from the C.
--
-- Given: `lines` (place, station, day, hour, heading, text), a row for each cell that is not blank;
-- `ranges` (variable, low, high); and `dismissed` (station, time, variable), the values that the
-- statistical tests of quality control failed, which are not restated here.
-- Makes `expected` (resolution, station, time, variable, value). Values count millionths.

CREATE MACRO millionths(text) AS (text::DECIMAL(18, 6) * 1000000)::BIGINT;

-- To four decimals, half away from zero.
CREATE MACRO mean_of(total, count) AS
    (sign(total) * ((2 * abs(total) + 100 * count) // (200 * count)) * 100)::BIGINT;

CREATE MACRO east(direction) AS sin(radians(direction / 1e6));
CREATE MACRO north(direction) AS cos(radians(direction / 1e6));

-- In whole degrees from 1 to 360, or NULL if the vectors cancel.
CREATE MACRO bearing(x, y) AS CASE WHEN x * x + y * y > 1e-12
    THEN ((round(degrees(atan2(x, y)))::BIGINT + 359) % 360 + 1) * 1000000 END;

CREATE TABLE headings (heading, variable, is_daily) AS VALUES
    ('Precipitacao', 'precipitation', true),
    ('TempMaxima', 'max_temp', true),
    ('TempMinima', 'min_temp', true),
    ('Insolacao', 'sunshine', true),
    ('Evaporacao Piche', 'evaporation', true),
    ('Temp Comp Media', 'mean_temp', true),
    ('Umidade Relativa Media', 'mean_humidity', true),
    ('Velocidade do Vento Media', 'mean_wind_speed', true),
    ('TempBulboSeco', 'temperature', false),
    ('TempBulboUmido', 'wet_bulb_temp', false),
    ('UmidadeRelativa', 'humidity', false),
    ('PressaoAtmEstacao', 'pressure', false),
    ('PressaoAtmMar', 'sea_level_pressure', false),
    ('DirecaoVento', 'wind_direction', false),
    ('VelocidadeVento', 'wind_speed', false),
    ('Nebulosidade', 'cloud_cover', false);

-- Observations. Until the end, a calm is a wind direction of 0.

CREATE TABLE observed AS
SELECT * FROM (
    SELECT station, day, hour, variable, is_daily, arg_max(value, place) AS value,
           format('{}T{:02}:00', day, hour) AS time
    FROM (SELECT *, millionths(text) * if(variable = 'wind_direction', 10, 1) AS value
          FROM lines JOIN headings USING (heading))
    JOIN ranges USING (variable)
    WHERE value BETWEEN millionths(low) AND millionths(high)
    GROUP BY station, day, hour, variable, is_daily)
ANTI JOIN dismissed USING (station, time, variable);

DELETE FROM observed wet USING observed dry
WHERE (wet.station, wet.time) = (dry.station, dry.time)
  AND wet.variable = 'wet_bulb_temp' AND dry.variable = 'temperature' AND wet.value > dry.value;

DELETE FROM observed USING (
    SELECT station, day FROM observed GROUP BY ALL
    HAVING max(value) FILTER (variable = 'max_temp') < min(value) FILTER (variable = 'min_temp')
) inverted
WHERE (observed.station, observed.day) = (inverted.station, inverted.day)
  AND variable IN ('max_temp', 'min_temp');

-- Days. The row of 00:00 holds its own date's daily values, but the readings of the day before.

CREATE TABLE published AS SELECT station, day, variable, value FROM observed WHERE is_daily;

CREATE TABLE readings AS
SELECT station, if(hour = 0, day - 1, day) AS day, if(hour = 0, 24, hour) AS hour, variable, value
FROM observed WHERE NOT is_daily;

CREATE TABLE formulas (daily, variable, hour, weight) AS
VALUES ('mean_temp', 'max_temp', NULL, 1), ('mean_temp', 'min_temp', NULL, 1),
       ('mean_temp', 'temperature', 12, 1), ('mean_temp', 'temperature', 24, 2),
       ('mean_humidity', 'humidity', 12, 1), ('mean_humidity', 'humidity', 18, 1),
       ('mean_humidity', 'humidity', 24, 2)
UNION ALL
SELECT replace(variable, 'wind', 'mean_wind'), variable, hour, 1
FROM unnest(['wind_speed', 'wet_bulb_temp', 'pressure', 'sea_level_pressure', 'cloud_cover'])
         AS v(variable),
     unnest([12, 18, 24]) AS h(hour);

CREATE TABLE derived AS
SELECT station, day, daily AS variable, mean_of(sum(value * weight), sum(weight)) AS value
FROM (FROM readings UNION ALL BY NAME FROM published) term
JOIN (SELECT *, count(*) OVER (PARTITION BY daily) AS terms FROM formulas) formula
  ON term.variable = formula.variable AND term.hour IS NOT DISTINCT FROM formula.hour
GROUP BY station, day, daily HAVING count(*) = any_value(terms);

CREATE TABLE winds AS
SELECT station, day, 'wind_direction' AS variable,
       bearing(sum(length * east(direction)), sum(length * north(direction))) AS value
FROM (
    SELECT station, day, d.value AS direction,
           CASE WHEN d.value = 0 THEN 0
                WHEN bool_or(d.value > 0 AND s.value IS NULL) OVER (PARTITION BY station, day) THEN 1
                ELSE s.value / 1e6 END AS length
    FROM (FROM readings WHERE variable = 'wind_direction') d
    LEFT JOIN (FROM readings WHERE variable = 'wind_speed') s USING (station, day, hour))
GROUP BY station, day HAVING count(*) = 3;

CREATE TABLE daily AS
FROM published
UNION ALL FROM derived ANTI JOIN published USING (station, day, variable)
UNION ALL FROM winds WHERE value IS NOT NULL;

-- Months and years.

CREATE MACRO is_total(variable) AS variable IN ('precipitation', 'evaporation', 'sunshine');

CREATE MACRO combined(variable, value) AS CASE
    WHEN is_total(variable) THEN sum(value)
    WHEN variable = 'wind_direction' THEN bearing(sum(east(value)), sum(north(value)))
    ELSE mean_of(sum(value), count(value)) END;

CREATE TABLE monthly AS
SELECT station, month, variable, min(value) AS low, max(value) AS high, count(*) AS days,
       day(month) - days AS missing,
       greatest(max(gap_before), month - max(day)) AS longest_gap,
       CASE WHEN missing = 0 OR (NOT is_total(variable) AND missing < 11 AND longest_gap < 5)
            THEN combined(variable, value) END AS whole
FROM (SELECT *, last_day(day) AS month,
             day(day) - 1 - lag(day(day), 1, 0)
                 OVER (PARTITION BY station, variable, last_day(day) ORDER BY day) AS gap_before
      FROM daily)
GROUP BY station, month, variable;

CREATE TABLE periods AS
SELECT 'month' AS resolution, station, strftime(month, '%Y-%m') AS time, variable,
       whole, low, high, days
FROM monthly
UNION ALL
SELECT 'year', station, strftime(month, '%Y') AS time, variable,
       CASE WHEN count(whole) = 12 THEN combined(variable, whole) END,
       min(low), max(high), sum(days)
FROM monthly GROUP BY station, time, variable;

CREATE TABLE expected (resolution, station, time, variable, value) AS
SELECT 'observation', station, time, if(calm, 'wind_calm', variable), if(calm, 1000000, value)
FROM (SELECT *, variable = 'wind_direction' AND value = 0 AS calm FROM observed)
UNION ALL SELECT 'day', station, day::VARCHAR, variable, value FROM daily
UNION ALL SELECT resolution, station, time, variable, whole FROM periods WHERE whole IS NOT NULL
UNION ALL SELECT resolution, station, time, variable || '_days', days * 1000000 FROM periods
UNION ALL SELECT resolution, station, time, variable || '_min', low FROM periods
          WHERE variable <> 'wind_direction'
UNION ALL SELECT resolution, station, time, variable || '_max', high FROM periods
          WHERE variable <> 'wind_direction';
