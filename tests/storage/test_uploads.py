import gzip
import json
import random

import pytest

from server import refusal

LARGE = random.Random(1).randbytes(700_000)


def multipart(resource, data, line_end=b"\r\n"):
    lines = [b"--==B==", b"Content-Type: application/json", b"", json.dumps(resource).encode()]
    lines += [b"--==B==", b"Content-Type: text/csv", b"", data, b"--==B==--"]
    return line_end.join(lines)


def begin(bucket, name="n", prefix="", headers=None):
    path = f"{prefix}{bucket.uploads}?uploadType=resumable"
    _, headers, _ = bucket.server.request("POST", path, {"name": name}, headers)
    return headers["Location"].removeprefix(bucket.server.url)


@pytest.mark.parametrize(("quote", "line_end"), [('"', b"\r\n"), ("'", b"\n")])
@pytest.mark.parametrize("data", [b"", b"ends\r", b"\r\n--==B\r\n", LARGE], ids=len)
def test_multipart(server, bucket, quote, line_end, data):
    headers = {"Content-Type": f"multipart/related; boundary={quote}==B=={quote}"}
    body = multipart({"name": "n"}, data, line_end)
    stored = server.call("POST", f"{bucket.uploads}/?uploadType=multipart", body, headers)
    assert (stored["contentType"], bucket.read("n")) == ("text/csv", data)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (multipart({"name": "n"}, b"data")[:-6], "ends before its last boundary"),
        (multipart({"name": "n", "crc32c": "AAAAAA=="}, b"data"), "match calculated CRC32C"),
        (multipart({"name": "n", "md5Hash": "AAAA"}, b"data"), "match calculated MD5"),
        (multipart({}, b"data"), "missing: name"),
    ],
)
def test_a_damaged_upload_stores_nothing(server, bucket, body, cause):
    headers = {"Content-Type": "multipart/related; boundary===B=="}
    assert cause in refusal(server.call, "POST", bucket.uploads, body, headers).message
    assert bucket.names() == []


def test_gzip_and_chunked_transport(bucket):
    packed = gzip.compress(LARGE)
    bucket.put("n", iter([packed[:10], packed[10:]]), headers={"Content-Encoding": "gzip"})
    assert bucket.read("n") == LARGE
    error = refusal(bucket.put, "cut", packed[:-20], headers={"Content-Encoding": "gzip"})
    assert "not valid gzip" in error.message


@pytest.mark.parametrize("prefix", ["", "/resumable"])
def test_resumable(server, bucket, prefix):
    location = begin(bucket, prefix=prefix)

    def send(content_range, data=b""):
        status, headers, _ = server.request("PUT", location, data, {"Content-Range": content_range})
        return status, headers["Range"]

    assert send("bytes */*") == (308, None)
    assert send("bytes 0-3/*", b"0123") == (308, "bytes=0-3")
    assert send("bytes 2-5/*", b"2345") == (308, "bytes=0-5")
    assert send("bytes 8-9/10", b"89") == (400, None)
    assert send("bytes 6-9/10", b"67") == (400, None)
    assert bucket.names() == []
    assert send("bytes 6-9/10", b"6789") == (200, None)
    assert send("bytes */10") == (200, None)
    assert bucket.read("n") == b"0123456789"


@pytest.mark.parametrize(
    ("headers", "data"),
    [
        ({}, b"all"),
        ({"Content-Range": "bytes 0-*/*"}, b"all"),
        ({"Content-Range": "bytes */0"}, b""),
    ],
)
def test_resumable_in_one_request(server, bucket, headers, data):
    server.call("PUT", begin(bucket), data, headers)
    assert bucket.read("n") == data


@pytest.mark.parametrize(
    ("length", "requests"),
    [
        (None, [("0-3/8", b"0123", 308), (None, b"", 308)]),
        (None, [("0-3/*", b"0123", 308), (None, b"", 400)]),
        (None, [("0-3/8", b"0123", 308), ("*/4", b"", 400)]),
        (None, [("0-3/8", [b"0123xx"], 400), ("0-3/8", [b"01"], 400), ("0-3/8", b"0123", 308)]),
        ("8", [(None, b"0123", 308)]),
        ("8", [("0-3/4", b"0123", 400), (None, b"x" * 9, 400), ("0-3/*", b"0123", 308)]),
    ],
)
def test_a_resumable_upload_is_held_to_its_stated_sizes(server, bucket, length, requests):
    location = begin(bucket, headers={"X-Upload-Content-Length": length} if length else None)
    for span, data, status in [*requests, ("4-7/8", b"4567", 200)]:
        body = iter(data) if isinstance(data, list) else data
        headers = {"Content-Range": f"bytes {span}"} if span else {}
        assert server.request("PUT", location, body, headers)[0] == status
    assert bucket.read("n") == b"01234567"


def test_a_cancelled_upload_is_forgotten(server, bucket):
    location = begin(bucket)
    assert server.request("DELETE", location)[0] == 499
    assert server.request("PUT", location, b"late")[0] == 404
