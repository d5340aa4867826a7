-- Click a value in the result to see all of it.
SELECT country_code, APPROX_TOP_COUNT(project, 3) AS favourites, ANY_VALUE(details) AS example
FROM `bigquery-public-data.pypi.simple_requests`
GROUP BY country_code
ORDER BY country_code
