"""The Storage Write API, through Google's Python client."""

import datetime
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pyarrow
import pytest
from google.api_core import exceptions
from google.cloud.bigquery_storage_v1 import BigQueryWriteClient, types, writer
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, timestamp_pb2
from google.rpc import code_pb2

from channels import client_of
from server import Project, Server
from warehouse import Warehouse

FieldProto = descriptor_pb2.FieldDescriptorProto
StorageCode = types.StorageError.StorageErrorCode


def descriptor(fields, name="Row"):
    """Each field has a type such as "int64", ".a.Message" or a dict; in a list if repeated."""
    message = descriptor_pb2.DescriptorProto(name=name)
    for number, (column, kind) in enumerate(fields.items(), 1):
        is_repeated = isinstance(kind, list)
        kind = kind[0] if is_repeated else kind
        field = message.field.add(name=column, number=number, label=3 if is_repeated else 1)
        if isinstance(kind, dict):
            message.nested_type.append(descriptor(kind, f"{column.title()}Type"))
            field.type, field.type_name = FieldProto.TYPE_MESSAGE, f"{column.title()}Type"
        elif kind.startswith("."):
            field.type, field.type_name = FieldProto.TYPE_MESSAGE, kind
        else:
            field.type = FieldProto.Type.Value(f"TYPE_{kind.upper()}")
    return message


def proto_rows(schema, rows):
    """A request's rows and schema. A row is a dict, or its bytes."""
    schema = descriptor(schema) if isinstance(schema, dict) else schema
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(timestamp_pb2.DESCRIPTOR.serialized_pb)
    pool.Add(
        descriptor_pb2.FileDescriptorProto(
            name="row.proto", message_type=[schema], dependency=[timestamp_pb2.DESCRIPTOR.name]
        )
    )
    kind = message_factory.GetMessageClass(pool.FindMessageTypeByName("Row"))
    encoded = [row if isinstance(row, bytes) else kind(**row).SerializeToString() for row in rows]
    data = {"writer_schema": {"proto_descriptor": schema}, "rows": {"serialized_rows": encoded}}
    return {"proto_rows": data}


def arrow_rows(batch):
    return {
        "arrow_rows": {
            "writer_schema": {"serialized_schema": batch.schema.serialize().to_pybytes()},
            "rows": {"serialized_record_batch": batch.serialize().to_pybytes()},
        }
    }


def numbers(*values, **options):
    return proto_rows({"n": "int64"}, [{"n": n} for n in values]) | options


def storage_code(response):
    return types.StorageError.deserialize(response.error.details[0].value).code


class Table:
    def __init__(self, project, columns="n INT64", client=None):
        project.query(f"CREATE TABLE IF NOT EXISTS t ({columns})")
        self.project = project
        self.client = client or BigQueryWriteClient()
        self.path = f"projects/{project.id}/datasets/d/tables/t"
        self.default = f"{self.path}/streams/_default"

    def stream(self, kind):
        return self.client.create_write_stream(parent=self.path, write_stream={"type_": kind}).name

    def append(self, stream, *requests):
        """The responses to requests on one connection."""
        requests = [requests[0] | {"write_stream": stream}, *requests[1:]]
        return list(self.client.append_rows(map(types.AppendRowsRequest, requests)))

    def write(self, request, stream=None):
        [response] = self.append(stream or self.default, request)
        assert "append_result" in response, response

    def commit(self, *streams):
        return self.client.batch_commit_write_streams(
            {"parent": self.path, "write_streams": streams}
        )

    def numbers(self):
        return [int(n) for [n] in self.project.rows("SELECT n FROM t ORDER BY n")]

    def literals(self):
        return [text for [text] in self.project.rows("SELECT FORMAT('%t', x) FROM t x ORDER BY 1")]


def test_the_clients_writer_pipelines_requests_to_the_default_stream(project):
    table = Table(project)
    template = types.AppendRowsRequest(numbers(write_stream=f"{table.path}/_default"))
    stream = writer.AppendRowsStream(table.client, template)
    requests = [types.AppendRowsRequest(numbers(n, -n)) for n in range(1, 6)]
    for request in requests:
        del request.proto_rows.writer_schema
    responses = [future.result() for future in [stream.send(request) for request in requests]]
    stream.close()
    assert not any("offset" in response.append_result for response in responses)
    assert table.numbers() == [-5, -4, -3, -2, -1, 1, 2, 3, 4, 5]


