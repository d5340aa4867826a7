"""The Storage Read API, through Google's Python client."""

import datetime
import json
import re
from decimal import Decimal

import pyarrow
import pytest
from google.api_core import exceptions
from google.cloud import bigquery
from google.cloud.bigquery_storage_v1 import BigQueryReadClient, types

ARROW, AVRO = types.DataFormat.ARROW, types.DataFormat.AVRO
NUMBERS = """
    CREATE TABLE t AS SELECT a * 1000 + b AS n, IF(MOD(b, 7) = 0, NULL, FORMAT('row %d', b)) AS s
    FROM UNNEST(GENERATE_ARRAY(0, {} - 1)) a, UNNEST(GENERATE_ARRAY(0, 999)) b ORDER BY n
"""
EVERY_TYPE = """
    CREATE TABLE t (id INT64 NOT NULL, b BOOL, f FLOAT64, n NUMERIC, big BIGNUMERIC,
      price NUMERIC(6, 2), s STRING, y BYTES, d DATE, t TIME, dt DATETIME, ts TIMESTAMP, j JSON,
      g GEOGRAPHY, r RANGE<DATE>, a ARRAY<STRUCT<x INT64, z ARRAY<STRING>>>, st STRUCT<x INT64>);
    INSERT t VALUES (1, TRUE, 1.5, -0.000000001, BIGNUMERIC '1e-38', -12.5, 'é', b'\\xff',
      '0001-01-01', '23:59:59.5', '2026-02-03 04:05:06', '2026-02-03 04:05:06+01', JSON '{"k":1}',
      ST_GEOGPOINT(1, 2), RANGE<DATE> '[2026-01-01, UNBOUNDED)', [(1, ['p', 'q']), (NULL, [])],
      STRUCT(7));
    INSERT t (id) VALUES (2)
"""
FIRST_ROW = {
    "id": 1,
    "b": True,
    "f": 1.5,
    "n": Decimal("-1e-9"),
    "big": Decimal("1e-38"),
    "price": Decimal("-12.5"),
    "s": "é",
    "y": b"\xff",
    "d": datetime.date.min,
    "t": datetime.time(23, 59, 59, 500_000),
    "dt": datetime.datetime(2026, 2, 3, 4, 5, 6),
    "ts": datetime.datetime(2026, 2, 3, 3, 5, 6, tzinfo=datetime.UTC),
    "j": '{"k":1}',
    "g": "POINT(1 2)",
    "r": {"start": datetime.date(2026, 1, 1), "end": None},
    "a": [{"x": 1, "z": ["p", "q"]}, {"x": None, "z": []}],
    "st": {"x": 7},
}
SECOND_ROW = dict.fromkeys(FIRST_ROW) | {"id": 2, "a": []}


class Reader:
    def __init__(self, project):
        self.project = project
        self.client = BigQueryReadClient()

    def session(self, table="t", data_format=ARROW, streams=0, most=0, at=None, **options):
        return self.client.create_read_session(
            {
                "parent": f"projects/{self.project.id}",
                "read_session": {
                    "table": f"projects/{self.project.id}/datasets/d/tables/{table}",
                    "data_format": data_format,
                    "table_modifiers": {"snapshot_time": at},
                    "read_options": options,
                },
                "preferred_min_stream_count": streams,
                "max_stream_count": most,
            }
        )

    def table(self, session):
        parts = [self.client.read_rows(stream.name).to_arrow() for stream in session.streams]
        return pyarrow.concat_tables(parts)

    def rows(self, **options):
        return self.table(self.session(**options)).to_pylist()

    def numbers(self, stream, offset=0):
        return self.client.read_rows(stream.name, offset).to_arrow()["n"].to_pylist()


@pytest.fixture
def reader(project):
    return Reader(project)


def test_arrow_holds_every_type(project, reader):
    project.query(EVERY_TYPE)
    table = reader.table(reader.session())
    assert table.to_pylist() == [FIRST_ROW, SECOND_ROW]
    assert not table.field("id").nullable
    assert table.field("price").type == pyarrow.decimal128(6, 2)
    assert table.field("dt").metadata == {b"ARROW:extension:name": b"google:sqlType:datetime"}


def test_avro_holds_every_type(project, reader):
    project.query(EVERY_TYPE)
    session = reader.session(data_format=AVRO)
    assert json.loads(session.avro_schema.schema)["name"] == "__root__"
    rows = list(reader.client.read_rows(session.streams[0].name).rows())
    assert rows == [FIRST_ROW | {"dt": "2026-02-03T04:05:06"}, SECOND_ROW]


