'use strict';
// The tree of suites and tests, and how each runs, whichever face defined it.

const { AsyncLocalStorage } = require('internal/async_hooks/native');
const { invalidArgType, outOfRange } = require('internal/errors');
const { onAbort } = require('internal/event_target/native');
const Queue = require('internal/queue');
const { callSite, settings, stamp } = require('internal/test/native');
const timers = require('internal/timers/originals');
const { checkInteger, checkSignal, checkType } = require('internal/validate');

/**
 * @typedef {object} Options
 * @property {boolean | string} [skip]
 * @property {boolean | string} [todo]
 * @property {boolean} [only]
 * @property {unknown} [expectFailure]
 * @property {number} [timeout] For the whole of a test or suite.
 * @property {number} [limit] For each function of a test or hook within it.
 * @property {number} [retries]
 * @property {boolean} [skipsTests] Whether all tests within it are skipped.
 * @property {boolean} [concurrent] Whether it may run beside neighbours that say the same.
 * @property {AbortSignal} [signal]
 * @property {number | boolean} [concurrency]
 */

/** @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} HookName */
/** @typedef {(task: Task) => unknown} Work What a test, suite or hook does. */
/** @typedef {{ fn: Work, options: Options }} Hook */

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

class Task {
  /** @type {Task} */
  root = this;
  /** @type {string | undefined} The file that was loading when it was defined, if there are several. */
  file;
  fullName = '';
  /** Its full name, made unique in the file. */
  key = '';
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
  /** How many times it has failed and been run again. */
  attempt = 0;
  /** Whether it was left out, by `only` or by the command. */
  isOmitted = false;
  /** Whether its children run only if marked `only`. */
  runsOnly = false;
  /** @type {Promise<unknown> | undefined} The `before` hooks, once they have begun. */
  setUp;
  /** Settles when it first runs out of children. As in Node, a test waits for no later ones. */
  drained = Promise.withResolvers();
  /** @type {PromiseWithResolvers<void>} */
  finished = Promise.withResolvers();
  /** @type {Queue<Task>} */
  #waiting = new Queue();
  #active = 0;
  #isConcurrent = false;
  /** @type {((timeout: number) => void) | undefined} Restarts the clock of the latest step. */
  #arm;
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
   * @param {Work} fn
   */
  constructor(parent, name, options, fn) {
    checkLimits(options);
    this.parent = parent;
    this.name = name;
    this.fn = fn;
    if (parent) [this.root, this.file] = [parent.root, parent.file];
    this.slots = slotsFor(options.concurrency) ?? parent?.slots ?? 1;
    this.options = {
      ...options,
      timeout: options.timeout ?? parent?.options.timeout,
      todo: options.todo || !!parent?.options.todo,
      expectFailure: options.expectFailure || parent?.options.expectFailure,
    };
    this.origin = callSite();
    this.fullName = parent?.parent ? `${parent.fullName} > ${name}` : name;
    this.key = parent ? this.root.claim(parent.parent ? `${parent.key} > ${name}` : name, this.file) : '';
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

  /** @returns {boolean} Whether others are marked `only`, and it is not. */
  get isPassedOver() {
    const { parent } = this;
    return !!parent && ((parent.runsOnly && !this.options.only && !this.runsOnly) || parent.isPassedOver);
  }

  /**
   * An option of its own, or else of the nearest task around it.
   * @template {keyof Options} Name
   * @param {Name} name
   * @returns {Options[Name]}
   */
  inherited(name) {
    return this.options[name] ?? this.parent?.inherited(name);
  }

  /**
   * Whether a test of this name need not even be made, since the command wants another. That is so
   * in each run of a search. An idle root still needs it, to know that the file goes on.
   * @param {string} name
   * @param {Options} options
   */
  rulesOut(name, options) {
    const isOther = settings?.only?.startsWith(this.parent ? `${this.key} > ${name}` : name) === false;
    const isOpen = this.parent ? this instanceof Suite && this.state !== 'finished' : !this.isIdle;
    return isOther && isOpen && !options.only;
  }

  /**
   * Adds a child.
   * @param {typeof Test | typeof Suite} Kind
   * @param {string} name
   * @param {Options} options
   * @param {Work} fn
   * @returns {Task}
   */
  define(Kind, name, options, fn) {
    const parent = this.state === 'finished' ? this.root : this;
    const child = new Kind(parent, name, options, fn);
    if (parent !== this) child.fail('test could not be started because its parent finished');
    parent.children.push(child);
    parent.#waiting.push(child);
    for (let above = parent; child.options.only && !(above instanceof Test); above = above.parent) {
      above.runsOnly = true;
      if (!above.parent) break;
    }
    if (parent.setUp) parent.startChildren();
    return child;
  }

  /**
   * @param {HookName} name
   * @param {Work} fn
   * @param {Options} [options]
   */
  addHook(name, fn, options) {
    const hook = { fn, options: { ...options } };
    checkLimits(hook.options);
    if (settings?.lists) return;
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
   * Gives what it is doing this long from now. 0 is for ever.
   * @param {number} timeout
   */
  allow(timeout) {
    if (this.#interrupts.size > 0) this.#arm?.(timeout > 0 && timeout <= LONGEST_TIMEOUT ? timeout : Infinity);
  }

  /**
   * Waits for `work` within the limits. Never rejects.
   * @param {() => unknown} work
   * @param {Options} [limits]
   * @returns {Promise<void>}
   */
  step(work, { timeout = Infinity, signal } = {}) {
    return new Promise((resolve) => {
      /** @type {NodeJS.Timeout | undefined} */
      let timer;
      this.#arm = (delay) => {
        const expire = () => this.fail(`test timed out after ${delay}ms`, 'cancelled');
        timers.clearTimeout(timer);
        if (Number.isFinite(delay)) timer = timers.setTimeout(expire, delay);
      };
      this.#arm(timeout);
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
      if (this.failure === failure) await this.step(() => fn(this), options);
    }
  }

  startChildren() {
    while (this.#waiting.size > 0) {
      const { concurrent = false } = this.#waiting.peek().options;
      if (this.#active >= this.slots && !(concurrent && this.#isConcurrent)) return;
      this.#isConcurrent = concurrent;
      this.#active++;
      this.#waiting.shift().#run();
    }
  }

  onIdle() {
    this.drained.resolve(undefined);
  }

  /** @type {(task: Task) => void} The root overrides it, to report a start or an end. */
  onProgress() {}

  /** @type {(name: string, file?: string) => string} The root overrides it, to number names that repeat. */
  claim(name) {
    return name;
  }

  /** @returns {Promise<boolean>} Whether the command has a use for running it. */
  async isWanted() {
    for (const child of this.children) if (await child.isWanted()) return true;
    return false;
  }

  /** Forgets a failure, to try again. */
  retry() {
    this.attempt++;
    this.failure = this.#controller = undefined;
  }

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
    this.isOmitted = settings ? !(await this.isWanted()) : this.isPassedOver;
    if (!this.isOmitted) {
      const start = stamp();
      const wasCancelled = this.failure?.kind === 'cancelled';
      this.state = 'running';
      this.root.onProgress(this);
      if (this.failure || this.options.skip) await this.collectChildren();
      else await this.perform();
      this.#mock?.reset();
      if (!wasCancelled) this.duration = stamp() - start;
    }
    this.state = 'finished';
    this.#controller?.abort();
    this.root.onProgress(this);
    this.finished.resolve();
    parent.#active--;
    parent.startChildren();
    if (parent.isIdle) parent.onIdle();
  }
}

class Test extends Task {
  /** Whether the command's filters let it through. A subtest goes with its parent. */
  get isChosen() {
    if (this.parent instanceof Test) return true;
    const { only, pattern } = settings ?? {};
    if (only != null) return only === this.key || only.startsWith(`${this.key} > `);
    const names = [this.name, this.fullName, this.fullName.replaceAll(' > ', ' ')];
    return pattern == null || names.some((name) => new RegExp(pattern).test(name));
  }

  get isSkipped() {
    return !!(this.options.skip || this.inherited('skipsTests')) || this.isPassedOver;
  }

  async isWanted() {
    return !settings?.lists && this.isChosen && !this.isSkipped;
  }

  /**
   * The hooks of that name around this test, from the innermost task outwards.
   * @param {HookName} name
   */
  #hooksAround(name) {
    const levels = [];
    for (let above = this.parent; above; above = above.parent) levels.push(above.hooks[name]);
    return levels;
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
    await this.runHooks(this.#hooksAround('beforeEach').reverse().flat());
    if (!this.failure) await this.step(() => this.fn(this), this.options);
    await this.collectChildren();
    this.#invertIfExpected();
    await this.runHooks(this.#hooksAround('afterEach').flat());
    await this.runHooks(this.hooks.after.splice(0));
    if (!this.hasFailed || this.attempt >= (this.inherited('retries') ?? 0)) return;
    this.retry();
    await this.perform();
  }
}

class Suite extends Task {
  /** The body runs at once, and only defines what will run later. */
  #built = this.options.skip ? undefined : this.step(() => this.fn(this));

  /** One whose body threw runs only to report that. */
  async isWanted() {
    await this.#built;
    return (!!this.failure && settings?.only == null) || super.isWanted();
  }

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
