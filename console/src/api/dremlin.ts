// The calls that Dremlin adds for the console.
import { call, listAll, send, url } from "./http";
import type { Schema } from "./resources";

export type Dialect = "googlesql" | "legacy" | "fugue";

export interface QueryText {
  sql: string;
  dialect: Dialect;
  udf: string;
  /** Of a FugueSQL template: NAME=VALUE on each line. */
  variables: string;
}
export type SavedQuery = QueryText & { name: string };

export interface BuiltinFunction {
  name: string;
  aliases: string[];
  summary: string;
  signatures: string[];
}

export const getWarehouse = () => call<{ isDemo: boolean }>("GET", "/dremlin/v1/warehouse");
export const listFunctions = () => listAll<BuiltinFunction>("/dremlin/v1/functions", "functions");

export const detectSchema = (sourceUri: string, options: object) =>
  call<{ schema: Schema; notes: string[] }>("POST", "/dremlin/v1/schemas:detect", {
    sourceUri,
    ...options,
  });

export const listSavedQueries = () =>
  listAll<SavedQuery>("/dremlin/v1/savedQueries", "savedQueries");
export const putSavedQuery = (name: string, query: QueryText) =>
  send("PUT", url`/dremlin/v1/savedQueries/${name}`, query);
export const deleteSavedQuery = (name: string) =>
  send("DELETE", url`/dremlin/v1/savedQueries/${name}`);
