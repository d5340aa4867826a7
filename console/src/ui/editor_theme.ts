// Dresses the editor in the page's colours, which follow the light or dark theme.
import { EditorView } from "@codemirror/view";

const LIST = ".cm-tooltip.cm-tooltip-autocomplete > ul";

export const editorTheme = EditorView.theme({
  "&.cm-editor": { height: "100%", outline: "none" },
  ".cm-scroller": { font: "12.5px/1.6 var(--mono)" },
  ".cm-content": { padding: "8px 0", outline: "none" },
  ".cm-gutters": {
    minWidth: "40px",
    justifyContent: "end",
    paddingRight: "6px",
    border: "0",
    background: "var(--surface)",
    color: "color-mix(in srgb, var(--muted) 70%, transparent)",
  },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-selectionBackground": { background: "light-dark(#cfe0fb, #2b4468) !important" },
  ".cm-selectionMatch, &.cm-focused .cm-matchingBracket": { background: "var(--tint)" },
  ".cm-placeholder": { color: "var(--muted)", whiteSpace: "normal" },
  ".cm-panels": { borderColor: "var(--line)", background: "var(--ground)", color: "inherit" },
  ".cm-button, .cm-textfield": { borderColor: "var(--strong-line)", background: "var(--surface)" },
  ".cm-lintRange-error": {
    background: "none",
    textDecoration: "underline wavy var(--error)",
    textDecorationSkipInk: "none",
    textUnderlineOffset: "3px",
  },
  ".cm-tooltip": {
    border: "1px solid var(--line)",
    borderRadius: "8px",
    background: "var(--surface)",
    boxShadow: "var(--shadow)",
  },
  [LIST]: { minWidth: "280px", maxHeight: "220px", padding: "4px", font: "12px var(--mono)" },
  [`${LIST} > li`]: {
    display: "flex",
    justifyContent: "space-between",
    padding: "4px 8px",
    borderRadius: "4px",
  },
  [`${LIST} > li[aria-selected]`]: { background: "var(--tint)", color: "inherit" },
  ".cm-completionDetail": { marginLeft: "24px", color: "var(--muted)", fontStyle: "normal" },
  ".cm-completionMatchedText": {
    color: "var(--accent)",
    fontWeight: "600",
    textDecoration: "none",
  },
  ".cm-tooltip.cm-completionInfo": { padding: "8px 12px", fontSize: "12px" },
});