def test_offsets_store_each_row_once(project):
    table = Table(project)
    stream = table.stream("COMMITTED")
    first, again, gap, second = table.append(
        stream,
        numbers(1, 2, offset=0),
        numbers(1, 2, offset=0),
        numbers(9, offset=3),
        numbers(3, offset=2),
    )
    assert (first.append_result.offset, second.append_result.offset) == (0, 2)
    assert (again.error.code, gap.error.code) == (code_pb2.ALREADY_EXISTS, code_pb2.OUT_OF_RANGE)
    assert storage_code(again) == StorageCode.OFFSET_ALREADY_EXISTS
    assert "expected offset 2, received 3" in gap.error.message
    assert table.client.finalize_write_stream(name=stream).row_count == 3
    assert storage_code(*table.append(stream, numbers(4))) == StorageCode.STREAM_FINALIZED
    [refused] = table.append(table.default, numbers(5, offset=0))
    assert refused.error.code == code_pb2.INVALID_ARGUMENT
    assert table.numbers() == [1, 2, 3]


def test_writers_that_race_for_an_offset_store_one_row(project):
    table = Table(project)
    stream = table.stream("COMMITTED")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: table.append(stream, numbers(n, offset=0)), range(8)))
    assert len(table.numbers()) == 1


def test_pending_streams_commit_together_or_not_at_all(project):
    table = Table(project)
    first, second, empty = [table.stream("PENDING") for _ in range(3)]
    table.append(first, numbers(1), numbers(2))
    table.append(second, numbers(3))
    table.client.finalize_write_stream(name=first)
    refused = table.commit(first, second, table.stream("COMMITTED"), first + "x")
    assert [error.code for error in refused.stream_errors] == [
        StorageCode.INVALID_STREAM_STATE,
        StorageCode.INVALID_STREAM_TYPE,
        StorageCode.STREAM_NOT_FOUND,
    ]
    assert (refused.commit_time, table.numbers()) == (None, [])
    for stream in (second, empty):
        table.client.finalize_write_stream(name=stream)
    committed = table.commit(first, second, empty)
    assert table.client.get_write_stream(name=first).commit_time == committed.commit_time
    assert table.commit(first).stream_errors[0].code == StorageCode.STREAM_ALREADY_COMMITTED
    assert table.numbers() == [1, 2, 3]
    assert [
        d["datasetReference"]["datasetId"] for d in project.call("GET", "/datasets")["datasets"]
    ] == ["d"]


def test_a_buffered_stream_shows_what_is_flushed(project):
    table = Table(project)
    stream = table.stream("BUFFERED")
    table.append(stream, numbers(5, 4, 3), numbers(2, 1))
    assert table.numbers() == []
    for offset, shown in [(1, [4, 5]), (3, [2, 3, 4, 5])]:
        assert table.client.flush_rows({"write_stream": stream, "offset": offset}).offset == offset
        assert table.numbers() == shown
    with pytest.raises(exceptions.OutOfRange):
        table.client.flush_rows({"write_stream": stream, "offset": 5})
    with pytest.raises(exceptions.AlreadyExists):
        table.client.flush_rows({"write_stream": stream, "offset": 3})
    with pytest.raises(exceptions.InvalidArgument, match="BUFFERED"):
        table.client.flush_rows({"write_stream": table.stream("PENDING"), "offset": 0})


def test_a_buffer_goes_on_after_it_drops_its_flushed_rows(project):
    table = Table(project)
    stream = table.stream("BUFFERED")
    table.write(arrow_rows(pyarrow.record_batch({"n": [0] * 120_000})), stream)
    table.client.flush_rows({"write_stream": stream, "offset": 119_999})
    table.write(numbers(1, 2, 4, offset=120_000), stream)
    table.client.flush_rows({"write_stream": stream, "offset": 120_001})
    assert project.rows("SELECT COUNT(*), SUM(n) FROM t") == [["120002", "3"]]


