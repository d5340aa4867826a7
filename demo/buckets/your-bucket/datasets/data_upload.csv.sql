-- Staff, with two spellings of time for schema detection to find.
SELECT 'id,initiated,hiredate,email,firstname,lastname,title,department,location,country,type\n'
  || STRING_AGG(
    FORMAT('%d,%s-08:00,%s,person%d@example.com,%s,Madeup,%s,%s,Nowhere,Atlantis,%s\n',
      1000 + n,
      FORMAT_DATETIME('%FT%H:%M:%E3S', DATETIME '2015-12-01 09:00:00.250' + INTERVAL 97 * n MINUTE),
      FORMAT_DATE('%m/%d/%y', DATE '2012-01-15' + 11 * n),
      n,
      ['Ada', 'Boris', 'Cleo', 'Dev', 'Edith', 'Farid', 'Greta'][MOD(n, 7)],
      ['Analyst', 'Engineer', '"Manager, Operations"'][MOD(n, 3)],
      ['Finance', 'Research', 'Sales', 'Support'][MOD(n, 4)],
      IF(MOD(n, 5) = 0, 'Contractor', 'Employee')),
    '' ORDER BY n)
FROM UNNEST(GENERATE_ARRAY(1, 120)) AS n
