-- Gifts by individuals to the committees of cm16.txt.
CREATE TEMP FUNCTION pick(n INT64, salt STRING, choices ANY TYPE) AS (
  choices[MOD(ABS(FARM_FINGERPRINT(CONCAT(salt, n))), ARRAY_LENGTH(choices))]
);
SELECT STRING_AGG(
  FORMAT('C%08d|N|Q1|P|%d|15|IND|DONOR %d, MADE-UP|NOWHERE|%s|%09d|%s|%s|%s|%d||T%d|1|||%d\n',
    pick(n, 'committee', GENERATE_ARRAY(0, 59)), n, n,
    pick(n, 'state', ['CA', 'MN', 'NY', 'TX', 'WA']), n,
    pick(n, 'employer', ['GOOGLE (MADE UP)', 'ACME', 'EXAMPLE CORP', 'SELF', 'NONE']),
    pick(n, 'job', ['SOFTWARE ENGINEER', 'CIVIL ENGINEER', 'TEACHER', 'NURSE', 'CHEF', 'RETIRED']),
    FORMAT_DATE('%m%d%Y', DATE '2015-01-01' + MOD(n * 37, 670)),
    pick(n, 'amount', [10, 25, 25, 50, 50, 100, 100, 250, 500, 1000, 2700]), n, n),
  '' ORDER BY n)
FROM UNNEST(GENERATE_ARRAY(1, 20000)) AS n
