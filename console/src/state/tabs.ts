// The studio's open tabs.
import { batch } from "@preact/signals";
import type { QueryText } from "../api/dremlin";
import type { JobReference, RoutineReference, TableReference } from "../api/resources";
import { persisted } from "./persisted";
import { showScreen } from "./settings";

export interface QueryOptions {
  destination: string;
  writeDisposition: string;
  allowLargeResults: boolean;
  useQueryCache: boolean;
}

interface Titled {
  id: string;
  title: string;
}

export interface QueryTab extends Titled, QueryText, QueryOptions {
  kind: "query";
  /** The name of the saved query that it shows. */
  savedAs?: string;
  /** The latest run. */
  job?: JobReference;
}

export type Tab =
  | QueryTab
  | (Titled & { kind: "table"; table: TableReference })
  | (Titled & { kind: "routine"; routine: RoutineReference })
  | (Titled & { kind: "bucket"; bucket: string });

export const tabs = persisted<Tab[]>("tabs", []);
export const activeTabId = persisted("activeTab", "");
const closed: Tab[] = [];

function open(tab: Tab) {
  batch(() => {
    if (!tabs.value.some((it) => it.id === tab.id)) tabs.value = [...tabs.value, tab];
    activeTabId.value = tab.id;
    showScreen("Studio");
  });
}

function unusedTitle(): string {
  let number = 1;
  while (tabs.value.some((tab) => tab.title === `Query ${number}`)) ++number;
  return `Query ${number}`;
}

/** If a tab with the given id is open, it is shown as it is. */
export function openQuery(query: Partial<QueryTab> = {}) {
  open({
    kind: "query",
    id: crypto.getRandomValues(new Uint32Array(2)).join("-"),
    title: unusedTitle(),
    sql: "",
    dialect: "googlesql",
    udf: "",
    variables: "",
    destination: "",
    writeDisposition: "WRITE_EMPTY",
    allowLargeResults: false,
    useQueryCache: true,
    ...query,
  });
}

export const openSavedQuery = ({ name, ...text }: QueryText & { name: string }) => {
  const shown = tabs.value.find((tab) => tab.kind === "query" && tab.savedAs === name);
  openQuery({ ...text, title: name, savedAs: name, ...(shown && { id: shown.id }) });
};

export const idOf = (it: TableReference | RoutineReference) =>
  JSON.stringify([
    it.projectId,
    it.datasetId,
    ...("tableId" in it ? [it.tableId] : ["", it.routineId]),
  ]);

export const openTable = (table: TableReference) =>
  open({ kind: "table", id: idOf(table), title: table.tableId, table });
export const openRoutine = (routine: RoutineReference) =>
  open({ kind: "routine", id: idOf(routine), title: routine.routineId, routine });
export const openBucket = (bucket: string) =>
  open({ kind: "bucket", id: `gs://${bucket}`, title: bucket, bucket });

export function changeQuery(id: string, change: Partial<QueryTab>) {
  tabs.value = tabs.value.map((tab) =>
    tab.id === id && tab.kind === "query" ? { ...tab, ...change } : tab,
  );
}

export function closeTab(id: string) {
  const index = tabs.value.findIndex((tab) => tab.id === id);
  if (index < 0) return;
  closed.push(...tabs.value.slice(index, index + 1));
  tabs.value = tabs.value.toSpliced(index, 1);
  if (activeTabId.value === id)
    activeTabId.value = (tabs.value[index] ?? tabs.value.at(-1))?.id ?? "";
}

export function reopenTab() {
  const tab = closed.pop();
  if (tab) open(tab);
}
