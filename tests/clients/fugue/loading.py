"""Fugue's Python interface, with the key in a variable instead of the default credentials."""

import datetime
import os
from pathlib import Path

import fugue.api as fa
import fugue_bigquery.api as fbq
import pandas as pd
import tables
from fugue_bigquery import BigQueryClient

client = tables.create()
os.environ["MY_KEY"] = Path(os.environ["GOOGLE_APPLICATION_CREDENTIALS"]).read_text()
os.environ["GOOGLE_APPLICATION_CREDENTIALS"] += ".missing"
client.create_dataset("scratch")
conf = {"fugue.bq.credentials.env": "MY_KEY", "fugue.bq.temp_dataset": "scratch"}
BigQueryClient.get_or_create(conf)

assert fbq.get_schema(tables.NAMES) == "state:str,name:str,number:long"
assert (
    fbq.get_schema(f"SELECT moment, agent FROM `{tables.VISITS}` WHERE moment > '2026-01-01'")
    == "moment:datetime,agent:{browser:{name:str,version:long}}"
)

assert fbq.load_table(tables.NAMES).number.max().execute() == 100
# A sample is of blocks, and this table is one block.
assert len(fbq.load_table(tables.NAMES, sample=0.0001, engine="pandas")) == 100
for sample in [{}, {"sample": 0.0001}]:
    subset = {"columns": ["state", "number"], "row_filter": "name='name2'"}
    rows = fbq.load_table(tables.NAMES, engine="pandas", **subset, **sample).values.tolist()
    assert sorted(rows) == [["AK", 2], ["CA", 4], ["NY", 6], ["TX", 8]]

assert fbq.load_sql(f"SELECT COUNT(*) AS n FROM `{tables.NAMES}`").execute().n[0] == 100
sampled = f"SELECT name FROM `{tables.NAMES}` TABLESAMPLE SYSTEM (1 PERCENT) WHERE state = 'CA'"
assert len(fbq.load_sql(sampled, engine="pandas")) == 25

local = pd.DataFrame({"state": ["AK", "CA"], "since": [datetime.date(1959, 1, 3), None]})
joined = fa.fugue_sql(
    f"SELECT MAX(number) AS n FROM `{tables.NAMES}` a INNER JOIN mine ON a.state = mine.state",
    mine=local,
    engine="bq",
)
assert fa.as_array(joined) == [[50]]
assert list(client.list_tables("scratch"))
