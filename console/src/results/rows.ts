// Rows that are read a range at a time, and their values as text.
import { getQueryResults, listTableData, type RowPage } from "../api/bigquery";
import type { Cell, Field, JobReference, Row, Table } from "../api/resources";

export interface RowSource {
  fields: Field[];
  total: number;
  read: (start: number, count: number) => Promise<Row[]>;
}

/** Rows are fetched in blocks of this many, and a source keeps its first. */
export const BLOCK_ROWS = 200;

async function open(
  getPage: (start: number, count: number) => Promise<RowPage>,
  fields?: Field[],
): Promise<RowSource> {
  const first = await getPage(0, BLOCK_ROWS);
  const total = Number(first.totalRows ?? 0);
  // The server shortens a page of large rows.
  async function read(start: number, count: number) {
    let rows = first.rows?.slice(start, start + count) ?? [];
    while (rows.length < Math.min(count, total - start)) {
      const page = await getPage(start + rows.length, count - rows.length);
      if (!page.rows?.length) break;
      rows = rows.concat(page.rows);
    }
    return rows;
  }
  return { fields: fields ?? first.schema?.fields ?? [], total, read };
}

export const rowsOfJob = (job: JobReference) =>
  open((start, count) => getQueryResults(job, start, count));
export const rowsOfTable = (table: Table) =>
  open((start, count) => listTableData(table.tableReference, start, count), table.schema?.fields);

export const isNumber = (field: Field) =>
  field.mode !== "REPEATED" && ["INTEGER", "FLOAT", "NUMERIC", "BIGNUMERIC"].includes(field.type);
export const typeText = (field: Field) => field.type + (field.mode === "REPEATED" ? "[]" : "");

function timestampText(text: string): string {
  const micros = ((BigInt(text) % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const seconds = new Date(Number((BigInt(text) - micros) / 1000n)).toISOString().slice(0, 19);
  const fraction = micros === 0n ? "" : `.${String(micros).padStart(6, "0")}`;
  return `${seconds.replace("T", " ")}${fraction} UTC`;
}

/** Arrays and records are JSON. */
export function cellText(field: Field, cell: Cell): string | null {
  if (cell === null) return null;
  if (typeof cell !== "string") return jsonText(field, cell);
  if (field.type === "TIMESTAMP") return timestampText(cell);
  return field.type === "FLOAT" ? String(Number(cell)) : cell;
}

/** Numbers keep all their digits. With a `margin`, which starts as "\n", members take a line each. */
export function jsonText(field: Field, cell: Cell, margin = ""): string {
  if (cell === null) return "null";
  if (typeof cell === "string") {
    const text = cellText(field, cell) ?? "";
    const isBare =
      ["BOOLEAN", "JSON"].includes(field.type) || (isNumber(field) && isFinite(Number(text)));
    return isBare ? text : JSON.stringify(text);
  }
  const inner = margin && `${margin}  `;
  const enclose = (opening: string, members: string[], closing: string) =>
    members.length === 0
      ? opening + closing
      : opening + inner + members.join(`,${inner || " "}`) + margin + closing;
  if (Array.isArray(cell)) {
    return enclose(
      "[",
      cell.map(({ v }) => jsonText({ ...field, mode: "NULLABLE" }, v, inner)),
      "]",
    );
  }
  const member = (it: Field, index: number) =>
    `${JSON.stringify(it.name)}: ${jsonText(it, cellAt(cell, index), inner)}`;
  return enclose("{", (field.fields ?? []).map(member), "}");
}

export const cellAt = (row: Row, column: number): Cell => row.f[column]?.v ?? null;
