import { Plus, Workflow } from "lucide-preact";
import { useState } from "preact/hooks";
import { createPipeline, listPipelines, type Pipeline } from "../api/pipelines";
import { persisted } from "../state/persisted";
import { project } from "../state/settings";
import { asOptions, Button, Select, TextField } from "../ui/controls";
import { Dialog } from "../ui/dialog";
import { useLoad } from "../ui/hooks";
import { Empty, Loaded } from "../ui/panels";
import { Workspace } from "./workspace";

const chosenName = persisted("pipeline", "");

function NewPipelineDialog({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  async function create() {
    await createPipeline({ name, project: project.value });
    chosenName.value = name;
  }
  return (
    <Dialog title="New pipeline" onClose={onClose} action={{ label: "Create", run: create }}>
      <TextField
        label="Name"
        hint="It starts as a small project that works, with data of its own."
        required
        value={name}
        onChange={setName}
      />
    </Dialog>
  );
}

export function PipelinesScreen() {
  const pipelines = useLoad(null, listPipelines);
  const [isCreating, setCreating] = useState(false);
  const create = () => setCreating(true);

  function body(all: Pipeline[]) {
    const pipeline = all.find((it) => it.name === chosenName.value) ?? all[0];
    if (!pipeline) {
      return (
        <Empty icon={Workflow} title="No pipelines yet">
          <p>
            A pipeline is a folder of SQLX files that build tables in order, test them and run on a
            schedule.
          </p>
          <Button look="primary" icon={Plus} label="New pipeline" onClick={create} />
          <p>
            To work on a folder of your own, see <code>dremlin pipeline --help</code>.
          </p>
        </Empty>
      );
    }
    return (
      <Workspace key={pipeline.name} name={pipeline.name}>
        <Select
          label="Pipeline"
          options={asOptions(all.map((it) => it.name))}
          value={pipeline.name}
          onChange={(name) => (chosenName.value = name)}
        />
        <Button look="icon" icon={Plus} label="New pipeline" onClick={create} />
      </Workspace>
    );
  }

  return (
    <>
      <Loaded from={pipelines}>{body}</Loaded>
      {isCreating && (
        <NewPipelineDialog
          onClose={() => {
            setCreating(false);
            pipelines.reload();
          }}
        />
      )}
    </>
  );
}
