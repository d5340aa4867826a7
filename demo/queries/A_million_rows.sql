-- The grid fetches only the rows in view.
SELECT n, SQRT(n) AS root, FORMAT('%x', n) AS hexadecimal
FROM UNNEST(GENERATE_ARRAY(1, 1000000)) AS n
