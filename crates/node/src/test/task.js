'use strict';
// The tree of suites and tests, and how each runs.

const { AsyncLocalStorage } = require('internal/async_hooks/native');
const { invalidArgType, outOfRange } = require('internal/errors');
const { onAbort } = require('internal/event_target/native');
const { now } = require('internal/perf_hooks/clock');
const Queue = require('internal/queue');
const { SuiteContext, TestContext } = require('internal/test/context');
const { Plan } = require('internal/test/plan');
const timers = require('internal/timers/originals');
const { checkInteger, checkSignal, checkType } = require('internal/validate');

/**
 * @typedef {object} Options
 * @property {boolean | string} [skip]
 * @property {boolean | string} [todo]
 * @property {boolean} [only]
 * @property {unknown} [expectFailure]
 * @property {number} [timeout]
 * @property {AbortSignal} [signal]
 * @property {number | boolean} [concurrency]
 * @property {number} [plan]
 */

/** @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} HookName */
/** @typedef {{ fn: Function, options: Options }} Hook */

/**
 * Why a task failed: it `threw`, it was `cancelled`, or only its `children` failed.
 * @typedef {{ kind: 'threw' | 'cancelled' | 'children', error: unknown }} Failure
 */

const ORPHANED = 'test did not finish before its parent and was cancelled';
const LONGEST_TIMEOUT = 2 ** 31 - 1;

/**
 * The task that the running code belongs to, also in its callbacks.
 * @type {AsyncLocalStorage<Task>}
 */
const running = new AsyncLocalStorage();

/** @param {Options} options */
function checkLimits({ timeout, signal }) {
  checkSignal(signal, 'options.signal');
  if (timeout == null || timeout === Infinity) return;
  checkType(timeout, 'options.timeout', 'number');
  if (timeout >= 0 && timeout <= LONGEST_TIMEOUT) return;
  throw outOfRange('options.timeout', `>= 0 && <= ${LONGEST_TIMEOUT}`, timeout);
}

/** @param {Options['concurrency']} concurrency */
function slotsFor(concurrency) {
  if (concurrency == null) return undefined;
  if (typeof concurrency === 'boolean') return concurrency ? Infinity : 1;
  if (typeof concurrency !== 'number') {
    throw invalidArgType('options.concurrency', 'one of type boolean or number', concurrency);
  }
  checkInteger(concurrency, 'options.concurrency', 1, 2 ** 32 - 1);
  return concurrency;
}

/**
 * Calls a test's or hook's function, with a `done` callback if it declares one.
 * @param {Function} fn
 * @param {object} context
 */
