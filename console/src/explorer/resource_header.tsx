// The heading of the page of a table or a routine.
import type { ComponentChildren } from "preact";

interface Props {
  parent: { projectId: string; datasetId: string };
  name: string;
  kind: string;
  description: string | undefined;
  children?: ComponentChildren;
}

export function ResourceHeader({ parent, name, kind, description, children }: Props) {
  return (
    <header class="page-header">
      <div>
        <small>
          {parent.projectId} / {parent.datasetId}
        </small>
        <h1>
          {name} <span class="badge">{kind}</span>
        </h1>
        {description && <p>{description}</p>}
      </div>
      {children}
    </header>
  );
}
