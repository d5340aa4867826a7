// Converts a message's values (../protocol.h), and calls the user's code for each row in them.
// This is the body of a function whose parameters are the natives of natives.cc. It runs once in
// each context, before any of the user's code, and returns `define`.
'use strict';

// Users' code may assign to any global.
const { Array, BigInt, Date, Float64Array, JSON, Object, Promise, String, Uint8Array } = globalThis;
const { ArrayBuffer, Map, Set } = globalThis;

const NULL = 0, BOOL = 1, NUMBER = 2, STRING = 3, ARRAY = 4, STRUCT = 5, INSTANT = 6, MISMATCH = 7;
const ROW = 8, STATE = 9;
const REPLY_BYTES = 1 << 20;

// Reading

const input = { tokens: new Float64Array(0), at: 0, text: '', textAt: 0 };

const takeTag = () => input.tokens[(input.at += 2) - 2];
const lastNumber = () => input.tokens[input.at - 1];
const lastText = () => input.text.slice(input.textAt, (input.textAt += lastNumber() | 0));

function readPlain() {
  const tag = takeTag();
  if (tag === NUMBER) return lastNumber();
  if (tag === STRING) return lastText();
  return tag === BOOL ? lastNumber() !== 0 : null;
}

function readConverted(convert) {
  return () => {
    const value = readPlain();
    return value === null ? null : convert(value);
  };
}

function readInstant(hasMicroseconds) {
  return () => {
    if (takeTag() === NULL) return null;
    const date = new Date(lastNumber());
    const microsecond = readPlain();
    if (hasMicroseconds) date.microsecond = microsecond;
    return date;
  };
}

function readArray(readElement) {
  return () => {
    if (takeTag() === NULL) return null;
    const array = [];
    for (let left = lastNumber(); left > 0; --left) array.push(readElement());
    return array;
  };
}

function readStruct(fields, kind) {
  const readers = fields.map(field => readerOf(field, kind));
  // Assigning to __proto__ sets the prototype, unless the object has such a property of its own.
  const hasProto = fields.some(field => field.name === '__proto__');
  return () => {
    if (takeTag() === NULL) return null;
    const object = hasProto ? { ['__proto__']: null } : {};
    for (let i = 0; i < readers.length; ++i) object[fields[i].name] = readers[i]();
    return object;
  };
}

function bytesOfText(text) {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return bytes;
}

function readerOf(field, kind) {
  if (field.repeated) return readArray(readerOf({ ...field, repeated: false }, kind));
  if (field.type === 'STRUCT') return readStruct(field.fields, kind);
  if (field.type === 'DATE') return readInstant(false);
  if (field.type === 'TIMESTAMP') return readInstant(true);
  if (field.type === 'JSON') return readConverted(JSON.parse);
  if (field.type === 'INT64' && kind === 'aggregate') return readConverted(BigInt);
  if (field.type === 'BYTES' && kind === 'aggregate') return readConverted(bytesOfText);
  return readPlain;
}

// Writing. The server coerces numbers and strings, and words the error for a mismatch.

const output = { tokens: new Float64Array(8192), at: 0, text: '', rowStart: 0, maxRowBytes: 0 };

const outputBytes = () => output.at * 4 + output.text.length;

function put(tag, number) {
  if (output.at === output.tokens.length) {
    const larger = new Float64Array(output.at * 2);
    larger.set(output.tokens);
    output.tokens = larger;
  }
  output.tokens[output.at++] = tag;
  output.tokens[output.at++] = number;
}

function putText(tag, text) {
  put(tag, text.length);
  output.text += text.toWellFormed();
}

function flush(deliver) {
  const { tokens, at, text } = output;
  output.at = 0;
  output.text = '';
  return deliver(tokens, at, text);
}

function checkRowSize() {
  if (outputBytes() - output.rowStart <= output.maxRowBytes) return;
  throw `The output of a JavaScript function for one row exceeds ${output.maxRowBytes} bytes`;
}

function writeMismatch(value) {
  const isData = typeof value === 'object' || typeof value === 'string';
  const text = isData && JSON.stringify(value, (_, v) => (typeof v === 'bigint' ? `${v}` : v));
  putText(MISMATCH, text || String(value));
}

function writeNumber(value) {
  if (typeof value === 'number') put(NUMBER, value);
  else if (typeof value === 'string') putText(STRING, value);
  else if (typeof value === 'bigint') putText(STRING, `${value}`);
  else if (typeof value === 'boolean') put(BOOL, +value);
  else writeMismatch(value);
}

