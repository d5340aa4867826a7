"""The ways in which a gRPC client reaches the Storage API."""

import http.client
import queue
import re
import subprocess
import sys

import pytest
from google.api_core import exceptions
from google.cloud.bigquery_storage_v1 import BigQueryReadClient, BigQueryWriteClient, types

from channels import client_of
from command import output
from server import BINARY, Project, Server

TO_DATAFRAME = """
from google.cloud import bigquery, bigquery_storage
rows = bigquery.Client().query("SELECT 42 AS n").result()
print(rows.to_dataframe(bqstorage_client=bigquery_storage.BigQueryReadClient()).n[0])
"""


@pytest.fixture(scope="module")
def ports():
    """The main port and the gRPC port of a server whose token is "secret"."""
    command = [BINARY, "serve", "--in-memory", "--port=0", "--grpc-port=0", "--token=secret"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield re.search(r":(\d+) .* port (\d+)", server.stdout.readline()).groups()
        server.terminate()
        assert server.wait(timeout=30) == 0


def read_a_missing_table(port, token):
    client_of(BigQueryReadClient, port).create_read_session(
        parent="projects/p",
        read_session={"table": "projects/p/datasets/d/tables/t"},
        metadata=[("authorization", f"Bearer {token}")],
    )


def test_both_ports_serve_only_those_with_the_token(ports):
    for port in ports:
        with pytest.raises(exceptions.Unauthenticated):
            read_a_missing_table(port, "secreT")
        with pytest.raises(exceptions.NotFound):
            read_a_missing_table(port, "secret")


def test_exec_shows_the_token_for_its_command(ports):
    target = ["--endpoint", f"127.0.0.1:{ports[0]}", "--token", "secret"]
    assert output("exec", *target, "--", sys.executable, "-c", TO_DATAFRAME) == "42\n"


def test_a_tunnel_needs_the_token_and_leads_nowhere_else(ports):
    def status(host, token):
        connection = http.client.HTTPConnection("127.0.0.1", int(ports[0]))
        connection.request("CONNECT", host, headers={"Authorization": f"Bearer {token}"})
        return connection.getresponse().status

    assert status("bigquerystorage.googleapis.com:443", "wrong") == 401
    assert status(f"127.0.0.1:{ports[1]}", "secret") == 405


def test_exec_serves_grpc_from_its_own_process(monkeypatch):
    monkeypatch.delenv("DREMLIN_ENDPOINT")
    assert output("exec", "--in-memory", "--", sys.executable, "-c", TO_DATAFRAME) == "42\n"


def test_the_server_stops_while_calls_are_open():
    with Server("--in-memory") as server:
        project = Project(server)
        project.query(
            "CREATE TABLE t AS SELECT REPEAT('x', 99999) s FROM UNNEST(GENERATE_ARRAY(1, 300))"
        )
        reader = client_of(BigQueryReadClient, server.port)
        session = reader.create_read_session(
            parent="projects/p",
            read_session={"table": f"projects/{project.id}/datasets/d/tables/t"},
        )
        unfinished = iter(reader.read_rows(session.streams[0].name))
        next(unfinished)
        requests = queue.Queue()
        requests.put(types.AppendRowsRequest())
        waiting = client_of(BigQueryWriteClient, server.port).append_rows(iter(requests.get, None))
        assert "write stream" in next(waiting).error.message
    requests.put(None)
    assert server.process.returncode == 0
