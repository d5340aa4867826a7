// Calls of BigQuery's REST API.
import { call, ensure, listAll, url } from "./http";
import type {
  DatasetReference,
  Job,
  JobReference,
  Routine,
  RoutineReference,
  Row,
  Schema,
  Table,
  TableReference,
} from "./resources";

const ROOT = "/bigquery/v2/projects";
const projectUrl = (project: string) => ROOT + url`/${project}`;
const datasetUrl = (it: DatasetReference) =>
  projectUrl(it.projectId) + url`/datasets/${it.datasetId}`;
const tableUrl = (it: TableReference) => datasetUrl(it) + url`/tables/${it.tableId}`;
const jobUrl = (it: JobReference) => projectUrl(it.projectId) + url`/jobs/${it.jobId}`;

export const listProjects = () => listAll<{ id: string }>(ROOT, "projects");

export const listDatasets = (project: string) =>
  listAll<{ datasetReference: DatasetReference }>(`${projectUrl(project)}/datasets`, "datasets");
export const ensureDataset = ({ projectId, datasetId }: DatasetReference) =>
  ensure(`${projectUrl(projectId)}/datasets`, { datasetReference: { projectId, datasetId } });

export const listTables = (dataset: DatasetReference) =>
  listAll<Table>(`${datasetUrl(dataset)}/tables`, "tables");
export const getTable = (table: TableReference) => call<Table>("GET", tableUrl(table));
export const insertTable = (tableReference: TableReference, members: object) =>
  call<Table>("POST", `${datasetUrl(tableReference)}/tables`, { tableReference, ...members });

export const listRoutines = (dataset: DatasetReference) =>
  listAll<Routine>(`${datasetUrl(dataset)}/routines`, "routines");
export const getRoutine = (it: RoutineReference) =>
  call<Routine>("GET", datasetUrl(it) + url`/routines/${it.routineId}`);

export const insertJob = (project: string, configuration: object) =>
  call<Job>("POST", `${projectUrl(project)}/jobs`, { configuration });
export const getJob = (job: JobReference) => call<Job>("GET", jobUrl(job));
export const cancelJob = (job: JobReference) => call("POST", `${jobUrl(job)}/cancel`);

/** The latest jobs, newest first. */
export async function listJobs(project: string, count: number): Promise<Job[]> {
  const target = projectUrl(project) + url`/jobs?projection=full&maxResults=${count}`;
  return (await call<{ jobs?: Job[] }>("GET", target)).jobs ?? [];
}

/** The jobs of a script's statements, in the order that they ran. */
export async function listChildJobs({ projectId, jobId }: JobReference): Promise<Job[]> {
  const target = projectUrl(projectId) + url`/jobs?projection=full&parentJobId=${jobId}`;
  return (await listAll<Job>(target, "jobs")).reverse();
}

/** Returns the job once it is done, whether or not it failed. */
export async function awaitJob(job: Job): Promise<Job> {
  for (let pause = 50; job.status.state !== "DONE"; pause = Math.min(2 * pause, 500)) {
    await new Promise((resume) => setTimeout(resume, pause));
    job = await getJob(job.jobReference);
  }
  return job;
}

export interface RowPage {
  schema?: Schema;
  totalRows?: string;
  rows?: Row[];
}

const range = (start: number, count: number) =>
  url`?formatOptions.useInt64Timestamp=true&startIndex=${start}&maxResults=${count}`;

export const getQueryResults = (job: JobReference, start: number, count: number) =>
  call<RowPage>(
    "GET",
    projectUrl(job.projectId) + url`/queries/${job.jobId}` + range(start, count),
  );
export const listTableData = (table: TableReference, start: number, count: number) =>
  call<RowPage>("GET", `${tableUrl(table)}/data${range(start, count)}`);

export const tableName = (it: TableReference) => `${it.projectId}.${it.datasetId}.${it.tableId}`;

/** Reads [PROJECT.]DATASET.TABLE, or PROJECT:DATASET.TABLE. */
export function parseTableName(name: string, project: string): TableReference {
  const [, projectId, datasetId, tableId] =
    /^(?:(.+)[.:])?([^.:]+)\.([^.:]+)$/.exec(name.trim()) ?? [];
  if (!datasetId || !tableId) throw new Error(`Write the table as dataset.table, not “${name}”.`);
  return { projectId: projectId ?? project, datasetId, tableId };
}
