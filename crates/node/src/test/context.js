'use strict';
// What node:test gives the functions of tests, suites and hooks, and how it calls them.

const process = require('process');
const { Plan } = require('internal/test/plan');
const { Suite, Test } = require('internal/test/task');
const timers = require('internal/timers/originals');
const { checkObject, checkType, lacking } = require('internal/validate');

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */
/** @typedef {import('internal/test/task').Options & { plan?: number }} Options */

const FROM_ASSERT = [
  'deepEqual', 'deepStrictEqual', 'doesNotMatch', 'doesNotReject', 'doesNotThrow', 'equal', 'fail',
  'ifError', 'match', 'notDeepEqual', 'notDeepStrictEqual', 'notEqual', 'notStrictEqual', 'ok',
  'partialDeepStrictEqual', 'rejects', 'strictEqual', 'throws',
];

/**
 * The members of `t.assert`, to which scripts can add.
 * @type {Map<string, Function>}
 */
const assertions = new Map();
for (const name of FROM_ASSERT) {
  assertions.set(name, (/** @type {unknown[]} */ ...args) => Reflect.get(require('assert'), name)(...args));
}
const snapshots = lacking('t.assert', ['snapshot', 'fileSnapshot']);
for (const [name, refusal] of Object.entries(snapshots)) assertions.set(name, refusal);

/** @type {WeakMap<Task, SuiteContext>} */
const contexts = new WeakMap();
/** @type {WeakMap<Task, InstanceType<typeof Plan>>} */
const plans = new WeakMap();

/** @param {Task} task */
function contextOf(task) {
  const context = contexts.get(task) ?? new (task instanceof Suite ? SuiteContext : TestContext)(task);
  contexts.set(task, context);
  return context;
}

/**
 * Calls a test's or hook's function, with a `done` callback if it declares one.
 * @param {Function} fn
 * @param {Task} task
 */
function invoke(fn, task) {
  const context = contextOf(task);
  return new Promise((resolve, reject) => {
    if (fn.length !== 2) return void Promise.resolve(fn.call(context, context)).then(resolve, reject);
    const { promise, resolve: pass, reject: fail } = Promise.withResolvers();
    let calls = 0;
    const result = fn.call(context, context, (/** @type {unknown} */ error) => {
      if (++calls === 2) throw new Error('callback invoked multiple times');
      (error ? fail : pass)(error);
    });
    if (result instanceof Promise) reject('passed a callback but also returned a Promise');
    promise.then(resolve, reject);
  });
}

/**
 * Adds a child from the arguments of `test` or `suite`, any of which may be left out.
 * @param {Task} parent
 * @param {typeof Test | typeof Suite} Kind
 * @param {any[]} args
 * @param {Options} [preset]
 */
function define(parent, Kind, args, preset) {
  const given = args.find((arg) => typeof arg === 'function');
  const options = { ...args.find((arg) => typeof arg === 'object' && arg !== null), ...preset };
  const name = (typeof args[0] === 'string' && args[0]) || given?.name || '<anonymous>';
  if (Kind === Test && parent.rulesOut(name, options)) return (parent.children.at(-1) ?? parent).finished.promise;
  const fn = given ?? (() => {});
  const plan = Kind === Test && options.plan !== undefined && new Plan(options.plan);
  /** @param {Task} test */
  const perform = async (test) => {
    // Node gives a function's loose promises four turns to make their assertions.
    await invoke(fn, test).then().then();
    if (test.children.length > 0) await test.drained.promise;
    await plans.get(test)?.check();
  };
  /** @param {Task} suite */
  const build = (suite) => fn.call(contextOf(suite), contextOf(suite));
  const child = parent.define(Kind, name, options, Kind === Test ? perform : build);
  if (plan) plans.set(child, plan);
  plans.get(parent)?.count();
  return child.finished.promise;
}

/** @type {(task: Task, name: import('internal/test/task').HookName, fn: Function, options?: Options) => void} */
function addHook(task, name, fn, options) {
  checkType(fn, 'fn', 'function');
  task.addHook(name, (current) => invoke(fn, current), options);
}

