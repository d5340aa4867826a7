import { Workflow } from "lucide-preact";
import type { Action, Compilation, Run } from "../api/pipelines";
import { elapsed, words } from "../ui/format";
import { Graph } from "../ui/graph";
import { Empty, Failure, State } from "../ui/panels";

interface Props {
  compilation: Compilation;
  /** Gives each action its state. */
  run?: Run;
  onOpen: (path: string) => void;
}

export function ActionGraph({ compilation: { actions, errors }, run, onOpen }: Props) {
  const steps = new Map(run?.actions?.map((step) => [step.id, step]));
  const failed = [...steps.values()].filter((step) => step.state === "FAILED");
  const failures = [
    ...errors.map((it) => `${it.file}: ${it.message}`),
    ...failed.map((it) => `${it.id}: ${it.message ?? "failed"}`),
  ];

  function nodeOf({ id, dependencies, type, file, target }: Action) {
    const step = steps.get(id);
    const content = (
      <button class={type} title={id} data-state={step?.state} onClick={() => onOpen(file)}>
        <strong>{target.name}</strong>
        <small>
          {[words(type), elapsed(step?.startTime, step?.endTime)].filter(Boolean).join(" · ")}
        </small>
        {step && <State state={step.state} isShort />}
      </button>
    );
    return { id, inputs: dependencies ?? [], content };
  }

  return (
    <>
      {failures.slice(0, 3).map((message) => (
        <Failure key={message} message={message} />
      ))}
      {actions.length > 0 ? (
        <Graph nodes={actions.map(nodeOf)} nodeWidth={196} />
      ) : (
        <Empty icon={Workflow} title="No actions">
          <p>Add a .sqlx file under definitions/.</p>
        </Empty>
      )}
    </>
  );
}