def test_all_that_was_acknowledged_survives_a_kill(tmp_path):
    def table_on(server, project=None):
        return Table(Project(server, project), client=client_of(BigQueryWriteClient, server.port))

    with Server("--data", tmp_path) as server:
        table = table_on(server)
        committed, pending = table.stream("COMMITTED"), table.stream("PENDING")
        for n, stream in enumerate([table.default, committed, pending]):
            table.write(numbers(n), stream)
        server.process.kill()
    with Server("--data", tmp_path) as server:
        table = table_on(server, table.project.id)
        assert table.numbers() == [0, 1]
        [again] = table.append(committed, numbers(1, offset=0))
        assert again.error.code == code_pb2.ALREADY_EXISTS
        table.client.finalize_write_stream(name=pending)
        table.commit(pending)
        assert table.numbers() == [0, 1, 2]


PACKED_TIME = 4 << 32 | 5 << 26 | 6 << 20 | 7
CONVERSIONS = [
    ("BOOL", "int32", 2, "true"),
    ("INT64", "int32", -5, "-5"),
    ("INT64", "sint64", -(2**63), str(-(2**63))),
    ("INT64", "fixed32", 2**32 - 1, str(2**32 - 1)),
    ("FLOAT64", "float", 0.5, "0.5"),
    ("NUMERIC", "bytes", (-1_500_000_000).to_bytes(5, "little", signed=True), "-1.5"),
    ("NUMERIC(4, 1)", "bytes", (1_250_000_000).to_bytes(5, "little"), "1.3"),
    ("NUMERIC", "uint64", 2**64 - 1, str(2**64 - 1)),
    ("BIGNUMERIC", "double", 0.1, "0.1"),
    ("BYTES", "string", "ab", "ab"),
    ("DATE", "int32", -1, "1969-12-31"),
    ("DATE", "string", "2026-02-03", "2026-02-03"),
    ("TIME", "int64", PACKED_TIME, "04:05:06.000007"),
    (
        "DATETIME",
        "int64",
        2026 << 46 | 2 << 42 | 3 << 37 | PACKED_TIME,
        "2026-02-03 04:05:06.000007",
    ),
    ("TIMESTAMP", "int64", 1_000_000, "1970-01-01 00:00:01+00"),
    (
        "TIMESTAMP",
        ".google.protobuf.Timestamp",
        {"seconds": 2, "nanos": 5000},
        "1970-01-01 00:00:02.000005+00",
    ),
    ("INTERVAL", "string", "1-2 3 4:5:6", "1-2 3 4:5:6"),
    ("JSON", "string", '{"a": [1]}', '{"a":[1]}'),
    ("GEOGRAPHY", "string", "POINT(1 2)", "POINT(1 2)"),
    ("RANGE<DATE>", {"start": "int32", "end": "int32"}, {"end": 1}, "[UNBOUNDED, 1970-01-02)"),
    ("ARRAY<INT64>", ["int64"], [1, -2], "[1, -2]"),
    (
        "ARRAY<STRUCT<a ARRAY<STRING>, b INT64>>",
        [{"a": ["string"]}],
        [{"a": ["x", "y"]}, {}],
        "[([x, y], NULL), ([], NULL)]",
    ),
]


def test_protocol_buffer_fields_convert_to_every_type(project):
    kinds, protos, values, texts = zip(*CONVERSIONS, strict=True)
    names = [f"c{i}" for i in range(len(kinds))]
    table = Table(project, ", ".join(map(" ".join, zip(names, kinds, strict=True))))
    schema, row = dict(zip(names, protos, strict=True)), dict(zip(names, values, strict=True))
    table.write(proto_rows(schema, [row, {}]))
    nulls = ["[]" if kind.startswith("ARRAY") else "NULL" for kind in kinds]
    assert set(table.literals()) == {f"({', '.join(cells)})" for cells in (texts, nulls)}


def test_the_parts_of_a_message_field_merge(project):
    table = Table(project, "s STRUCT<a INT64 NOT NULL, b INT64, r ARRAY<INT64>>")
    schema = {"s": {"a": "int64", "b": "int64", "r": ["int64"]}}
    parts = proto_rows(schema, [{"s": {"b": 2, "r": [3]}}, {"s": {"a": 1, "r": [4]}}])
    first, second = parts["proto_rows"]["rows"]["serialized_rows"]
    table.write(proto_rows(schema, [first + second, second]))
    assert table.literals() == ["((1, 2, [3, 4]))", "((1, NULL, [4]))"]


