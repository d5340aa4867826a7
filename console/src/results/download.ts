// Saves rows as a CSV or JSON file.
import type { Field, Row } from "../api/resources";
import { cellAt, cellText, isNumber, jsonText, type RowSource } from "./rows";

const PAGE_ROWS = 50_000;

/** A spreadsheet would run text that starts like a formula, so an apostrophe goes before it. */
function csvText(text: string): string {
  const inert = /^(\s*[=+\-@]|[\t\r])/.test(text) ? `'${text}` : text;
  return inert === "" || /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function csvLine(fields: Field[], row: Row): string {
  const cells = fields.map((field, index) => {
    const text = cellText(field, cellAt(row, index));
    return text === null || isNumber(field) ? text : csvText(text);
  });
  return `${cells.join(",")}\r\n`;
}

async function textOf(source: RowSource, line: (row: Row, index: number) => string): Promise<Blob> {
  const pages: Blob[] = [];
  for (let start = 0; start < source.total; start += PAGE_ROWS) {
    const rows = await source.read(start, PAGE_ROWS);
    pages.push(new Blob([rows.map((row, index) => line(row, start + index)).join("")]));
  }
  return new Blob(pages);
}

export function saveFile(name: string, content: Blob) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function downloadCsv(source: RowSource, name: string) {
  const header = `${source.fields.map((field) => csvText(field.name)).join(",")}\r\n`;
  saveFile(
    `${name}.csv`,
    new Blob([header, await textOf(source, (row) => csvLine(source.fields, row))]),
  );
}

export async function downloadJson(source: RowSource, name: string) {
  const record = { name: "", type: "RECORD", fields: source.fields };
  const rows = await textOf(
    source,
    (row, index) => `${index === 0 ? "" : ","}\n${jsonText(record, row)}`,
  );
  saveFile(`${name}.json`, new Blob(["[", rows, "\n]\n"]));
}
