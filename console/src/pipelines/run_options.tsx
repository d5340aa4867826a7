// The choice of what a run or a schedule builds.
import { useState } from "preact/hooks";
import type { RunOptions } from "../api/pipelines";
import { Checkbox, TextField } from "../ui/controls";
import { Dialog } from "../ui/dialog";

export function RunOptionFields({
  options,
  onChange,
}: {
  options: RunOptions;
  onChange: (options: RunOptions) => void;
}) {
  const [tags, setTags] = useState("");
  const flag = (label: string, member: "includeDeps" | "includeDependents" | "fullRefresh") => (
    <Checkbox
      label={label}
      value={options[member] ?? false}
      onChange={(value) => onChange({ ...options, [member]: value })}
    />
  );
  function changeTags(text: string) {
    setTags(text);
    onChange({ ...options, tags: text.split(/[,\s]+/).filter(Boolean) });
  }
  return (
    <>
      {options.actions ? (
        <code>{options.actions.join(", ")}</code>
      ) : (
        <TextField
          label="Tags"
          placeholder="daily, reports"
          hint="With none, every action runs."
          value={tags}
          onChange={changeTags}
        />
      )}
      <fieldset disabled={!options.actions && !options.tags?.length}>
        {flag("Include dependencies", "includeDeps")}
        {flag("Include dependents", "includeDependents")}
      </fieldset>
      {flag("Rebuild incremental tables from scratch", "fullRefresh")}
    </>
  );
}

interface Props {
  initial: RunOptions;
  onRun: (options: RunOptions) => Promise<void>;
  onClose: () => void;
}

export function RunDialog({ initial, onRun, onClose }: Props) {
  const [options, setOptions] = useState(initial);
  return (
    <Dialog
      title="Start a run"
      onClose={onClose}
      action={{ label: "Start", run: () => onRun(options) }}
    >
      <RunOptionFields options={options} onChange={setOptions} />
      <small>Edited files are saved first.</small>
    </Dialog>
  );
}
