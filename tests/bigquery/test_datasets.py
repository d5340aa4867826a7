import pytest

from server import refusal


def insert(bq, name, **resource):
    return bq.call("POST", "/datasets", {"datasetReference": {"datasetId": name}} | resource)


def names(page):
    return [entry["datasetReference"]["datasetId"] for entry in page.get("datasets", [])]


def test_a_second_insert_is_a_duplicate(bq):
    error = refusal(insert, bq, "d")
    assert (error.status, error.reason) == (409, "duplicate")


@pytest.mark.parametrize(
    "resource",
    [
        {"datasetReference": {"datasetId": "no-dashes"}},
        {"labels": {"Capital": "x"}},
        {"maxTimeTravelHours": 50},
        {"defaultTableExpirationMs": 5},
        {"description": 7.5, "labels": []},
        {"datasetReference": {}},
    ],
)
def test_a_bad_dataset_is_refused(bq, resource):
    assert refusal(insert, bq, "other", **resource).status == 400
    assert names(bq.call("GET", "/datasets")) == ["d"]


def test_list_pages_filters_and_hides(bq):
    insert(bq, "a", labels={"team": "red"})
    insert(bq, "b", labels={"team": "blue"})
    insert(bq, "_hidden")
    first = bq.call("GET", "/datasets?maxResults=2")
    second = bq.call("GET", f"/datasets?maxResults=2&pageToken={first['nextPageToken']}")
    assert (names(first), names(second), "nextPageToken" in second) == (["a", "b"], ["d"], False)
    assert names(bq.call("GET", "/datasets?filter=labels.team")) == ["a", "b"]
    assert names(bq.call("GET", "/datasets?filter=labels.team:blue")) == ["b"]
    assert "_hidden" in names(bq.call("GET", "/datasets?all=true"))


def test_patch_merges_and_update_replaces(bq):
    insert(bq, "e", description="first", labels={"a": "1", "b": "2"})
    patched = bq.call("PATCH", "/datasets/e", {"labels": {"a": None, "c": "3"}})
    assert (patched["description"], patched["labels"]) == ("first", {"b": "2", "c": "3"})
    replaced = bq.call("PUT", "/datasets/e", {"friendlyName": "E"})
    assert (replaced["friendlyName"], "labels" in replaced) == ("E", False)


def test_a_stale_etag_is_refused(bq):
    etag = {"If-Match": bq.call("GET", "/datasets/d")["etag"]}
    bq.call("PATCH", "/datasets/d", {"description": "one"}, etag)
    assert refusal(bq.call, "PATCH", "/datasets/d", {"description": "two"}, etag).status == 412
    assert bq.call("GET", "/datasets/d")["description"] == "one"


def test_delete_needs_consent_and_can_be_undone(bq):
    bq.query("CREATE TABLE t AS SELECT 4 AS n; CREATE VIEW v AS SELECT n FROM d.t")
    assert refusal(bq.call, "DELETE", "/datasets/d").reason == "resourceInUse"
    bq.call("DELETE", "/datasets/d?deleteContents=true")
    assert refusal(bq.table, "t").status == 404
    bq.call("POST", "/datasets/d:undelete")
    assert bq.rows("SELECT n FROM v") == [["4"]]


def test_new_tables_take_the_default_expirations(bq):
    bq.call("PATCH", "/datasets/d", {"defaultTableExpirationMs": 7_200_000})
    table = bq.create("t", "n INT64")
    lifetime = int(table["expirationTime"]) - int(table["creationTime"])
    assert lifetime == pytest.approx(7_200_000, abs=60_000)
    bq.call("PATCH", "/datasets/d", {"defaultPartitionExpirationMs": 86_400_000})
    table = bq.create("p", "n INT64", timePartitioning={"type": "DAY"})
    assert table["timePartitioning"]["expirationMs"] == "86400000"
    assert "expirationTime" not in table


def test_projects_are_those_with_datasets(bq):
    projects = bq.server.call("GET", "/bigquery/v2/projects?maxResults=100000")["projects"]
    assert bq.id in [project["id"] for project in projects]


def test_routines(bq):
    routine = {
        "routineReference": {"routineId": "twice"},
        "routineType": "SCALAR_FUNCTION",
        "arguments": [{"name": "x", "dataType": {"typeKind": "INT64"}}],
        "definitionBody": "x * 2",
    }
    bq.call("POST", "/datasets/d/routines", routine)
    assert refusal(bq.call, "POST", "/datasets/d/routines", routine).status == 409
    assert bq.rows("SELECT d.twice(4)") == [["8"]]
    path = "/datasets/d/routines/twice"
    assert refusal(bq.call, "PUT", path, routine | {"definitionBody": "y"}).status == 400
    bq.call("PUT", path, routine | {"definitionBody": "x + x + 1"})
    assert bq.rows("SELECT d.twice(4)") == [["9"]]
    assert (
        bq.call("GET", "/datasets/d/routines")["routines"][0]["arguments"] == routine["arguments"]
    )
    bq.call("DELETE", path)
    assert refusal(bq.call, "GET", path).status == 404
