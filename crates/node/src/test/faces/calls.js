'use strict';
// How the faces other than node:test call a test's or hook's function.

const { running } = require('internal/test/task');

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */

/**
 * Calls `fn`, with a `done` callback after `args` if it declares one more parameter.
 * @param {Function} fn
 * @param {unknown} self
 * @param {unknown[]} args
 * @param {Task} task
 */
function callWithDone(fn, self, args, task) {
  if (fn.length <= args.length) return fn.apply(self, args);
  return new Promise((resolve, reject) => {
    let calls = 0;
    /** @param {unknown} [error] */
    const done = (error) => {
      if (++calls === 2) running.run(task, () => Promise.reject(new Error('done() was called more than once')));
      // What the caller of `done` throws next still fails the test.
      Promise.resolve().then(() => (error ? reject(error) : resolve(undefined)));
    };
    done.fail = (/** @type {unknown} */ error) => done(error || 'done.fail() was called');
    const result = fn.call(self, ...args, done);
    if (typeof result?.then === 'function') result.then(undefined, reject);
  });
}

/**
 * Stops the running test, and counts it as skipped. In a suite's hook, it skips the suite's tests.
 * @param {Task} task
 * @param {string} [note]
 * @returns {never}
 */
function skip(task, note) {
  Object.assign(task.options, { skip: note || true, skipsTests: true });
  task.fail('skipped');
  throw new Error('skipped');
}

/**
 * The task that is running, for an API that makes no sense without one.
 * @param {string} api
 */
function runningTask(api) {
  const task = running.getStore();
  if (task) return task;
  throw new Error(`${api} can only be called inside a test`);
}

module.exports = { callWithDone, runningTask, skip };