def test_enums_packed_fields_proto_defaults_and_column_names(project):
    table = Table(project, "label STRING, code INT64, a ARRAY<FLOAT64>, `größe` INT64")
    schema = descriptor({"label": "enum", "code": "enum", "a": ["double"], "size": "int64"})
    schema.enum_type.add(
        name="Color", value=[{"name": "RED", "number": 1}, {"name": "BLUE", "number": 2}]
    )
    label, code, array, size = schema.field
    label.type_name = code.type_name = ".Row.Color"
    array.options.packed = True
    code.default_value, size.default_value = "BLUE", "0"
    size.options.MergeFromString(b"\xaa\x9b\xbc\xc7\x0d\x07" + "größe".encode())
    table.write(proto_rows(schema, [{"label": "RED", "a": [0.5, 2]}]))
    assert table.literals() == ["(RED, 2, [0.5, 2.0], 0)"]


def test_arrow_batches_convert(project):
    table = Table(
        project,
        """n INT64 NOT NULL, s STRING, p NUMERIC(5, 2), dt DATETIME, j JSON, g GEOGRAPHY,
        i INTERVAL, r RANGE<DATETIME>, a ARRAY<STRUCT<x INT64, y BOOL>>""",
    )
    noon = datetime.datetime(2026, 2, 3, 12)
    batch = pyarrow.record_batch(
        {
            "a": [[{"y": True}], None],
            "N": pyarrow.array([1, 2], pyarrow.int32()),
            "p": [Decimal("1.25"), None],
            "dt": [noon, None],
            "j": ["[1, 2]", None],
            "g": ["POINT(1 2)", None],
            "i": pyarrow.array([(1, 2, 3000), None], pyarrow.month_day_nano_interval()),
            "r": [{"start": noon, "end": None}, {"start": None, "end": noon}],
        }
    )
    table.write(arrow_rows(batch))
    assert table.literals() == [
        "(1, NULL, 1.25, 2026-02-03 12:00:00, [1,2], POINT(1 2), 0-1 2 0:0:0.000003, "
        "[2026-02-03 12:00:00, UNBOUNDED), [(NULL, true)])",
        "(2, NULL, NULL, NULL, NULL, NULL, NULL, [UNBOUNDED, 2026-02-03 12:00:00), [])",
    ]
    [response] = table.append(table.default, arrow_rows(pyarrow.record_batch({"n": [3, None]})))
    assert [error.index for error in response.row_errors] == [1]


def test_bad_rows_are_named_and_none_of_their_request_is_stored(project):
    table = Table(project, "n INT64 NOT NULL, d DATE, s STRING(2)")
    schema = {"n": "int64", "d": "string", "s": "string"}
    rows = [{"n": 1}, {}, {"n": 2, "d": "2026-02-30"}, {"n": 3, "s": "abc"}, b"\x08", {"n": 4}]
    refused, accepted = table.append(
        table.stream("COMMITTED"), proto_rows(schema, rows), numbers(5, offset=0)
    )
    assert refused.error.code == code_pb2.INVALID_ARGUMENT
    assert [error.index for error in refused.row_errors] == [1, 2, 3, 4]
    assert "2026-02-30" in refused.row_errors[1].message
    assert "append_result" in accepted
    assert table.numbers() == [5]


def test_missing_values_take_defaults_as_the_request_says(project):
    table = Table(project, "n INT64, a INT64 DEFAULT 7, b INT64 DEFAULT 8, c INT64 DEFAULT 9")
    schema = {"n": "int64", "a": "int64", "b": "int64"}
    table.append(
        table.default,
        proto_rows(schema, [{"n": 1}]),
        proto_rows(schema, [{"n": 2}])
        | {
            "default_missing_value_interpretation": "DEFAULT_VALUE",
            "missing_value_interpretations": {"b": 1},
        },
        proto_rows(schema, [{"n": 3, "a": 0}]),
    )
    assert table.literals() == ["(1, NULL, NULL, 9)", "(2, 7, NULL, 9)", "(3, 0, 8, 9)"]


def test_a_random_default_differs_by_row(project):
    table = Table(
        project, "n INT64, id STRING DEFAULT GENERATE_UUID(), day DATE DEFAULT CURRENT_DATE()"
    )
    table.write(numbers(1, 2, 3))
    assert project.rows("SELECT COUNT(DISTINCT id), COUNT(day) FROM t") == [["3", "3"]]


