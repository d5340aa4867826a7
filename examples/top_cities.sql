-- dremlin load shop.orders examples/orders.csv
-- dremlin query --file examples/top_cities.sql
SELECT
  city,
  COUNT(*) AS orders,
  ROUND(SUM(quantity * unit_price), 2) AS revenue
FROM shop.orders
GROUP BY city
ORDER BY revenue DESC
