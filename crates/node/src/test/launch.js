'use strict';
// What `jsrun test` does before a test file runs: it offers a face's globals, and loads set-up files.

const { settings } = require('internal/test/native');

const COMMON = 'describe it test beforeEach afterEach';
const GLOBALS = {
  mocha: `${COMMON} before after context specify xdescribe xcontext xit xspecify suite setup teardown suiteSetup suiteTeardown`,
  jest: `${COMMON} beforeAll afterAll expect jest fdescribe fit xdescribe xit xtest`,
  vitest: `${COMMON} beforeAll afterAll expect vi vitest suite assert expectTypeOf assertType onTestFailed onTestFinished`,
};

const { globals, setup = [], aliases = [] } = settings ?? {};
const rules = aliases.map(([pattern, target]) => ({ pattern: new RegExp(pattern), target }));

/** @param {string} specifier */
function rename(specifier) {
  const rule = rules.find(({ pattern }) => pattern.test(specifier));
  return rule && specifier.replace(rule.pattern, rule.target);
}

function prepare() {
  for (const name of globals ? GLOBALS[globals].split(' ') : []) {
    /** @param {unknown} value */
    const set = (value) => Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
    const get = () => require(`internal/test/faces/${globals}`)[name];
    Object.defineProperty(globalThis, name, { get, set, configurable: true });
  }
  if (globals === 'jest') require('internal/test/faces/jest_modules').adoptPackageMocks();
  // vitest's module runner loads its own.
  for (const specifier of globals === 'vitest' ? [] : setup) {
    const exported = require('internal/test/faces/packages').fromProject(specifier);
    if (globals === 'mocha') require('internal/test/faces/mocha').addPlugins(exported ?? {});
  }
}

module.exports = { prepare, rename };