@pytest.mark.parametrize("kind", ["COMMITTED", "PENDING"])
def test_a_writer_learns_of_a_new_column(project, kind):
    table = Table(project)
    stream = table.stream(kind)
    template = types.AppendRowsRequest(write_stream=stream)
    connection = writer.AppendRowsStream(table.client, template)
    assert "updated_schema" not in connection.send(types.AppendRowsRequest(numbers(1))).result()
    project.query("ALTER TABLE t ADD COLUMN f FLOAT64")
    request = types.AppendRowsRequest(proto_rows({"n": "int64", "f": "double"}, [{"n": 2, "f": 3}]))
    schema = connection.send(request).result().updated_schema
    connection.close()
    assert [(f.name, f.type_.name) for f in schema.fields] == [("n", "INT64"), ("f", "DOUBLE")]
    assert table.client.get_write_stream({"name": stream, "view": "FULL"}).table_schema == schema
    table.client.finalize_write_stream(name=stream)
    table.commit(stream)
    assert table.literals() == ["(1, NULL)", "(2, 3.0)"]


@pytest.mark.parametrize("appends_again", [False, True])
@pytest.mark.parametrize("kind", ["PENDING", "BUFFERED"])
@pytest.mark.parametrize(
    ("change", "row"),
    [
        ("RENAME COLUMN s TO renamed", "(1, kept)"),
        ("DROP COLUMN s, ADD COLUMN s STRING", "(1, NULL)"),
        ("DROP COLUMN s, ADD COLUMN s INT64", "(1, NULL)"),
        (None, "(1, kept)"),
    ],
)
def test_held_rows_follow_their_columns(project, change, row, kind, appends_again):
    table = Table(project, "n INT64, s STRING")
    stream = table.stream(kind)
    table.write(proto_rows({"n": "int64", "s": "string"}, [{"n": 1, "s": "kept"}]), stream)
    if change:
        project.query(f"ALTER TABLE t {change}")
    else:
        bq = Warehouse(project.server, project.id)
        overwrite = {"destinationTable": bq.reference("t"), "writeDisposition": "WRITE_TRUNCATE"}
        bq.run("SELECT 3 AS n, '' AS s", **overwrite)
    if appends_again:
        table.write(numbers(2), stream)
    if kind == "PENDING":
        table.client.finalize_write_stream(name=stream)
        table.commit(stream)
    else:
        table.client.flush_rows({"write_stream": stream, "offset": 0})
    assert table.literals()[0] == row


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (proto_rows({"n": "int64", "x": "bool"}, [{}]), "extra fields: 'x'"),
        (arrow_rows(pyarrow.record_batch({"x": [1]})), "extra fields: 'x'"),
        (proto_rows({"n": "double"}, [{}]), "proto field type double, BigQuery field type INT64"),
        (proto_rows({"n": ["int64"]}, [{}]), "repeated int64"),
        (proto_rows({"_CHANGE_TYPE": "string"}, [{}]), "change data capture"),
        (arrow_rows(pyarrow.record_batch({"n": [0.5]})), "does not match"),
        (
            arrow_rows(pyarrow.record_batch({"n": pyarrow.nulls(1, pyarrow.decimal128(9, 10**9))})),
            "scale",
        ),
        (numbers(), "Rows must be specified"),
        ({"proto_rows": {"rows": {"serialized_rows": [b""]}}}, "writer_schema"),
        ({"arrow_rows": {"writer_schema": {"serialized_schema": b"\xff" * 9}}}, ""),
    ],
)
def test_a_bad_request_is_refused(project, request_, message):
    table = Table(project)
    [response] = table.append(table.default, request_)
    assert response.error.code == code_pb2.INVALID_ARGUMENT
    assert message in response.error.message


def test_streams_end_with_their_table(project):
    table = Table(project)
    stream = table.stream("COMMITTED")
    project.query("DROP TABLE t")
    with pytest.raises(exceptions.NotFound, match="Table"):
        table.stream("PENDING")
    assert storage_code(*Table(project).append(stream, numbers(1))) == StorageCode.STREAM_NOT_FOUND


def test_the_size_of_a_request(project):
    table = Table(project, "s STRING")
    table.write(proto_rows({"s": "string"}, [{"s": "a" * (2**20 - 100)}] * 20))
    too_large = proto_rows({"s": "string"}, [{"s": "a" * 2**20}] * 20)
    [response] = table.append(table.default, too_large)
    assert "MessageSize is too large" in response.error.message
    assert project.rows("SELECT COUNT(*) FROM t") == [["20"]]
