'use strict';
// The root of the tree, and its ties to the process: when tests begin and end, and stray errors.

const process = require('process');
const { entryEvaluation, settings } = require('internal/test/native');
const { Task, running } = require('internal/test/task');
const { longestWait } = require('internal/timers/backlog');
const timers = require('internal/timers/originals');

/** @typedef {InstanceType<typeof Task>} AnyTask */

/**
 * How a face wants its file run. The first that the file uses decides.
 * @typedef {object} Face
 * @property {boolean} [isEager] Tests run as they are defined, and more may come at any time.
 * @property {'late' | 'noted'} [rejections] An unhandled one fails its test, unless it is to count only if
 *   still unhandled at the end, or only to be noted.
 * @property {() => unknown} [onLoaded] Comes between the end of the file and its first test.
 * @property {() => unknown} [onResult] Comes at the end of each test.
 * @property {() => unknown} [warmUp] Loads what the first assertion otherwise would.
 */

const STUCK = 'Promise resolution is still pending but the event loop has already resolved';
/** How long `jsrun test` waits for more tests of an eager face, if something keeps the loop alive. */
const PATIENCE = 1000;

const report = settings ? require('internal/test/command_report') : require('internal/test/spec_report');
// Taken now, since a test may mock it.
const exit = process.exit.bind(process);

/** @type {Face | undefined} */
let face;
/** @type {Map<unknown, [AnyTask | undefined, unknown]>} The task and reason of each rejected promise. */
const unhandled = new Map();

class Root extends Task {
  /** @type {NodeJS.Timeout | undefined} */
  timer;
  hasBegun = false;
  isTearingDown = false;
  /** @type {Map<string, number>} */
  #names = new Map();

