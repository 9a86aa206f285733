'use strict';
// The root of the tree, and its ties to the process: stray errors, the end of the loop, the exit code.

const process = require('process');
const { TestContext } = require('internal/test/context');
const report = require('internal/test/report');
const { Task, Test, running } = require('internal/test/task');
const { longestWait } = require('internal/timers/backlog');
const timers = require('internal/timers/originals');

/** @typedef {InstanceType<typeof Task>} AnyTask */

const STUCK = 'Promise resolution is still pending but the event loop has already resolved';

class Root extends Task {
  context = new TestContext(this, Test);
  setUp = Promise.resolve();
  /** @type {NodeJS.Timeout | undefined} */
  keepAlive;
  isTearingDown = false;

  onProgress() {
    report.advance(this);
  }

  /** The `after` hooks often close what keeps the loop alive, so they cannot wait for its end. */
  onIdle() {
    timers.clearTimeout(this.keepAlive);
    // An ES module that awaited the last test may be about to define the next.
    if (this.hooks.after.length > 0) timers.setImmediate(() => this.isIdle && this.tearDown());
  }

  async tearDown() {
    this.isTearingDown = true;
    await this.setUp;
    await this.runHooks(this.hooks.after.splice(0));
    this.isTearingDown = false;
  }
}

const root = new Root(undefined, '<root>', {}, () => {});
let hasStrayErrors = false;
let isAttached = false;

/**
 * Fails the test that an uncaught error came from.
 * @param {unknown} error
 * @param {string} event
 */
function blame(error, event) {
  const task = running.getStore();
  if (task && task.state !== 'finished') return task.fail(error);
  // An error in the file itself is shown as it would be without tests.
  const hasBegun = root.children.some((child) => child.state === 'finished');
  if (!task && !hasBegun && event === 'uncaughtException') throw error;
  hasStrayErrors = true;
  root.diagnostics.push(report.describeStray(task, error, event));
}

/**
 * Cancels the innermost tasks that are waiting, so that the rest can go on.
 * @param {AnyTask} task
 */
function cancelStuck(task) {
  const inner = task.children.filter((child) => child.state === 'running');
  if (inner.length > 0) inner.forEach(cancelStuck);
  else task.fail(STUCK, 'cancelled');
}

function onLoopEnd() {
  if (!root.isIdle || root.isTearingDown) {
    // A test may be waiting for something unreferenced, such as `AbortSignal.timeout`.
    const wait = longestWait();
    if (wait === undefined) timers.setImmediate(cancelStuck, root);
    else root.keepAlive = timers.setTimeout(() => {}, wait);
  } else if (root.hooks.after.length > 0) {
    timers.setImmediate(() => root.tearDown());
  } else {
    process.off('beforeExit', onLoopEnd).off('unhandledRejection', onRejection);
    process.off('uncaughtException', onException);
    if (report.conclude(root) || hasStrayErrors) process.exitCode = 1;
  }
}

/** @param {unknown} error */
const onException = (error) => blame(error, 'uncaughtException');
/** @param {unknown} reason */
const onRejection = (reason) => blame(reason, 'unhandledRejection');

/**
 * Where a new test, suite or hook belongs. A script that only mocks gets no report.
 * @returns {AnyTask}
 */
function currentTask() {
  if (!isAttached) {
    isAttached = true;
    process.on('uncaughtException', onException).on('unhandledRejection', onRejection);
    process.on('beforeExit', onLoopEnd);
  }
  return running.getStore() ?? root;
}

module.exports = { currentTask, root };
