-- Candidates. Number n has the committee C(n) of cm16.txt.
CREATE TEMP FUNCTION pick(n INT64, salt STRING, choices ANY TYPE) AS (
  choices[MOD(ABS(FARM_FINGERPRINT(CONCAT(salt, n))), ARRAY_LENGTH(choices))]
);
SELECT STRING_AGG(
  FORMAT('H%08d|%s, %s|%s|2016|%s|%s|%02d|%s|C|C%08d|%d MADE-UP WAY||NOWHERE|ZZ|00000\n',
    n,
    ['PLACEHOLDER', 'FICTION', 'NOBODY', 'PRETEND', 'SPECIMEN', 'MOCKLEY'][MOD(n, 6)],
    ['ADA', 'BORIS', 'CLEO', 'DEV', 'EDITH', 'FARID', 'GRETA', 'HUGO'][DIV(n, 6)],
    pick(n, 'party', ['DEM', 'DEM', 'DEM', 'REP', 'REP', 'REP', 'DFL', 'LIB', 'GRE', 'IND']),
    pick(n, 'state', ['CA', 'MN', 'NY', 'TX', 'WA']),
    pick(n, 'office', ['H', 'H', 'S', 'P']),
    MOD(n, 9),
    pick(n, 'standing', ['I', 'C', 'O']),
    n, n + 1),
  '' ORDER BY n)
FROM UNNEST(GENERATE_ARRAY(0, 47)) AS n
