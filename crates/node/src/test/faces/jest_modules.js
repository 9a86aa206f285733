'use strict';
// Jest's mocks of modules, as a layer over `require`.

const { existsSync } = require('fs');
const Module = require('module');
const { dirname, join, resolve } = require('path');
const { fromPackage, once, standInFor } = require('internal/test/faces/packages');
const { callSite, settings } = require('internal/test/native');

/** @typedef {{ _cache: object, _load: (request: string, parent?: { filename?: string }) => unknown }} Loader */

const loader = /** @type {Loader} */ (/** @type {unknown} */ (Module));
const { _load: loadActual } = loader;

/** @type {Map<string, (() => unknown) | null>} What makes each module's mock, or null to keep it real. */
const factories = new Map();
/** @type {Map<string, unknown>} */
let made = new Map();
/** Whether the runner's own packages are loading, which see no mock. */
let isOwn = false;
/** @type {() => unknown} */
let prepare = () => {};

/** @param {string} name One of Jest's packages. */
function load(name) {
  const was = isOwn;
  isOwn = true;
  try {
    return fromPackage('jest', '@jest/globals', name)(name);
  } finally {
    isOwn = was;
  }
}

const mocker = once(() => new (load('jest-mock').ModuleMocker)(globalThis));

/**
 * The path of a module or the name of a built-in. One that does not exist may still have a mock.
 * @type {(request: string, asker: string) => string}
 */
function keyOf(request, asker) {
  try {
    return Module.createRequire(asker).resolve(request).replace(/^node:(?!internal\/)/, '');
  } catch {
    return request.startsWith('.') ? resolve(dirname(asker), request) : request;
  }
}

const caller = () => callSite()?.file ?? require('process').argv[1];

/** @type {(request: string, asker: string) => unknown} */
function actual(request, asker) {
  const parent = Object.assign(new Module(asker), { filename: asker, paths: Module.createRequire(asker).resolve.paths('x') });
  return loadActual(request, parent);
}

/** @type {<T>(work: () => T) => T} Runs it with no module loaded yet. */
function isolated(work) {
  const restore = forget();
  try {
    return work();
  } finally {
    restore();
  }
}

/** Has all modules and mocks load anew, and gives a function that brings the old ones back. */
function forget() {
  const before = /** @type {const} */ ([loader._cache, made]);
  [loader._cache, made] = [Object.create(null), new Map()];
  return () => void ([loader._cache, made] = before);
}

/** @type {(request: string, asker: string) => unknown} */
function automock(request, asker) {
  // What the module requires in turn may be this very mock.
  const exported = isolated(() => (made.set(keyOf(request, asker), {}), actual(request, asker)));
  return mocker().generateFromMetadata(mocker().getMetadata(exported));
}

/** @type {(request: string, asker: string) => () => unknown} */
function usualFactory(request, asker) {
  const key = keyOf(request, asker);
  const standIn = standInFor(request, key);
  return () => (standIn ? actual(standIn, asker) : automock(request, asker));
}

/** @type {(key: string, factory: () => unknown) => unknown} */
function mockOf(key, factory) {
  if (!made.has(key)) made.set(key, factory());
  return made.get(key);
}

const intercept = once(() => {
  loader._load = (request, parent, ...rest) => {
    const asker = isOwn ? undefined : parent?.filename;
    const key = asker && keyOf(request, asker);
    let factory = key ? factories.get(key) : null;
    // A package's stand-in needs no `jest.mock`.
    const standIn = factory === undefined && !/^[./]/.test(request) && !Module.isBuiltin(request) && standInFor(request, '');
    if (standIn && standIn !== asker) factory = () => loadActual(standIn, parent);
    return key && factory ? mockOf(key, factory) : loadActual(request, parent, ...rest);
  };
  return true;
});

/** @type {(request: string, factory?: () => unknown, options?: { virtual?: boolean }) => void} */
function mock(request, factory, options) {
  const asker = caller();
  if (!options?.virtual && !standInFor(request, '')) Module.createRequire(asker).resolve(request);
  // What Jest's packages load must not be taken later for what the test has loaded.
  if (!intercept.made) isolated(prepare);
  intercept();
  made.delete(keyOf(request, asker));
  factories.set(keyOf(request, asker), factory ?? usualFactory(request, asker));
}

/** @param {string} request */
const unmock = (request) => void factories.set(keyOf(request, caller()), null);

/** The members of `jest` that are about modules. */
const modules = {
  mock,
  doMock: mock,
  unmock,
  dontMock: unmock,
  setMock: (/** @type {string} */ request, /** @type {unknown} */ exported) => mock(request, () => exported),
  requireActual: (/** @type {string} */ request) => actual(request, caller()),
  /** @param {string} request */
  requireMock(request) {
    const key = keyOf(request, caller());
    return mockOf(key, factories.get(key) ?? usualFactory(request, caller()));
  },
  createMockFromModule: (/** @type {string} */ request) => automock(request, caller()),
  resetModules: () => void forget(),
  isolateModules: (/** @type {() => unknown} */ work) => void isolated(work),
  /** @param {() => Promise<unknown>} work */
  async isolateModulesAsync(work) {
    const restore = forget();
    await Promise.try(work).finally(restore);
  },
};

function adoptPackageMocks() {
  if (settings?.root && existsSync(join(settings.root, '__mocks__'))) intercept();
}

/** @param {() => unknown} loadPackages Is called before the first mock is declared. */
const whenMocking = (loadPackages) => void (prepare = () => [loadPackages(), mocker()]);

module.exports = { adoptPackageMocks, load, mocker, modules, whenMocking };
