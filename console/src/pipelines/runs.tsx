import { History, Square } from "lucide-preact";
import { useState } from "preact/hooks";
import { cancelRun, getRun, type Run, type Step } from "../api/pipelines";
import { attempt } from "../state/notices";
import { Button } from "../ui/controls";
import { elapsed, time, words } from "../ui/format";
import { useLoad, usePolling } from "../ui/hooks";
import { DataTable, Empty, Failure, Loaded, State } from "../ui/panels";

function StepDetails({ step }: { step: Step }) {
  return (
    <details class="step" open={step.state === "FAILED"}>
      <summary>
        <State state={step.state} />
        <code class="spacer">{step.id}</code>
        <small>{words(step.type)}</small>
        <small>{elapsed(step.startTime, step.endTime)}</small>
      </summary>
      {step.message &&
        (step.state === "FAILED" ? <Failure message={step.message} /> : <p>{step.message}</p>)}
      {step.rows && (
        <DataTable columns={step.rows.columns}>
          {step.rows.values.map((row, index) => (
            <tr key={index}>
              {row.map((text, column) => (
                <td key={column}>{text}</td>
              ))}
            </tr>
          ))}
        </DataTable>
      )}
      {step.log?.map(({ sql }, index) => (
        <pre key={index}>{sql}</pre>
      ))}
    </details>
  );
}

function RunDetails({ id }: { id: string }) {
  const loading = useLoad(id, () => getRun(id));
  usePolling(loading, loading.value?.state === "RUNNING" ? 300 : undefined);
  const details = (run: Run) => (
    <div class="pane">
      <div class="toolbar padded-sides">
        <span class="spacer muted">
          {[
            ...Object.entries(run.counts).map(
              ([state, steps]) => `${steps} ${state.toLowerCase()}`,
            ),
            elapsed(run.startTime, run.endTime),
          ]
            .filter(Boolean)
            .join(" · ")}
        </span>
        {run.state === "RUNNING" && (
          <Button icon={Square} label="Cancel" onClick={attempt(() => cancelRun(id))} />
        )}
      </div>
      <div class="scroll">
        {run.error && <Failure message={run.error} />}
        {run.actions?.map((step) => (
          <StepDetails key={step.id} step={step} />
        ))}
      </div>
    </div>
  );
  return <Loaded from={loading}>{details}</Loaded>;
}

export function Runs({ runs }: { runs: Run[] }) {
  const [chosenId, choose] = useState<string>();
  const id = chosenId ?? runs[0]?.id;
  if (id === undefined) {
    return (
      <Empty icon={History} title="No runs yet">
        <p>Press Run all to build every table and check every assertion.</p>
      </Empty>
    );
  }
  return (
    <div class="beside">
      <ol class="choices" aria-label="Runs">
        {runs.map((run) => (
          <li key={run.id}>
            <button aria-current={run.id === id} onClick={() => choose(run.id)}>
              <State state={run.state} isShort />
              <span>{time(run.startTime)}</span>
              <small>{run.schedule}</small>
            </button>
          </li>
        ))}
      </ol>
      <RunDetails id={id} />
    </div>
  );
}
