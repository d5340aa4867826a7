"""Moves one large table in and out in every way, and watches the server's peak of memory."""

import base64
import hashlib
import random
import re
import shutil
import time

import pytest
from google.cloud.bigquery_storage_v1 import BigQueryReadClient

from channels import client_of
from server import Server
from sizes import sized
from watching import resident_bytes

MAX_MEMORY_BYTES = 2 * 10**9
ROWS_IN_PIECE = 125_000
ROW_BYTES = 200
COLUMNS = "id INT64, day DATE, price FLOAT64, note STRING"


def pieces_of_csv(count):
    """Pieces differ only in their ids, so that Python can keep up."""
    draw = random.Random(1)
    piece = "".join(
        f"#####{n:06},2026-01-{n % 28 + 1:02},{n % 90 + 10}.25,{draw.randbytes(85).hex()}\n"
        for n in range(ROWS_IN_PIECE)
    ).encode()
    assert len(piece) == ROWS_IN_PIECE * ROW_BYTES
    return (piece.replace(b"#####", b"%05d" % number) for number in range(count))


class Moves:
    """Each move returns how many rows it saw."""

    def __init__(self, bq, bucket, pieces):
        self.bq, self.server, self.bucket, self.pieces = bq, bq.server, bucket, pieces

    def finished(self, job):
        job = self.bq.finish(job)
        assert "errorResult" not in job["status"], job["status"]
        return job

    def rows_in(self, table):
        return int(self.bq.table(table)["numRows"])

    def upload(self):
        load = {"destinationTable": self.bq.reference("t"), "schema": self.bq.schema(COLUMNS)}
        path = f"/upload/bigquery/v2/projects/{self.bq.id}/jobs?uploadType=resumable"
        _, headers, _ = self.server.request("POST", path, {"configuration": {"load": load}})
        target = headers["Location"].removeprefix(self.server.url)
        self.finished(self.server.call("PUT", target, pieces_of_csv(self.pieces)))
        return self.rows_in("t")

    def count_pages(self, path):
        rows, token = 0, b"0"
        while token:
            url = f"/bigquery/v2/projects/{self.bq.id}{path}?pageToken={token.decode()}"
            page = self.server.request("GET", url)[2]
            rows += page.count(b'{"f":')
            token = b"".join(re.findall(rb'"pageToken":"(\d+)"', page[-100:]))
        return rows

    def list_table(self):
        return self.count_pages("/datasets/d/tables/t/data")

    def read_streams(self):
        client = client_of(BigQueryReadClient, self.server.port)
        table = {"table": f"projects/{self.bq.id}/datasets/d/tables/t", "data_format": "ARROW"}
        session = client.create_read_session(parent=f"projects/{self.bq.id}", read_session=table)
        return sum(
            block.row_count for stream in session.streams for block in client.read_rows(stream.name)
        )

    def export_data(self):
        sql = """EXPORT DATA OPTIONS (uri = 'gs://out/csv/*', format = 'CSV')
            AS SELECT id + 1, day, price, note FROM t"""
        job = self.finished(self.bq.start(sql))
        first = self.server.call("GET", "/storage/v1/b/out/o")["items"][0]
        with (self.bucket / first["name"]).open("rb") as file:
            assert base64.b64decode(first["md5Hash"]) == hashlib.file_digest(file, "md5").digest()
        shutil.rmtree(self.bucket / "csv")
        return int(job["statistics"]["query"]["exportDataStatistics"]["rowCount"])

    def extract_and_load_into_partitions(self):
        uris = ["gs://out/parquet/*"]
        extract = {"sourceTable": self.bq.reference("t"), "destinationUris": uris}
        self.finished(self.bq.job(extract=extract | {"destinationFormat": "PARQUET"}))
        load = {"sourceUris": uris, "sourceFormat": "PARQUET", "timePartitioning": {"field": "day"}}
        self.finished(self.bq.job(load=load | {"destinationTable": self.bq.reference("days")}))
        shutil.rmtree(self.bucket / "parquet")
        return self.rows_in("days")

    def list_result(self):
        job = self.finished(self.bq.start("SELECT * FROM t WHERE price > 0"))
        return self.count_pages(f"/queries/{job['jobReference']['jobId']}")


@pytest.mark.unsanitized
@sized("megabytes", 25, 10_000)
def test_moving_a_table_takes_bounded_memory(warehouse_on, tmp_path, megabytes):
    pieces = megabytes * 10**6 // (ROWS_IN_PIECE * ROW_BYTES)
    bucket = tmp_path / "out"
    bucket.mkdir()
    try:
        with Server("--data", tmp_path / "data", "--bucket", f"out={bucket}") as server:
            moves = Moves(warehouse_on(server), bucket, pieces)
            for move in [
                moves.upload,
                moves.list_table,
                moves.export_data,
                moves.extract_and_load_into_partitions,
                moves.read_streams,
                moves.list_result,
            ]:
                start = time.monotonic()
                assert move() == pieces * ROWS_IN_PIECE, move.__name__
                peak = resident_bytes(server, "VmHWM")
                print(f"{move.__name__}: {time.monotonic() - start:.0f} s, {peak / 1e6:.0f} MB")
                assert peak < MAX_MEMORY_BYTES, move.__name__
    finally:
        shutil.rmtree(tmp_path)
