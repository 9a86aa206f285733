'use strict';
// node:test, the runner's own face.

const { unsupported } = require('internal/errors');
const { addHook, assertions, contextOf, define } = require('internal/test/context');
const { currentTask, root } = require('internal/test/harness');
const { Suite, Test, running } = require('internal/test/task');
const { checkType } = require('internal/validate');

/** @typedef {import('internal/test/task').Options} Options */

/** @type {import('internal/test/harness').Face} */
const FACE = { isEager: true };

/**
 * `test` or `suite`, with its `skip`, `todo`, `only` and `expectFailure` forms.
 * @param {typeof Test | typeof Suite} Kind
 */
function definer(Kind) {
  /** @param {Options} preset */
  const form =
    (preset) =>
    /** @type {(name?: unknown, options?: unknown, fn?: unknown) => Promise<void>} */
    (name, options, fn) => {
      const parent = currentTask(FACE);
      const finished = define(parent, Kind, [name, options, fn], preset);
      // A suite's children start only after its body, which must therefore not wait for them.
      return parent instanceof Suite ? Promise.resolve() : finished;
    };
  const flags = ['expectFailure', 'skip', 'todo', 'only'];
  return Object.assign(form({}), Object.fromEntries(flags.map((flag) => [flag, form({ [flag]: true })])));
}

/** @param {import('internal/test/task').HookName} name */
const hook = (name) => (/** @type {Function} */ fn, /** @type {Options} */ options) =>
  addHook(currentTask(FACE), name, fn, options);

/** @param {string} name */
const lacking = (name) => () => {
  throw unsupported(`${name} of node:test`);
};

const test = Object.defineProperty(definer(Test), 'name', { value: 'test' });
const suite = definer(Suite);

module.exports = Object.assign(test, {
  after: hook('after'),
  afterEach: hook('afterEach'),
  before: hook('before'),
  beforeEach: hook('beforeEach'),
  describe: suite,
  getTestContext: () => {
    const task = running.getStore();
    return task && contextOf(task);
  },
  it: test,
  run: lacking('run()'),
  suite,
  test,
  snapshot: {
    setDefaultSnapshotSerializers: lacking('the snapshots'),
    setResolveSnapshotPath: lacking('the snapshots'),
  },
  assert: {
    /**
     * @param {string} name
     * @param {Function} fn
     */
    register(name, fn) {
      checkType(name, 'name', 'string');
      checkType(fn, 'fn', 'function');
      assertions.set(name, fn);
    },
  },
});

Object.defineProperty(test, 'mock', { enumerable: true, configurable: true, get: () => root.mock });
