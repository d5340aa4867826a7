// Completes tables and routines from the catalog, the columns of the tables that the query names,
// built-in functions and keywords.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { listFunctions, type Dialect } from "../api/dremlin";
import type { Field, TableReference } from "../api/resources";
import { typeText } from "../results/rows";
import { columnsOf, datasets, sqlName } from "../state/catalog";
import { project } from "../state/settings";
import { words } from "../ui/format";
import { KEYWORDS } from "../ui/languages";

const keywords = KEYWORDS.map((word) => ({ label: word.toUpperCase() }));
let builtins: Completion[] | undefined;

async function functionOptions(): Promise<Completion[]> {
  builtins ??= (await listFunctions()).flatMap(({ name, aliases, summary, signatures }) =>
    [name, ...aliases].map((label) => ({
      label,
      detail: "function",
      info: [summary, "", ...signatures.slice(0, 8)].join("\n"),
      boost: -1,
    })),
  );
  return builtins;
}

const allTables = () => (datasets.value ?? []).flatMap((dataset) => dataset.tables);

function tableOptions(dialect: Dialect, isQuoted: boolean): Completion[] {
  return allTables().map(({ tableReference: it, type }) => {
    const prefix =
      it.projectId === project.value ? "" : it.projectId + (dialect === "legacy" ? ":" : ".");
    const label = `${prefix}${it.datasetId}.${it.tableId}`;
    const quoted = dialect === "legacy" ? `[${label}]` : sqlName(it, it.tableId);
    return { label, apply: isQuoted ? label : quoted, detail: words(type).toLowerCase() };
  });
}

const routineOptions = (): Completion[] =>
  (datasets.value ?? []).flatMap((dataset) =>
    dataset.routines.map((it) => ({
      label: sqlName(dataset, it.routineReference.routineId),
      detail: "routine",
    })),
  );

async function columnsInUse(sql: string): Promise<Field[]> {
  const isNamed = (it: TableReference) => sql.includes(`${it.datasetId}.${it.tableId}`);
  const named = allTables()
    .map((table) => table.tableReference)
    .filter(isNamed);
  return (await Promise.all(named.map(columnsOf))).flat();
}

const withNested = (fields: Field[]): Field[] =>
  fields.flatMap((it) => [it, ...withNested(it.fields ?? [])]);
const columnOption = (field: Field): Completion => ({
  label: field.name,
  detail: typeText(field),
  info: field.description,
  boost: 2,
});

export async function complete(
  context: CompletionContext,
  dialect: Dialect,
): Promise<CompletionResult | null> {
  if (/Comment|String/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name))
    return null;
  const before = context.state.sliceDoc(Math.max(context.pos - 300, 0), context.pos);

  const [, quote, path] =
    /\b(?:from|join|into|update|table|merge)\s+([`[]?)([\w.:-]*)$/i.exec(before) ?? [];
  if (path !== undefined) {
    return {
      from: context.pos - path.length,
      options: tableOptions(dialect, quote !== ""),
      validFor: /^[\w.:-]*$/,
    };
  }

  const [, qualifier, word = ""] = /(?:([a-z_]\w*)\.)?(\w*)$/i.exec(before) ?? [];
  if (/^\d/.test(word) || (!word && !qualifier && !context.explicit)) return null;
  const columns = await columnsInUse(context.state.doc.toString());
  const functions = dialect === "legacy" ? [] : [...(await functionOptions()), ...routineOptions()];
  const from = context.pos - word.length;
  if (!qualifier)
    return {
      from,
      options: [...columns.map(columnOption), ...functions, ...keywords],
      validFor: /^\w*$/,
    };

  const prefix = `${qualifier.toLowerCase()}.`;
  const members = functions
    .filter((it) => it.label.toLowerCase().startsWith(prefix))
    .map((it) => ({ ...it, label: it.label.slice(prefix.length) }));
  const record = withNested(columns).find((it) => it.name === qualifier)?.fields;
  return {
    from,
    options: members.length > 0 ? members : (record ?? columns).map(columnOption),
    validFor: /^\w*$/,
  };
}
