// What the console says of any job.
import { tableName } from "../api/bigquery";
import type { Job, TableReference } from "../api/resources";
import { openQuery } from "../state/tabs";
import { bytes, count, elapsed, time, words } from "../ui/format";
import { Facts } from "../ui/panels";

export function stateOf({ status }: Job): string {
  if (status.state !== "DONE") return "RUNNING";
  if (!status.errorResult) return "SUCCEEDED";
  return status.errorResult.reason === "stopped" ? "CANCELLED" : "FAILED";
}

/** The table that it writes, unless that is a query's hidden one. */
export function destinationOf({ configuration }: Job): TableReference | undefined {
  const table = (configuration.query ?? configuration.load ?? configuration.copy)?.destinationTable;
  return table?.datasetId.startsWith("_") ? undefined : table;
}

export const kindOf = (job: Job) =>
  words(job.statistics.query?.statementType ?? job.configuration.jobType);

/** Its SQL on one line, without opening comments, or else the table that it is about. */
export function textOf(job: Job): string {
  const table = destinationOf(job) ?? job.configuration.extract?.sourceTable;
  const sql = job.configuration.query?.query.replace(/^(\s*(--|#).*\n)+/, "");
  return sql?.replace(/\s+/g, " ").trim().slice(0, 400) ?? (table ? tableName(table) : "");
}

export const bytesOf = ({ statistics }: Job) =>
  statistics.totalBytesProcessed ?? statistics.load?.inputFileBytes;

/** Opens a query job's text and its results. */
export function openJob({ configuration: { query }, jobReference }: Job) {
  if (!query) return;
  const sqlDialect = query.useLegacySql === false ? "googlesql" : "legacy";
  openQuery({
    id: `job ${jobReference.jobId}`,
    sql: query.query,
    dialect: query.dremlinDialect === "fugue" ? "fugue" : sqlDialect,
    udf: query.userDefinedFunctionResources?.map((it) => it.inlineCode).join("\n") ?? "",
    variables: Object.entries(query.dremlinVariables ?? {})
      .map((it) => it.join("="))
      .join("\n"),
    job: jobReference,
  });
}

export function JobFacts({ job }: { job: Job }) {
  const { creationTime, endTime, query, load } = job.statistics;
  const destination = destinationOf(job);
  const read = bytesOf(job);
  return (
    <Facts
      of={{
        Job: job.jobReference.jobId,
        Kind: kindOf(job),
        Started: time(creationTime),
        Took: elapsed(creationTime, endTime),
        Read: read && bytes(read),
        Billed: query?.totalBytesBilled && bytes(query.totalBytesBilled),
        "Rows loaded": load?.outputRows && count(load.outputRows),
        "Rows changed": query?.numDmlAffectedRows && count(query.numDmlAffectedRows),
        Tables: query?.referencedTables?.map(tableName).join("\n"),
        Destination: destination && tableName(destination),
      }}
    />
  );
}
