'use strict';
// The module `vitest`.

const process = require('process');
const { runningTask, skip } = require('internal/test/faces/calls');
const { chainable, definers, lackingMembers } = require('internal/test/faces/chains');
const { fakeNow, fakeTimers } = require('internal/test/faces/fake_timers');
const { deferred } = require('internal/test/faces/packages');
const { load, matchers, settle, spies, waitFor } = require('internal/test/faces/vitest_expect');
const { setUpFixtures } = require('internal/test/faces/vitest_fixtures');
const { mockObject, modules } = require('internal/test/faces/vitest_modules');
const { root } = require('internal/test/harness');
const { shadow } = require('internal/test/shadow');

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */

const expect = deferred(() => matchers().expect);

/** @type {Record<'globals' | 'envs', (() => unknown)[]>} How to undo each stub. */
const stubs = { globals: [], envs: [] };
/** @param {keyof typeof stubs} kind */
const unstub = (kind) => stubs[kind].splice(0).reverse().forEach((undo) => undo());

/** @type {(name: string, value: unknown) => void} */
const setEnv = (name, value) => void (value === undefined ? delete process.env[name] : (process.env[name] = String(value)));

/**
 * Before version 4, `@vitest/spy` only lists its spies.
 * @type {(all: string, one: string) => () => void}
 */
const onAllSpies = (all, one) => () => {
  if (spies.made?.[all]) spies.made[all]();
  else for (const spy of [...(spies.made?.mocks ?? [])].reverse()) spy[one]();
};

const vi = chainable({
  ...fakeTimers({ spared: ['nextTick'], isStrict: true }),
  ...modules,
  mockObject,
  fn: (/** @type {unknown[]} */ ...args) => spies().fn(...args),
  spyOn: (/** @type {unknown[]} */ ...args) => spies().spyOn(...args),
  isMockFunction: (/** @type {unknown} */ value) => spies().isMockFunction(value),
  mocked: (/** @type {unknown} */ value) => value,
  clearAllMocks: onAllSpies('clearAllMocks', 'mockClear'),
  resetAllMocks: onAllSpies('resetAllMocks', 'mockReset'),
  restoreAllMocks: onAllSpies('restoreAllMocks', 'mockRestore'),
  setConfig: (/** @type {{ testTimeout?: number }} */ { testTimeout = root.options.limit }) => void (root.options.limit = testTimeout),
  /** @type {(name: PropertyKey, value: unknown) => void} */
  stubGlobal(name, value) {
    stubs.globals.push(shadow(globalThis, name, { value, writable: true, configurable: true, enumerable: true }));
  },
  /** @type {(name: string, value: unknown) => void} */
  stubEnv(name, value) {
    stubs.envs.push(setEnv.bind(null, name, process.env[name]));
    setEnv(name, value);
  },
  unstubAllGlobals: () => unstub('globals'),
  unstubAllEnvs: () => unstub('envs'),
  waitFor,
  /** @type {(condition: Function, options?: number) => Promise<unknown>} */
  waitUntil: (condition, options) => waitFor(async () => (await condition()) || Promise.reject(new Error('Timed out in waitUntil')), options),
});
vi.hoisted = (/** @type {Function} */ make) => make();
vi.getMockedSystemTime = () => (fakeNow() === undefined ? null : new Date(Number(fakeNow())));

/** Marks what a `before` hook has returned. */
const UNDOING = {};

/** @type {(task: Task, fn: Function) => void} Such functions run last first, once hooks are undone. */
function cleanUp(task, fn) {
  const { after } = task.hooks;
  after.splice(after.findLastIndex((hook) => hook.options === UNDOING) + 1, 0, { fn: () => fn(contextOf(task)), options: {} });
}

/** @type {(task: Task, fn: Function) => void} */
const onFailure = (task, fn) => cleanUp(task, (/** @type {object} */ context) => task.hasFailed && fn(context));

/** @type {WeakMap<Task, object>} */
const contexts = new WeakMap();

/**
 * What a test and its hooks are given.
 * @param {Task} task
 */
function contextOf(task) {
  const context = contexts.get(task) ?? {
    expect,
    task: { name: task.name, type: 'test', meta: {} },
    get signal() {
      return task.signal;
    },
    onTestFailed: onFailure.bind(null, task),
    onTestFinished: cleanUp.bind(null, task),
    /** @type {(condition?: boolean | string, note?: string) => void} */
    skip: (condition = true, note) => void (condition && skip(task, typeof condition === 'string' ? condition : note)),
  };
  contexts.set(task, context);
  return context;
}

const api = definers(
  {
    hookTimeout: 10_000,
    quotes: true,
    unwinds: true,
    warmUp: () => [matchers(), spies()],
    async callHook(name, fn, task) {
      const result = await fn(contextOf(task));
      if (!name.startsWith('before') || typeof result !== 'function') return;
      task.hooks.after.unshift({ fn: () => result(), options: UNDOING });
    },
    async callTest(fn, row, task) {
      if ('fixtures' in task.options) await setUpFixtures(task, fn, contextOf(task));
      await fn(...(row ?? [contextOf(task)]));
      await settle(task);
    },
  },
  vi,
);

module.exports = {
  ...api, vi, vitest: vi, expect, suite: api.describe,
  assert: deferred(() => matchers().chai.assert),
  chai: deferred(() => matchers().chai),
  should: () => matchers().chai.should(),
  // Only the compiler checks types.
  assertType: () => {},
  expectTypeOf: deferred(() => load('expect-type').expectTypeOf),
  onTestFailed: (/** @type {Function} */ fn) => onFailure(runningTask('onTestFailed'), fn),
  onTestFinished: (/** @type {Function} */ fn) => cleanUp(runningTask('onTestFinished'), fn),
  ...lackingMembers('vitest', 'bench inject'),
};