function invoke(fn, context) {
  return new Promise((resolve, reject) => {
    if (fn.length !== 2) return resolve(fn.call(context, context));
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

class Task {
  /** @type {Task} */
  root = this;
  /** How many children may run at once. */
  slots = 1;
  /** @type {Options} */
  options = {};
  /** @type {Task[]} */
  children = [];
  /** @type {Record<HookName, Hook[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {string[]} */
  diagnostics = [];
  /** @type {'waiting' | 'running' | 'finished'} */
  state = 'waiting';
  /** @type {Failure | undefined} */
  failure;
  /** @type {number | undefined} */
  duration;
  /** Whether it was left out in favour of others marked `only`. */
  isOmitted = false;
  /** Whether its children run only if marked `only`. */
  runsOnly = false;
  /** @type {InstanceType<typeof Plan> | undefined} */
  plan;
  /** @type {object} What its functions are given. */
  context = {};
  /** @type {Promise<unknown> | undefined} The `before` hooks, once they have begun. */
  setUp;
  /** Settles when it first runs out of children. As in Node, a test waits for no later ones. */
  drained = Promise.withResolvers();
  /** @type {PromiseWithResolvers<void>} */
  finished = Promise.withResolvers();
  /** @type {Queue<Task>} */
  #waiting = new Queue();
  #active = 0;
  /** @type {Set<(value?: unknown) => void>} Each ends a step that is under way. */
  #interrupts = new Set();
  /** @type {AbortController | undefined} */
  #controller;
  /** @type {InstanceType<typeof import('internal/test/mock').MockTracker> | undefined} */
  #mock;

  /**
   * @param {Task | undefined} parent
   * @param {string} name
   * @param {Options} options
   * @param {Function} fn
   */
  constructor(parent, name, options, fn) {
    checkLimits(options);
    this.parent = parent;
    this.name = name;
    this.fn = fn;
    if (parent) this.root = parent.root;
    this.slots = slotsFor(options.concurrency) ?? parent?.slots ?? 1;
    this.options = {
      ...options,
      timeout: options.timeout ?? parent?.options.timeout,
      todo: options.todo || !!parent?.options.todo,
      expectFailure: options.expectFailure || parent?.options.expectFailure,
    };
    /** Its stack tells the report where the task was defined. */
    this.origin = new Error();
  }

  get signal() {
    this.#controller ??= new AbortController();
    if (this.state === 'finished' || this.failure?.kind === 'cancelled') this.#controller.abort();
    return this.#controller.signal;
  }

  get mock() {
    return (this.#mock ??= new (require('internal/test/mock').MockTracker)());
  }

  get isIdle() {
    return this.#active === 0 && this.#waiting.size === 0;
  }

  /** Whether its failure counts against its parent and the exit code. */
  get hasFailed() {
    return !!this.failure && !this.options.todo && !this.options.skip;
  }

  /**
   * Adds a child from the arguments of `test` or `suite`, any of which may be left out.
   * @param {typeof Test | typeof Suite} Kind
   * @param {any[]} args
   * @param {Options} [preset]
   * @returns {Promise<void>}
   */
  define(Kind, args, preset) {
    const fn = args.find((arg) => typeof arg === 'function');
    const options = args.find((arg) => typeof arg === 'object' && arg !== null);
    const name = (typeof args[0] === 'string' && args[0]) || fn?.name || '<anonymous>';
    const parent = this.state === 'finished' ? this.root : this;
    const child = new Kind(parent, name, { ...options, ...preset }, fn ?? (() => {}));
    if (parent !== this) child.fail('test could not be started because its parent finished');
    this.plan?.count();
    parent.children.push(child);
    parent.#waiting.push(child);
    for (let above = parent; child.options.only && !(above instanceof Test); above = above.parent) {
      above.runsOnly = true;
      if (!above.parent) break;
    }
    if (parent.setUp) parent.startChildren();
    return child.finished.promise;
  }

  /**
   * @param {HookName} name
   * @param {Function} fn
   * @param {Options} [options]
   */
  addHook(name, fn, options) {
    const hook = { fn, options: { ...options } };
    checkType(fn, 'fn', 'function');
    checkLimits(hook.options);
    // A `before` hook that comes once the task is under way runs at once.
    if (name === 'before' && this.setUp) {
      const earlier = this.hooks.before.push(hook) > 1 ? this.setUp : undefined;
      this.setUp = earlier?.then(() => this.runHooks([hook])) ?? this.runHooks([hook]);
    } else {
      this.hooks[name].push(hook);
    }
  }

  /**
   * Records its first failure, and stops waiting for whatever it was doing.
   * @param {unknown} error
   * @param {Failure['kind']} [kind]
   */
  fail(error, kind = 'threw') {
    this.failure ??= { kind, error };
    for (const interrupt of [...this.#interrupts]) interrupt();
    if (kind === 'cancelled') this.#controller?.abort();
  }

  /**
   * Waits for `work` within the limits. Never rejects.
   * @param {() => unknown} work
   * @param {Options} [limits]
   * @returns {Promise<void>}
   */
  step(work, { timeout = Infinity, signal } = {}) {
    return new Promise((resolve) => {
      const expire = () => this.fail(`test timed out after ${timeout}ms`, 'cancelled');
      const timer = Number.isFinite(timeout) ? timers.setTimeout(expire, timeout) : undefined;
      const unlisten = signal && onAbort(signal, () => this.fail(signal.reason, 'cancelled'));
      const end = () => {
        this.#interrupts.delete(end);
        timers.clearTimeout(timer);
        unlisten?.();
        resolve();
      };
      this.#interrupts.add(end);
      if (signal?.aborted) return this.fail(signal.reason, 'cancelled');
      new Promise((start) => start(running.run(this, work))).then(end, (error) => {
        if (this.#interrupts.has(end)) this.fail(error);
      });
    });
  }

  /**
   * Runs hooks in turn, until one brings a new failure.
   * @param {Hook[]} hooks
   */
  async runHooks(hooks) {
    const { failure } = this;
    for (const { fn, options } of hooks) {
      if (this.failure === failure) await this.step(() => invoke(fn, this.context), options);
    }
  }

  startChildren() {
    while (this.#active < this.slots && this.#waiting.size > 0) {
      this.#active++;
      this.#waiting.shift().#run();
    }
  }

  onIdle() {
    this.drained.resolve(undefined);
  }

  /** The root overrides it, to report. */
  onProgress() {}

  /** What a test or suite does between its start and its end. */
  async perform() {}

  /** Cancels the children that are left, and waits for them to clean up. */
  async collectChildren() {
    const left = this.children.filter((child) => child.state !== 'finished');
    for (const child of left) child.fail(ORPHANED, 'cancelled');
    this.setUp ??= Promise.resolve();
    this.startChildren();
    await Promise.all(left.map((child) => child.finished.promise));
    const failed = this.children.filter((child) => child.hasFailed).length;
    if (failed > 0) this.fail(`${failed} subtest${failed > 1 ? 's' : ''} failed`, 'children');
  }

  async #run() {
    const parent = /** @type {Task} */ (this.parent);
    await parent.setUp;
    if (parent.failure) this.fail(ORPHANED, 'cancelled');
    if (this.options.signal?.aborted) this.fail(this.options.signal.reason, 'cancelled');
    this.isOmitted = parent.runsOnly && !this.options.only && !this.runsOnly;
    if (!this.isOmitted) {
      const start = now();
      const wasCancelled = this.failure?.kind === 'cancelled';
      this.state = 'running';
      if (this.failure || this.options.skip) await this.collectChildren();
      else await this.perform();
      this.#mock?.reset();
      if (!wasCancelled) this.duration = now() - start;
    }
    this.state = 'finished';
    this.#controller?.abort();
    this.root.onProgress();
    this.finished.resolve();
    parent.#active--;
    parent.startChildren();
    if (parent.isIdle) parent.onIdle();
  }
}

class Test extends Task {
  context = new TestContext(this, Test);
  plan = this.options.plan === undefined ? undefined : new Plan(this.options.plan);

  /**
   * The hooks of that name around this test, from the innermost task outwards.
   * @param {HookName} name
   */
  #inherited(name) {
    const levels = [];
    for (let above = this.parent; above; above = above.parent) levels.push(above.hooks[name]);
    return levels;
  }

  async #body() {
    await invoke(this.fn, this.context);
    if (this.children.length > 0) await this.drained.promise;
    await this.plan?.check();
  }

  #invertIfExpected() {
    const { expectFailure } = this.options;
    if (!expectFailure || this.failure?.kind === 'cancelled') return;
    if (!this.failure) return this.fail('test was expected to fail but passed');
    const { error } = this.failure;
    this.failure = undefined;
    if (typeof expectFailure === 'boolean' || typeof expectFailure === 'string') return;
    const { label, match = label ? undefined : expectFailure } = /** @type {any} */ (expectFailure);
    try {
      require('assert').throws(() => {
        throw error;
      }, match);
    } catch (mismatch) {
      this.fail(mismatch);
    }
  }

  async perform() {
    this.setUp = Promise.resolve();
    await this.runHooks(this.#inherited('beforeEach').reverse().flat());
    if (!this.failure) await this.step(() => this.#body(), this.options);
    await this.collectChildren();
    this.#invertIfExpected();
    await this.runHooks(this.#inherited('afterEach').flat());
    await this.runHooks(this.hooks.after);
  }
}

class Suite extends Task {
  context = new SuiteContext(this);
  /** The body runs at once, and only defines what will run later. */
  #built = this.options.skip ? undefined : this.step(() => this.fn.call(this.context, this.context));

  async perform() {
    await this.#built;
    if (!this.failure) await (this.setUp = this.runHooks(this.hooks.before));
    if (!this.failure && this.children.length > 0) {
      this.startChildren();
      await this.step(() => this.drained.promise, this.options);
    }
    await this.collectChildren();
    await this.runHooks(this.hooks.after);
  }
}

module.exports = { Suite, Task, Test, running };
