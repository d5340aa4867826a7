"""Ibis expressions give what pandas computes from the same rows."""

import ibis
import pandas as pd
from ibis import _

connection = ibis.bigquery.connect(project_id="local", dataset_id="d")
connection.create_database("d")
frame = pd.DataFrame(
    {
        "id": range(100),
        "city": [["Oslo", "Lima", "Kyiv"][n % 3] for n in range(100)],
        "amount": [n * 37 % 101 / 4 for n in range(100)],
        "placed_at": pd.date_range("2026-01-01", periods=100, freq="17h"),
    }
)
orders = connection.create_table("orders", frame)
assert connection.list_tables() == ["orders"]
assert orders.count().execute() == 100

monthly = orders.group_by(month=_.placed_at.month()).aggregate(total=_.amount.sum())
expected = frame.groupby(frame.placed_at.dt.month).amount.sum()
assert monthly.order_by("month").execute().total.tolist() == expected.tolist()

window = ibis.cumulative_window(group_by="city", order_by="id")
running = orders.mutate(total=_.amount.sum().over(window)).order_by("id")
assert running.to_pyarrow()["total"].to_pylist() == frame.groupby("city").amount.cumsum().tolist()

countries = ibis.memtable({"city": ["Oslo", "Lima"], "country": ["no", "pe"]})
joined = orders.join(countries, "city").group_by(code=_.country.upper()).aggregate(n=_.count())
view = connection.create_view("first_ten", orders.filter(_.id < 10))
assert connection.execute(joined.order_by("code")).values.tolist() == [["NO", 34], ["PE", 33]]

letters = view.select(letter=_.city.split("").unnest()).filter(_.letter == "i")
assert letters.count().execute() == 6
assert connection.sql("SELECT [STRUCT(1 AS a)] AS s").schema() == ibis.schema(
    {"s": "array<!struct<a: int64>>"}
)
connection.insert("orders", frame.head(5))
assert orders.id.nunique().execute() + 5 == orders.count().execute()
connection.drop_view("first_ten")
connection.drop_table("orders")
assert connection.list_tables() == []
