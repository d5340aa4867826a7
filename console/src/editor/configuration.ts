// Turns a query tab into a job.
import { parseTableName } from "../api/bigquery";
import type { QueryConfiguration } from "../api/resources";
import type { QueryTab } from "../state/tabs";
import type { Problem } from "../ui/code_editor";

function variablesOf(text: string): Record<string, string> {
  const pair = (line: string): [string, string] => {
    const [, name, value] = /^\s*(\w+)\s*=(.*)$/.exec(line) ?? [];
    if (name === undefined || value === undefined)
      throw new Error(`Write a variable as name=value, not “${line}”.`);
    return [name, value.trim()];
  };
  return Object.fromEntries(
    text
      .split("\n")
      .filter((line) => line.trim())
      .map(pair),
  );
}

export function configurationOf(tab: QueryTab, sql: string, project: string): QueryConfiguration {
  const isLegacy = tab.dialect === "legacy";
  return {
    query: sql,
    useLegacySql: isLegacy,
    useQueryCache: tab.useQueryCache,
    dremlinProfile: true,
    ...(isLegacy && tab.udf.trim() && { userDefinedFunctionResources: [{ inlineCode: tab.udf }] }),
    ...(tab.dialect === "fugue" && {
      dremlinDialect: "fugue",
      dremlinVariables: variablesOf(tab.variables),
    }),
    ...(tab.destination.trim() && {
      destinationTable: parseTableName(tab.destination, project),
      writeDisposition: tab.writeDisposition,
      allowLargeResults: tab.allowLargeResults,
    }),
  };
}

/** Where an error says that it is: "at [3:14]", or in legacy SQL "line 3, column 14" or "3.14 - ". */
export function problemOf(message?: string): Problem | undefined {
  const place = /\[(\d+):(\d+)\]|line (\d+), column (\d+)|^(\d+)\.(\d+) - /.exec(message ?? "");
  const [line, column] = place?.slice(1).filter(Boolean).map(Number) ?? [];
  return message && line ? { message, line, column } : undefined;
}
