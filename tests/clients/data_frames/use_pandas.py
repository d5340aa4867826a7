"""Data frames go up and come back the same, with pandas-gbq and with the client."""

import datetime
from decimal import Decimal

import pandas as pd
import pandas_gbq
from google.cloud import bigquery

frame = pd.DataFrame(
    {
        "n": pd.array([1, None], dtype="Int64"),
        "x": [0.5, float("inf")],
        "s": ["é\n'a'", None],
        "flag": pd.array([None, True], dtype="boolean"),
        "moment": pd.to_datetime(["2026-01-31 08:00:00.25", None], utc=True).as_unit("us"),
        "day": [datetime.date(1, 1, 1), datetime.date(2026, 1, 31)],
        "price": [Decimal("1.25"), None],
    }
)


def values(data):
    return data.astype(object).where(data.notna(), None).to_numpy().tolist()


for method in ["load_parquet", "load_csv"]:
    sent = frame.drop(columns="day")
    pandas_gbq.to_gbq(sent, f"d.{method}", api_method=method, progress_bar=False)
    pandas_gbq.to_gbq(sent, f"d.{method}", api_method=method, if_exists="append")
    for use_grpc in [False, True]:
        query = f"SELECT * FROM d.{method} ORDER BY x"
        back = pandas_gbq.read_gbq(query, use_bqstorage_api=use_grpc, progress_bar_type=None)
        assert values(back) == values(sent.loc[[0, 0, 1, 1]]), back
pandas_gbq.to_gbq(frame[["n"]].head(1), "d.load_csv", if_exists="replace")
assert values(pandas_gbq.read_gbq("d.load_csv", progress_bar_type=None)) == [[1]]

client = bigquery.Client()
frame["tags"] = [["a", "b"], []]
frame["point"] = [{"x": 1, "y": 2.5}, None]
client.load_table_from_dataframe(frame, "d.everything").result()
for back in [
    client.query("SELECT * FROM d.everything ORDER BY x").to_dataframe(),
    client.list_rows("d.everything").to_dataframe().sort_values("x"),
]:
    back["tags"] = back["tags"].map(list)
    assert values(back) == values(frame), back

many = client.query("SELECT n FROM UNNEST(GENERATE_ARRAY(1, 150000)) n ORDER BY n DESC")
assert many.to_dataframe()["n"].tolist() == list(range(150_000, 0, -1))
