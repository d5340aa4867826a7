import gzip
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from server import refusal


def test_resource(server, bucket):
    stored = bucket.put("a b/é.txt", b"123456789", headers={"Content-Type": "text/plain"})
    assert stored["crc32c"] == "4waSgw=="
    assert stored["md5Hash"] == "JfnnlDI7RTiF9RgfG2JNCw=="
    assert (stored["size"], stored["contentType"]) == ("9", "text/plain")
    assert server.call("GET", bucket.object("a b/é.txt")) == stored
    assert server.request("GET", stored["mediaLink"].removeprefix(server.url))[2] == b"123456789"


def test_names_that_a_folder_cannot_hold(server, bucket):
    names = ["a", "a/b", "c/d", "c", "dir/", "/root", "x//y", "../up", "./here", "n" * 1024, "q\0"]
    for name in names:
        bucket.put(name, name.encode())
    assert bucket.names() == sorted(names)
    for name in names:
        assert bucket.read(name) == name.encode()
        server.call("DELETE", bucket.object(name))
        assert bucket.read(name) == 404
    assert bucket.names() == []


@pytest.mark.parametrize("name", ["..", ".", "a\nb", "n" * 1025])
def test_names_that_cloud_storage_refuses(bucket, name):
    assert refusal(bucket.put, name).status == 400


@pytest.mark.parametrize(
    ("query", "names", "prefixes"),
    [
        ("delimiter=/", ["a.csv", "z.txt"], ["a/", "b/"]),
        ("delimiter=/&prefix=a/", ["a/", "a/1.csv"], ["a/deep/"]),
        ("delimiter=/&includeTrailingDelimiter=True", ["a.csv", "a/", "z.txt"], ["a/", "b/"]),
        ("delimiter=.&prefix=a/", ["a/"], ["a/1.", "a/deep/2."]),
        ("prefix=a/d", ["a/deep/2.csv"], []),
        ("startOffset=a/1.csv&endOffset=b/3.txt", ["a/1.csv", "a/deep/2.csv"], []),
        ("matchGlob=**/*.csv", ["a.csv", "a/1.csv", "a/deep/2.csv"], []),
        ("matchGlob=" + quote("{a,b}/[!2].???"), ["a/1.csv", "b/3.txt"], []),
    ],
)
def test_list(bucket, query, names, prefixes):
    for name in ["a.csv", "a/", "a/1.csv", "a/deep/2.csv", "b/3.txt", "z.txt"]:
        bucket.put(name)
    assert (bucket.names(query), bucket.list(query).get("prefixes", [])) == (names, prefixes)

    paged, token = [], ""
    while token is not None:
        page = bucket.list(f"{query}&maxResults=1&pageToken={quote(token)}")
        paged += [item["name"] for item in page.get("items", [])] + page.get("prefixes", [])
        token = page.get("nextPageToken")
    assert paged == sorted(names + prefixes)


@pytest.mark.parametrize(
    ("wanted", "status", "content_range", "data"),
    [
        ("2-4", 206, "bytes 2-4/10", b"234"),
        ("7-", 206, "bytes 7-9/10", b"789"),
        ("-2", 206, "bytes 8-9/10", b"89"),
        ("8-99", 206, "bytes 8-9/10", b"89"),
        ("4-2", 200, None, b"0123456789"),
        ("10-", 416, "bytes */10", None),
    ],
)
def test_ranges(server, bucket, wanted, status, content_range, data):
    bucket.put("n", b"0123456789")
    reply = server.request(
        "GET", f"/download{bucket.object('n')}", None, {"Range": f"bytes={wanted}"}
    )
    assert (reply[0], reply[1]["Content-Range"]) == (status, content_range)
    assert data in (None, reply[2])


def test_plain_download(server, bucket):
    bucket.put("dir/page.html", b"<p>", headers={"Content-Type": "text/html"})
    path, host = f"/{bucket.name}/dir/page.html", {"Host": "storage.googleapis.com"}
    _, headers, data = server.request("GET", path, None, host)
    assert (data, headers["Content-Security-Policy"]) == (b"<p>", "sandbox")
    _, headers, data = server.request("HEAD", path, None, host)
    assert (data, headers["Content-Length"]) == (b"", "3")
    link = server.call("GET", bucket.object("dir/page.html"), None, host)["mediaLink"]
    assert link.startswith("https://storage.googleapis.com/download/")