function writeInstant(value) {
  if (!(value instanceof Date)) return writeMismatch(value);
  put(INSTANT, value.getTime());
  put(NUMBER, +value.microsecond || 0);
}

function writeJson(value) {
  const text = JSON.stringify(value);
  text === undefined ? writeMismatch(value) : putText(STRING, text);
}

function writeBase64(value) {
  typeof value === 'string' ? putText(STRING, value) : writeMismatch(value);
}

function writeBytes(value) {
  if (!(value instanceof Uint8Array)) return writeMismatch(value);
  let text = '';
  for (let i = 0; i < value.length; i += 8192) {
    text += String.fromCharCode.apply(null, value.subarray(i, i + 8192));
  }
  putText(STRING, text);
}

function writeArray(writeElement) {
  return value => {
    if (!Array.isArray(value)) return writeMismatch(value);
    const length = value.length;
    put(ARRAY, length);
    for (let i = 0; i < length; ++i) {
      writeElement(value[i]);
      checkRowSize();
    }
  };
}

function writeStruct(fields, kind) {
  const writers = fields.map(field => writerOf(field, kind));
  // A field that was left out must not find Object.prototype's `constructor` or `valueOf`.
  const mustBeOwn = fields.map(field => field.name in Object.prototype);
  return value => {
    if (typeof value !== 'object' || Array.isArray(value)) return writeMismatch(value);
    put(STRUCT, 0);
    for (let i = 0; i < writers.length; ++i) {
      const name = fields[i].name;
      writers[i](mustBeOwn[i] && !Object.hasOwn(value, name) ? null : value[name]);
    }
  };
}

function writerOfPresent(field, kind) {
  if (field.repeated) return writeArray(writerOf({ ...field, repeated: false }, kind));
  if (field.type === 'STRUCT') return writeStruct(field.fields, kind);
  if (field.type === 'STRING') return value => putText(STRING, `${value}`);
  if (field.type === 'BOOL') return value => put(BOOL, value ? 1 : 0);
  if (field.type === 'BYTES') return kind === 'aggregate' ? writeBytes : writeBase64;
  if (field.type === 'DATE' || field.type === 'TIMESTAMP') return writeInstant;
  return field.type === 'JSON' ? writeJson : writeNumber;
}

function writerOf(field, kind) {
  const write = writerOfPresent(field, kind);
  return value => {
    if (value !== null && value !== undefined) write(value);
    else if (field.required) throw `The required output field ${field.name} was not set`;
    else put(NULL, 0);
  };
}

// Calling. Each kind of function loads its code, and gives a function that handles one message.

const settled = value => (value instanceof Promise ? settle(value) : value);

function eachRow(handleRow) {
  while (input.at < input.tokens.length) {
    if (outputBytes() > REPLY_BYTES) flush(send);
    output.rowStart = outputBytes();
    handleRow();
    checkRowSize();
  }
}

// A function of `first` that calls `target` with it and the next arguments of the message. It is
// compiled for their number, so that V8 can inline the whole row.
function callerOf(target, readers, first = '') {
  const names = readers.map((_, i) => `read${i}`);
  const values = [first, ...names.map(name => `${name}()`)].filter(text => text);
  const text = `return (${first}) => target(${values.join()})`;
  return compileFunction(text, undefined, 'target', ...names)(target, ...readers);
}

function loadScalar({ kind, body, libraries, parameters, result }) {
  for (const { text, name } of libraries) evaluate(text, name);
  const names = parameters.map(parameter => parameter.name);
  const target = compileFunction(body.text, body.name, ...names);
  if (!target) throw `An argument of ${body.name} has a name that JavaScript does not allow`;
  const call = callerOf(target, parameters.map(parameter => readerOf(parameter, kind)));
  const write = writerOf(result, kind);
  const handleRow = () => {
    if (names.length === 0) takeTag();
    write(settled(call()));
  };
  return () => eachRow(handleRow);
}

// V8 copies a Date without its properties, so the microseconds travel beside the state.
function packState(state) {
  const objects = new Set(), microseconds = new Map();
  const note = value => typeof value === 'object' && value !== null && objects.add(value);
  note(state);
  for (const object of objects) {
    if (object instanceof Date) {
      if ('microsecond' in object) microseconds.set(object, object.microsecond);
    } else if (object instanceof Map || object instanceof Set) {
      object.forEach((value, key) => [value, key].forEach(note));
    } else if (!ArrayBuffer.isView(object)) {
      Object.values(object).forEach(note);
    }
  }
  return pack([state, microseconds]);
}

