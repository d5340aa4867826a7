// Loads, streams, queries and extracts with Google's Node clients.
import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { BigQuery } from "@google-cloud/bigquery";
import { Storage } from "@google-cloud/storage";

const bigquery = new BigQuery();
const [bucket] = await new Storage().createBucket("files");
const [dataset] = await bigquery.createDataset("d");
const [table] = await dataset.createTable("orders", {
  schema: "id:INTEGER,city:STRING,placed_at:TIMESTAMP",
});

await bucket.file("a.csv").save("1,Oslo,2026-01-31 08:00:00.25\n");
await table.load(bucket.file("a.csv"));
const upload = table.createWriteStream("json");
const loaded = new Promise((resolve) => upload.on("complete", resolve));
await pipeline(Readable.from(['{"id": 2, "city": "Lima"}\n']), upload);
await loaded;
await table.insert({ id: 3, city: "Kyiv", placed_at: new Date(0) });
await assert.rejects(table.insert({ id: "x" }), { name: "PartialFailureError" });

const [rows] = await bigquery.query({
  query: `SELECT id, placed_at, STRUCT(@day AS day, [@point.x] AS xs) AS extra
          FROM d.orders WHERE city IN UNNEST(@cities) ORDER BY id`,
  params: { cities: ["Oslo", "Kyiv"], day: BigQuery.date("2026-02-01"), point: { x: 1.5 } },
});
assert.deepEqual(
  rows.map((row) => [row.id, row.placed_at.value, row.extra.day.value, row.extra.xs]),
  [
    [1, "2026-01-31T08:00:00.250Z", "2026-02-01", [1.5]],
    [3, "1970-01-01T00:00:00.000Z", "2026-02-01", [1.5]],
  ],
);

const streamed = bigquery.createQueryStream({ query: "SELECT id FROM d.orders ORDER BY id" });
assert.deepEqual(await streamed.toArray(), [{ id: 1 }, { id: 2 }, { id: 3 }]);
await assert.rejects(bigquery.query("SELECT nope"), /Unrecognized name: nope/);

await table.copy(dataset.table("copy"));
const [job] = await bigquery.createQueryJob("DELETE d.copy WHERE id != 2");
await job.getQueryResults();
assert.equal((await job.getMetadata())[0].statistics.query.numDmlAffectedRows, "2");
await dataset.table("copy").extract(bucket.file("out.csv"));
assert.equal(String(await bucket.file("out.csv").download()), "id,city,placed_at\n2,Lima,\n");

await dataset.delete({ force: true });
assert.deepEqual(await dataset.exists(), [false]);
