// What the warehouse holds, for the explorer and for completion.
import { batch, signal } from "@preact/signals";
import {
  getTable,
  listDatasets,
  listProjects,
  listRoutines,
  listTables,
  tableName,
} from "../api/bigquery";
import { listSavedQueries, type SavedQuery } from "../api/dremlin";
import type { DatasetReference, Field, Routine, Table, TableReference } from "../api/resources";
import { listBuckets } from "../api/storage";
import { project } from "./settings";

export interface Dataset extends DatasetReference {
  tables: Table[];
  routines: Routine[];
}

/** Undefined until the first answer. */
export const datasets = signal<Dataset[]>();
export const buckets = signal<string[]>([]);
export const savedQueries = signal<SavedQuery[]>([]);

const schemas = new Map<string, Promise<Field[]>>();
let latestRefresh = 0;

async function readDatasets(projectId: string): Promise<Dataset[]> {
  const read = async (dataset: DatasetReference) => {
    const [tables, routines] = await Promise.all([listTables(dataset), listRoutines(dataset)]);
    return { ...dataset, tables, routines };
  };
  return Promise.all((await listDatasets(projectId)).map((it) => read(it.datasetReference)));
}

export async function refreshCatalog() {
  const refresh = ++latestRefresh;
  const projects = new Set([project.peek(), ...(await listProjects()).map((it) => it.id)]);
  const [found, foundBuckets, saved] = await Promise.all([
    Promise.all([...projects].map(readDatasets)),
    listBuckets(project.peek()),
    listSavedQueries(),
  ]);
  if (refresh !== latestRefresh) return;
  schemas.clear();
  batch(() => {
    datasets.value = found.flat();
    buckets.value = foundBuckets.map((it) => it.name);
    savedQueries.value = saved;
  });
}

/** Empty if the table cannot be read. */
export function columnsOf(table: TableReference): Promise<Field[]> {
  const key = tableName(table);
  const columns =
    schemas.get(key) ??
    getTable(table).then(
      (it) => it.schema?.fields ?? [],
      () => [],
    );
  schemas.set(key, columns);
  return columns;
}

/** The shortest name by which GoogleSQL in the current project finds a table or a routine. */
export function sqlName(dataset: DatasetReference, id: string): string {
  const path = [
    ...(dataset.projectId === project.value ? [] : [dataset.projectId]),
    dataset.datasetId,
    id,
  ];
  return path.every((part) => /^[a-z_]\w*$/i.test(part)) ? path.join(".") : `\`${path.join(".")}\``;
}