def test_avro_decimals_have_the_digits_of_their_column(project, reader):
    project.query("""
        CREATE TABLE t (a NUMERIC(6, 2), b BIGNUMERIC(38), c ARRAY<BIGNUMERIC(76, 38)>, d NUMERIC);
        INSERT t VALUES (-12.5, BIGNUMERIC '-9e37', [BIGNUMERIC '1e-38'], 1)
    """)
    session = reader.session(data_format=AVRO)
    digits = re.findall(r'"precision":(\d+),"scale":(\d+)', session.avro_schema.schema)
    assert digits == [("6", "2"), ("38", "0"), ("76", "38"), ("38", "9")]
    assert list(reader.client.read_rows(session.streams[0].name).rows()) == [
        {"a": Decimal("-12.5"), "b": Decimal("-9e37"), "c": [Decimal("1e-38")], "d": 1}
    ]


def test_pseudocolumns_come_when_they_are_selected(project, reader):
    project.query("""
        CREATE TABLE t (n INT64) PARTITION BY _PARTITIONDATE;
        INSERT t (n, _PARTITIONTIME) VALUES (1, '2026-01-02');
        CREATE TABLE hourly (n INT64) PARTITION BY TIMESTAMP_TRUNC(_PARTITIONTIME, HOUR)
    """)
    assert reader.rows() == [{"n": 1}]
    day = datetime.datetime(2026, 1, 2, tzinfo=datetime.UTC)
    assert reader.rows(selected_fields=["_PARTITIONDATE", "n", "_partitiontime"]) == [
        {"n": 1, "_PARTITIONTIME": day, "_PARTITIONDATE": day.date()}
    ]
    assert reader.rows(selected_fields=["_PARTITIONTIME"]) == [{"_PARTITIONTIME": day}]
    with pytest.raises(exceptions.InvalidArgument, match="do not exist.*_PARTITIONDATE"):
        reader.session("hourly", selected_fields=["_PARTITIONTIME", "_PARTITIONDATE"])


def test_a_query_reaches_a_data_frame_in_its_order(project):
    client = bigquery.Client(project.id)
    sql = "SELECT n, MAKE_INTERVAL(1, day => 2) i FROM UNNEST(GENERATE_ARRAY(1, 30000)) n"
    rows = client.query(sql + " ORDER BY n DESC").result()
    table = rows.to_arrow(bqstorage_client=BigQueryReadClient())
    assert table["n"].to_pylist() == list(range(30000, 0, -1))
    assert table["i"][0].as_py() == (12, 2, 0)
    assert client.query("SELECT 1 AS a").to_dataframe().to_dict("records") == [{"a": 1}]
    assert list(client.query("SELECT 1 AS a LIMIT 0").to_dataframe().columns) == ["a"]


def test_an_anonymous_table_can_be_narrowed(project, reader):
    job = bigquery.Client(project.id).query("SELECT n, -n AS m FROM UNNEST([1, 2, 3]) n")
    job.result()
    for restriction, expected in [("", [-1, -2, -3]), ("n > 2", [-3])]:
        session = reader.client.create_read_session(
            parent=f"projects/{project.id}",
            read_session={
                "table": job.destination.to_bqstorage(),
                "data_format": ARROW,
                "read_options": {"selected_fields": ["m"], "row_restriction": restriction},
            },
        )
        assert reader.table(session).to_pydict() == {"m": expected}


@pytest.mark.parametrize("data_format", [ARROW, AVRO])
def test_selected_fields_keep_the_tables_order(project, reader, data_format):
    project.query(EVERY_TYPE)
    session = reader.session(
        data_format=data_format, selected_fields=["A.z", "t"], row_restriction="st.x = 7 -- note"
    )
    rows = reader.client.read_rows(session.streams[0].name)
    [row] = rows.to_arrow().to_pylist() if data_format == ARROW else rows.rows()
    assert list(row.items()) == [("t", FIRST_ROW["t"]), ("a", [{"z": ["p", "q"]}, {"z": []}])]


@pytest.mark.parametrize("codec", ["LZ4_FRAME", "ZSTD"])
def test_compression_makes_messages_smaller(project, reader, codec):
    project.query(NUMBERS.format(5))
    plain = reader.session()
    packed = reader.session(arrow_serialization_options={"buffer_compression": codec})
    [[large], [small]] = [reader.client.read_rows(s.streams[0].name) for s in (plain, packed)]
    assert len(types.ReadRowsResponse.serialize(small)) < 0.8 * len(
        types.ReadRowsResponse.serialize(large)
    )
    assert reader.table(packed) == reader.table(plain)


