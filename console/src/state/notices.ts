// The one short message that shows at the foot of the window.
import { signal } from "@preact/signals";
import { messageOf } from "../api/http";

const SHOWN_MILLIS = 3000;

export const notice = signal<{ text: string; isError: boolean } | null>(null);

export function announce(text: string) {
  const shown = (notice.value = { text, isError: false });
  setTimeout(() => {
    if (notice.value === shown) notice.value = null;
  }, SHOWN_MILLIS);
}

/** An error stays until it is dismissed. */
export function report(failure: unknown) {
  notice.value = { text: messageOf(failure), isError: true };
}

/** Makes an event handler of work that may fail. */
export const attempt = (work: () => Promise<unknown>) => () => void work().catch(report);
