import { Rows3, SquarePen } from "lucide-preact";
import { useState } from "preact/hooks";
import { awaitJob, getTable, insertJob, tableName } from "../api/bigquery";
import type { Field, Table, TableReference } from "../api/resources";
import { Grid } from "../results/grid";
import { rowsOfJob, rowsOfTable } from "../results/rows";
import { sqlName } from "../state/catalog";
import { project } from "../state/settings";
import { openQuery } from "../state/tabs";
import { CodeEditor } from "../ui/code_editor";
import { Button, TabBar } from "../ui/controls";
import { bytes, count, counted, time, words } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { DataTable, Empty, Facts, Loaded } from "../ui/panels";
import { ResourceHeader } from "./resource_header";

const VIEWS = ["Schema", "Details", "Preview"] as const;
const PREVIEW_ROWS = 1000;

const isStored = (table: Table) => ["TABLE", "SNAPSHOT"].includes(table.type);

/** Only legacy SQL can read a view that is written in it. */
function selectAll({ tableReference: it, view }: Table) {
  const isLegacy = view?.useLegacySql === true;
  const name = isLegacy
    ? `[${it.projectId}:${it.datasetId}.${it.tableId}]`
    : sqlName(it, it.tableId);
  return {
    sql: `SELECT *\nFROM ${name}\nLIMIT ${PREVIEW_ROWS}`,
    dialect: isLegacy ? "legacy" : "googlesql",
  } as const;
}

function FieldRows({ fields, depth }: { fields: Field[]; depth: number }) {
  return fields.map((field) => [
    <tr key={field.name}>
      <td style={{ paddingLeft: `${20 + 20 * depth}px` }}>
        <code>{field.name}</code>
      </td>
      <td>
        <span class="type">{field.type}</span>
      </td>
      <td class={field.mode && field.mode !== "NULLABLE" ? "" : "muted"}>
        {words(field.mode ?? "NULLABLE")}
      </td>
      <td class="prose">{field.description}</td>
    </tr>,
    <FieldRows key={`${field.name}.`} fields={field.fields ?? []} depth={depth + 1} />,
  ]);
}

function Details({ table }: { table: Table }) {
  const { timePartitioning: byTime, externalDataConfiguration: external } = table;
  const definition = (table.view ?? table.materializedView)?.query;
  return (
    <div class="scroll padded">
      <Facts
        of={{
          Name: tableName(table.tableReference),
          Rows: isStored(table) && count(table.numRows ?? 0),
          Size: isStored(table) && bytes(table.numBytes ?? 0),
          Created: time(table.creationTime),
          Changed: time(table.lastModifiedTime),
          Expires: time(table.expirationTime),
          Location: table.location,
          "Partitioned by": byTime
            ? `${byTime.field ?? "ingestion time"}, by ${byTime.type.toLowerCase()}`
            : table.rangePartitioning?.field,
          "Partition filter": table.requirePartitionFilter && "Required",
          "Clustered by": table.clustering?.fields.join(", "),
          Format: external?.sourceFormat,
          Files: external?.sourceUris.join("\n"),
          Labels: Object.entries(table.labels ?? {})
            .map((label) => label.join(": "))
            .join("\n"),
        }}
      />
      {definition && <CodeEditor label="Definition" language="sql" value={definition} />}
    </div>
  );
}

/** Views and external tables have no rows of their own to list, so a query reads them. */
async function previewOf(table: Table) {
  if (isStored(table)) return rowsOfTable(table);
  const { sql, dialect } = selectAll(table);
  const job = await awaitJob(
    await insertJob(project.value, { query: { query: sql, useLegacySql: dialect === "legacy" } }),
  );
  return rowsOfJob(job.jobReference);
}

function Preview({ table }: { table: Table }) {
  const rows = useLoad(table.tableReference, () => previewOf(table));
  return (
    <Loaded from={rows}>
      {(source) =>
        source.total > 0 ? (
          <Grid source={source} />
        ) : (
          <Empty icon={Rows3} title="No rows">
            <p>Drop a file on this window, or run an INSERT, to add some.</p>
          </Empty>
        )
      }
    </Loaded>
  );
}

export function TablePage({ reference }: { reference: TableReference }) {
  const [view, setView] = useState<(typeof VIEWS)[number]>("Schema");
  const loading = useLoad(reference, () => getTable(reference));
  const page = (table: Table) => (
    <>
      <ResourceHeader
        parent={reference}
        name={reference.tableId}
        kind={words(table.type)}
        description={table.description}
      >
        <Button icon={SquarePen} label="Query" onClick={() => openQuery(selectAll(table))} />
      </ResourceHeader>
      <TabBar names={VIEWS} value={view} onChange={setView}>
        <span class="summary">
          {isStored(table) &&
            `${counted(table.numRows ?? 0, "row")} · ${bytes(table.numBytes ?? 0)}`}
          {!isStored(table) &&
            view === "Preview" &&
            `At most the first ${count(PREVIEW_ROWS)} rows`}
        </span>
      </TabBar>
      {view === "Schema" && (
        <div class="scroll">
          <DataTable columns={["Field", "Type", "Mode", "Description"]}>
            <FieldRows fields={table.schema?.fields ?? []} depth={0} />
          </DataTable>
        </div>
      )}
      {view === "Details" && <Details table={table} />}
      {view === "Preview" && <Preview table={table} />}
    </>
  );
  return <Loaded from={loading}>{page}</Loaded>;
}
