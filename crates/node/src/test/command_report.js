'use strict';
// The report under `jsrun test`: records for the command to show. Its `test/record.rs` reads them.

const process = require('process');
const native = require('internal/test/native');
const { Test } = require('internal/test/task');

/** @type {(value: unknown, options?: import('util').InspectOptions) => string} Only a failure needs it. */
const inspect = (value, options = {}) => require('internal/inspect/native').inspect(value, options);

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */

const { stringify } = JSON;
const { only, lists } = native.settings ?? {};
/** @type {Set<unknown>} The failures that some record has shown. */
const shown = new Set();
/** @type {Task | undefined} The test that is to run alone. */
let target;
let hasFailures = false;

/** @param {object | string} record */
const send = (record) => native.send(stringify(record, (_, it) => (typeof it === 'string' ? it.toWellFormed() : it)));

/** @param {unknown} stack */
function places(stack) {
  const frames = String(stack).matchAll(/^ +at (?:async )?(?:.*? \()?((?:file:\/\/)?\/.*?):(\d+):(\d+)\)?$/gm);
  return Array.from(frames, ([, path, line, column]) => {
    const file = path.startsWith('/') ? path : require('url').fileURLToPath(path);
    return { file, line: Number(line), column: Number(column) };
  });
}

/** @type {(error: any, depth?: number) => string} */
function message(error, depth = 0) {
  if (typeof error === 'string') return error;
  if (typeof error?.message !== 'string' || !error.stack) return `threw ${inspect(error)}`;
  const name = error.name?.includes?.('Assert') || error.matcherResult ? '' : `${error.name}: `;
  const cause = error.cause !== undefined && depth < 3 ? `\ncaused by ${message(error.cause, depth + 1)}` : '';
  return (error.message.trim() ? name + error.message.trim() : error.name) + cause;
}

/** @param {any} error */
function describe(error) {
  const record = { message: message(error), stack: places(error?.stack) };
  // Chai leaves it to the reporter to show how two values differ.
  const values = error?.showDiff ? [error.expected, error.actual] : [];
  const isLarge = (/** @type {any} */ it) => (typeof it === 'string' ? it.includes('\n') : typeof it === 'object' && !!it);
  if (!values.length || !values.every(isLarge)) return record;
  const show = (/** @type {unknown} */ it) => (typeof it === 'string' ? it : inspect(it, { depth: 9, compact: false, sorted: true }));
  return { ...record, values: values.map(show) };
}

/**
 * A test that its suite has dragged down takes the suite's error.
 * @param {Task} task
 */
function cause(task) {
  let { failure } = task;
  for (let above = task.parent; above && failure?.kind === 'cancelled'; above = above.parent) {
    if (above.failure && !(above instanceof Test)) failure = above.failure;
  }
  return failure;
}

/** @param {Task} task */
const identify = ({ fullName, key, file, origin }) => ({ name: fullName, key, file, place: origin });

/** @type {(name: string, error: unknown, task?: Task) => void} */
function sendFailure(name, error, task) {
  hasFailures = true;
  send({ end: { name, file: task?.file, place: task?.origin, verdict: 'fail', error: describe(error) } });
}

/** @param {InstanceType<typeof Test>} test */
function sendResult(test) {
  const { skip, todo } = test.options;
  const isSkipped = test.isSkipped || !!todo;
  const notes = [...test.diagnostics, skip, todo].filter((note) => typeof note === 'string');
  if (lists) return send({ found: { ...identify(test), verdict: isSkipped ? 'skip' : undefined, notes } });
  const failure = isSkipped ? undefined : cause(test);
  if (test.attempt > 0 && !failure) notes.push(`passed only on attempt ${test.attempt + 1}`);
  if (test.key === only) target = test;
  hasFailures ||= !!failure;
  shown.add(failure);
  const verdict = isSkipped ? 'skip' : failure ? 'fail' : 'pass';
  send({ end: { ...identify(test), verdict, millis: test.duration, error: failure && describe(failure.error), notes } });
}

/** @param {Task} task */
function sendOmitted(task) {
  if (task instanceof Test) return void (task.isChosen && sendResult(task));
  // node:test does not look inside a suite that it skips.
  if (task.options.skip && only == null) send({ end: { ...identify(task), verdict: 'skip' } });
  task.children.forEach(sendOmitted);
}

/**
 * Reports what went wrong in a suite and in none of its tests.
 * @param {Task} suite
 */
function sendOwnFailure(suite) {
  const { failure, parent, fullName, options } = suite;
  if (!failure || failure.kind === 'children' || shown.has(failure) || options.skipsTests || parent?.failure) return;
  sendFailure(parent ? fullName : 'a hook of the file', failure.error, suite);
}

/** @param {Task} task */
function update(task) {
  if (task.isOmitted) sendOmitted(task);
  else if (task instanceof Test && task.state === 'running') send({ start: identify(task) });
  else if (task instanceof Test) sendResult(task);
  else if (task.state === 'finished') sendOwnFailure(task);
}

/** @type {(task: Task | undefined, error: unknown, event: string) => void} */
function stray(task, error, event) {
  const what = event === 'unhandledRejection' ? 'an unhandled rejection' : 'an uncaught error';
  sendFailure(task?.parent ? `${what} left by ${task.fullName}` : `${what} outside the tests`, error, task);
}

/** @type {(running: Task[], error: string) => void} */
function cutShort(running, error) {
  for (const task of running) {
    const notes = ['any tests after it did not run'];
    send({ end: { ...(task instanceof Test ? identify(task) : { file: task.file }), verdict: 'fail', error: describe(error), notes } });
  }
}

/**
 * Says whether the run failed.
 * @param {Task} root
 */
function conclude(root) {
  sendOwnFailure(root);
  send({ done: { has_timers: process.getActiveResourcesInfo().includes('Timeout') } });
  // A subtest runs with its siblings, whose failures are not its own.
  return target?.parent instanceof Test ? target.hasFailed : hasFailures;
}

module.exports = { conclude, cutShort, stray, update };
