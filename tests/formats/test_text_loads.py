"""Load jobs of CSV and JSON."""

import gzip

import pytest

from command import failure, run

KEY_AND_TEXT = "k INT64, s STRING"


def test_the_delimiter_counts_and_the_first_line_is_data(files):
    rows = files.load("1;a,b\n2;c", schema=KEY_AND_TEXT, fieldDelimiter=";")
    assert rows == [["1", "a,b"], ["2", "c"]]


def test_only_the_null_marker_is_null(files):
    text = "k,s\n1,NA\n2,\n3,null"
    rows = files.load(text, schema=KEY_AND_TEXT, skipLeadingRows=1, nullMarker="NA")
    assert rows == [["1", None], ["2", ""], ["3", "null"]]


def test_autodetect_does_not_assume_a_header(files):
    assert files.load("7,ash\n8,elm", autodetect=True) == [["7", "ash"], ["8", "elm"]]
    assert files.types() == "int64_field_0 INTEGER, string_field_1 STRING"


def test_many_blocks_of_joined_gzip_members_keep_their_order(files):
    lines = [f'{i},"line\n{"x" * 100}"\n'.encode() for i in range(30_000)]
    data = gzip.compress(b"".join(lines[:100])) + gzip.compress(b"".join(lines[100:]))
    job = files.try_load(data, schema=KEY_AND_TEXT, allowQuotedNewlines=True)
    assert job["statistics"]["load"]["outputRows"] == "30000"
    assert files.extract(printHeader=False) == b"".join(lines)


def test_a_failed_load_changes_nothing_and_names_the_line(files):
    files.load("1,a", schema=KEY_AND_TEXT)
    message = files.refusal("2,b", "3,c\nfour,d")
    assert "Line 2 (byte 4)" in message and '"four"' in message and message.endswith("/1")
    assert files.project.rows("SELECT k FROM t") == [["1"]]


def test_bad_records_within_the_limit_are_reported(files):
    job = files.try_load("1,a\nx,b\n3", schema=KEY_AND_TEXT, maxBadRecords=2)
    assert job["statistics"]["load"]["badRecords"] == "2"
    assert "allowJaggedRows" in job["status"]["errors"][1]["message"]
    assert files.project.rows("SELECT * FROM t") == [["1", "a"]]


def test_nested_json_after_a_bad_record(files):
    text = """\
{"id": 1, "items": [{"name": "a long name of an item", "tags": ["p"]}, {"tags": []}]}
{"id": 2, "items": [{"tags": ["q", null]}]}
{"id": 3}
"""
    files.load(text, sourceFormat="NEWLINE_DELIMITED_JSON", autodetect=True, maxBadRecords=1)
    assert files.types() == "id INTEGER, items (name STRING, tags STRING[])[]"
    items = [{"name": "a long name of an item", "tags": ["p"]}, {"name": None, "tags": []}]
    assert files.records() == [{"id": 1, "items": items}, {"id": 3, "items": []}]


def test_a_lenient_load_widens_a_type_for_a_late_value(files):
    job = files.try_load("n\n" + "1\n" * 20_000 + "0.5\n", autodetect=True, dremlinLenient=True)
    assert job["statistics"]["load"]["badRecords"] == "0"
    assert files.project.rows("SELECT SUM(n) FROM t") == [["20000.5"]]


def test_the_command_names_its_own_flags(project):
    load = [
        "load",
        "--endpoint",
        project.server.url,
        "--project",
        project.id,
        "--replace",
        "d.t",
        "-",
    ]
    text = "day;price\n01/02/2024;1.500\n"
    notes = run(*load, stdin=text).stderr
    assert "--date-format" in notes and "--decimal-mark" in notes
    run(*load, "--date-format", "DD/MM/YYYY", "--decimal-mark", ",", stdin=text)
    assert project.rows("SELECT * FROM t") == [["2024-02-01", "1500"]]
    assert "--allow-jagged-rows" in failure(*load, stdin="a,b\n1,2\n3\n4,5")


@pytest.mark.parametrize("number", ["1e-10", "1e-50", "1.0000000001", "12345678901234567.5"])
def test_a_json_number_with_a_tiny_fraction_is_no_integer(files, number):
    options = {"schema": "n INT64", "sourceFormat": "NEWLINE_DELIMITED_JSON"}
    assert "INT64" in files.refusal(f'{{"n": {number}}}', **options)
