'use strict';
// What the functions of tests, suites and hooks are given.

const process = require('process');
const { Plan } = require('internal/test/plan');
const timers = require('internal/timers/originals');
const { checkObject, checkType, lacking } = require('internal/validate');

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */
/** @typedef {import('internal/test/task').Options} Options */

const FROM_ASSERT = `deepEqual deepStrictEqual doesNotMatch doesNotReject doesNotThrow equal fail
  ifError match notDeepEqual notDeepStrictEqual notEqual notStrictEqual ok partialDeepStrictEqual
  rejects strictEqual throws`.split(/\s+/);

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
    const names = [];
    for (let task = this.#task; task.parent; task = task.parent) names.unshift(task.name);
    return names.join(' > ') || this.name;
  }

  get passed() {
    return !this.#task.failure;
  }

  /** Failed tests are never run again. */
  get attempt() {
    return 0;
  }

  /** @param {string} message */
  diagnostic(message) {
    this.#task.diagnostics.push(String(message));
  }

  /** @param {string} message */
  log(message) {
    require('internal/test/report').note(message);
  }
}

class TestContext extends SuiteContext {
  #task;
  #Subtest;
  /** @type {Record<string, Function> | undefined} */
  #assert;

  /**
   * @param {Task} task
   * @param {typeof import('internal/test/task').Test} Subtest
   */
  constructor(task, Subtest) {
    super(task);
    this.#task = task;
    this.#Subtest = Subtest;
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
        this.#task.plan?.count();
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
    if (this.#task.plan) throw new Error('cannot set plan more than once');
    this.#task.plan = new Plan(count, options);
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
    return this.#task.define(this.#Subtest, args);
  }

  static {
    for (const name of /** @type {const} */ (['before', 'after', 'beforeEach', 'afterEach'])) {
      /** @type {(this: TestContext, fn: Function, options?: Options) => void} */
      const value = function (fn, options) {
        this.#task.addHook(name, fn, options);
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

module.exports = { SuiteContext, TestContext, assertions };
