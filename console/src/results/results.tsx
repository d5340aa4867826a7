import { useState } from "preact/hooks";
import { getJob, listChildJobs } from "../api/bigquery";
import type { Job, JobReference } from "../api/resources";
import { stateOf, textOf } from "../jobs/job";
import { duration } from "../ui/format";
import { useLoad, usePolling, type Loading } from "../ui/hooks";
import { Loaded, State } from "../ui/panels";
import { Result } from "./result";

/** Follows a job until it is done. */
export function useJob(reference?: JobReference): Loading<Job | undefined> {
  const job = useLoad(reference ?? null, async () => reference && getJob(reference));
  usePolling(job, job.value && stateOf(job.value) === "RUNNING" ? 200 : undefined);
  return job;
}

interface Part {
  title: string;
  job: Job;
}

/** A script has a part for each statement, and FugueSQL one for each PRINT. */
async function partsOf(job: Job): Promise<Part[]> {
  const children = job.statistics.numChildJobs ? await listChildJobs(job.jobReference) : [];
  if (job.configuration.query?.dremlinDialect === "fugue") {
    const prints = (job.statistics.query?.dremlinPrints ?? []).flatMap(({ title, jobId }) =>
      children
        .filter((child) => child.jobReference.jobId === jobId)
        .map((child) => ({ title: title || "PRINT", job: child })),
    );
    return [...prints, { title: "Result", job }];
  }
  const statements = children.map((child) => ({ title: textOf(child), job: child }));
  return job.status.errorResult || children.length === 0
    ? [...statements, { title: "The whole script", job }]
    : statements;
}

function Parts({ parts, name }: { parts: Part[]; name: string }) {
  const [chosen, choose] = useState(parts.length - 1);
  const job = parts[chosen]?.job;
  return (
    <div class="beside">
      {parts.length > 1 && (
        <ol class="choices" aria-label="Statements">
          {parts.map((part, index) => (
            <li key={index}>
              <button
                aria-current={index === chosen}
                title={part.title}
                onClick={() => choose(index)}
              >
                <State state={stateOf(part.job)} isShort />
                <code>{part.title}</code>
              </button>
            </li>
          ))}
        </ol>
      )}
      {job && <Result key={chosen} job={job} name={name} />}
    </div>
  );
}

function Finished({ job, name }: { job: Job; name: string }) {
  const parts = useLoad(job.jobReference, () => partsOf(job));
  return <Loaded from={parts}>{(loaded) => <Parts parts={loaded} name={name} />}</Loaded>;
}

/** `name` is for downloads. */
export function Results({ job, name }: { job: Job; name: string }) {
  if (stateOf(job) !== "RUNNING")
    return <Finished key={job.jobReference.jobId} job={job} name={name} />;
  return (
    <div class="empty">
      <State state="RUNNING" />
      <p>{duration(Math.max(Date.now() - Number(job.statistics.creationTime), 0))}</p>
    </div>
  );
}
