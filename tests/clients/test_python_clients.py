"""Google's unmodified Python clients, constructed with no arguments, under `dremlin exec`."""

import collections
import csv
import sys
import textwrap

from command import output
from server import ROOT


def python(program):
    return output("exec", "--in-memory", "--", sys.executable, "-c", textwrap.dedent(program))


def test_upload_load_read_the_schema_and_query():
    items = collections.Counter()
    with open(ROOT / "examples/orders.csv", encoding="utf-8") as orders:
        for order in csv.DictReader(orders):
            items[order["city"]] += int(order["quantity"])
    example = ROOT / "examples/load_and_query.py"
    assert output("exec", "--in-memory", "--", sys.executable, example).splitlines() == [
        "order_id INTEGER, ordered_on DATE, city STRING, product STRING, quantity INTEGER, "
        "unit_price FLOAT, gift BOOLEAN",
        *(f"{city} {count}" for city, count in sorted(items.items())),
    ]


def test_bigquery_loads_from_a_file_and_pages():
    printed = python("""
        import io
        from google.cloud import bigquery
        client = bigquery.Client()
        client.create_dataset("d")
        config = bigquery.LoadJobConfig(schema=[bigquery.SchemaField("n", "INT64")])
        client.load_table_from_file(io.BytesIO(b"1\\n2\\n"), "d.t", job_config=config).result()
        client.load_table_from_json([{"n": 3}], "d.t").result()
        print(client.insert_rows_json("d.t", [{"n": 4}]))
        print([row.n for row in client.query_and_wait("SELECT n FROM d.t ORDER BY n", page_size=3)])
    """)
    assert printed == "[]\n[1, 2, 3, 4]\n"


def test_storage_streams_checks_hashes_and_batches():
    printed = python("""
        import random
        from google.cloud import storage
        client = storage.Client()
        bucket = client.create_bucket("files")
        data = random.randbytes(1_000_000)
        with bucket.blob("big/é").open("wb", chunk_size=256 * 1024) as file:
            file.write(data)
        with bucket.blob("big/é").open("rb", chunk_size=300_000) as file:
            print(b"".join(iter(lambda: file.read(100_000), b"")) == data)
        print(bucket.blob("big/é").download_as_bytes(checksum="md5") == data)
        bucket.blob("empty").upload_from_string("")
        bucket.blob("both").compose([bucket.blob("empty"), bucket.blob("big/é")])
        print(bucket.rename_blob(bucket.blob("both"), "moved").download_as_bytes() == data)
        blobs = list(client.list_blobs(bucket, page_size=2))
        print([blob.name for blob in blobs])
        with client.batch():
            blobs[0].metadata = {"k": "v"}
            blobs[0].patch()
            blobs[1].delete()
        print(bucket.get_blob("big/é").metadata, bucket.blob("empty").exists())
        bucket.delete(force=True)
        print(list(client.list_buckets()))
    """)
    assert printed == "True\nTrue\nTrue\n['big/é', 'empty', 'moved']\n{'k': 'v'} False\n[]\n"
