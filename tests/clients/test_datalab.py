"""Google's Datalab library, which has no endpoint setting, under `dremlin exec`."""

import json
import os

import pytest

from command import output
from environments import cloud_sdk, python_of

PROGRAM = """
import json
from urllib.request import urlopen

from google.datalab import Context, bigquery, storage

bucket = storage.Bucket(Context.default().project_id + "-tides")
bucket.create()
tides = bucket.object("tides.csv")
with urlopen("https://storage.googleapis.com/published/tides.csv") as download:
    tides.write_stream(download.read(), "text/plain")

columns = {"port": "STRING", "height": "FLOAT", "measured": "TIMESTAMP"}
source = bigquery.ExternalDataSource(
    source=tides.uri,
    csv_options=bigquery.CSVOptions(skip_leading_rows=1),
    schema=bigquery.Schema([{"name": name, "type": kind} for name, kind in columns.items()]),
    max_bad_records=1,
)
query = bigquery.Query("SELECT * FROM tides ORDER BY height", data_sources={"tides": source})
rows = list(query.execute().result())

tides.delete()
bucket.delete()
exists = storage.Bucket(bucket.name).exists()  # The first object remembers what it was told.
print(json.dumps({"bucket": bucket.name, "exists": exists, "rows": rows}, default=str))
"""


@pytest.mark.clients
def test_a_file_is_downloaded_uploaded_queried_in_place_and_deleted(tmp_path):
    (tmp_path / "tides.csv").write_text(
        "port,height,measured\n"
        '"Hull, east",6.5,2026-01-31 08:00:00\n'
        "Leith,high,never\n"
        "Dover,5.25,2026-01-31 09:30:00\n"
    )
    printed = output(
        *("exec", "--in-memory", "--project", "harbours", "--bucket", f"published={tmp_path}"),
        *("--", python_of("tests/clients/datalab"), "-c", PROGRAM),
        env={"PATH": f"{cloud_sdk()}{os.pathsep}{os.environ['PATH']}"},
    )
    assert json.loads(printed) == {
        "bucket": "harbours-tides",
        "exists": False,
        "rows": [
            {"port": "Dover", "height": 5.25, "measured": "2026-01-31 09:30:00"},
            {"port": "Hull, east", "height": 6.5, "measured": "2026-01-31 08:00:00"},
        ],
    }
