'use strict';
// Jest's globals, which are also `@jest/globals`.

const { callWithDone } = require('internal/test/faces/calls');
const { chainable, definers, lackingMembers } = require('internal/test/faces/chains');
const { fakeNow, fakeTimers } = require('internal/test/faces/fake_timers');
const { load, mocker, modules, whenMocking } = require('internal/test/faces/jest_modules');
const { deferred, once } = require('internal/test/faces/packages');
const { snapshots } = require('internal/test/faces/snapshots');
const { root } = require('internal/test/harness');
const { running } = require('internal/test/task');

const version = () => parseInt(load('expect/package.json').version);

const matchers = once(() => {
  const exported = load('expect');
  const expect = exported.expect ?? exported;
  const { addSnapshotSerializer, matchers: more } = snapshots({
    formatter: () => load('pretty-format'),
    isOld: () => version() < 29,
    separator: ' ',
    showError: (error) => error.message,
  });
  expect.extend(more);
  return Object.assign(expect, { addSnapshotSerializer });
});
whenMocking(matchers);

const timers = fakeTimers({ spared: [], isStrict: false });

/** @param {any} options Legacy timers, the default up to Jest 26, are spies and leave the clocks alone. */
function useFakeTimers(options) {
  const isOld = options === undefined && matchers.made && version() < 27;
  if (!isOld && options !== 'legacy' && !options?.legacyFakeTimers) return timers.useFakeTimers(options);
  timers.useFakeTimers({ doNotFake: ['Date', 'performance', 'hrtime'] });
  for (const name of ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'setImmediate', 'clearImmediate']) {
    Reflect.set(globalThis, name, mocker().fn(Reflect.get(globalThis, name)));
  }
}

const jest = chainable({
  ...timers,
  useFakeTimers,
  runTimersToTime: timers.advanceTimersByTime,
  ...modules,
  ...lackingMembers('jest', 'unstable_mockModule enableAutomock'),
  fn: (/** @type {unknown[]} */ ...args) => mocker().fn(...args),
  spyOn: (/** @type {unknown[]} */ ...args) => mocker().spyOn(...args),
  replaceProperty: (/** @type {unknown[]} */ ...args) => mocker().replaceProperty(...args),
  isMockFunction: (/** @type {unknown} */ value) => mocker().isMockFunction(value),
  mocked: (/** @type {unknown} */ value) => value,
  clearAllMocks: () => mocker.made?.clearAllMocks(),
  resetAllMocks: () => mocker.made?.resetAllMocks(),
  restoreAllMocks: () => mocker.made?.restoreAllMocks(),
  now: () => fakeNow() ?? Date.now(),
  disableAutomock: () => {},
  retryTimes: (/** @type {number} */ count) => void ((running.getStore() ?? root).options.retries = count),
  setTimeout: (/** @type {number} */ timeout) => void (root.options.limit = timeout),
});

const api = definers(
  {
    warmUp: () => [matchers(), mocker()],
    callHook: (_, fn, task) => callWithDone(fn, {}, [], task),
    async callTest(fn, row = [], task) {
      await callWithDone(fn, {}, row, task);
      // This also starts the count of `expect.assertions` anew.
      const [miscount] = matchers.made?.extractExpectedAssertionsErrors() ?? [];
      if (miscount) throw miscount.error;
    },
  },
  jest,
);
root.addHook('beforeEach', () => matchers.made?.extractExpectedAssertionsErrors());

const { describe, test } = api;

module.exports = {
  ...api, jest, expect: deferred(matchers),
  fdescribe: describe.only, fit: test.only, xdescribe: describe.skip, xit: test.skip, xtest: test.skip,
};
