import { getRoutine } from "../api/bigquery";
import type { Routine, RoutineReference } from "../api/resources";
import { CodeEditor } from "../ui/code_editor";
import { time, words } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { Facts, Loaded } from "../ui/panels";

export function RoutinePage({ reference }: { reference: RoutineReference }) {
  const loading = useLoad(reference, () => getRoutine(reference));
  const page = (routine: Routine) => (
    <>
      <header class="page-header">
        <div>
          <small>
            {reference.projectId} / {reference.datasetId}
          </small>
          <h1>
            {reference.routineId} <span class="badge">{words(routine.routineType)}</span>
          </h1>
          {routine.description && <p>{routine.description}</p>}
        </div>
      </header>
      <div class="scroll padded ruled">
        <Facts
          of={{
            Arguments: routine.arguments
              ?.map((it) => `${it.name ?? ""} ${it.dataType?.typeKind ?? "ANY TYPE"}`)
              .join("\n"),
            Returns: routine.returnType?.typeKind,
            Language: routine.language,
            Changed: time(routine.lastModifiedTime),
          }}
        />
        <CodeEditor
          label="Definition"
          language={routine.language === "JAVASCRIPT" ? "javascript" : "sql"}
          value={routine.definitionBody ?? ""}
        />
      </div>
    </>
  );
  return <Loaded from={loading}>{page}</Loaded>;
}
