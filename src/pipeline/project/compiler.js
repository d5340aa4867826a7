
// Compiles the project with @dataform/core. The result is the JSON of {graph, errors}.

const BUNDLE = `${ROOT}/node_modules/@dataform/core/bundle.js`;
const SETTINGS = 'workflow_settings.yaml';
const OLD_SETTINGS = 'dataform.json';
// What dataform.json could say in 2021, and version 3 refuses. None changes the graph.
const RETIRED_SETTINGS = [
  'concurrentQueryLimit', 'gcloudProjectId', 'idempotentActionRetries', 'useRunCache',
  'useSingleQueryPerAction',
];

const require = modules.requireFrom(ROOT);
const has = name => textOf(`${ROOT}/${name}`) !== undefined;

// SQLX becomes JavaScript with other line numbers, but most of its lines stay as they were.
function sourceLine(file, codeLine) {
  if (codes.get(file) === textOf(file)) return codeLine;
  const code = codes.get(file)?.split('\n')[codeLine - 1]?.replace(/\\([\\`])/g, '$1') ?? '';
  const lengths = textOf(file).split('\n').map(line => {
    const kept = line.replace(/^\s*(config|js|\w+_operations)\s*\{/, '').replace(/\}\s*$/, '').trim();
    return /\w/.test(kept) && code.includes(kept) ? kept.length : 0;
  });
  const longest = lengths.reduce((a, b) => Math.max(a, b));
  return longest > 0 ? lengths.indexOf(longest) + 1 : undefined;
}

function lineInStack(file, stack = '') {
  const line = parseInt(stack.split(`${file}:`)[1]);
  return line ? sourceLine(file, line) : undefined;
}

// Dataform's own checks have no place, but they quote the name that is wrong.
function lineOfQuotedName(file, message) {
  const lines = textOf(file).split('\n');
  for (const [, name] of message.matchAll(/"([\w.-]+)"(?!:)/g)) {
    const mention = new RegExp(`(?<!\\w)${name}(?!\\w)`);
    const quoted = new RegExp(`["'\`]${name}["'\`]|(?<!\\w)${name}\\s*:`);
    for (const pattern of [quoted, mention]) {
      const index = lines.findIndex(line => pattern.test(line));
      if (index >= 0) return index + 1;
    }
  }
  return undefined;
}

function placed({ fileName = '', message = '', stack }) {
  const file = `${ROOT}/${fileName}`;
  if (!fileName || !has(fileName)) return { file: fileName, message };
  const lineOfParser = /\((\d+):\d+\)|\bline (\d+)/.exec(message)?.slice(1).find(Boolean);
  const line = lineInStack(file, stack) ?? lineOfParser ?? lineOfQuotedName(file, message);
  return { file: fileName, line: line && Number(line), message };
}

function loadCore() {
  const isEmbedded = !has(inProject(BUNDLE));
  if (isEmbedded) texts.set(BUNDLE, host('core'));
  modules.aliases.set('@dataform/core', BUNDLE);
  const core = require('@dataform/core');
  modules.translate = core.compiler;
  return { core, isEmbedded };
}

function adaptSettings(isEmbedded) {
  if (has(SETTINGS)) {
    const settings = require(`./${SETTINGS}`).asJson;
    if (settings && isEmbedded) delete settings.dataformCoreVersion;
    globalThis.workflowSettingsYaml = { asJson: settings };
  }
  if (has(OLD_SETTINGS)) {
    const settings = require(`./${OLD_SETTINGS}`);
    if (settings.gcloudProjectId) settings.defaultDatabase ??= settings.gcloudProjectId;
    for (const name of RETIRED_SETTINGS) delete settings[name];
    globalThis.dataformJson = settings;
  }
}

function compileGraph() {
  const { core, isEmbedded } = loadCore();
  // Dataform answers in protocol buffers, but the graph that it encodes knows its own JSON.
  let graph;
  const compile = core.session.compile.bind(core.session);
  core.session.compile = () => (graph = compile());
  if (parseInt(core.version) >= 3) {
    adaptSettings(isEmbedded);
    core.main(host('request'));
  } else {
    modules.run(core.indexFileGenerator(host('old request')), { filename: `${ROOT}/index.js` });
  }
  return graph.toJSON();
}

function compileOrFail() {
  try {
    return compileGraph();
  } catch (error) {
    const fileName = has(SETTINGS) ? SETTINGS : OLD_SETTINGS;
    const failure = { fileName, message: error?.message ?? String(error), stack: error?.stack };
    return { graphErrors: { compilationErrors: [failure] } };
  }
}

globalThis.global = globalThis;
Error.stackTraceLimit = 50;
const graph = compileOrFail();
const errors = (graph.graphErrors?.compilationErrors ?? []).map(placed);
return JSON.stringify({ graph: JSON.stringify(graph, null, 4), errors });
