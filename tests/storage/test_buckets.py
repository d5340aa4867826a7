import os

import pytest

from server import Server, refusal

BUCKETS = "/storage/v1/b"


def test_life_of_a_bucket(server):
    resource = {"name": "life", "location": "europe-north1", "labels": {"a": "1", "b": "2"}}
    made = server.call("POST", f"{BUCKETS}/?project=p", resource)
    assert (made["location"], made["locationType"]) == ("EUROPE-NORTH1", "region")
    assert server.call("GET", f"{BUCKETS}/life") == made
    assert server.call("GET", "/b/life") == made
    assert refusal(server.call, "POST", f"{BUCKETS}?project=q", resource).reason == "conflict"

    patched = server.call("PATCH", f"{BUCKETS}/life", {"labels": {"a": None, "c": "3"}})
    assert (patched["labels"], patched["metageneration"]) == ({"b": "2", "c": "3"}, "2")
    stale = refusal(server.call, "PUT", f"{BUCKETS}/life?ifMetagenerationMatch=1", {})
    assert stale.status == 412
    replaced = server.call("PUT", f"{BUCKETS}/life", {})
    assert ("labels" in replaced, replaced["location"]) == (False, "EUROPE-NORTH1")

    server.call("DELETE", f"{BUCKETS}/life")
    assert refusal(server.call, "GET", f"{BUCKETS}/life").status == 404


def test_only_an_empty_bucket_can_be_deleted(server, bucket):
    bucket.put("a/b/c")
    assert refusal(server.call, "DELETE", bucket.path).status == 409
    server.call("DELETE", bucket.object("a/b/c"))
    assert server.request("DELETE", bucket.path)[0] == 204


@pytest.mark.parametrize("name", ["ab", "Upper", "a/b/c", "...", "a..b", "-ab", "x" * 64, "google"])
def test_bad_names_are_refused(server, name):
    assert refusal(server.call, "POST", f"{BUCKETS}?project=p", {"name": name}).reason == "invalid"


def test_protections_that_are_not_enforced_are_refused(server, bucket):
    error = refusal(server.call, "PATCH", bucket.path, {"versioning": {"enabled": True}})
    assert error.message == "Dremlin does not support Cloud Storage's versioning.enabled"


def test_lists_go_by_project_and_page(server):
    for name, project in [("page-a", "mine"), ("page-b", "other"), ("page-c", "mine")]:
        server.call("POST", f"{BUCKETS}?project={project}", {"name": name})
    listing = f"{BUCKETS}?project=mine&maxResults=1"
    first = server.call("GET", listing)
    second = server.call("GET", f"{listing}&pageToken={first['nextPageToken']}")
    assert [item["name"] for item in first["items"] + second["items"]] == ["page-a", "page-c"]
    assert "nextPageToken" not in second


def test_a_bucket_is_a_folder_that_survives_a_restart(tmp_path, bucket_on):
    with Server("--data", tmp_path) as server:
        bucket = bucket_on(server)
        stored = bucket.put("x/y.csv", b"1,2", headers={"Content-Type": "text/csv"})
        bucket.put("x//z", b"escaped")
    folder = tmp_path / "buckets" / bucket.name
    assert (folder / "x/y.csv").read_bytes() == b"1,2"
    (folder / "by hand 100%.txt").write_text("hello")

    with Server("--data", tmp_path) as server:
        bucket = bucket_on(server, bucket.name)
        assert bucket.names() == ["by hand 100%.txt", "x//z", "x/y.csv"]
        again = server.call("GET", bucket.object("x/y.csv"))
        assert (again["contentType"], again["generation"]) == ("text/csv", stored["generation"])

        (folder / "x/y.csv").write_text("hello")
        edited = server.call("GET", bucket.object("x/y.csv"))
        assert edited["generation"] != stored["generation"]
        assert edited["md5Hash"] == "XUFAKrxLKna5cZ2REBfFkg=="


def test_a_mounted_folder_serves_only_what_is_inside_it(tmp_path, bucket_on):
    folder = tmp_path / "mounted"
    folder.mkdir()
    (folder / "in.txt").write_text("in")
    (tmp_path / "out.txt").write_text("out")
    (folder / "inner-link").symlink_to("in.txt")
    (folder / "outer-link").symlink_to(tmp_path / "out.txt")
    (folder / "up").symlink_to(tmp_path)
    with Server("--in-memory", "--bucket", f"files={folder}") as server:
        bucket = bucket_on(server, "files")
        assert bucket.names() == ["in.txt", "inner-link"]
        assert bucket.names("prefix=up/") == bucket.names("prefix=../") == []
        assert [bucket.read(name) for name in ["outer-link", "up/out.txt", "../out.txt"]] == [
            404
        ] * 3

        for name in ["new/file", "outer-link", "up/out.txt", "../out.txt"]:
            bucket.put(name, b"new")
            assert bucket.read(name) == b"new"
    assert (tmp_path / "out.txt").read_text() == "out"
    assert sorted(os.listdir(folder)) == ["in.txt", "inner-link", "new", "outer-link", "up"]


def test_a_name_with_two_files_is_one_object(tmp_path, bucket_on):
    (tmp_path / "v1").write_text("v1")
    (tmp_path / "latest").symlink_to("v1")
    with Server("--in-memory", "--bucket", f"files={tmp_path}") as server:
        bucket = bucket_on(server, "files")
        for name in ["latest", "v1", "a", "a/b", "a/c"]:
            bucket.put(name, name.encode())
        server.call("DELETE", bucket.object("a"))
        (tmp_path / "a").mkdir()
        for name in ["a/b", "a/c"]:
            (tmp_path / name).write_text("by hand")
            os.utime(tmp_path / name, (4e9, 4e9))
        assert (bucket.read("latest"), bucket.read("a/b")) == (b"latest", b"by hand")
        bucket.put("a/c", b"new")
        assert (tmp_path / "a/c").read_text() == "new"
        for name in ["latest", "a/b", "a/c"]:
            server.call("DELETE", bucket.object(name))
        assert bucket.names() == ["v1"]


def test_a_file_moved_over_its_like_gets_its_own_checksums(tmp_path, bucket_on):
    path, other = tmp_path / "n", tmp_path / "other"
    with Server("--in-memory", "--bucket", f"files={tmp_path}") as server:
        bucket = bucket_on(server, "files")
        bucket.put("n", b"old")
        md5 = bucket.put("other", b"new")["md5Hash"]
        os.utime(other, ns=(0, path.stat().st_mtime_ns))
        other.rename(path)
        assert server.call("GET", bucket.object("n"))["md5Hash"] == md5
