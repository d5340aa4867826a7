import { History, Square, SquarePen, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { cancelJob, listJobs } from "../api/bigquery";
import type { Job } from "../api/resources";
import { attempt } from "../state/notices";
import { project } from "../state/settings";
import { openQuery } from "../state/tabs";
import { CodeEditor } from "../ui/code_editor";
import { Button, Select, TextInput } from "../ui/controls";
import { bytes, elapsed, time, words } from "../ui/format";
import { useLoad, usePolling } from "../ui/hooks";
import { DataTable, Empty, Failure, Loaded, State } from "../ui/panels";
import { bytesOf, JobFacts, kindOf, openJob, stateOf, textOf } from "./job";

const PAGE_JOBS = 200;
const STATES = [
  ["", "Any state"],
  ...["RUNNING", "SUCCEEDED", "FAILED", "CANCELLED"].map((it) => [it, words(it)] as const),
] as const;

function JobRow({
  job,
  isCurrent,
  onClick,
}: {
  job: Job;
  isCurrent: boolean;
  onClick: () => void;
}) {
  const read = bytesOf(job);
  return (
    <tr class="clickable" aria-current={isCurrent} onClick={onClick}>
      <td>
        <State state={stateOf(job)} />
      </td>
      <td class="fill">
        <button>
          <code>{textOf(job)}</code>
        </button>
        {job.status.errorResult && <div class="error-line">{job.status.errorResult.message}</div>}
      </td>
      <td>{kindOf(job)}</td>
      <td class="muted">{time(job.statistics.creationTime)}</td>
      <td>{elapsed(job.statistics.creationTime, job.statistics.endTime)}</td>
      <td>{read && bytes(read)}</td>
    </tr>
  );
}

function JobPanel({ job, onClose }: { job: Job; onClose: () => void }) {
  const sql = job.configuration.query?.query;
  return (
    <aside class="inspector" aria-label="Job">
      <header>
        <State state={stateOf(job)} />
        {stateOf(job) === "RUNNING" && (
          <Button
            icon={Square}
            label="Cancel"
            onClick={attempt(() => cancelJob(job.jobReference))}
          />
        )}
        {sql && <Button icon={SquarePen} label="Open in the editor" onClick={() => openJob(job)} />}
        <Button look="icon" icon={X} label="Close" onClick={onClose} />
      </header>
      <div class="scroll padded">
        {job.status.errorResult && <Failure message={job.status.errorResult.message} />}
        <JobFacts job={job} />
        {sql && <CodeEditor label="The job's SQL" language="sql" value={sql} />}
      </div>
    </aside>
  );
}

export function JobsScreen() {
  const [limit, setLimit] = useState(PAGE_JOBS);
  const [search, setSearch] = useState("");
  const [state, setState] = useState("");
  const [chosenId, choose] = useState("");
  const jobs = useLoad(project.value, () => listJobs(project.value, limit));
  usePolling(jobs, 1500);
  const chosen = jobs.value?.find((job) => job.jobReference.jobId === chosenId);

  function matches(job: Job) {
    const text = [
      job.configuration.query?.query ?? textOf(job),
      job.jobReference.jobId,
      job.status.errorResult?.message,
    ].join("\n");
    return (!state || stateOf(job) === state) && text.toLowerCase().includes(search.toLowerCase());
  }

  function showOlder() {
    setLimit(limit + PAGE_JOBS);
    jobs.reload();
  }

  const list = (all: Job[]) =>
    all.length === 0 ? (
      <Empty icon={History} title={`No jobs in ${project.value} yet`}>
        <p>
          Queries, loads, copies and extracts appear here, from the console and from every client.
        </p>
        <Button look="primary" label="Write a query" onClick={() => openQuery()} />
      </Empty>
    ) : (
      <div class="scroll">
        <DataTable columns={["State", "Job", "Kind", "Started", "Took", "Read"]}>
          {all.filter(matches).map((job) => (
            <JobRow
              key={job.jobReference.jobId}
              job={job}
              isCurrent={job === chosen}
              onClick={() => choose(job.jobReference.jobId)}
            />
          ))}
        </DataTable>
        <div class="padded">
          {!all.some(matches) && <p class="muted">None of the latest {all.length} jobs matches.</p>}
          {all.length >= limit && <Button label="Show older jobs" onClick={showOlder} />}
        </div>
      </div>
    );

  return (
    <main class="pane">
      <header class="page-header">
        <h1>Jobs</h1>
        <TextInput
          id="search"
          label="Search jobs"
          placeholder="Search SQL, errors and ids"
          value={search}
          onChange={setSearch}
        />
        <Select label="State" options={STATES} value={state} onChange={setState} />
      </header>
      <div class="beside ruled">
        <Loaded from={jobs}>{list}</Loaded>
        {chosen && <JobPanel job={chosen} onClose={() => choose("")} />}
      </div>
    </main>
  );
}
