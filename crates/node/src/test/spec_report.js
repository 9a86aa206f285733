'use strict';
// The report of a file that is run as a script, as Node's `spec` reporter has it: one line for each task
// in the order of definition, then the totals and the failures.

const process = require('process');
const { stamp } = require('internal/test/native');
const { Suite } = require('internal/test/task');
const util = require('util');

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */

const { stdout } = process;
// Taken now, since a test may mock it.
const write = stdout.write.bind(stdout);
const colors = !!stdout.isTTY && !process.env.NO_COLOR;
const start = stamp();

/** @type {Map<Task, number>} How many children of each unfinished task have been reported. */
const progress = new Map();
/** @type {Set<Task>} The unfinished tasks whose heading has been printed. */
const opened = new Set();
/** @type {Task[]} */
const failures = [];
const totals = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };

/**
 * @param {'blue' | 'gray' | 'green' | 'red' | 'yellow'} color
 * @param {string} text
 */
const paint = (color, text) => (colors ? util.styleText(color, text) : text);

/** @param {number} duration */
const millis = (duration) => Number(duration.toFixed(6));

/**
 * @param {Task} task
 * @returns {string}
 */
const indent = ({ parent }) => (parent?.parent ? `  ${indent(parent)}` : '');

/**
 * @param {string} message
 * @param {string} [margin]
 */
function note(message, margin = '') {
  write(`${margin}${paint('blue', `ℹ ${message}`)}\n`);
}

/** @param {Task} task */
function verdict({ name, parent, duration, failure, options: { skip, todo, expectFailure } }) {
  const [flag, label] = skip ? [skip, 'SKIP'] : todo ? [todo, 'TODO'] : [expectFailure, 'EXPECTED FAILURE'];
  const remark = flag ? ` # ${typeof flag === 'string' ? flag : label}` : '';
  const time = duration === undefined ? '' : ` ${paint('gray', `(${millis(duration)}ms)`)}`;
  const title = parent ? name : (process.argv[1] ?? name);
  if (skip) return paint('gray', `﹣ ${title}`) + time + remark;
  if (!failure) return paint('green', `✔ ${title}`) + time + remark;
  return (todo ? paint('yellow', `⚠ ${title}`) : paint('red', `✖ ${title}`)) + time + remark;
}

/** @param {Task} task */
function tally(task) {
  const { failure, options } = task;
  if (failure && failure.kind !== 'children') failures.push(task);
  if (task instanceof Suite) {
    totals.suites++;
    return;
  }
  totals.tests++;
  if (options.skip) totals.skipped++;
  else if (options.todo) totals.todo++;
  else if (!failure) totals.pass++;
  else totals[failure.kind === 'cancelled' ? 'cancelled' : 'fail']++;
}

/** @param {Task | undefined} task */
function open(task) {
  if (!task?.parent || opened.has(task)) return;
  open(task.parent);
  opened.add(task);
  write(`${indent(task)}▶ ${task.name}\n`);
}

/** @param {Task} task */
function show(task) {
  open(task.parent);
  write(`${indent(task)}${verdict(task)}\n`);
  for (const message of task.diagnostics) note(message, indent(task));
  tally(task);
  opened.delete(task);
  progress.delete(task);
}

/**
 * Prints the results under `task` that no unfinished task precedes.
 * @param {Task} task
 */
function advance(task) {
  for (let index = progress.get(task) ?? 0; index < task.children.length; index++) {
    const child = task.children[index];
    advance(child);
    if (child.state !== 'finished') return;
    if (!child.isOmitted) show(child);
    progress.set(task, index + 1);
  }
}

/**
 * Where the script defined a task, relative to the working directory.
 * @param {Task} task
 */
function location({ origin }) {
  if (!origin) return '<unknown>';
  const { file, line, column } = origin;
  return `${file.startsWith('/') ? require('path').relative('.', file) : file}:${line}:${column}`;
}

/** @type {string[]} */
const strays = [];

/**
 * @param {Task | undefined} task
 * @param {unknown} error
 * @param {string} event
 */
function stray(task, error, event) {
  const who = task ? `Test "${task.name}" at ${location(task)}` : 'A resource';
  const what = error instanceof Error ? String(error) : util.inspect(error);
  const effect = task
    ? `and would have caused the test to fail, but instead triggered an ${event} event`
    : `which triggered an ${event} event, caught by the test runner`;
  strays.push(
    `Error: ${who} generated asynchronous activity after the test ended. ` +
    `This activity created the error "${what}" ${effect}.`,
  );
}

/**
 * Prints the end of the report, and says whether the run failed.
 * @param {Task} root
 */
function conclude(root) {
  root.diagnostics.push(...strays);
  if (root.failure) show(root);
  else root.diagnostics.forEach((message) => note(message));
  for (const [name, count] of Object.entries(totals)) note(`${name} ${count}`);
  note(`duration_ms ${millis(stamp() - start)}`);
  if (failures.length > 0) write(`\n${paint('red', '✖ failing tests:')}\n`);
  for (const task of failures) {
    // The runner's own frames say nothing about the failure.
    const error = util
      .inspect(task.failure?.error, { colors })
      .replace(/\n.* {4}at .*node:(?:internal\/test\/|test:).*?( \{)?$/gm, '$1');
    write(`\ntest at ${location(task)}\n${verdict(task)}\n${error.replace(/^/gm, '  ')}\n`);
  }
  return strays.length > 0 || root.hasFailed || root.children.some((child) => child.hasFailed);
}

/** @param {Task} task */
const update = (task) => task.state === 'finished' && advance(task.root);

module.exports = { conclude, note, stray, update };
