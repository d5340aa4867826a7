"""The Storage API, through Google's Python client on a plain channel to loopback."""

from typing import Any

import grpc
import pyarrow
import pyarrow.compute
from google.api_core.exceptions import GoogleAPICallError
from google.cloud.bigquery_storage_v1 import BigQueryReadClient, BigQueryWriteClient, types
from google.protobuf.descriptor_pb2 import DescriptorProto

from bench.session import Session, from_integers, query
from bench.systems import Bqemulator, Dremlin, Refused, RestServer, Rows, Sql, System

TABLES = "projects/bench-project/datasets/bench/tables"
ROWS_PER_REQUEST = 1000


def client_of(kind: Any, system: System) -> Any:
    assert isinstance(system, RestServer)
    options = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0)]
    channel = grpc.insecure_channel(f"127.0.0.1:{system.grpc_port}", options)
    return kind(transport=kind.get_transport_class("grpc")(channel=channel))


def read_table(system: System) -> Rows:
    request = {
        "parent": "projects/bench-project",
        "read_session": {"table": f"{TABLES}/events", "data_format": "ARROW"},
        "max_stream_count": 1,
    }
    try:
        with client_of(BigQueryReadClient, system) as client:
            session = client.create_read_session(request)
            table = client.read_rows(session.streams[0].name).to_arrow(session)
    except (GoogleAPICallError, pyarrow.ArrowException) as error:
        raise Refused(str(error)) from error
    return [[table.num_rows, table.num_columns, pyarrow.compute.sum(table["id"]).as_py()]]


def read(session: Session) -> None:
    """A table of two million rows to Arrow, by the Storage Read API."""
    rows = session.scaled(2_000_000)
    columns = Sql("""i AS id, i / 8 AS price, CONCAT('customer ', CAST(i AS STRING)) AS name,
        TIMESTAMP_SECONDS(i) AS happened, MOD(i, 3) = 0 AS gift""")
    with session.running(Dremlin, Bqemulator) as systems:
        for system in systems:
            system.rows(from_integers("CREATE TABLE bench.events", columns, rows))
        want = [[rows, 5, sum(range(rows))]]
        session.measure(f"read {rows:,} rows to Arrow", systems, read_table, want)


def encoded_row(number: int) -> bytes:
    """A protocol buffer with the number in field 1, and a name in field 2."""
    name = b"customer %d" % number
    varint = bytearray()
    while number >= 0x80:
        varint.append(number & 0x7F | 0x80)
        number >>= 7
    return b"\x08%b%c\x12%c%b" % (bytes(varint), number, len(name), name)


def append_requests(rows: int) -> list[Any]:
    requests = [
        types.AppendRowsRequest(
            proto_rows={
                "rows": {"serialized_rows": map(encoded_row, range(n, n + ROWS_PER_REQUEST))}
            }
        )
        for n in range(0, rows, ROWS_PER_REQUEST)
    ]
    schema = DescriptorProto(name="Row")
    schema.field.add(name="id", number=1, type="TYPE_INT64", label="LABEL_OPTIONAL")
    schema.field.add(name="name", number=2, type="TYPE_STRING", label="LABEL_OPTIONAL")
    for request in requests:
        request.write_stream = f"{TABLES}/appended/streams/_default"
    requests[0].proto_rows.writer_schema = types.ProtoSchema(proto_descriptor=schema)
    return requests


def write(session: Session) -> None:
    """100,000 rows to the default stream of the Storage Write API, a thousand to a request."""
    rows = session.scaled(100_000)
    requests = append_requests(rows)

    def new_table(system: System) -> None:
        system.rows(Sql("DROP TABLE IF EXISTS bench.appended"))
        system.rows(Sql("CREATE TABLE bench.appended (id INT64, name STRING)"))

    def append(system: System) -> Rows:
        try:
            with client_of(BigQueryWriteClient, system) as client:
                for response in client.append_rows(iter(requests)):
                    if response.error.code:
                        raise Refused(response.error.message)
        except GoogleAPICallError as error:
            raise Refused(str(error)) from error
        return []

    with session.running(Dremlin, Bqemulator) as systems:
        session.measure(
            f"append {rows:,} rows",
            systems,
            append,
            [[rows, sum(range(rows))]],
            before=new_table,
            answer=query(Sql("SELECT COUNT(name), SUM(id) FROM bench.appended")),
        )
