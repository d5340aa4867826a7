import { Workflow } from "lucide-preact";
import type { Job, PlanStep } from "../api/resources";
import { counted, words } from "../ui/format";
import { Graph } from "../ui/graph";
import { Empty } from "../ui/panels";

const STEP_NAMES: Record<string, string> = {
  TABLE_SCAN: "Read",
  PROJECTION: "Compute",
  HASH_GROUP_BY: "Group",
  PERFECT_HASH_GROUP_BY: "Group",
  UNGROUPED_AGGREGATE: "Aggregate",
  ORDER_BY: "Sort",
  TOP_N: "Sort and limit",
  STREAMING_LIMIT: "Limit",
  COLUMN_DATA_SCAN: "Constants",
  HASH_JOIN: "Join",
  DUMMY_SCAN: "One row",
};

/** Counts each step that only computes columns with the step that feeds it. */
function withoutProjections(steps: PlanStep[]): Map<number, PlanStep> {
  const kept = new Map<number, PlanStep>();
  const homes: number[] = [];
  for (const [index, step] of steps.entries()) {
    const inputs = step.inputs.map((input) => homes[input] ?? input);
    const [input = -1] = inputs;
    const feeder = step.name === "PROJECTION" ? kept.get(input) : undefined;
    homes.push(feeder ? input : index);
    if (feeder) feeder.millis += step.millis;
    else kept.set(index, { ...step, inputs });
  }
  return kept;
}

export function Plan({ job }: { job: Job }) {
  const steps = [...withoutProjections(job.statistics.dremlinPlan ?? [])];
  if (steps.length === 0) {
    return (
      <Empty icon={Workflow} title="No plan">
        <p>
          {job.statistics.query?.cacheHit
            ? "This result came from the cache. Turn the cache off in Options, and run it again."
            : "A plan is kept for a SELECT that is run here, reads data and has no destination table."}
        </p>
      </Empty>
    );
  }
  const total = steps.reduce((sum, [, step]) => sum + step.millis, 0);
  const nodes = steps.map(([index, step]) => ({
    id: String(index),
    inputs: step.inputs.map(String),
    content: (
      <div>
        <strong>{STEP_NAMES[step.name] ?? words(step.name)}</strong>
        <small>
          {counted(step.rows, "row")} · {step.millis.toFixed(step.millis < 10 ? 1 : 0)} ms
        </small>
        <i class="share" style={{ width: `${(100 * step.millis) / (total || 1)}%` }} />
      </div>
    ),
  }));
  return <Graph nodes={nodes} nodeWidth={170} />;
}
