"""Loads of Avro files, which are encoded here byte by byte."""

import json
import struct

import pyarrow as pa
import pytest

SYNC = b"0123456789abcdef"


def long(number):
    zigzag, out = (number << 1) ^ (number >> 63), b""
    while zigzag > 127:
        zigzag, out = zigzag >> 7, out + bytes([zigzag & 127 | 128])
    return out + bytes([zigzag])


def sized(data):
    return long(len(data)) + data


def record(name, **fields):
    return {
        "type": "record",
        "name": name,
        "fields": [{"name": n, "type": t} for n, t in fields.items()],
    }


def avro(schema, row, codec=b"null"):
    metadata = [b"avro.schema", json.dumps(schema).encode(), b"avro.codec", codec]
    header = b"Obj\x01" + long(2) + b"".join(map(sized, metadata)) + long(0)
    return header + SYNC + long(1) + sized(row) + SYNC


@pytest.mark.parametrize(
    ("avro_type", "encoded", "bigquery_type", "value"),
    [
        ("float", struct.pack("<f", 1.5), "FLOAT!", 1.5),
        (["int", "null"], long(1), "INTEGER", None),
        ({"type": "enum", "name": "E", "symbols": ["a", "b"]}, long(1), "STRING!", "b"),
        ({"type": "fixed", "name": "F", "size": 2}, b"\x00\xff", "BYTES!", "AP8="),
        (
            {"type": "bytes", "logicalType": "decimal", "precision": 4, "scale": 2},
            sized(b"\xff"),
            "NUMERIC!",
            "-0.01",
        ),
        ({"type": "int", "logicalType": "date"}, long(1), "DATE!", "1970-01-02"),
        (
            {"type": "long", "logicalType": "local-timestamp-millis"},
            long(1000),
            "DATETIME!",
            "1970-01-01T00:00:01",
        ),
        (
            {"type": "array", "items": "long"},
            long(-2) + sized(long(7) + long(-8)) + long(0),
            "INTEGER[]",
            [7, -8],
        ),
        (
            {"type": "map", "values": "long"},
            long(1) + sized(b"k") + long(5) + long(0),
            "(key STRING!, value INTEGER!)[]",
            [{"key": "k", "value": 5}],
        ),
        (
            ["null", "int", "string"],
            long(2) + sized(b"s"),
            "(int_value INTEGER, string_value STRING)",
            {"int_value": None, "string_value": "s"},
        ),
        (
            record("p.In", a=record("X", n="int"), b="X", z="null"),
            long(1) + long(2),
            "(a (n INTEGER!)!, b (n INTEGER!)!)!",
            {"a": {"n": 1}, "b": {"n": 2}},
        ),
    ],
)
def test_types(files, avro_type, encoded, bigquery_type, value):
    files.load(
        avro(record("R", c=avro_type), encoded), sourceFormat="AVRO", useAvroLogicalTypes=True
    )
    assert (files.types(), files.records()) == (f"c {bigquery_type}", [{"c": value}])


def test_logical_types_are_off_by_default(files):
    data = avro(record("R", c={"type": "int", "logicalType": "date"}), long(3))
    assert "useAvroLogicalTypes" in files.refusal(data, sourceFormat="AVRO", schema="c DATE")
    assert files.load(data, sourceFormat="AVRO") == [["3"]]


def test_zstandard(files):
    row = pa.compress(sized(b"a" * 5000), "zstd", asbytes=True)
    assert files.load(avro(record("R", c="string"), row, b"zstandard"), sourceFormat="AVRO") == [
        ["a" * 5000]
    ]


@pytest.mark.parametrize(
    ("avro_type", "encoded", "cause"),
    [
        (["null", "R"], long(0), "recursive"),
        ({"type": "array", "items": "long"}, long(2**50), "too long"),
        ("string", long(9) + b"short", "runs past"),
        ("Nothing", b"", "Unknown Avro type"),
    ],
)
def test_bad_files(files, avro_type, encoded, cause):
    assert cause in files.refusal(avro(record("R", c=avro_type), encoded), sourceFormat="AVRO")
