'use strict';
// vitest's module runner. As there, a project's files run as async functions whose imports come through
// here, so modules can be mocked, spied on and reset. Packages and built-ins load as usual.

const { createRequire } = require('module');
const { dirname, resolve } = require('path');
const process = require('process');
const { fileURLToPath } = require('url');
const { AsyncLocalStorage } = require('internal/async_hooks/native');
const { standInFor } = require('internal/test/faces/packages');
const { load, spies } = require('internal/test/faces/vitest_expect');
const { callSite, compileForVitest, resolveForVitest, settings } = require('internal/test/native');
const timers = require('internal/timers/originals');

/** @typedef {Record<string | symbol, any>} Exports */
/** @typedef {(importOriginal: () => Promise<Exports>) => unknown} Factory */

/** @type {AsyncLocalStorage<Loading>} */
const current = new AsyncLocalStorage();
/** @type {Set<Promise<unknown>>} */
const pending = new Set();

/** A module or a mock, which is made once. */
class Loading {
  /** @type {Set<Loading>} Empty once it has loaded. */
  #waitsFor = new Set();
  /** @type {Promise<Exports> | undefined} */
  #result;
  #make;
  #inCycle;

  /**
   * @param {() => Promise<Exports>} make
   * @param {() => Exports | Promise<Exports>} inCycle What an importer gets that it is itself waiting for.
   */
  constructor(make, inCycle) {
    this.#make = make;
    this.#inCycle = inCycle;
  }

