'use strict';
// Mocha's `bdd` and `tdd` interfaces.

const { callWithDone, skip } = require('internal/test/faces/calls');
const { currentTask, root } = require('internal/test/harness');
const { settings } = require('internal/test/native');
const { Suite, Test, running } = require('internal/test/task');
const timers = require('internal/timers/originals');

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */
/** @typedef {import('internal/test/task').Options} Options */

/** @type {Promise<void> | undefined} */
let loading;
/** Whether the file that is loading is wanted only for what it sets up. */
let isMuted = false;

/** @type {import('internal/test/harness').Face} */
const FACE = { rejections: 'noted', onLoaded: () => loading };
const DEFAULT_TIMEOUT = 2000;
/** @type {Record<string, number>} */
const UNITS = { s: 1000, m: 60_000 };

/** @param {Task} task */
const limitOf = (task) => task.inherited('limit') ?? DEFAULT_TIMEOUT;

/** What `this` can do in any function, to the task that is running. */
class Controls {
  /** @returns {Task} */
  get _task() {
    return running.getStore() ?? root;
  }

  /** @param {number | string} [time] Milliseconds, or text such as `5s`. */
  timeout(time) {
    const task = this._task;
    if (time === undefined) return limitOf(task);
    const limit = parseFloat(`${time}`) * (UNITS[`${time}`.replace(/[\d. ]/g, '')] ?? 1);
    // In a hook it is for that call alone.
    if (task.state === 'running') task.allow(limit);
    else task.options.limit = limit;
    return this;
  }

  /** @param {number} [count] */
  retries(count) {
    if (count === undefined) return this._task.inherited('retries');
    this._task.options.retries = count;
    return this;
  }

  /** The report marks no test as slow. */
  slow() {
    return this;
  }

  skip() {
    skip(this._task);
  }
}

/** A test or suite, as `it` and `describe` give it. */
class Runnable extends Controls {
  #task;

  /** @param {Task} task */
  constructor(task) {
    super();
    this.#task = task;
    this.title = task.parent ? task.name : '';
  }

  get _task() {
    return this.#task;
  }

  get ctx() {
    return contextOf(this.#task instanceof Test ? (this.#task.parent ?? root) : this.#task);
  }

  get parent() {
    return this.#task.parent && new Runnable(this.#task.parent);
  }

  get state() {
    return this.#task.failure ? 'failed' : 'passed';
  }

  get err() {
    return this.#task.failure?.error;
  }

  currentRetry() {
    return this.#task.attempt;
  }

  /** @returns {string[]} */
  titlePath() {
    return this.parent ? [...this.parent.titlePath(), this.title] : [];
  }

  fullTitle() {
    return this.titlePath().join(' ');
  }
}

/** @type {WeakMap<Task, object>} */
const contexts = new WeakMap();

/**
 * The `this` of a suite's tests and hooks, which inherits from that of the suite around it.
 * @type {(suite: Task) => object}
 */
function contextOf(suite) {
  const context = contexts.get(suite) ?? (suite.parent ? Object.create(contextOf(suite.parent)) : new Controls());
  contexts.set(suite, context);
  return context;
}

/**
 * Mocha calls each function from an immediate, so its ticks come before its promises.
 * @param {Function} fn
 * @param {Task} suite
 * @param {(task: Task) => number} limit
 * @returns {import('internal/test/task').Work}
 */
const work = (fn, suite, limit) => (task) =>
  new Promise((resolve, reject) => {
    timers.setImmediate(() => {
      const test = new Runnable(task);
      task.allow(limit(task));
      try {
        resolve(callWithDone(fn, Object.assign(contextOf(suite), { test, currentTest: test }), [], task));
      } catch (error) {
        reject(error);
      }
    });
  });

/** @param {(title: string, fn: Function | undefined, options: Options) => Task} define */
function withForms(define) {
  /** @type {(options: Options) => (title: unknown, fn?: Function) => Runnable} */
  const form = (options) => (title, fn) =>
    new Runnable(isMuted ? new Test(undefined, '', {}, () => {}) : define(String(title), fn, options));
  return Object.assign(form({}), { only: form({ only: true }), skip: form({ skipsTests: true }) });
}

const describe = withForms((title, fn, options) =>
  currentTask(FACE).define(Suite, title, options, (suite) => void fn?.call(new Runnable(suite))),
);

/**
 * Between tests Mocha lets the loop turn twice for each suite around them, in which sockets may close.
 * @param {Parameters<import('internal/test/task').Work>[0]} test
 */
async function idle(test) {
  const turn = () => new Promise((resolve) => timers.setImmediate(resolve));
  for (let suite = test.parent; suite?.parent; suite = suite.parent) await turn().then(turn);
  await turn();
}

const it = withForms((title, fn, options) => {
  const suite = currentTask(FACE);
  if (!root.hooks.afterEach.some((hook) => hook.fn === idle)) root.addHook('afterEach', idle);
  return suite.define(Test, title, { ...options, skip: !fn }, fn ? work(fn, suite, limitOf) : () => {});
});

/** @type {(name: import('internal/test/task').HookName) => (title: string | Function, fn?: Function) => void} */
const hook = (name) => (title, fn) => {
  const suite = currentTask(FACE);
  const body = typeof title === 'function' ? title : fn;
  if (body) suite.addHook(name, work(body, suite, () => limitOf(suite)));
};

const [before, after, beforeEach, afterEach] = [hook('before'), hook('after'), hook('beforeEach'), hook('afterEach')];

/** @param {any} exported The exports of a set-up file. */
function addPlugins({ mochaHooks = {}, mochaGlobalSetup, mochaGlobalTeardown }) {
  const hooks = typeof mochaHooks === 'function' ? mochaHooks() : mochaHooks;
  /** @type {[typeof before, Function | Function[] | undefined][]} */
  const pairs = [
    [before, mochaGlobalSetup], [before, hooks.beforeAll], [beforeEach, hooks.beforeEach],
    [afterEach, hooks.afterEach], [after, hooks.afterAll], [after, mochaGlobalTeardown],
  ];
  for (const [add, given = []] of pairs) for (const fn of [given].flat()) add(fn);
}

/** A file that cannot load fails, and the others still run. */
async function loadEach() {
  const { fromProject } = require('internal/test/faces/packages');
  for (const [file, runs] of settings?.files ?? []) {
    [root.file, isMuted] = [file, !runs];
    try {
      try {
        fromProject(file);
      } catch (error) {
        if (Object(error).code !== 'ERR_REQUIRE_ASYNC_MODULE') throw error;
        await import(require('url').pathToFileURL(file).href);
      }
    } catch (error) {
      if (runs) root.define(Suite, 'loading the file', {}, () => Promise.reject(error));
    }
  }
  [root.file, isMuted] = [undefined, false];
}

function loadFiles() {
  currentTask(FACE);
  loading = loadEach();
}

module.exports = {
  describe, it, before, after, beforeEach, afterEach, addPlugins, loadFiles,
  context: describe, specify: it, xdescribe: describe.skip, xcontext: describe.skip, xit: it.skip, xspecify: it.skip,
  suite: describe, test: it, suiteSetup: before, suiteTeardown: after, setup: beforeEach, teardown: afterEach,
};
