-- Each statement has a result of its own.
CREATE TEMP TABLE months AS
SELECT EXTRACT(MONTH FROM starttime) AS month, COUNT(*) AS trips
FROM `bigquery-public-data.new_york_citibike.citibike_trips`
GROUP BY month;

SELECT MAX_BY(month, trips) AS busiest, MIN_BY(month, trips) AS quietest FROM months;
SELECT * FROM months ORDER BY month;