  async get() {
    const importer = current.getStore();
    if (importer && this.#reaches(importer) && pending.has(Object(this.#result))) return this.#inCycle();
    if (importer) importer.#waitsFor.add(this);
    if (!this.#result) {
      const result = (this.#result = current.run(this, () => Promise.resolve().then(this.#make)));
      const end = () => [pending.delete(result), this.#waitsFor.clear()];
      pending.add(result);
      result.then(end, end);
    }
    return this.#result;
  }

  /** @param {Loading} other */
  #reaches(other) {
    /** @type {Set<Loading>} */
    const found = new Set([this]);
    for (const loading of found) for (const next of loading.#waitsFor) found.add(next);
    return found.has(other);
  }
}

/** @type {Map<string, Loading>} By URL. */
const loaded = new Map();
/** @type {Map<string, Loading>} */
const mocks = new Map();

const env = { __proto__: process.env, MODE: 'test', DEV: true, PROD: false, SSR: true, BASE_URL: '/' };

/** @type {() => Exports} */
const namespace = () => Object.create(null, { [Symbol.toStringTag]: { value: 'Module' } });

/** @type {(exports: Exports, value: any) => Exports} Has the exports of CommonJS serve as a module's. */
const adopt = (exports, value) => Object.assign(exports, { default: value }, Object(value) === value ? value : {});

/** @type {(href: string, exports: Exports) => Promise<Exports>} */
async function run(href, exports) {
  const path = fileURLToPath(href);
  const [given, own] = [{}, createRequire(path)];
  const module = { exports: given };
  const meta = {
    url: href, filename: path, dirname: dirname(path), env,
    resolve: (/** @type {string} */ specifier) => resolveForVitest(specifier, path),
  };
  const body = compileForVitest(path)(given, own, module, path, meta.dirname);
  await body(exports, (/** @type {unknown} */ specifier) => importFrom(`${specifier}`, path), meta);
  return module.exports !== given || Object.keys(given).length > 0 ? adopt(exports, module.exports) : exports;
}

/**
 * A package may be CommonJS that was translated from a module, or that makes its exports as it runs.
 * @type {(href: string) => Promise<Exports>}
 */
async function external(href) {
  if (href.endsWith('.json')) return adopt(namespace(), createRequire(href)(fileURLToPath(href)));
  const exports = await import(href);
  if (!('module.exports' in exports) || href.startsWith('node:')) return exports;
  const whole = exports['module.exports'];
  const first = whole?.__esModule && 'default' in whole ? whole.default : whole;
  return new Proxy({ ...exports, default: first }, { get: (known, key) => (key in known ? known[key] : key === 'then' ? undefined : whole?.[key]) });
}

/** @type {(href: string) => Promise<Exports>} */
function actual(href) {
  const isOwn = /^file:.*\.(m?[jt]s|tsx)(\?|$)/.test(href) && !href.includes('/node_modules/');
  const exports = namespace();
  const loading = loaded.get(href) ?? new Loading(() => (isOwn ? run(href, exports) : external(href)), () => exports);
  loaded.set(href, loading);
  return loading.get();
}

/**
 * A module that does not exist may still have a mock.
 * @type {(specifier: string, asker: string) => string}
 */
function keyOf(specifier, asker) {
  try {
    return resolveForVitest(specifier, asker);
  } catch {
    return specifier.startsWith('.') ? resolve(dirname(asker), specifier) : specifier;
  }
}

/** @type {(specifier: string, asker: string) => Promise<Exports>} */
const importActual = async (specifier, asker) => actual(resolveForVitest(specifier, asker));

/** @type {(specifier: string, asker: string) => Promise<Exports>} */
const importFrom = (specifier, asker) =>
  (mocks.size > 0 && mocks.get(keyOf(specifier, asker))?.get()) || importActual(specifier, asker);

/** @type {(value: unknown, options?: { spy?: boolean }) => any} */
function mockObject(value, options) {
  const { spyOn, createMockInstance } = spies();
  const globalConstructors = { Object, Function, RegExp, Array, Map };
  const type = options?.spy ? 'autospy' : 'automock';
  return load('@vitest/mocker').mockObject({ globalConstructors, spyOn, createMockInstance, type }, { value }).value;
}

/**
 * What a factory has left out is an error to use, as in vitest.
 * @type {(exports: unknown, specifier: string) => Exports}
 */
function strict(exports, specifier) {
  if (typeof exports !== 'object' || exports === null) throw new TypeError(`The mock of '${specifier}' must be an object of exports`);
  return new Proxy(exports, {
    get(target, key) {
      if (key in target || key === 'then' || typeof key === 'symbol') return Reflect.get(target, key);
      throw new Error(`The mock of '${specifier}' has no export '${key}'`);
    },
  });
}

/** @type {(specifier: string, asker: string, how?: Factory | { spy?: boolean }) => Loading} */
function mockFor(specifier, asker, how) {
  const original = () => importActual(specifier, asker);
  async function make() {
    if (typeof how === 'function') return strict(await how(original), specifier);
    const key = keyOf(specifier, asker);
    const standIn = !how?.spy && standInFor(specifier, key.startsWith('file:') ? fileURLToPath(key) : key);
    return standIn ? importActual(standIn, asker) : mockObject(await original(), how);
  }
  return new Loading(make, original);
}

const caller = () => callSite()?.file ?? process.argv[1];

/** @type {(specifier: string, how?: Factory | { spy?: boolean }) => void} */
const mock = (specifier, how) => void mocks.set(keyOf(specifier, caller()), mockFor(specifier, caller(), how));

/** @param {string} specifier */
const unmock = (specifier) => void mocks.delete(keyOf(specifier, caller()));

/** The members of `vi` that are about modules. */
const modules = {
  mock,
  doMock: mock,
  unmock,
  doUnmock: unmock,
  importActual: (/** @type {string} */ specifier) => importActual(specifier, caller()),
  importMock: (/** @type {string} */ specifier) => (mocks.get(keyOf(specifier, caller())) ?? mockFor(specifier, caller())).get(),
  resetModules: () => loaded.clear(),
  async dynamicImportSettled() {
    do {
      await Promise.allSettled(pending);
      await new Promise((done) => timers.setImmediate(done));
    } while (pending.size > 0);
  },
};

async function runFile() {
  const [, file] = process.argv;
  for (const specifier of [...(settings?.setup ?? []), require('url').pathToFileURL(file).href]) await importActual(specifier, file);
}

module.exports = { mockObject, modules, runFile };
