// How code is coloured.
import { javascript } from "@codemirror/lang-javascript";
import { SQLDialect } from "@codemirror/lang-sql";
import { HighlightStyle } from "@codemirror/language";
import { tags } from "@lezer/highlight";

export const KEYWORDS =
  `all alter and array as asc assert begin between by call case cast cluster commit
  create cross cube current declare default delete desc distinct do drop else elseif end except execute
  exists export extend external extract false following for from full function group grouping having if
  ignore immediate in inner insert intersect interval into is join language left like limit load loop
  matched materialized merge not null nulls offset on options or order outer over partition pivot
  preceding procedure qualify range recursive replace return returns right rollback rollup rows schema
  select set struct table tablesample temp then transaction true truncate unbounded union unnest unpivot
  update using values view when where while window with`.split(/\s+/);
const OF_OTHER_DIALECTS =
  "contains each omit within output print take prepartition presort sample yield dataframe";

const sql = SQLDialect.define({
  keywords: `${KEYWORDS.join(" ")} ${OF_OTHER_DIALECTS}`,
  types:
    "int64 float64 numeric bignumeric bool string bytes date datetime time timestamp json geography",
  backslashEscapes: true,
  doubleQuotedStrings: true,
  hashComments: true,
  identifierQuotes: "`",
  specialVar: "@?",
});

export const LANGUAGES = { sql: sql.extension, javascript: javascript(), text: [] };
export type Language = keyof typeof LANGUAGES;

export const highlighting = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--code-keyword)" },
  { tag: [tags.string, tags.regexp], color: "var(--code-string)" },
  { tag: tags.number, color: "var(--code-number)" },
  {
    tag: [tags.typeName, tags.special(tags.string), tags.special(tags.name)],
    color: "var(--code-name)",
  },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);
