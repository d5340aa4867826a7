import { getRoutine } from "../api/bigquery";
import type { Routine, RoutineReference } from "../api/resources";
import { CodeEditor } from "../ui/code_editor";
import { time, words } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { Facts, Loaded } from "../ui/panels";
import { ResourceHeader } from "./resource_header";

export function RoutinePage({ reference }: { reference: RoutineReference }) {
  const loading = useLoad(reference, () => getRoutine(reference));
  const page = (routine: Routine) => (
    <>
      <ResourceHeader
        parent={reference}
        name={reference.routineId}
        kind={words(routine.routineType)}
        description={routine.description}
      />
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