def test_streams_split_and_resume_without_loss(project, reader):
    project.query(NUMBERS.format(300))
    session = reader.session(streams=3)
    project.query("DELETE t WHERE n < 10")
    assert (len(session.streams), session.estimated_row_count) == (3, 300_000)
    parts = [reader.numbers(stream) for stream in session.streams]
    assert sorted(sum(parts, [])) == list(range(300_000))
    middle = session.streams[1]
    assert reader.numbers(middle, 77_777) == parts[1][77_777:]
    halves = reader.client.split_read_stream({"name": middle.name, "fraction": 0.25})
    first, rest = reader.numbers(halves.primary_stream), reader.numbers(halves.remainder_stream)
    assert first + rest == parts[1] == reader.numbers(middle)
    assert len(first) == pytest.approx(25_000, abs=1)
    with pytest.raises(exceptions.FailedPrecondition, match="has not been allocated"):
        reader.numbers(halves.primary_stream, 30_000)


def test_a_large_table_in_one_stream_resumes_until_it_changes(project, reader):
    project.query(NUMBERS.format(600))
    [stream] = reader.session(most=1).streams
    numbers = reader.numbers(stream)
    assert sorted(numbers) == list(range(600_000))
    assert reader.numbers(stream, 599_000) == numbers[599_000:]

    [stream] = reader.session(most=1).streams
    assert len(reader.numbers(stream)) == 600_000
    project.query("DELETE t WHERE n < 10")
    with pytest.raises(exceptions.FailedPrecondition, match="session expired"):
        reader.numbers(stream, 599_000)


@pytest.mark.parametrize(("rows", "length"), [(200, "50000"), (2000, "IF(n <= 20, 500000, 1)")])
def test_wide_rows_come_in_small_messages_with_progress(project, reader, rows, length):
    numbers = f"UNNEST(GENERATE_ARRAY(1, {rows})) n"
    project.query(f"CREATE TABLE t AS SELECT REPEAT('x', {length}) s FROM {numbers}")
    messages = list(reader.client.read_rows(reader.session().streams[0].name))
    assert sum(message.row_count for message in messages) == rows
    assert max(len(m.arrow_record_batch.serialized_record_batch) for m in messages) < 4_000_000
    assert messages[0].stats.progress.at_response_end < messages[-1].stats.progress.at_response_end
    assert messages[-1].stats.progress.at_response_end == 1


def test_a_snapshot_time_reads_the_past(project, reader):
    project.query("CREATE TABLE t AS SELECT 1 AS n")
    [[micros]] = project.rows("SELECT CURRENT_TIMESTAMP()")
    project.query("DELETE t WHERE TRUE")
    moment = {"seconds": int(micros) // 10**6, "nanos": int(micros) % 10**6 * 1000}
    assert reader.rows(at=moment) == [{"n": 1}]
    assert not reader.session().streams


def test_a_sample_of_a_small_table_is_all_of_it(project, reader):
    project.query(NUMBERS.format(1))
    assert len(reader.rows(sample_percentage=0.01)) == 1000


def test_row_access_policies_hold(project, reader):
    project.query(NUMBERS.format(1))
    project.query(
        "CREATE ROW ACCESS POLICY p ON t GRANT TO ('user:user@localhost') FILTER USING (n < 3)"
    )
    rows = reader.rows(selected_fields=["n"], row_restriction="n = 500 OR n > 1")
    assert rows == [{"n": 2}]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"table": "none"}, exceptions.NotFound, "Not found: Table"),
        ({"table": "v"}, exceptions.InvalidArgument, "non-table entities"),
        ({"table": "by_day"}, exceptions.InvalidArgument, "without a filter"),
        ({"table": "t/x"}, exceptions.InvalidArgument, "is not of the form"),
        ({"selected_fields": ["n", "m"]}, exceptions.InvalidArgument, "table schema: m"),
        ({"selected_fields": ["n.m"]}, exceptions.InvalidArgument, "non-existent field"),
        ({"row_restriction": "m = 1"}, exceptions.InvalidArgument, "Unrecognized name: m"),
        ({"row_restriction": "TRUE LIMIT 1"}, exceptions.InvalidArgument, "Syntax error"),
        ({"row_restriction": "SUM(n) > 1"}, exceptions.InvalidArgument, "Aggregate function"),
        ({"row_restriction": "(" * 99_999}, exceptions.GoogleAPICallError, "nest"),
        ({"row_restriction": "TRUE".ljust(2**20 + 1)}, exceptions.InvalidArgument, "limited to"),
        ({"sample_percentage": 101}, exceptions.InvalidArgument, "between 0 and 100"),
    ],
)
def test_a_bad_session_is_refused(project, reader, options, error, message):
    project.query("""
        CREATE TABLE t (n INT64);
        CREATE VIEW v AS SELECT 1 AS n;
        CREATE TABLE by_day (d DATE) PARTITION BY d OPTIONS (require_partition_filter = TRUE)
    """)
    with pytest.raises(error, match=message):
        reader.session(**options)


def test_an_unknown_stream_is_not_found(reader):
    with pytest.raises(exceptions.NotFound):
        list(reader.client.read_rows("projects/p/locations/us/sessions/s/streams/0"))
