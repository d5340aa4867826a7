-- Run it, then open the Chart and Plan tabs.
SELECT DATE(timestamp) AS day, project, COUNT(*) AS downloads
FROM `bigquery-public-data.pypi.simple_requests`
WHERE timestamp < '2022-02-01' AND details.installer.name = 'pip'
GROUP BY day, project
ORDER BY day, downloads DESC
