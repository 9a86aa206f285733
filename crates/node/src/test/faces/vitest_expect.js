'use strict';
// vitest's `expect`, put together from Chai and the plug-ins of `@vitest/expect`.

const { controls } = require('internal/test/faces/fake_timers');
const { fromPackage, once } = require('internal/test/faces/packages');
const { snapshots } = require('internal/test/faces/snapshots');
const { running } = require('internal/test/task');
const timers = require('internal/timers/originals');

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */

/**
 * What a test's assertions have done. The plug-ins fill in `promises` and `result`.
 * @typedef {object} Ledger
 * @property {'test'} type
 * @property {object} context
 * @property {number} count
 * @property {{ fits: (count: number) => boolean, error: Error }} [promised]
 * @property {Promise<unknown>[]} [promises]
 * @property {{ errors?: unknown[] }} [result]
 */

/** @type {WeakMap<Task, Ledger>} */
const ledgers = new WeakMap();

function ledger() {
  const task = running.getStore();
  const found = (task && ledgers.get(task)) ?? { type: 'test', context: {}, count: 0 };
  if (task) ledgers.set(task, found);
  return found;
}

/**
 * Throws what a test's assertions have kept for its end.
 * @param {Task} task
 */
async function settle(task) {
  const closed = ledgers.get(task);
  ledgers.delete(task);
  await Promise.all(closed?.promises ?? []);
  if (closed?.result?.errors?.length) throw closed.result.errors[0];
  if (closed?.promised?.fits(closed.count) !== false) return;
  closed.promised.error.message += `, but got ${closed.count}`;
  throw closed.promised.error;
}

/**
 * Calls `attempt` until it stops throwing. Fake timers move along.
 * @param {() => unknown} attempt
 * @param {number | { timeout?: number, interval?: number }} options
 */
async function waitFor(attempt, options = {}) {
  const { timeout = 1000, interval = 50 } = typeof options === 'number' ? { timeout: options } : options;
  /** @type {unknown} */
  let failure = new Error(`Timed out after waiting for ${timeout}ms`);
  /** @type {NodeJS.Timeout[]} */
  const waits = [];
  const sleep = (/** @type {number} */ time) => new Promise((resolve) => waits.push(timers.setTimeout(resolve, time)));
  let isOver = false;
  const keepTrying = async () => {
    for (; !isOver; await (isOver || sleep(interval))) {
      if (controls.isFakeTimers()) controls.advanceTimersByTime(interval);
      try {
        return await attempt();
      } catch (error) {
        failure = error;
      }
    }
  };
  try {
    return await Promise.race([sleep(timeout).then(() => Promise.reject(failure)), keepTrying()]);
  } finally {
    isOver = true;
    waits.forEach(timers.clearTimeout);
  }
}

/**
 * Notes the words up to a matcher, and then tries them on new values until they hold.
 * @type {(start: () => Promise<{ assertion: any }>, options: any, words?: PropertyKey[]) => unknown}
 */
const poll = (start, options, words = []) =>
  new Proxy(() => {}, {
    get: (_, word) => poll(start, options, [...words, word]),
    apply: (_, __, args) =>
      waitFor(async () => {
        const holder = words.slice(0, -1).reduce((it, word) => it[word], (await start()).assertion);
        await holder[words[words.length - 1]](...args);
      }, options),
  });

const load = (/** @type {string} */ name) => fromPackage('vitest')(name);

const spies = once(() => load('@vitest/spy'));

const matchers = once(() => {
  const plugins = load('@vitest/expect');
  const chai = plugins.chai ?? load('chai');
  for (const name of ['JestExtend', 'JestChaiExpect', 'ChaiStyleAssertions', 'JestAsymmetricMatchers']) {
    if (plugins[name]) chai.use(plugins[name]);
  }
  /** @type {any} */
  const expect = (/** @type {unknown} */ value, /** @type {string} */ message) => {
    const test = ledger();
    test.count++;
    return chai.expect(value, message).withTest(test);
  };
  /** @type {(wanted: string, fits: (count: number) => boolean) => void} */
  const promise = (wanted, fits) => void (ledger().promised = { fits, error: new Error(`expected ${wanted}`) });
  Object.assign(expect, chai.expect, Reflect.get(globalThis, plugins.ASYMMETRIC_MATCHERS_OBJECT), {
    addEqualityTesters: plugins.addCustomEqualityTesters,
    assert: chai.assert,
    assertions: (/** @type {number} */ wanted) => promise(`${wanted} assertions`, (count) => count === wanted),
    hasAssertions: () => promise('some assertion', (count) => count > 0),
    extend: (/** @type {object} */ more) => chai.expect.extend(expect, more),
    getState: () => ({ ...plugins.getState(expect), assertionCalls: ledger().count, currentTestName: running.getStore()?.fullName }),
    setState: (/** @type {object} */ state) => plugins.setState(state, expect),
    poll: (/** @type {Function} */ read, /** @type {any} */ options) =>
      poll(async () => ({ assertion: expect(await read(), options?.message) }), options),
    soft: (/** @type {unknown[]} */ ...args) => expect(...args).withContext({ soft: true }),
    unreachable: (message = 'this was not to be reached') => chai.assert.fail(message),
  });
  Reflect.set(globalThis, plugins.GLOBAL_EXPECT, expect);
  expect.setState({});
  const version = () => parseInt(load('./package.json').version);
  const { addSnapshotSerializer, matchers: more } = snapshots({
    formatter: () => load(version() < 2 ? 'pretty-format' : '@vitest/pretty-format'),
    isOld: () => false,
    separator: ' > ',
    showError: (error) => (version() < 1 ? error.message : error),
  });
  expect.extend({ ...plugins.customMatchers, ...more });
  return { chai, expect: Object.assign(expect, { addSnapshotSerializer }) };
});

module.exports = { load, matchers, settle, spies, waitFor };
