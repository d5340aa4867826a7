"""Loads of files that pyarrow writes, and extracts that it reads."""

import datetime
import io
from collections import Counter
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import orc

NOON = datetime.datetime(2024, 1, 2, 12)


def parquet(columns, schema=None, **options):
    out = io.BytesIO()
    pq.write_table(pa.table(columns, schema), out, **options)
    return out.getvalue()


@pytest.mark.parametrize(
    ("arrow_type", "value", "bigquery_type", "text"),
    [
        (pa.bool_(), True, "BOOLEAN", "true"),
        (pa.int8(), -3, "INTEGER", "-3"),
        (pa.uint32(), 2**32 - 1, "INTEGER", "4294967295"),
        (pa.float32(), 1.5, "FLOAT", "1.5"),
        (pa.decimal128(5, 2), Decimal("-1.25"), "NUMERIC", "-1.25"),
        (pa.large_string(), "é", "STRING", "é"),
        (pa.dictionary(pa.int8(), pa.string()), "a", "STRING", "a"),
        (pa.binary(2), b"\x00\xff", "BYTES", "AP8="),
        (pa.json_(), '{"b": 1, "a": 2}', "JSON", '{"a":2,"b":1}'),
        (pa.date32(), NOON.date(), "DATE", "2024-01-02"),
        (pa.time32("ms"), NOON.time(), "TIME", "12:00:00"),
        (pa.timestamp("ms"), NOON, "TIMESTAMP", "1704196800000000"),
        (pa.timestamp("ns"), NOON, "INTEGER", "1704196800000000000"),
        (pa.null(), None, "INTEGER", None),
    ],
    ids=str,
)
def test_parquet_types(files, arrow_type, value, bigquery_type, text):
    data = parquet({"c": pa.array([value, None], arrow_type)})
    assert files.load(data, sourceFormat="PARQUET") == [[text], [None]]
    assert files.types() == f"c {bigquery_type}"


def test_a_character_that_is_split_between_strings_is_repaired(files):
    halves = pa.array([b"a\xc3", b"\xa9b"]).view(pa.string())
    assert files.load(parquet({"c": halves}), sourceFormat="PARQUET") == [["a\ufffd"], ["\ufffdb"]]


def test_int96_is_a_timestamp(files):
    data = parquet({"c": [datetime.datetime(1, 1, 1)]}, use_deprecated_int96_timestamps=True)
    assert files.load(data, sourceFormat="PARQUET") == [["-62135596800000000"]]


def test_lists_and_maps(files):
    entries = pa.array([[("k", 1)], None], pa.map_(pa.string(), pa.int64()))
    data = parquet({"l": [[1, 2], None], "m": entries, "s": [{"x": [[3]]}, None]})
    files.load(data, sourceFormat="PARQUET")
    assert files.types().startswith(
        "l (list (element INTEGER)[]), m (key_value (key STRING!, value INTEGER)[])"
    )
    assert files.records()[0]["l"] == {"list": [{"element": 1}, {"element": 2}]}
    options = {"enableListInference": True, "mapTargetType": "ARRAY_OF_STRUCT"}
    files.load(data, sourceFormat="PARQUET", parquetOptions=options)
    assert files.records() == [
        {"l": [1, 2], "m": [{"key": "k", "value": 1}], "s": {"x": [{"element": [3]}]}},
        {"l": [], "m": [], "s": None},
    ]


def test_a_list_or_map_for_a_repeated_column_names_its_option(files):
    def refusal(column, **field):
        schema = {"fields": [{"name": "c", "mode": "REPEATED"} | field]}
        return files.refusal(parquet({"c": column}), sourceFormat="PARQUET", schema=schema)

    entries = pa.array([[("k", "v")]], pa.map_(pa.string(), pa.string()))
    pair = [{"name": name, "type": "STRING"} for name in ("key", "value")]
    assert "parquetOptions.mapTargetType" in refusal(entries, type="RECORD", fields=pair)
    assert "parquetOptions.enableListInference" in refusal([[1]], type="INTEGER")


