"""Uploads a CSV, loads it and queries it. Nothing here knows of Dremlin:

pip install google-cloud-bigquery google-cloud-storage
dremlin exec --in-memory -- python examples/load_and_query.py
"""

from pathlib import Path

import google.cloud.bigquery as bigquery
import google.cloud.storage as storage

bucket = storage.Client().create_bucket("shop-files")
bucket.blob("orders.csv").upload_from_filename(Path(__file__).with_name("orders.csv"))

client = bigquery.Client()
client.create_dataset("shop")
detect = bigquery.LoadJobConfig(autodetect=True)
client.load_table_from_uri("gs://shop-files/orders.csv", "shop.orders", job_config=detect).result()

print(", ".join(f"{f.name} {f.field_type}" for f in client.get_table("shop.orders").schema))
sql = "SELECT city, SUM(quantity) AS items FROM shop.orders GROUP BY city ORDER BY city"
for row in client.query(sql).result():
    print(row["city"], row["items"])
