// Signals that the browser keeps across reloads.
import { signal, type Signal } from "@preact/signals";
import { getWarehouse } from "../api/dremlin";
import { report } from "./notices";

/** The demo may be served at the same address as real data, and must not share its tabs. */
export const { isDemo } = await getWarehouse().catch(() => ({ isDemo: false }));

function read(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

export function persisted<T>(name: string, initial: T): Signal<T> {
  const key = `${isDemo ? "demo" : "dremlin"}.${name}`;
  const state = signal((read(key) ?? initial) as T);
  state.subscribe((value) => {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      report("The browser's storage is full, so this will not survive a reload.");
    }
  });
  return state;
}