def test_a_gzip_object_is_unpacked_for_a_client_that_cannot(server, bucket):
    packed = gzip.compress(b"text" * 100_000)
    bucket.put("z", packed, "contentEncoding=gzip")
    assert bucket.read("z") == b"text" * 100_000
    path = bucket.object("z") + "?alt=media"
    assert server.request("GET", path, None, {"Accept-Encoding": "gzip"})[2] == packed


def test_a_download_may_inflate_more_than_an_upload(bucket):
    bucket.put("z", gzip.compress(bytes(10**7)) * 40, "contentEncoding=gzip")
    assert len(bucket.read("z")) == 4 * 10**8


def test_compose_does_not_delete_a_source_that_was_written_since(server, bucket):
    bucket.put("large", bytes(4 << 20))
    bucket.put("p", b"old")
    sources = [{"name": "p"}] + [{"name": "large"}] * 31
    body = {"sourceObjects": sources, "deleteSourceObjects": True}
    with ThreadPoolExecutor() as pool:
        pool.submit(server.request, "POST", bucket.object("out") + "/compose", body)
        time.sleep(0.05)
        bucket.put("p", b"new")
    assert bucket.read("p") == b"new" or bucket.read("out").startswith(b"new")


def test_preconditions(server, bucket):
    first = bucket.put("n", b"1", "ifGenerationMatch=0")["generation"]
    assert refusal(bucket.put, "n", b"2", "ifGenerationMatch=0").reason == "conditionNotMet"
    second = bucket.put("n", b"3", f"ifGenerationMatch={first}")["generation"]
    assert int(second) > int(first)
    path = bucket.object("n")
    assert server.request("GET", f"{path}?generation={first}")[0] == 404
    assert server.request("GET", f"{path}?ifGenerationNotMatch={second}")[0] == 304
    assert server.request("DELETE", f"{path}?ifGenerationMatch={first}")[0] == 412
    assert server.request("DELETE", f"{path}?generation={first}")[0] == 404
    assert bucket.read("n") == b"3"


def test_one_of_many_racing_creators_wins(server, bucket):
    path = f"{bucket.uploads}?name=n&ifGenerationMatch=0"
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda i: server.request("POST", path, bytes([i]))[0], range(8)))
    assert sorted(statuses) == [200] + [412] * 7
    assert bucket.read("n") == bytes([statuses.index(200)])


def test_patch_merges_and_update_replaces(server, bucket):
    generation, path = bucket.put("n")["generation"], bucket.object("n")
    server.call("PATCH", path, {"metadata": {"a": "1", "b": "2"}, "cacheControl": "no-cache"})
    patched = server.call("PATCH", path, {"metadata": {"a": None, "c": 3}})
    assert (patched["metadata"], patched["cacheControl"]) == ({"b": "2", "c": "3"}, "no-cache")
    assert (patched["generation"], patched["metageneration"]) == (generation, "3")
    updated = server.call("PUT", path, {"contentType": "text/csv"})
    assert not {"metadata", "cacheControl"} & updated.keys()


def test_copy_rewrite_and_move(server, bucket, bucket_on):
    other, source = bucket_on(server), bucket.object("s/1")
    bucket.put("s/1", b"data", headers={"Content-Type": "text/csv"})
    copy = server.call("POST", f"{source}/copyTo/b/{other.name}/o/c%2F1")
    assert (copy["contentType"], other.read("c/1")) == ("text/csv", b"data")
    rewrite = f"{source}/rewriteTo/b/{other.name}/o/r"
    rewritten = server.call("POST", rewrite, {"contentType": "text/plain"})
    assert (rewritten["done"], rewritten["resource"]["contentType"]) == (True, "text/plain")
    assert refusal(server.call, "POST", f"{rewrite}?ifSourceGenerationMatch=1").status == 412
    server.call("POST", f"{source}/moveTo/o/moved")
    assert (bucket.names(), bucket.read("moved")) == (["moved"], b"data")


def test_compose(server, bucket):
    bucket.put("a", b"1234")
    bucket.put("b", b"56789")
    path = bucket.object("a") + "/compose"
    whole = server.call("POST", path, {"sourceObjects": [{"name": "a"}, {"name": "b"}]})
    assert (whole["componentCount"], whole["crc32c"]) == (2, "4waSgw==")
    assert "md5Hash" not in whole
    assert refusal(server.call, "POST", path, {"sourceObjects": [{"name": "b"}] * 33}).status == 400
    assert refusal(server.call, "POST", path, {"sourceObjects": [{"name": "c"}]}).status == 404
    assert bucket.read("a") == b"123456789"