def test_wide_decimals_need_a_target_type(files):
    data = parquet({"c": pa.array([Decimal(-(10**35))], pa.decimal128(38, 0))})
    assert "decimalTargetTypes" in files.refusal(data, sourceFormat="PARQUET")
    for target in ["BIGNUMERIC", "STRING"]:
        rows = files.load(data, sourceFormat="PARQUET", decimalTargetTypes=["NUMERIC", target])
        assert (rows, files.types()) == ([[str(-(10**35))]], f"c {target}")


def test_columns_fit_a_given_schema_by_name(files):
    data = parquet({"at": pa.array([NOON], pa.timestamp("ns")), "N": [1], "extra": ["x"]})
    schema = "n NUMERIC REQUIRED, at DATETIME, absent STRING"
    assert files.load(data, sourceFormat="PARQUET", schema=schema) == [
        ["1", "2024-01-02T12:00:00", None]
    ]
    options = {"sourceFormat": "PARQUET", "schema": schema}
    assert "Required field n" in files.refusal(parquet({"n": [1, None]}), **options)
    assert "does not match" in files.refusal(parquet({"n": [True]}), **options)


def test_row_groups_keep_their_order(files):
    numbers = list(range(50_000))
    files.try_load(parquet({"n": numbers}, row_group_size=9_000), sourceFormat="PARQUET")
    table = pq.read_table(io.BytesIO(files.extract(destinationFormat="PARQUET")))
    assert table["n"].to_pylist() == numbers


def test_a_file_of_another_format_is_named(files):
    assert "Set sourceFormat to PARQUET" in files.refusal(parquet({"n": [1]}), autodetect=True)
    assert "Parquet" in files.refusal("n\n1\n" * 9, sourceFormat="PARQUET")


def test_orc(files):
    out = io.BytesIO()
    columns = {
        "n": [1, None],
        "t": [NOON, None],
        "d": [Decimal("1.5"), None],
        "l": [[{"s": "a"}], []],
    }
    orc.write_table(pa.table(columns), out, compression="zlib")
    assert files.load(out.getvalue(), sourceFormat="ORC") == [
        ["1", "1704196800000000", "1.5", [["a"]]],
        [None, None, None, []],
    ]
    assert files.types() == "n INTEGER, t TIMESTAMP, d NUMERIC, l (s STRING)[]"
    assert files.load(out.getvalue(), sourceFormat="ORC", schema="d NUMERIC") == [["1.5"], [None]]


def test_extracted_parquet(files):
    files.project.query(
        "CREATE TABLE t AS SELECT NUMERIC '-1.5' AS n, BIGNUMERIC '2.5' AS b,"
        " DATETIME '2024-01-02 12:00:00' AS at_noon, [STRUCT('a' AS s)] AS r"
    )
    table = pq.read_table(
        io.BytesIO(files.extract(destinationFormat="PARQUET", compression="ZSTD"))
    )
    assert table.to_pylist() == [
        {"n": Decimal("-1.5"), "b": Decimal("2.5"), "at_noon": NOON, "r": [{"s": "a"}]}
    ]


@pytest.mark.parametrize("arrow_type", [pa.string(), pa.large_string()], ids=str)
def test_repeating_strings_keep_their_rows_in_each_group(files, arrow_type):
    words = [
        None if n % 11 == 0 else f"a word of group {n // 9000}: {n % 3}" for n in range(20_000)
    ]
    numbers = [str(n % 5) if n % 2 else "no number" for n in range(20_000)]
    data = parquet({"w": pa.array(words, arrow_type), "n": numbers}, row_group_size=9000)
    assert files.load(data, sourceFormat="PARQUET") == [
        *map(list, zip(words, numbers, strict=True))
    ]
    files.project.query(f"""CREATE EXTERNAL TABLE e
        OPTIONS (format = 'PARQUET', uris = ['gs://{files.bucket}/*'])""")
    counts = files.project.rows("SELECT w, COUNT(*) FROM e GROUP BY w")
    assert {word: int(count) for word, count in counts} == Counter(words)
    total = sum(int(n) for n in numbers if n.isdigit())
    cast = "SELECT SUM(CAST(n AS INT64)) FROM e WHERE n != 'no number'"
    assert files.project.rows(cast) == [[str(total)]]


