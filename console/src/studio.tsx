import {
  Archive,
  Bookmark,
  FileUp,
  Plus,
  SquareFunction,
  SquarePen,
  Table2,
  X,
} from "lucide-preact";
import { QueryPage } from "./editor/query_page";
import { chooseFile } from "./explorer/add_file";
import { BucketPage } from "./explorer/bucket_page";
import { Explorer } from "./explorer/explorer";
import { RoutinePage } from "./explorer/routine_page";
import { TablePage } from "./explorer/table_page";
import { datasets, savedQueries } from "./state/catalog";
import { isDemo, persisted } from "./state/persisted";
import {
  activeTabId,
  closeTab,
  openQuery,
  openSavedQuery,
  reopenTab,
  tabs,
  type Tab,
} from "./state/tabs";
import { Button } from "./ui/controls";
import { useShortcuts } from "./ui/hooks";
import { Split } from "./ui/panels";

const TAB_ICONS = { query: SquarePen, table: Table2, routine: SquareFunction, bucket: Archive };
const explorerShare = persisted("explorerShare", 21);

function Welcome() {
  return (
    <div class="scroll welcome">
      <h1>{isDemo ? "Welcome to the demo" : "BigQuery on your own machine"}</h1>
      <p>
        {isDemo
          ? "Everything in this warehouse is made up. Open an example, and run it."
          : "Your data stays here, and no query costs anything."}
      </p>
      <div class="cards">
        <button onClick={() => openQuery()}>
          <SquarePen /> <strong>Write a query</strong>
          <small>In GoogleSQL, legacy SQL or FugueSQL</small>
        </button>
        <button onClick={chooseFile}>
          <FileUp /> <strong>Add a file</strong>
          <small>Or drop CSV, JSON, Parquet or Excel here</small>
        </button>
      </div>
      {savedQueries.value.length > 0 && <h3>{isDemo ? "Examples" : "Saved queries"}</h3>}
      <div class="cards">
        {savedQueries.value.slice(0, 8).map((query) => (
          <button key={query.name} onClick={() => openSavedQuery(query)}>
            <Bookmark /> <strong>{query.name}</strong>
            <small>{query.sql.split("\n")[0]?.replace(/^(--|#)\s*/, "")}</small>
          </button>
        ))}
      </div>
      {datasets.value?.length === 0 && (
        <p>
          To look around with made-up data, run <code>dremlin demo</code>.
        </p>
      )}
    </div>
  );
}

function Page({ tab }: { tab: Tab }) {
  switch (tab.kind) {
    case "query":
      return <QueryPage tab={tab} />;
    case "table":
      return <TablePage reference={tab.table} />;
    case "routine":
      return <RoutinePage reference={tab.routine} />;
    case "bucket":
      return <BucketPage bucket={tab.bucket} />;
  }
}

function TabHandle({ tab }: { tab: Tab }) {
  const Icon = TAB_ICONS[tab.kind];
  const isActive = tab.id === activeTabId.value;
  return (
    <div
      class="handle"
      ref={(element) => {
        if (isActive) element?.scrollIntoView({ inline: "nearest", block: "nearest" });
      }}
    >
      <button
        role="tab"
        aria-selected={isActive}
        title={tab.title}
        onClick={() => (activeTabId.value = tab.id)}
      >
        <Icon /> <span>{tab.title}</span>
      </button>
      <Button look="icon" icon={X} label={`Close ${tab.title}`} onClick={() => closeTab(tab.id)} />
    </div>
  );
}

function moveBy(step: number) {
  const index = tabs.value.findIndex((tab) => tab.id === activeTabId.value);
  activeTabId.value = tabs.value.at((index + step) % tabs.value.length)?.id ?? "";
}

/** The explorer beside the open queries, tables, routines and buckets. */
export function Studio() {
  const active = tabs.value.find((tab) => tab.id === activeTabId.value);
  useShortcuts({
    "Alt+KeyW": () => closeTab(activeTabId.value),
    "Alt+Shift+KeyW": reopenTab,
    "Alt+PageUp": () => moveBy(-1),
    "Alt+PageDown": () => moveBy(1),
  });
  return (
    <Split direction="row" share={explorerShare}>
      <Explorer />
      <main class="pane">
        {tabs.value.length > 0 && (
          <div class="tab-strip">
            <div role="tablist" aria-label="Open tabs">
              {tabs.value.map((tab) => (
                <TabHandle key={tab.id} tab={tab} />
              ))}
            </div>
            <Button
              look="icon"
              icon={Plus}
              label="New query"
              title="New query (Alt+N)"
              onClick={() => openQuery()}
            />
          </div>
        )}
        {active ? <Page key={active.id} tab={active} /> : <Welcome />}
      </main>
    </Split>
  );
}
