-- Stand-ins for the public tables that the tutorials read.
CREATE TEMP FUNCTION chance(n INT64, salt STRING) AS (
  MOD(ABS(FARM_FINGERPRINT(CONCAT(salt, n))), 100000) / 100000
);
CREATE TEMP FUNCTION celsius(day INT64) AS (13 - 12 * COS((day - 20) / 58.2) + 6 * chance(day, 'heat') - 3);
CREATE TEMP FUNCTION rain_mm(day INT64) AS (GREATEST(0, 90 * chance(day, 'rain') - 65));

CREATE SCHEMA IF NOT EXISTS `bigquery-public-data.ghcn_d` OPTIONS (description = 'Made-up weather');
CREATE OR REPLACE TABLE `bigquery-public-data.ghcn_d.ghcnd_2020` (
  id STRING OPTIONS (description = 'The station'),
  date DATE,
  element STRING OPTIONS (description = 'PRCP for rain, TMIN and TMAX for temperature'),
  value FLOAT64 OPTIONS (description = 'Tenths of a millimetre or of a degree Celsius')
) OPTIONS (description = 'Made-up daily weather') AS
SELECT id, DATE '2020-01-01' + day, element,
  ROUND(10 * CASE element
    WHEN 'PRCP' THEN rain_mm(day + 1000 * station)
    WHEN 'TMIN' THEN celsius(day) - 4 + 5 * station
    ELSE celsius(day) + 4 + 5 * station END)
FROM UNNEST(['USW00094728', 'ZZ000000001']) AS id WITH OFFSET AS station,
  UNNEST(GENERATE_ARRAY(0, 365)) AS day, UNNEST(['PRCP', 'TMIN', 'TMAX']) AS element;

CREATE SCHEMA IF NOT EXISTS `bigquery-public-data.new_york_citibike` OPTIONS (description = 'Made-up bicycle hire');
CREATE OR REPLACE TABLE `bigquery-public-data.new_york_citibike.citibike_trips`
OPTIONS (description = 'Made-up bicycle trips, fewer on cold and wet days') AS
WITH trips AS (
  SELECT n, CAST(180 + 2400 * POW(chance(n, 'length'), 3) AS INT64) AS seconds,
    DATETIME '2020-01-01 06:00:00' + INTERVAL day DAY + INTERVAL MOD(n * 7919, 57600) SECOND AS starttime
  FROM UNNEST(GENERATE_ARRAY(0, 365)) AS day,
    UNNEST(GENERATE_ARRAY(1000 * day, 1000 * day + CAST((120 + 12 * celsius(day)) / (1 + rain_mm(day) / 15) AS INT64))) AS n
)
SELECT seconds AS tripduration, starttime, starttime + INTERVAL seconds SECOND AS stoptime,
  CONCAT('Made-up Street ', 1 + MOD(n * 31, 40)) AS start_station_name,
  IF(chance(n, 'user') < 0.8, 'Subscriber', 'Customer') AS usertype
FROM trips;

CREATE SCHEMA IF NOT EXISTS `bigquery-public-data.pypi` OPTIONS (description = 'Made-up package downloads');
CREATE OR REPLACE TABLE `bigquery-public-data.pypi.simple_requests` (
  timestamp TIMESTAMP NOT NULL OPTIONS (description = 'When the request came'),
  country_code STRING OPTIONS (description = 'Where it came from'),
  url STRING,
  project STRING OPTIONS (description = 'The package that was asked for'),
  details STRUCT<
    installer STRUCT<name STRING, version STRING> OPTIONS (description = 'The program that asked'),
    python STRING>
) PARTITION BY DATE(timestamp)
OPTIONS (description = 'Made-up requests to a package index') AS
WITH requests AS (
  SELECT n, day,
    ['madeup-http', 'fake-frames', 'mock-yaml', 'pretend-plot', 'sham-orm', 'bogus-cli', 'dummy-auth']
      [CAST(FLOOR(7 * POW(chance(n, 'package'), 2.4 - day / 45)) AS INT64)] AS project
  FROM UNNEST(GENERATE_ARRAY(0, 44)) AS day,
    UNNEST(GENERATE_ARRAY(10000 * day, 10000 * day + IF(MOD(day, 7) < 2, 1500, 2600))) AS n
)
SELECT TIMESTAMP '2022-01-01' + INTERVAL day DAY + INTERVAL MOD(n * 7919, 86400) SECOND,
  ['US', 'US', 'US', 'IE', 'NL', 'DE', 'CN', 'JP'][MOD(n, 8)], CONCAT('/simple/', project, '/'), project,
  STRUCT(STRUCT(IF(MOD(n, 9) = 0, 'poetry', 'pip'), CONCAT(20 + MOD(n, 3), '.0')), CONCAT('3.', 7 + MOD(n, 4)))
FROM requests;
