import { Archive, Download, File, Folder, Table2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { listFolder, readObject, type FolderListing, type StoredObject } from "../api/storage";
import { saveFile } from "../results/download";
import { attempt } from "../state/notices";
import { Button } from "../ui/controls";
import { bytes, time } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { DataTable, Empty, Loaded } from "../ui/panels";
import { fileToAdd } from "./add_file";

function ObjectRow({ object, name }: { object: StoredObject; name: string }) {
  return (
    <tr>
      <td class="fill">
        <File /> {name}
      </td>
      <td>{bytes(object.size)}</td>
      <td class="muted">{time(Date.parse(object.updated))}</td>
      <td class="actions">
        <Button
          look="quiet"
          icon={Table2}
          label="Make a table"
          onClick={() => (fileToAdd.value = object)}
        />
        <Button
          look="icon"
          icon={Download}
          label="Download"
          onClick={attempt(async () => saveFile(name, await readObject(object)))}
        />
      </td>
    </tr>
  );
}

export function BucketPage({ bucket }: { bucket: string }) {
  const [{ prefix, pageToken = "" }, go] = useState<{ prefix: string; pageToken?: string }>({
    prefix: "",
  });
  const listing = useLoad([prefix, pageToken], () => listFolder(bucket, prefix, pageToken));
  const folders = prefix.match(/[^/]*\//g) ?? [];

  const list = ({ prefixes = [], items = [], nextPageToken }: FolderListing) =>
    prefixes.length + items.length === 0 ? (
      <Empty icon={Archive} title="No objects">
        <p>
          Copy some in: <code>dremlin exec -- gsutil cp FILE gs://{bucket}/</code>
        </p>
      </Empty>
    ) : (
      <div class="scroll ruled">
        <DataTable columns={["Name", "Size", "Changed", ""]}>
          {prefixes.map((folder) => (
            <tr key={folder} class="clickable" onClick={() => go({ prefix: folder })}>
              <td colSpan={4}>
                <Folder /> <button>{folder.slice(prefix.length)}</button>
              </td>
            </tr>
          ))}
          {items.map((object) => (
            <ObjectRow key={object.name} object={object} name={object.name.slice(prefix.length)} />
          ))}
        </DataTable>
        <div class="padded">
          {nextPageToken && (
            <Button label="Next page" onClick={() => go({ prefix, pageToken: nextPageToken })} />
          )}
        </div>
      </div>
    );

  return (
    <>
      <header class="page-header">
        <h1>
          {[`gs://${bucket}/`, ...folders].map((name, depth) => (
            <button
              key={depth}
              class="link"
              onClick={() => go({ prefix: folders.slice(0, depth).join("") })}
            >
              {name}
            </button>
          ))}
        </h1>
      </header>
      <Loaded from={listing}>{list}</Loaded>
    </>
  );
}