def test_many_lists_of_records_survive_a_load_and_an_extract(files):
    lists = [[{"k": n + i, "s": [f"text {n}"] * i} for i in range(n % 4)] for n in range(10_000)]
    options = {"sourceFormat": "PARQUET", "parquetOptions": {"enableListInference": True}}
    files.load(parquet({"a": [value or None for value in lists]}), **options)
    files.project.query("DELETE t WHERE ARRAY_LENGTH(a) = 2")
    table = pq.read_table(io.BytesIO(files.extract(destinationFormat="PARQUET")))
    assert table["a"].to_pylist() == [value for value in lists if len(value) != 2]


def orc_file(columns):
    out = io.BytesIO()
    orc.write_table(pa.table(columns), out)
    return out.getvalue()


def test_orc_timestamps_of_all_years(files):
    times = [datetime.datetime(year, 12, 31, 1, 2, 3) for year in [1, 1600, 2024, 2300, 9999]]
    micros = pa.timestamp("us")
    columns = {
        "t": pa.array([None, *times], micros),
        "s": pa.array([None, *({"l": [t, t]} for t in times)], pa.struct({"l": pa.list_(micros)})),
        "m": pa.array([None, *([(t, t)] for t in times)], pa.map_(micros, micros)),
    }
    files.load(orc_file(columns), sourceFormat="ORC")
    texts = [f"{time.isoformat()}Z" for time in times]
    assert files.records()[1:] == [
        {"t": t, "s": {"l": [t, t]}, "m": [{"key": t, "value": t}]} for t in texts
    ]


def test_an_orc_column_whose_name_is_also_a_path(files):
    data = orc_file({"a": [{"b": 1}], "a.b": [2]})
    assert files.load(data, sourceFormat="ORC", dremlinLenient=True) == [[["1"], "2"]]


@pytest.mark.parametrize(
    ("first", "second", "types"),
    [
        (["007"], [None], "c STRING"),
        ([None], ["x"], "c STRING"),
        ([1.5], [1], "c FLOAT"),
        ([Decimal("0.000000000123456789")], [Decimal("1.25")], "c BIGNUMERIC"),
        ([{"x": 1.5}], [None], "c (x FLOAT)"),
        ([{"x": 1.5}], [{"x": 1}], "c (x FLOAT)"),
        ([["a"]], [[]], "c STRING[]"),
    ],
)
def test_a_lenient_load_widens_the_types_of_its_files(files, first, second, types):
    both = [parquet({"c": first}), parquet({"c": second})]
    files.load(*both, sourceFormat="PARQUET", dremlinLenient=True)
    assert (files.types(), len(files.records())) == (types, 2)


@pytest.mark.parametrize("lenient", [False, True])
def test_a_text_is_not_made_the_number_of_another_file(files, lenient):
    both = [parquet({"c": ["007"]}), parquet({"c": [1]})]
    message = files.refusal(*both, sourceFormat="PARQUET", dremlinLenient=lenient)
    assert "Field c is STRING in this file and INT64 in another" in message


def test_a_column_of_no_type_fits_any(files):
    files.project.query("CREATE TABLE t (s STRUCT<x INT64>, a ARRAY<DATE>)")
    data = parquet({"s": [None], "a": [None]})
    options = {"dremlinLenient": True, "writeDisposition": "WRITE_APPEND"}
    assert files.load(data, sourceFormat="PARQUET", **options) == [[None, []]]


def test_lists_of_lists_load_twice(files):
    data = parquet({"c": pa.array([[[NOON]]], pa.list_(pa.list_(pa.timestamp("ns"))))})
    options = {
        "sourceFormat": "PARQUET",
        "dremlinLenient": True,
        "writeDisposition": "WRITE_APPEND",
    }
    assert files.load(data, **options) * 2 == files.load(data, **options)


def test_a_short_year_hides_no_row_group(files):
    days = [datetime.date(year, 1, 1) for year in [224, 2020, 2024, 2025]]
    path = f"/upload/storage/v1/b/{files.bucket}/o?uploadType=media&name=days"
    files.server.call("POST", path, parquet({"d": days}, row_group_size=3))
    options = f"format = 'PARQUET', uris = ['gs://{files.bucket}/days']"
    files.project.query(f"CREATE EXTERNAL TABLE e OPTIONS ({options})")
    for text in ["2020-01-01", "224-01-01"]:
        sql = f"SELECT COUNT(*) FROM e WHERE FORMAT_DATE('%F', d) = '{text}'"
        assert files.project.rows(sql) == [["1"]]
