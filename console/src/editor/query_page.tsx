import {
  Braces,
  CircleAlert,
  CircleCheck,
  History,
  Play,
  Save,
  SlidersHorizontal,
  Square,
  Table2,
} from "lucide-preact";
import { useState } from "preact/hooks";
import { awaitJob, cancelJob, insertJob } from "../api/bigquery";
import type { Job } from "../api/resources";
import { destinationOf, stateOf } from "../jobs/job";
import { Results, useJob } from "../results/results";
import { refreshCatalog } from "../state/catalog";
import { attempt } from "../state/notices";
import { persisted } from "../state/persisted";
import { project } from "../state/settings";
import { changeQuery, type QueryTab } from "../state/tabs";
import { CodeEditor } from "../ui/code_editor";
import { Button, Select } from "../ui/controls";
import { bytes, price } from "../ui/format";
import { useLoad, useShortcuts, type Loading } from "../ui/hooks";
import { Empty, Split } from "../ui/panels";
import { complete } from "./completion";
import { configurationOf, problemOf } from "./configuration";
import { HistoryDialog, OptionsDialog, SaveDialog } from "./dialogs";

const TYPING_PAUSE_MILLIS = 350;
const DIALECTS = [
  ["googlesql", "GoogleSQL"],
  ["legacy", "Legacy SQL"],
  ["fugue", "FugueSQL"],
] as const;
const DIALOGS = { options: OptionsDialog, save: SaveDialog, history: HistoryDialog };

/** The second editor of a dialect that has one. */
const COMPANIONS = {
  googlesql: undefined,
  legacy: {
    label: "UDF editor",
    member: "udf",
    language: "javascript",
    hint: "bigquery.defineFunction(name, inputColumns, outputFields, function (row, emit) { … })",
  },
  fugue: {
    label: "Variables",
    member: "variables",
    language: "text",
    hint: "name=value on each line, for {{name}} in the script",
  },
} as const;

const editorShare = persisted("editorShare", 44);
const sqlShare = persisted("sqlShare", 52);

function Estimate({
  dryRun,
  destination,
}: {
  dryRun: Loading<Job | undefined>;
  destination: string;
}) {
  const { totalBytesProcessed = 0, query } = dryRun.value?.statistics ?? {};
  return (
    <div class="estimate" role="status">
      {dryRun.error && (
        <span class="error-line" title={dryRun.error}>
          <CircleAlert /> {dryRun.error}
        </span>
      )}
      {dryRun.value && (
        <span>
          <CircleCheck /> Reads {bytes(totalBytesProcessed)}, which would cost{" "}
          {price(totalBytesProcessed, query?.referencedTables?.length)} on BigQuery
        </span>
      )}
      {destination && (
        <span class="destination">
          <Table2 /> Writes to {destination}
        </span>
      )}
    </div>
  );
}

async function run(tab: QueryTab, sql: string) {
  if (!sql.trim()) return;
  const started = await insertJob(project.value, {
    query: configurationOf(tab, sql, project.value),
  });
  changeQuery(tab.id, { job: started.jobReference });
  const job = await awaitJob(started);
  if (job.statistics.query?.statementType !== "SELECT" || destinationOf(job))
    await refreshCatalog();
}

async function dryRunOf(tab: QueryTab) {
  if (!tab.sql.trim()) return undefined;
  // Whether the destination may be written is for the run to say.
  const query = configurationOf({ ...tab, destination: "" }, tab.sql, project.value);
  return insertJob(project.value, { dryRun: true, query });
}

export function QueryPage({ tab }: { tab: QueryTab }) {
  const [selection, setSelection] = useState("");
  const [dialog, setDialog] = useState<keyof typeof DIALOGS>();
  const [showsCompanion, showCompanion] = useState(Boolean(tab.udf || tab.variables));
  const dryRun = useLoad(
    [tab.sql, tab.dialect, tab.udf, tab.variables, project.value],
    () => dryRunOf(tab),
    TYPING_PAUSE_MILLIS,
  );
  const job = useJob(tab.job).value;
  const running = job && stateOf(job) === "RUNNING" ? job : undefined;
  const companion = COMPANIONS[tab.dialect];
  const OpenDialog = dialog && DIALOGS[dialog];

  const start = attempt(async () => running ?? run(tab, selection || tab.sql));
  const cancel = attempt(async () => running && cancelJob(running.jobReference));
  useShortcuts({ "Mod+Enter": start, "Mod+Period": cancel, "Mod+KeyS": () => setDialog("save") });

  const editor = (
    <CodeEditor
      label="SQL"
      language="sql"
      value={tab.sql}
      hint="Write a query. Ctrl+Space completes tables, columns and functions."
      problem={problemOf(dryRun.error)}
      complete={(context) => complete(context, tab.dialect)}
      onSelect={(text) => setSelection(text.trim())}
      onChange={(sql) => changeQuery(tab.id, { sql })}
    />
  );

  return (
    <Split direction="column" share={editorShare}>
      <>
        <div class="toolbar">
          {running ? (
            <Button icon={Square} label="Cancel" title="Ctrl+." onClick={cancel} />
          ) : (
            <Button
              look="primary"
              icon={Play}
              label={selection ? "Run selection" : "Run"}
              title="Ctrl+Enter"
              disabled={!tab.sql.trim()}
              onClick={start}
            />
          )}
          <Select
            label="Dialect"
            options={DIALECTS}
            value={tab.dialect}
            onChange={(dialect) => changeQuery(tab.id, { dialect })}
          />
          {companion && (
            <Button
              look="quiet"
              icon={Braces}
              label={companion.label}
              pressed={showsCompanion}
              onClick={() => showCompanion(!showsCompanion)}
            />
          )}
          <Button
            look="quiet"
            icon={SlidersHorizontal}
            label="Options"
            onClick={() => setDialog("options")}
          />
          <span class="spacer" />
          <Button
            look="quiet"
            icon={History}
            label="History"
            onClick={() => setDialog("history")}
          />
          <Button
            look="quiet"
            icon={Save}
            label="Save"
            title="Ctrl+S"
            disabled={!tab.sql.trim()}
            onClick={() => setDialog("save")}
          />
        </div>
        <Split direction="row" share={sqlShare}>
          {editor}
          {companion && showsCompanion && (
            <CodeEditor
              key={companion.member}
              {...companion}
              value={tab[companion.member]}
              onChange={(text) => changeQuery(tab.id, { [companion.member]: text })}
            />
          )}
        </Split>
        <Estimate dryRun={dryRun} destination={tab.destination.trim()} />
        {OpenDialog && <OpenDialog tab={tab} onClose={() => setDialog(undefined)} />}
      </>
      {job ? (
        <Results job={job} name={tab.title} />
      ) : (
        <Empty icon={Table2} title="Results appear here">
          <p>
            Press <kbd>Ctrl</kbd> <kbd>Enter</kbd> to run the query, or the part that you select.
          </p>
        </Empty>
      )}
    </Split>
  );
}
