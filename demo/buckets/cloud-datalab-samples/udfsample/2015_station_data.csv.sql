-- Bicycle stations.
SELECT 'id,name,terminal,lat,long,dockcount,online\n' || STRING_AGG(
  FORMAT('%d,Made-up Street & Avenue %d,MU-%02d,%.5f,%.5f,%d,%s\n',
    n, n, n, 47.6 + MOD(n * 17, 54) / 900, -122.35 + MOD(n * 23, 54) / 900, 12 + 2 * MOD(n * 7, 9),
    IF(n <= 50, '10/13/2014', '5/22/2015')),
  '' ORDER BY n)
FROM UNNEST(GENERATE_ARRAY(1, 54)) AS n