class SuiteContext {
  #task;

  /** @param {Task} task */
  constructor(task) {
    this.#task = task;
  }

  get signal() {
    return this.#task.signal;
  }

  get name() {
    return this.#task.name;
  }

  get filePath() {
    return process.argv[1];
  }

  get fullName() {
    return this.#task.fullName;
  }

  get passed() {
    return !this.#task.failure;
  }

  get attempt() {
    return this.#task.attempt;
  }

  /** @param {string} message */
  diagnostic(message) {
    this.#task.diagnostics.push(String(message));
  }

  /** @param {string} message */
  log(message) {
    require('internal/test/spec_report').note(message);
  }
}

class TestContext extends SuiteContext {
  #task;
  /** @type {Record<string, Function> | undefined} */
  #assert;

  /** @param {Task} task */
  constructor(task) {
    super(task);
    this.#task = task;
  }

  get error() {
    const { failure } = this.#task;
    if (!failure) return null;
    const { error: cause } = failure;
    const error = new Error(cause instanceof Error ? cause.message : String(cause), { cause });
    return Object.assign(error, { code: 'ERR_TEST_FAILURE' });
  }

  get assert() {
    if (this.#assert) return this.#assert;
    const counted = Object.create(null);
    for (const [name, assertion] of assertions) {
      counted[name] = (/** @type {unknown[]} */ ...args) => {
        plans.get(this.#task)?.count();
        return assertion.apply(this, args);
      };
    }
    return (this.#assert = counted);
  }

  get mock() {
    return this.#task.mock;
  }

  /**
   * @param {number} count
   * @param {{ wait?: boolean | number }} [options]
   */
  plan(count, options = undefined) {
    if (plans.has(this.#task)) throw new Error('cannot set plan more than once');
    plans.set(this.#task, new Plan(count, options));
  }

  /** @param {boolean} value */
  runOnly(value) {
    this.#task.runsOnly = !!value;
  }

  /** @param {string} [message] */
  skip(message) {
    this.#task.options.skip = message || true;
  }

  /** @param {string} [message] */
  todo(message) {
    this.#task.options.todo = message || true;
  }

  /** @param {unknown[]} args */
  test(...args) {
    return define(this.#task, Test, args);
  }

  static {
    for (const name of /** @type {const} */ (['before', 'after', 'beforeEach', 'afterEach'])) {
      /** @type {(this: TestContext, fn: Function, options?: Options) => void} */
      const value = function (fn, options) {
        addHook(this.#task, name, fn, options);
      };
      Object.defineProperty(value, 'name', { value: name });
      Object.defineProperty(this.prototype, name, { value, writable: true, configurable: true });
    }
  }

  /**
   * Calls `condition` until it stops throwing.
   * @param {() => unknown} condition
   * @param {{ interval?: number, timeout?: number }} options
   */
  waitFor(condition, options = {}) {
    checkType(condition, 'condition', 'function');
    checkObject(options, 'options');
    const { interval = 50, timeout = 1000 } = options;
    checkType(interval, 'options.interval', 'number');
    checkType(timeout, 'options.timeout', 'number');
    return new Promise((resolve, reject) => {
      /** @type {ErrorOptions | undefined} */
      let lastFailure;
      /** @type {NodeJS.Timeout | undefined} */
      let retry;
      let hasExpired = false;
      const deadline = timers.setTimeout(() => {
        hasExpired = true;
        timers.clearTimeout(retry);
        reject(new Error('waitFor() timed out', lastFailure));
      }, timeout);
      const attempt = async () => {
        try {
          resolve(await condition());
          timers.clearTimeout(deadline);
        } catch (cause) {
          lastFailure = { cause };
          if (!hasExpired) retry = timers.setTimeout(attempt, interval);
        }
      };
      attempt();
    });
  }
}

module.exports = { addHook, assertions, contextOf, define };
