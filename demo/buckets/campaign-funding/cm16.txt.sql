-- Committees. The last twelve back no candidate.
CREATE TEMP FUNCTION pick(n INT64, salt STRING, choices ANY TYPE) AS (
  choices[MOD(ABS(FARM_FINGERPRINT(CONCAT(salt, n))), ARRAY_LENGTH(choices))]
);
SELECT STRING_AGG(
  FORMAT('C%08d|MADE-UP COMMITTEE %d|TREASURER, IMAGINARY|%d MADE-UP WAY||NOWHERE|ZZ|00000|P|H|%s|Q|||%s\n',
    n, n, n + 1,
    pick(n, 'party', ['DEM', 'DEM', 'DEM', 'REP', 'REP', 'REP', 'DFL', 'LIB', 'GRE', 'IND']),
    IF(n < 48, FORMAT('H%08d', n), '')),
  '' ORDER BY n)
FROM UNNEST(GENERATE_ARRAY(0, 59)) AS n
