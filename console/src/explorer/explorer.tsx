import {
  Archive,
  Bookmark,
  Boxes,
  Database,
  FileUp,
  RefreshCw,
  SquareFunction,
  Trash2,
} from "lucide-preact";
import { useState } from "preact/hooks";
import { deleteSavedQuery } from "../api/dremlin";
import { buckets, datasets, refreshCatalog, savedQueries, type Dataset } from "../state/catalog";
import { attempt } from "../state/notices";
import {
  activeTabId,
  idOf,
  openBucket,
  openRoutine,
  openSavedQuery,
  openTable,
} from "../state/tabs";
import { Button, TextInput } from "../ui/controls";
import { Dialog } from "../ui/dialog";
import { Branch, Leaf } from "../ui/tree";
import { chooseFile } from "./add_file";
import { tableIcon } from "./icons";

/** Datasets start open while the tree has at most this many tables. */
const FEW_TABLES = 30;

function matching(all: Dataset[], matches: (name: string) => boolean): Dataset[] {
  return all.flatMap((dataset) => {
    const path = `${dataset.projectId}.${dataset.datasetId}`;
    const tables = dataset.tables.filter((it) => matches(`${path}.${it.tableReference.tableId}`));
    const routines = dataset.routines.filter((it) =>
      matches(`${path}.${it.routineReference.routineId}`),
    );
    return matches(path) || tables.length + routines.length > 0
      ? [{ ...dataset, tables, routines }]
      : [];
  });
}

function DatasetContents({ tables, routines }: Dataset) {
  return (
    <>
      {tables.map(({ tableReference: it, type }) => (
        <Leaf
          key={idOf(it)}
          label={it.tableId}
          icon={tableIcon(type)}
          isCurrent={activeTabId.value === idOf(it)}
          onClick={() => openTable(it)}
        />
      ))}
      {routines.map(({ routineReference: it }) => (
        <Leaf
          key={idOf(it)}
          label={it.routineId}
          icon={SquareFunction}
          isCurrent={activeTabId.value === idOf(it)}
          onClick={() => openRoutine(it)}
        />
      ))}
      {tables.length + routines.length === 0 && <li class="hint">No tables</li>}
    </>
  );
}

export function Explorer() {
  const [search, setSearch] = useState("");
  const [doomedQuery, doom] = useState<string>();
  const matches = (name: string) => name.toLowerCase().includes(search.trim().toLowerCase());
  const isSearching = search.trim() !== "";
  const found = matching(datasets.value ?? [], matches);
  const isSmall = found.flatMap((it) => it.tables).length <= FEW_TABLES;
  const [foundBuckets, foundQueries] = [
    buckets.value.filter(matches),
    savedQueries.value.filter((it) => matches(it.name)),
  ];
  const hint = (list: unknown[], text: string) =>
    datasets.value && list.length === 0 && <li class="hint">{isSearching ? "No match" : text}</li>;

  return (
    <nav class="pane sidebar" aria-label="Explorer">
      <div class="toolbar">
        <TextInput
          id="search"
          label="Search the explorer"
          placeholder="Search"
          value={search}
          onChange={setSearch}
        />
        <Button look="icon" icon={FileUp} label="Add a file" onClick={chooseFile} />
        <Button look="icon" icon={RefreshCw} label="Refresh" onClick={attempt(refreshCatalog)} />
      </div>
      <ul class="tree scroll">
        <Branch label="Data" isHeldOpen={isSearching}>
          {[...Map.groupBy(found, (it) => it.projectId)].map(([projectId, inProject]) => (
            <Branch key={projectId} label={projectId} icon={Boxes} isHeldOpen={isSearching}>
              {inProject.map((dataset) => (
                <Branch
                  key={dataset.datasetId}
                  label={dataset.datasetId}
                  icon={Database}
                  startsOpen={isSmall}
                  isHeldOpen={isSearching}
                >
                  <DatasetContents {...dataset} />
                </Branch>
              ))}
            </Branch>
          ))}
          {hint(found, "Drop a file on this window to make your first table.")}
        </Branch>
        <Branch label="Saved queries" isHeldOpen={isSearching}>
          {foundQueries.map((query) => (
            <Leaf
              key={query.name}
              label={query.name}
              icon={Bookmark}
              onClick={() => openSavedQuery(query)}
            >
              <Button
                look="icon"
                icon={Trash2}
                label={`Delete ${query.name}`}
                onClick={() => doom(query.name)}
              />
            </Leaf>
          ))}
          {hint(foundQueries, "Press Ctrl+S in the editor to keep a query.")}
        </Branch>
        <Branch label="Buckets" isHeldOpen={isSearching}>
          {foundBuckets.map((name) => (
            <Leaf
              key={name}
              label={name}
              icon={Archive}
              isCurrent={activeTabId.value === `gs://${name}`}
              onClick={() => openBucket(name)}
            />
          ))}
          {hint(foundBuckets, "Serve a folder with --bucket NAME=DIR.")}
        </Branch>
      </ul>
      {doomedQuery !== undefined && (
        <Dialog
          title="Delete the saved query?"
          onClose={() => doom(undefined)}
          action={{
            label: "Delete",
            run: () => deleteSavedQuery(doomedQuery).then(refreshCatalog),
          }}
        >
          <p>“{doomedQuery}” cannot be brought back.</p>
        </Dialog>
      )}
    </nav>
  );
}
