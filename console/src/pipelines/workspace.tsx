import { CalendarClock, FileCode, Play } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { compile, getRun, listFiles, listRuns, startRun, type RunOptions } from "../api/pipelines";
import { persisted } from "../state/persisted";
import { Button, TabBar } from "../ui/controls";
import { counted } from "../ui/format";
import { useLoad, usePolling } from "../ui/hooks";
import { Empty, Loaded, Split, State } from "../ui/panels";
import { ActionGraph } from "./action_graph";
import { saveDraft } from "./drafts";
import { FilePage } from "./file_page";
import { FileTree } from "./file_tree";
import { RunDialog } from "./run_options";
import { Runs } from "./runs";
import { ScheduleDialog, Schedules } from "./schedules";

const VIEWS = ["Graph", "File", "Runs", "Schedules"] as const;
const treeShare = persisted("treeShare", 21);

/** A pipeline's runs, newest first, with the steps of the newest. */
function useRuns(name: string) {
  const runs = useLoad(name, async () => {
    const all = await listRuns(name);
    return { all, latest: all[0] && (await getRun(all[0].id)) };
  });
  usePolling(runs, runs.value?.latest?.state === "RUNNING" ? 300 : 3000);
  return runs;
}

/** One pipeline. `children` choose among pipelines. */
export function Workspace({ name, children }: { name: string; children: ComponentChildren }) {
  const [view, setView] = useState<(typeof VIEWS)[number]>("Graph");
  const [path, setPath] = useState<string>();
  const [runOptions, proposeRun] = useState<RunOptions>();
  const [isScheduling, setScheduling] = useState(false);
  const files = useLoad(name, async () => (await listFiles(name)).map((file) => file.path));
  const compilation = useLoad(name, () => compile(name));
  const runs = useRuns(name);
  const latest = runs.value?.latest;
  const errors = compilation.value?.errors ?? [];

  function reload() {
    files.reload();
    compilation.reload();
  }
  function openFile(file?: string) {
    setPath(file);
    setView("File");
  }
  async function run(options: RunOptions) {
    for (const file of files.value ?? []) await saveDraft(name, file);
    await startRun(name, options);
    reload();
    runs.reload();
    setView("Graph");
  }

  const views = {
    Graph: (
      <Loaded from={compilation}>
        {(it) => <ActionGraph compilation={it} run={latest} onOpen={openFile} />}
      </Loaded>
    ),
    File: path ? (
      <FilePage
        key={path}
        pipeline={name}
        path={path}
        compilation={compilation}
        onRun={proposeRun}
        onSaved={reload}
        onDeleted={() => {
          openFile();
          reload();
        }}
      />
    ) : (
      <Empty icon={FileCode} title="No file is open">
        <p>Choose one on the left, or an action in the graph.</p>
      </Empty>
    ),
    Runs: <Loaded from={runs}>{({ all }) => <Runs runs={all} />}</Loaded>,
    Schedules: (
      <Schedules
        key={isScheduling}
        pipeline={name}
        onRun={() => {
          runs.reload();
          setView("Runs");
        }}
      />
    ),
  };

  return (
    <Split direction="row" share={treeShare}>
      <FileTree
        pipeline={name}
        paths={files.value ?? []}
        faulty={errors.map((it) => it.file)}
        current={view === "File" ? path : undefined}
        onOpen={openFile}
        onCreated={reload}
      >
        {children}
      </FileTree>
      <main class="pane">
        <TabBar names={VIEWS} value={view} onChange={setView}>
          <span class="summary">
            {errors.length > 0 ? (
              <span class="error-line">{counted(errors.length, "compilation error")}</span>
            ) : (
              latest && (
                <>
                  Last run <State state={latest.state} />
                </>
              )
            )}
          </span>
          <Button
            icon={CalendarClock}
            label="Create schedule"
            onClick={() => setScheduling(true)}
          />
          <Button look="primary" icon={Play} label="Run all" onClick={() => proposeRun({})} />
        </TabBar>
        {views[view]}
        {runOptions && (
          <RunDialog initial={runOptions} onRun={run} onClose={() => proposeRun(undefined)} />
        )}
        {isScheduling && (
          <ScheduleDialog
            pipeline={name}
            onCreated={() => setView("Schedules")}
            onClose={() => setScheduling(false)}
          />
        )}
      </main>
    </Split>
  );
}