  /** @type {(name: string, file?: string) => string} */
  claim(name, file) {
    const count = (this.#names.get(`${file}:${name}`) ?? 0) + 1;
    this.#names.set(`${file}:${name}`, count);
    return count === 1 ? name : `${name} #${count}`;
  }

  /** @param {AnyTask} task */
  onProgress(task) {
    this.hasBegun ||= task.state === 'finished' || (!!settings && !face?.isEager);
    report.update(task);
    if (task.state === 'finished') face?.onResult?.();
  }

  /** Runs the tests of a file that has loaded. */
  async begin() {
    await face?.onLoaded?.();
    this.hasBegun = true;
    this.setUp = (await this.isWanted()) ? this.runHooks(this.hooks.before) : Promise.resolve();
    this.startChildren();
    if (this.isIdle) this.onIdle();
  }

  /** The `after` hooks often close what keeps the loop alive, so they cannot wait for its end. */
  onIdle() {
    timers.clearTimeout(this.timer);
    if (!settings && this.hooks.after.length === 0) return;
    // An ES module that awaited the last test may be about to define the next.
    timers.setImmediate(async () => {
      if (!this.isIdle || this.isTearingDown) return;
      const ranAny = this.children.some((child) => !child.isOmitted);
      if (ranAny || face?.isEager) await this.tearDown();
      if (!settings || !this.isIdle) return;
      if (!face?.isEager || (ranAny && settings.only != null)) return conclude();
      whenLoaded(() => {
        timers.clearTimeout(this.timer);
        this.timer = timers.setTimeout(() => this.isIdle && conclude(), PATIENCE).unref();
      });
    });
  }

  async tearDown() {
    this.isTearingDown = true;
    await this.setUp;
    await this.runHooks(this.hooks.after.splice(0));
    this.isTearingDown = false;
  }
}

const root = new Root(undefined, '<root>', {}, () => {});

/** @param {() => unknown} then Never called if the file fails, which is reported as uncaught. */
function whenLoaded(then) {
  const evaluation = entryEvaluation();
  // What has ended may be only the imports that come before the file.
  const check = () => (entryEvaluation() === evaluation ? then() : whenLoaded(then));
  Promise.resolve(evaluation).then(() => timers.setImmediate(check), () => {});
}

/**
 * The innermost tasks under `task` that are running.
 * @type {(task: AnyTask) => AnyTask[]}
 */
function innermost(task) {
  const inner = task.children.filter((child) => child.state === 'running');
  return inner.length > 0 ? inner.flatMap(innermost) : [task];
}

/**
 * Fails the test that an uncaught error came from.
 * @param {unknown} error
 * @param {string} event
 */
function blame(error, event) {
  const task = running.getStore();
  if (!face?.isEager && root.hasBegun) {
    // A test that listens too is testing for it.
    if (process.listenerCount(event) > 1) return;
    // What a suite's hook has started fails the test that is using it.
    const [culprit] = task?.state === 'finished' ? [] : innermost(task ?? root);
    if (culprit?.parent) return culprit.fail(error);
  } else if (task && task.state !== 'finished') {
    return task.fail(error);
  }
  const isFromLoading = !task && !root.hasBegun && event === 'uncaughtException';
  // An error in the file itself is shown as it would be without tests.
  if (isFromLoading && !settings) throw error;
  report.stray(task, error, event);
  if (isFromLoading) exit(1);
}

function conclude() {
  for (const [task, reason] of unhandled.values()) report.stray(task, reason, 'unhandledRejection');
  for (const [event, listener] of Object.entries(listeners)) process.off(event, listener);
  if (report.conclude(root)) process.exitCode = 1;
  if (settings) exit();
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const listeners = {
  uncaughtException: (error) => blame(error, 'uncaughtException'),
  unhandledRejection(reason, promise) {
    if (face?.rejections === 'late') unhandled.set(promise, [running.getStore(), reason]);
    else if (face?.rejections !== 'noted') blame(reason, 'unhandledRejection');
    else if (process.listenerCount('unhandledRejection') === 1) {
      const [line] = require('internal/inspect/native').inspect(reason).split('\n');
      innermost(root)[0].diagnostics.push(`an unhandled rejection, which its runner ignores: ${line}`);
    }
  },
  rejectionHandled: (promise) => unhandled.delete(promise),
  /** @param {number} code */
  exit(code) {
    // A file that fails as it loads has said why.
    if (!settings || (code !== 0 && !root.hasBegun)) return;
    require('internal/test/command_report').cutShort(innermost(root), `the process exited with code ${code} before its tests had ended`);
    process.exitCode ||= 1;
  },
  beforeExit() {
    // The file itself is stuck.
    if (!root.setUp) return;
    if (!root.isIdle || root.isTearingDown) {
      // A test may be waiting for something unreferenced, such as `AbortSignal.timeout`.
      timers.clearTimeout(root.timer);
      const wait = longestWait();
      const cancel = () => innermost(root).forEach((task) => task.fail(STUCK, 'cancelled'));
      if (wait === undefined) timers.setImmediate(cancel);
      else root.timer = timers.setTimeout(() => {}, wait);
    } else if (root.hooks.after.length > 0) {
      timers.setImmediate(() => root.tearDown());
    } else {
      conclude();
    }
  },
};

/** @param {Face} first */
function attach(first) {
  face = first;
  for (const [event, listener] of Object.entries(listeners)) process.on(event, listener);
  if (settings?.timeout != null) root.options[face.isEager ? 'timeout' : 'limit'] ??= settings.timeout;
  root.options.retries ??= settings?.retries;
  if (face.isEager) root.setUp = Promise.resolve();
  else whenLoaded(() => root.begin());
  try {
    // Loading takes time, which a test must not be charged.
    if (!settings?.lists) face.warmUp?.();
  } catch {
    // It will fail again, in a test that needs it.
  }
}

/**
 * Where a new test, suite or hook belongs. A script that only mocks gets no report.
 * @param {Face} asker
 * @returns {AnyTask}
 */
function currentTask(asker) {
  if (!face) attach(asker);
  return running.getStore() ?? root;
}

module.exports = { currentTask, innermost, root };
