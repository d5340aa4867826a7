// Node's `require`, over the files that the host lets us read. This text and compiler.js together
// are the body of one function.
'use strict';

const ROOT = '/project';

// What Dataform lets a project have of Node's own modules.
const path = {
  sep: '/',
  isAbsolute: name => name.startsWith('/'),
  normalize(name) {
    const parts = [];
    for (const part of name.split('/')) {
      if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
      else if (part !== '' && part !== '.') parts.push(part);
    }
    return (path.isAbsolute(name) ? '/' : '') + parts.join('/') || '.';
  },
  join: (...names) => path.normalize(names.filter(Boolean).join('/')),
  resolve: (...names) =>
    names.reduce((base, name) => path.join(path.isAbsolute(name) ? '' : base, name), ROOT),
  relative(from, to) {
    const [up, down] = [from, to].map(name => path.resolve(name).split('/').filter(Boolean));
    while (up.length > 0 && up[0] === down[0]) up.shift(), down.shift();
    return [...up.fill('..'), ...down].join('/');
  },
  dirname: name => name.replace(/\/?[^/]*\/*$/, '') || (path.isAbsolute(name) ? '/' : '.'),
  basename(name, ending = '') {
    const last = /([^/]*)\/*$/.exec(name)[1];
    return ending && last.endsWith(ending) ? last.slice(0, -ending.length) : last;
  },
  extname: name => /(?<=.)\.[^.]*$/.exec(path.basename(name))?.[0] ?? '',
};
path.posix = path;

const inProject = file => file.slice(ROOT.length + 1);

// By absolute name: each file's text, or undefined if there is none; and the code made of it.
const texts = new Map();
const codes = new Map();

function textOf(file) {
  if (!file.startsWith(`${ROOT}/`)) return undefined;
  if (!texts.has(file)) texts.set(file, host('read', inProject(file)));
  return texts.get(file);
}

function findFile(name) {
  const exists = file => textOf(file) !== undefined;
  const withEndings = stem => ['', '.js', '.json', '.sqlx', '/index.js'].map(end => stem + end);
  if (exists(name)) return name;
  const manifest = textOf(`${name}/package.json`);
  const main = manifest && JSON.parse(manifest).main;
  return [...(main ? withEndings(path.join(name, main)) : []), ...withEndings(name)].find(exists);
}

// A bare name is a package, or else a path from the project's folder.
function placesOf(name, folder) {
  if (/^\.{0,2}(\/|$)/.test(name)) return [path.resolve(folder, name)];
  const places = [];
  for (; folder.startsWith(ROOT); folder = path.dirname(folder)) {
    places.push(path.join(folder, 'node_modules', name));
  }
  return [...places, path.join(ROOT, name)];
}

const modules = {
  loaded: new Map(),
  // Names that stand for one file, wherever they are required.
  aliases: new Map(),
  // Makes JavaScript of a file's text.
  translate: text => text,

  resolve(name, folder) {
    if (modules.aliases.has(name)) return modules.aliases.get(name);
    for (const place of placesOf(name, folder)) {
      const file = findFile(place);
      if (file) return file;
    }
    const error = new Error(`Cannot find module '${name}' in the project's folder`);
    throw Object.assign(error, { code: 'MODULE_NOT_FOUND' });
  },

  requireFrom(folder) {
    const resolve = name => modules.resolve(name, folder);
    const require = name => (/^(node:)?path$/.test(name) ? path : modules.load(resolve(name)));
    return Object.assign(require, { resolve });
  },

  load(file) {
    if (modules.loaded.has(file)) return modules.loaded.get(file).exports;
    const module = { exports: {}, filename: file };
    modules.loaded.set(file, module);
    try {
      if (file.endsWith('.json')) module.exports = JSON.parse(textOf(file));
      else modules.run(modules.translate(textOf(file), file), module);
    } catch (error) {
      modules.loaded.delete(file);
      throw error;
    }
    return module.exports;
  },

  run(code, module) {
    const file = module.filename;
    const folder = path.dirname(file);
    const wrapped = `(function (exports, require, module, __filename, __dirname) {${code}\n})`;
    codes.set(file, code);
    let body;
    try {
      body = evaluate(wrapped, file);
    } catch (error) {
      // V8 tells a syntax error's place only to the host.
      error.stack = `${error}\n    at ${file}:${host('line of syntax error', wrapped)}:1`;
      throw error;
    }
    return body.call(module.exports, module.exports, modules.requireFrom(folder), module, file, folder);
  },
};
