import { CircleCheck, Download, Rows3, Table2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { tableName } from "../api/bigquery";
import type { Job } from "../api/resources";
import { destinationOf, JobFacts } from "../jobs/job";
import { attempt } from "../state/notices";
import { openTable } from "../state/tabs";
import { Button, TabBar } from "../ui/controls";
import { bytes, counted, elapsed, words } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { Empty, Failure, Loaded } from "../ui/panels";
import { RowChart } from "./chart";
import { downloadCsv, downloadJson } from "./download";
import { Grid } from "./grid";
import { Plan } from "./plan";
import { rowsOfJob, type RowSource } from "./rows";

const VIEWS = ["Rows", "Chart", "Plan", "Job"] as const;
const NO_ROWS: RowSource = { fields: [], total: 0, read: () => Promise.resolve([]) };

export function Downloads({ source, name }: { source: RowSource; name: string }) {
  const [isBusy, setBusy] = useState(false);
  const button = (label: string, download: typeof downloadCsv) => {
    const save = async () => {
      setBusy(true);
      await download(source, name).finally(() => setBusy(false));
    };
    return (
      <Button
        look="quiet"
        icon={Download}
        label={label}
        title={`Download all rows as ${label}`}
        disabled={isBusy}
        onClick={attempt(save)}
      />
    );
  };
  return (
    <>
      {button("CSV", downloadCsv)}
      {button("JSON", downloadJson)}
    </>
  );
}

function Rows({ job, source }: { job: Job; source: RowSource }) {
  const { statementType = "", numDmlAffectedRows } = job.statistics.query ?? {};
  if (source.total > 0) return <Grid source={source} />;
  if (source.fields.length > 0 && statementType === "SELECT") {
    return (
      <Empty icon={Rows3} title="No rows">
        <p>The query ran, and no row met its conditions.</p>
      </Empty>
    );
  }
  return (
    <Empty icon={CircleCheck} title={`${words(statementType)}: done`}>
      {numDmlAffectedRows && <p>It changed {counted(numDmlAffectedRows, "row")}.</p>}
    </Empty>
  );
}

function summaryOf({ statistics }: Job, source?: RowSource): string {
  const read = statistics.query?.cacheHit
    ? "from the cache"
    : `${bytes(statistics.totalBytesProcessed ?? 0)} read`;
  const rows = source?.total ? [counted(source.total, "row")] : [];
  return [...rows, elapsed(statistics.creationTime, statistics.endTime), read].join(" · ");
}

/** All that one finished job gave. */
export function Result({ job, name }: { job: Job; name: string }) {
  const pictures = job.statistics.query?.dremlinCharts ?? [];
  const [view, setView] = useState<(typeof VIEWS)[number]>(pictures.length > 0 ? "Chart" : "Rows");
  const error = job.status.errorResult;
  const rows = useLoad(job.jobReference, async () =>
    error ? NO_ROWS : rowsOfJob(job.jobReference),
  );
  const destination = error ? undefined : destinationOf(job);

  function body() {
    if (view === "Job")
      return (
        <div class="scroll padded">
          <JobFacts job={job} />
        </div>
      );
    if (error) return <Failure message={error.message} />;
    if (view === "Plan") return <Plan job={job} />;
    if (view === "Chart" && pictures.length > 0) {
      return (
        <div class="scroll pictures">
          {pictures.map(({ kind, title, svg }, index) => (
            <img
              key={index}
              alt={title || kind}
              src={`data:image/svg+xml,${encodeURIComponent(svg)}`}
            />
          ))}
        </div>
      );
    }
    return (
      <Loaded from={rows}>
        {(source) =>
          view === "Rows" ? <Rows job={job} source={source} /> : <RowChart source={source} />
        }
      </Loaded>
    );
  }

  return (
    <div class="pane">
      <TabBar names={VIEWS} value={view} onChange={setView}>
        <span class="summary">{summaryOf(job, rows.value)}</span>
        {destination && (
          <Button
            look="quiet"
            icon={Table2}
            label="Open table"
            title={tableName(destination)}
            onClick={() => openTable(destination)}
          />
        )}
        {rows.value && rows.value.total > 0 && <Downloads source={rows.value} name={name} />}
      </TabBar>
      {body()}
    </div>
  );
}
