// Edits of pipelines' files that are not saved yet. They survive a change of file, and a reload.
import { writeFile } from "../api/pipelines";
import { persisted } from "../state/persisted";

const drafts = persisted<Record<string, string | undefined>>("drafts", {});

export const draftOf = (pipeline: string, path: string) => drafts.value[`${pipeline}/${path}`];

export function setDraft(pipeline: string, path: string, text: string | undefined) {
  drafts.value = { ...drafts.value, [`${pipeline}/${path}`]: text };
}

export async function saveDraft(pipeline: string, path: string) {
  const text = draftOf(pipeline, path);
  if (text === undefined) return;
  await writeFile(pipeline, path, text);
  if (draftOf(pipeline, path) === text) setDraft(pipeline, path, undefined);
}
