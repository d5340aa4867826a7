// The project, the theme and the screen that the user has chosen.
import { signal } from "@preact/signals";
import { persisted } from "./persisted";

/** Where jobs run, and where names without a project are looked up. */
export const project = persisted("project", "local");

export const theme = persisted<"light" | "dark">(
  "theme",
  matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
);
theme.subscribe((name) => (document.documentElement.dataset.theme = name));

export const SCREENS = ["Studio", "Pipelines", "Jobs"] as const;
export type Screen = (typeof SCREENS)[number];

const screenInUrl = () =>
  SCREENS.find((name) => location.hash === `#${name.toLowerCase()}`) ?? "Studio";
export const screen = signal<Screen>(screenInUrl());
addEventListener("hashchange", () => (screen.value = screenInUrl()));

export function showScreen(name: Screen) {
  if (screen.value !== name) location.hash = name.toLowerCase();
  screen.value = name;
}
