"""The systems that are timed, behind one interface."""

import http.client
import importlib.resources
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import duckdb

Json = dict[str, Any]
Rows = list[list[Any]]

PATIENCE_SECONDS = 900
DATASET = "bench"


class Refused(Exception):
    """The system could not do what was asked."""


@dataclass(frozen=True)
class Sql:
    """One statement in both dialects. Without `duckdb`, they spell it alike."""

    bigquery: str
    duckdb: str | None = None


class System(ABC):
    """Runs, with an empty dataset `bench`, for the life of a with block."""

    name: str

    def __init__(self, on_disk: bool) -> None:
        self.on_disk = on_disk

    def __enter__(self) -> Self:
        self.folder = tempfile.TemporaryDirectory(prefix="dremlin-bench-")
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self.folder.cleanup()

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def stop(self) -> None: ...

    @abstractmethod
    def rows(self, sql: Sql) -> Rows: ...

    @abstractmethod
    def load_csv(self, table: str, path: Path, columns: dict[str, str]) -> None:
        """Makes the table from a file with a header. The column types are BigQuery's."""


class DuckDb(System):
    """In this process, so it pays for no server and no HTTP: the floor for the others."""

    name = "DuckDB"

    def start(self) -> None:
        path = f"{self.folder.name}/data.db" if self.on_disk else ":memory:"
        self.connection = duckdb.connect(path, config={"autoinstall_known_extensions": False})
        self.connection.execute(f"SET enable_progress_bar = false; CREATE SCHEMA {DATASET}")

    def stop(self) -> None:
        self.connection.close()

    def rows(self, sql: Sql) -> Rows:
        try:
            result = self.connection.execute(sql.duckdb or sql.bigquery).fetchall()
        except duckdb.Error as error:
            raise Refused(str(error)) from error
        return [list(row) for row in result]

    def load_csv(self, table: str, path: Path, columns: dict[str, str]) -> None:
        types = {name: "DOUBLE" if kind == "FLOAT64" else kind for name, kind in columns.items()}
        source = f"read_csv('{path}', header = true, auto_detect = false, columns = {types})"
        self.rows(Sql(f"CREATE TABLE {DATASET}.{table} AS FROM {source}"))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


class RestServer(System):
    """A server in a process of its own, reached over one kept-alive connection."""

    process: subprocess.Popen[bytes] | None = None
    project_path = "/bigquery/v2/projects/bench-project"

    @abstractmethod
    def command(self, port: int) -> list[str]: ...

    def start(self) -> None:
        port = self.grpc_port = free_port()
        log = Path(self.folder.name, "log")
        environment = os.environ | {"HOME": self.folder.name, "DREMLIN_TOKEN": ""}
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                self.command(port), stdout=output, stderr=output, env=environment
            )
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.is_listening():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise Refused(f"it did not start: {log.read_text()[-500:]}")
            time.sleep(0.001)
        self.call("POST", "/datasets", {"datasetReference": {"datasetId": DATASET}})

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            try:
                self.process.wait(timeout=30)
            except subprocess.TimeoutExpired:
                self.process.kill()

    def is_listening(self) -> bool:
        try:
            self.connection.connect()
        except ConnectionRefusedError:
            return False
        return True

    def send(self, method: str, path: str, body: bytes | None, content_type: str) -> Json:
        # A server may have closed an idle connection, which is worth one more try.
        for is_last_try in (False, True):
            try:
                self.connection.request(method, path, body, {"Content-Type": content_type})
                response = self.connection.getresponse()
                break
            except OSError as error:
                self.connection.close()
                if is_last_try or not isinstance(error, ConnectionError):
                    raise Refused(repr(error)) from error
        data = response.read()
        if response.status >= 400:
            raise Refused(f"HTTP {response.status}: {data[:300].decode(errors='replace')}")
        reply: Json = json.loads(data or b"{}")
        return reply

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        data = None if body is None else json.dumps(body).encode()
        return self.send(method, self.project_path + path, data, "application/json")

    def rows(self, sql: Sql) -> Rows:
        is_legacy = sql.bigquery.startswith("#legacySQL")
        options = {"useLegacySql": is_legacy, "useQueryCache": False, "timeoutMs": 100_000}
        reply = self.call("POST", "/queries", {"query": sql.bigquery, **options})
        while not reply["jobComplete"]:
            reply = self.call("GET", f"/queries/{reply['jobReference']['jobId']}")
        if reply.get("errors"):
            raise Refused(reply["errors"][0]["message"])
        return [[cell["v"] for cell in row["f"]] for row in reply.get("rows", [])]

    def load_csv(self, table: str, path: Path, columns: dict[str, str]) -> None:
        destination = {"projectId": "bench-project", "datasetId": DATASET, "tableId": table}
        load = {
            "destinationTable": destination,
            "sourceFormat": "CSV",
            "skipLeadingRows": 1,
            "schema": {"fields": [{"name": name, "type": kind} for name, kind in columns.items()]},
        }
        head = "--BOUNDARY\r\nContent-Type: application/json\r\n\r\n"
        head += json.dumps({"configuration": {"load": load}})
        head += "\r\n--BOUNDARY\r\nContent-Type: application/octet-stream\r\n\r\n"
        body = b"".join([head.encode(), path.read_bytes(), b"\r\n--BOUNDARY--"])
        target = f"/upload{self.project_path}/jobs?uploadType=multipart"
        job = self.send("POST", target, body, 'multipart/related; boundary="BOUNDARY"')
        while job["status"]["state"] != "DONE":
            time.sleep(0.002)
            job = self.call("GET", f"/jobs/{job['jobReference']['jobId']}")
        if failure := job["status"].get("errorResult"):
            raise Refused(failure["message"])


class Dremlin(RestServer):
    name = "Dremlin"

    def __init__(self, on_disk: bool, *flags: str) -> None:
        super().__init__(on_disk)
        self.flags = flags

    def command(self, port: int) -> list[str]:
        binary = os.environ.get("DREMLIN_BINARY", "build/dremlin")
        data = ["--data", f"{self.folder.name}/data"] if self.on_disk else ["--in-memory"]
        return [binary, "serve", "--port", str(port), *data, *self.flags]


class Bqemulator(RestServer):
    name = "bqemulator"

    def start(self) -> None:
        """Its home folder holds the DuckDB extension that it needs, so no download is timed."""
        version = f"v{duckdb.__version__}"
        [[platform]] = duckdb.execute("PRAGMA platform").fetchall()
        installed = Path(self.folder.name, ".duckdb/extensions", version, platform)
        installed.parent.mkdir(parents=True)
        package = importlib.resources.files("duckdb_extension_spatial")
        installed.symlink_to(str(package / "extensions" / version))
        super().start()

    def command(self, port: int) -> list[str]:
        program = str(Path(sys.executable).with_name("bqemulator"))
        while self.grpc_port == port:
            self.grpc_port = free_port()
        ports = ["--rest-port", str(port), "--grpc-port", str(self.grpc_port)]
        data = ["--persistent", "--data-dir", self.folder.name] if self.on_disk else ["--ephemeral"]
        return [program, "start", *ports, *data, "--log-level", "error"]