function unpackState(text) {
  const [state, microseconds] = unpack(text);
  for (const [date, microsecond] of microseconds) date.microsecond = microsecond;
  return state;
}

function loadAggregate({ kind, body, libraries, parameters, hasConstant, result }) {
  const code = importModule(...[body, ...libraries].flatMap(({ text, name }) => [text, name]));
  for (const name of ['initialState', 'aggregate', 'merge', 'finalize']) {
    if (typeof code[name] !== 'function') throw `${body.name} must export the function ${name}`;
  }
  const { serialize = state => state, deserialize = state => state } = code;
  const readers = parameters.map(parameter => readerOf(parameter, kind));
  const readConstant = hasConstant ? readers.pop() : readPlain;
  let constant = [];
  if (hasConstant) readers.push(() => constant[0]);
  const aggregate = callerOf(code.aggregate, readers, 'state');
  const write = writerOf(result, kind);
  const lastState = () => settled(deserialize(unpackState(lastText()), ...constant));

  function takeGroup() {
    const value = readConstant();
    if (hasConstant) constant = [value];
    let tag = takeTag();
    const state = tag === STATE ? lastState() : settled(code.initialState(...constant));
    for (tag = tag === STATE ? takeTag() : tag; tag !== NULL; tag = takeTag()) {
      settled(tag === ROW ? aggregate(state) : code.merge(state, lastState(), ...constant));
    }
    return state;
  }
  const finishGroup = () => write(settled(code.finalize(takeGroup(), ...constant)));
  const foldGroup = () => putText(STATE, packState(settled(serialize(takeGroup(), ...constant))));
  return isFold => (isFold ? foldGroup() : eachRow(finishGroup));
}

// What legacy SQL's code passes to bigquery.defineFunction.
function declarationsOf(libraries) {
  const declarations = [];
  globalThis.bigquery = {
    defineFunction(name, inputs, fields, target) {
      if (typeof name !== 'string' || !Array.isArray(inputs) || !Array.isArray(fields) ||
          typeof target !== 'function') {
        throw new TypeError(
          'bigquery.defineFunction takes a name, input columns, output fields and a function');
      }
      declarations.push({ name, inputs, fields, target });
    },
  };
  for (const { text, name } of libraries) evaluate(text, name);
  return declarations;
}

function loadDeclarations({ libraries }) {
  return () => writeJson({ functions: declarationsOf(libraries) });
}

function loadRows({ kind, body, libraries, parameters, result }) {
  const { target } = declarationsOf(libraries).findLast(({ name }) => name === body.name);
  const read = readerOf(parameters[0], kind);
  const write = writeStruct(result.fields, kind);
  let emitted = 0;
  // A failed emit leaves part of a row behind, so the query fails even if the code catches it.
  let failure;
  const emit = row => {
    try {
      row === null ? writeMismatch(row) : write(row);
      ++emitted;
      checkRowSize();
    } catch (error) {
      throw (failure ??= error);
    }
  };
  const handleRow = () => {
    put(ARRAY, (emitted = 0));
    const lengthAt = output.at - 1;
    settled(target(read(), emit));
    if (failure) throw failure;
    output.tokens[lengthAt] = emitted;
  };
  return () => eachRow(handleRow);
}

function loadScript({ body }) {
  globalThis.evaluate = (text, name) => evaluate(`${text}`, `${name}`);
  globalThis.host = (operation, argument = '') => {
    for (const text of [`${operation}`, `${argument}`]) putText(STRING, text);
    return flush(ask);
  };
  return () => putText(STRING, String(settled(evaluate(body.text, body.name))));
}

const loaders = {
  scalar: loadScalar,
  aggregate: loadAggregate,
  declarations: loadDeclarations,
  rows: loadRows,
  script: loadScript,
};

return function define(text) {
  const description = JSON.parse(text);
  output.maxRowBytes = description.maxRowBytes;
  let handle;
  return (tokens, text, isFold) => {
    Object.assign(input, { tokens, at: 0, text, textAt: 0 });
    (handle ??= loaders[description.kind](description))(isFold);
    flush(send);
  };
};
