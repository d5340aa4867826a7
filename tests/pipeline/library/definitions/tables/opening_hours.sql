SELECT 9 AS opens, 17 AS closes
