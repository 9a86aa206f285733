'use strict';
// The project's own packages, from which matchers and spies come.

const fs = require('fs');
const process = require('process');
const { createRequire } = require('module');
const { settings } = require('internal/test/native');

// Taken now, since a test may mock or change them.
const { existsSync, realpathSync } = fs;
const file = process.argv[1] ?? `${process.cwd()}/`;

/** `require`, as the test file has it. */
const fromProject = createRequire(file);

/**
 * `require`, as the first installed of these packages has it, so that its own versions are found.
 * @param {string[]} names
 */
function fromPackage(...names) {
  const shelves = fromProject.resolve.paths('package') ?? [];
  const folder = names.flatMap((name) => shelves.map((shelf) => `${shelf}/${name}`)).find(existsSync);
  if (folder) return createRequire(`${realpathSync(folder)}/`);
  throw new Error(`The package ${names[0]} is not installed, and jsrun takes matchers and spies from it`);
}

/**
 * The file in a `__mocks__` folder that stands in for a module: beside it, or in the root for a package.
 * @param {string} specifier
 * @param {string} path What it resolves to.
 */
function standInFor(specifier, path) {
  const isOwn = path.startsWith('/') && !path.includes('/node_modules/');
  const start = isOwn ? path.replace(/([^/]*)\.\w+$/, '__mocks__/$1') : `${settings?.root}/__mocks__/${specifier.replace('node:', '')}`;
  return ['', '/index'].flatMap((end) => ['js', 'ts', 'cjs', 'mjs', 'tsx', 'json'].map((it) => `${start}${end}.${it}`)).find(existsSync);
}

/**
 * @template T
 * @param {() => T} make
 * @returns {(() => T) & { made?: T }} Gives what `make` gave when it was first called.
 */
function once(make) {
  /** @type {(() => T) & { made?: T }} */
  const get = () => (get.made ??= make());
  return get;
}

/**
 * Stands for a function with members, which is not loaded until it is used.
 * @param {() => any} get
 * @returns {any}
 */
const deferred = (get) =>
  new Proxy(() => {}, {
    apply: (_, self, args) => Reflect.apply(get(), self, args),
    get: (_, key) => get()[key],
    has: (_, key) => key in get(),
    set: (_, key, value) => Reflect.set(get(), key, value),
  });

module.exports = { deferred, fromPackage, fromProject, once, standInFor };
