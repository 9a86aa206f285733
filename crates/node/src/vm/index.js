'use strict';

const { invalidArgType, invalidArgValue, unsupported } = require('internal/errors');
const { checkInteger, checkList, checkObject, checkOneOf, checkType, lacking } = require('internal/validate');
const { traps } = require('internal/vm/global');
const native = require('internal/vm/native');

/** @typedef {import('internal/vm/native').Piece} Piece */
/** @typedef {import('internal/vm/native').Realm} Realm */

const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
  DONT_CONTEXTIFY: Symbol('vm_context_no_contextify'),
});

/** V8 gives each context a console, which prints only to a debugger. */
const SILENT_CONSOLE = placed(`(() => {
  const names = 'assert clear count countReset debug dir dirxml error group groupCollapsed groupEnd info log '
    + 'table time timeEnd timeLog trace warn';
  const value = Object.fromEntries(names.split(' ').map((name) => [name, () => {}]));
  Object.defineProperty(globalThis, 'console', { value, writable: true, configurable: true });
})()`, 'node:vm');

const { random } = Math;

/** @type {WeakMap<object, Realm>} */
const realms = new WeakMap();

/**
 * Checks options that may be left out, and those of them that have one of these types.
 * @type {(options: any, types?: Record<string, 'boolean' | 'string'>, name?: string) => any}
 */
function checked(options = {}, types = {}, name = 'options') {
  checkObject(options, name);
  for (const key in types) {
    if (options[key] !== undefined) checkType(options[key], `${name}.${key}`, types[key]);
  }
  return options;
}

/** @type {(options: any) => any} */
function orFilename(options) {
  return typeof options === 'string' ? { filename: options } : options;
}

/** @type {(code: string, options: any, nameless?: string) => Piece} */
function placed(code, options, nameless = 'evalmachine.<anonymous>') {
  const { filename = nameless, lineOffset = 0, columnOffset = 0, cachedData } =
    checked(orFilename(options), { filename: 'string', produceCachedData: 'boolean' });
  checkInteger(lineOffset, 'options.lineOffset', -(2 ** 31), 2 ** 31 - 1);
  checkInteger(columnOffset, 'options.columnOffset', -(2 ** 31), 2 ** 31 - 1);
  if (cachedData !== undefined && !ArrayBuffer.isView(cachedData)) {
    throw invalidArgType('options.cachedData', 'an instance of Buffer, TypedArray, or DataView', cachedData);
  }
  return { code, filename, lineOffset, columnOffset };
}

/**
 * The engine cannot save compiled code. V8 too may turn a cache down, so callers are ready for that.
 * @type {(compiled: any, options: any) => void}
 */
function declineCache(compiled, options) {
  if (options?.cachedData !== undefined) compiled.cachedDataRejected = true;
  if (options?.produceCachedData) compiled.cachedDataProduced = false;
}

/** @param {any} object */
function isContext(object) {
  if (typeof object !== 'object' || object === null) throw invalidArgType('object', 'of type object', object);
  return realms.has(object);
}

/** @param {any} context */
function realmOf(context) {
  if (!isContext(context)) throw invalidArgType('contextifiedObject', 'an vm.Context', context);
  return realms.get(context);
}

/** @type {(sandbox?: any, options?: any) => object} */
function createContext(sandbox = {}, options = undefined) {
  const isPlain = sandbox === constants.DONT_CONTEXTIFY;
  if (!isPlain && isContext(sandbox)) return sandbox;
  const { codeGeneration, microtaskMode } = checked(options, { name: 'string', origin: 'string' });
  const { strings = true } = checked(codeGeneration, { strings: 'boolean', wasm: 'boolean' }, 'options.codeGeneration');
  checkOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  if (microtaskMode) throw unsupported("vm's microtaskMode");

  const handler = {};
  const realm = native.createRealm(isPlain ? undefined : handler, strings);
  native.run(SILENT_CONSOLE, realm, undefined, false);
  // The program's own may be seeded.
  realm.global.Math.random = random;
  Object.assign(handler, traps(sandbox, realm.global));
  const context = isPlain ? realm.global : sandbox;
  realms.set(context, realm);
  return context;
}

/** @type {(sandbox: any, options: any) => Realm | undefined} */
function newRealm(sandbox, options) {
  const given = checked(options, { contextName: 'string', contextOrigin: 'string' });
  const { contextCodeGeneration: codeGeneration, microtaskMode } = given;
  return realmOf(createContext(sandbox, { codeGeneration, microtaskMode }));
}

/** @type {(piece: Piece, realm: Realm | undefined, options: any) => unknown} */
function run(piece, realm, options) {
  const { timeout, displayErrors = true } = checked(options, { displayErrors: 'boolean', breakOnSigint: 'boolean' });
  if (options?.breakOnSigint) throw unsupported("vm's breakOnSigint");
  if (timeout !== undefined) checkInteger(timeout, 'options.timeout', 1, 2 ** 32 - 1);
  return native.run(piece, realm, timeout, displayErrors);
}

class Script {
  #piece;

  /** @param {unknown} code @param {any} [options] */
  constructor(code, options) {
    this.#piece = placed(`${code}`, options);
    native.check(this.#piece);
    declineCache(this, options);
    this.sourceMapURL = native.mapUrl(this.#piece.code);
  }

  /** @param {any} [options] */
  runInThisContext(options) {
    return run(this.#piece, undefined, options);
  }

  /** @param {object} context @param {any} [options] */
  runInContext(context, options) {
    return run(this.#piece, realmOf(context), options);
  }

  /** @param {object} [sandbox] @param {any} [options] */
  runInNewContext(sandbox, options) {
    return run(this.#piece, newRealm(sandbox, options), options);
  }

  createCachedData() {
    return require('buffer').Buffer.alloc(0);
  }
}

/** @type {(code: string, parameters?: string[], options?: any) => Function} */
function compileFunction(code, parameters = [], options = undefined) {
  checkType(code, 'code', 'string');
  checkList(parameters, 'params', 'string');
  const { parsingContext, contextExtensions = [] } = checked(options);
  checkList(contextExtensions, 'options.contextExtensions');
  if (contextExtensions.length > 0) throw unsupported("vm.compileFunction's contextExtensions");
  const strange = parameters.find((name) => !/^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(name));
  if (strange !== undefined) throw invalidArgValue('params', strange, 'must hold only names');
  const realm = realms.get(parsingContext);
  if (parsingContext !== undefined && !realm) {
    throw invalidArgType('options.parsingContext', 'an instance of Context', parsingContext);
  }
  const compiled = native.compileFunction(placed(code, options, ''), realm, parameters.join(', '));
  declineCache(compiled, options);
  return compiled;
}

module.exports = {
  Script,
  createContext,
  /** @type {(code: unknown, options?: any) => Script} */
  createScript: (code, options) => new Script(code, options),
  /** @type {(code: unknown, context: object, options?: any) => unknown} */
  runInContext: (code, context, options) => run(placed(`${code}`, options), realmOf(context), orFilename(options)),
  /** @type {(code: unknown, sandbox?: object, options?: any) => unknown} */
  runInNewContext: (code, sandbox, options) =>
    run(placed(`${code}`, options), newRealm(sandbox, orFilename(options)), orFilename(options)),
  /** @type {(code: unknown, options?: any) => unknown} */
  runInThisContext: (code, options) => run(placed(`${code}`, options), undefined, orFilename(options)),
  isContext,
  compileFunction,
  ...lacking('vm', ['measureMemory']),
  constants,
};
