import http.client
import socket
import subprocess

import pytest

from server import BINARY, Server, refusal

BUCKETS = "/storage/v1/b?project=p"


def test_health(server):
    assert server.call("GET", "/healthz") == {"status": "ok"}


def test_an_unknown_path_gets_googles_envelope(server):
    error = refusal(server.call, "GET", "/bigquery/v9/nothing")
    assert (error.status, error.reason) == (404, "notFound")
    assert "GET /bigquery/v9/nothing" in error.message


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "pages.example"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Host": "notgoogleapis.com"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
    ],
)
def test_foreign_pages_are_refused(server, headers, status):
    assert server.request("GET", BUCKETS, None, headers)[0] == status


def test_another_address_needs_a_token():
    command = [BINARY, "serve", "--in-memory", "--port", "0", "--host", "0.0.0.0"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (1, "")
    assert "needs a token" in done.stderr


def test_token():
    with Server("--in-memory", "--token", "sesame") as server:
        statuses = [
            server.request("GET", BUCKETS, None, {"Authorization": given, "Host": "team.example"})[
                0
            ]
            for given in ["", "Bearer sesamE", "Bearer sesame2", "Bearer sesame"]
        ]
        assert statuses == [401, 401, 401, 200]
        assert server.request("GET", "/healthz")[0] == 200


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (b"{", 400, "parseError"),
        (b'{"name": "\xff"}', 400, "parseError"),
        (b'{"a":' + b"[" * 100_000, 400, "parseError"),
        (b"[]", 400, "invalid"),
        (b'{"name": {}}', 400, "invalid"),
        (b'{"name": null}', 400, "required"),
        (b" " * (11 << 20), 413, "requestTooLarge"),
    ],
    ids=range(7),
)
def test_bad_json(server, body, status, reason):
    error = refusal(server.call, "POST", BUCKETS, body)
    assert (error.status, error.reason) == (status, reason)


@pytest.mark.parametrize(
    "text", [b"not http\r\n\r\n", b"GET / HTTP/1.1\r\nX: " + b"x" * 100_000], ids=["words", "long"]
)
def test_bad_http(server, text):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(text)
        assert connection.makefile("rb").readline() == b"HTTP/1.1 400 Bad Request\r\n"


def test_a_connection_outlives_a_body_that_was_not_read(server):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("POST", "/nothing", b"unwanted")
    assert connection.getresponse().read()
    first_socket = connection.sock
    connection.request("GET", "/healthz")
    assert (connection.getresponse().status, connection.sock) == (200, first_socket)
    connection.close()


def test_a_client_that_expects_continue_gets_it(server):
    head = f"POST {BUCKETS} HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(f"{head}Content-Length: 2\r\n\r\n".encode())
        assert connection.makefile("rb").readline() == b"HTTP/1.1 100 Continue\r\n"


def test_method_override(server):
    headers = {"X-HTTP-Method-Override": "GET"}
    reply = server.call("POST", "/storage/v1/b", b"project=nobody", headers)
    assert reply == {"kind": "storage#buckets"}


def test_sigterm_ends_cleanly_despite_open_connections(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Server("--in-memory") as server:
        idle = socket.create_connection(("127.0.0.1", server.port))
        idle.sendall(b"GET /hea")
        assert server.request("GET", "/healthz")[0] == 200
    idle.close()
    assert (server.process.returncode, list(tmp_path.iterdir())) == (0, [])


def test_discovery_leads_back_to_this_server(server):
    document = server.call("GET", "/$discovery/rest?version=v2")
    assert document["baseUrl"] == f"{server.url}/bigquery/v2/"
    method = document["resources"]["tabledata"]["methods"]["list"]
    assert method["parameterOrder"] == ["projectId", "datasetId", "tableId"]
    assert method["parameters"]["maxResults"] == {"location": "query", "type": "integer"}
