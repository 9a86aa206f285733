'use strict';
// What Jest and vitest share: `describe`, `test` and the hooks, with their chains such as `test.only.each`.

const { unsupported } = require('internal/errors');
const { currentTask, root } = require('internal/test/harness');
const { settings } = require('internal/test/native');
const { Suite, Test, running } = require('internal/test/task');

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */
/** @typedef {import('internal/test/task').Options & { fixtures?: object }} Options */
/** @typedef {import('internal/test/task').HookName} HookName */

/**
 * @typedef {object} Dialect
 * @property {(fn: Function, row: unknown[] | undefined, task: Task) => unknown} callTest
 * @property {(name: HookName, fn: Function, task: Task) => unknown} callHook
 * @property {number} [hookTimeout] If it is not that of tests.
 * @property {boolean} [unwinds] Whether the `after` hooks of one suite run last first.
 * @property {boolean} [quotes] Whether `$name` in a title quotes a string.
 */

const DEFAULT_TIMEOUT = 5000;

/** @type {Record<string, Options>} */
const FLAGS = {
  only: { only: true },
  skip: { skipsTests: true },
  todo: { skipsTests: true },
  concurrent: { concurrent: true },
  sequential: { concurrent: false },
  failing: { expectFailure: true },
  fails: { expectFailure: true },
};

/** @type {WeakMap<Task, Error>} What each suite has asked for that jsrun lacks. */
const lacks = new WeakMap();

/**
 * A function that jsrun lacks. Called outside a test, it fails each test that it was meant for.
 * @param {string} api
 */
const lackingForTests = (api) => () => {
  const task = running.getStore() ?? root;
  if (task.state === 'running' || root.hasBegun) throw unsupported(api);
  if (lacks.has(task)) return;
  lacks.set(task, unsupported(api));
  task.hooks.before.unshift({ fn: () => Promise.reject(lacks.get(task)), options: {} });
};

/**
 * The rows of `each`, from an array or from a template whose first line names the columns.
 * @type {(table: any, cells: unknown[]) => unknown[]}
 */
function rowsOf(table, cells) {
  if (!table.raw) return [...table];
  const columns = /** @type {string} */ (table[0]).split('|').map((name) => name.trim());
  return Array.from({ length: cells.length / columns.length }, (_, row) =>
    Object.fromEntries(columns.map((name, column) => [name, cells[row * columns.length + column]])),
  );
}

/** @type {(title: string, row: any[], index: number, quotes?: boolean) => string} */
function fillTitle(title, row, index, quotes) {
  const { format, inspect } = require('internal/inspect/native');
  const show = (/** @type {unknown} */ value) => inspect(value, { breakLength: Infinity, compact: 9 });
  let used = 0;
  return title.replace(/%[sdifjoOp#$%]|\$#|\$\w+(?:\.\w+)*/g, (mark) => {
    if (mark === '%%') return '%';
    if (mark.endsWith('#') || mark === '%$') return String(index + Number(mark === '%$'));
    if (mark[0] === '%') return used >= row.length ? mark : /[oOp]/.test(mark) ? show(row[used++]) : format(mark, row[used++]);
    const path = mark.slice(1).split('.');
    if (!(path[0] in Object(row[0]))) return mark;
    const value = path.reduce((holder, key) => holder?.[key], row[0]);
    return typeof value === 'string' && !quotes ? value : show(value);
  });
}

/**
 * A title, then a function and options or a timeout in either order.
 * @param {any[]} args
 */
function parse([title, ...rest]) {
  const given = rest.find((arg) => typeof arg === 'object' && arg !== null) ?? {};
  const flags = Object.keys(FLAGS).filter((flag) => given[flag]).map((flag) => FLAGS[flag]);
  const limit = rest.find((arg) => typeof arg === 'number') ?? given.timeout;
  return {
    title: typeof title === 'function' ? title.name : String(title),
    fn: /** @type {Function | undefined} */ (rest.find((arg) => typeof arg === 'function')),
    options: /** @type {Options} */ (Object.assign({ limit, retries: given.retry }, ...flags)),
  };
}

/**
 * @param {(title: string, options: Options, fn?: Function, row?: unknown[]) => void} define
 * @param {Dialect} dialect
 * @param {Options} [preset]
 * @returns {any}
 */
function chain(define, dialect, preset = {}) {
  /** @param {any[]} args */
  const plain = (...args) => {
    const { title, fn, options } = parse(args);
    define(title, { ...preset, ...options }, fn);
  };
  /** @type {(spreads: boolean) => (table: unknown, ...cells: unknown[]) => typeof plain} */
  const each = (spreads) => (table, ...cells) => (...args) => {
    const { title, fn, options } = parse(args);
    const rows = rowsOf(table, cells);
    const areLists = rows.every(Array.isArray);
    rows.forEach((row, index) => {
      const items = areLists ? /** @type {unknown[]} */ (row) : [row];
      const filled = fillTitle(title, items, index, dialect.quotes);
      if (spreads) define(filled, { ...preset, ...options }, fn, items);
      else define(filled, { ...preset, ...options }, fn && Object.assign(fn.bind(undefined, row), { unbound: fn }));
    });
  };
  /** @param {Options} more */
  const further = (more) => chain(define, dialect, { ...preset, ...more });
  for (const [flag, options] of Object.entries(FLAGS)) Object.defineProperty(plain, flag, { get: () => further(options) });
  return Object.assign(plain, {
    each: each(true),
    for: each(false),
    skipIf: (/** @type {unknown} */ condition) => further(condition ? FLAGS.skip : {}),
    runIf: (/** @type {unknown} */ condition) => further(condition ? {} : FLAGS.skip),
    extend: (/** @type {object} */ more) => further({ fixtures: { ...preset.fixtures, ...more } }),
  });
}

/**
 * @param {import('internal/test/harness').Face & Dialect} dialect
 * @param {Record<string, any>} tools `jest` or `vi`, for what the configuration calls before each test.
 */
function definers(dialect, tools) {
  const describe = chain((title, options, fn, row = []) => {
    currentTask(dialect).define(Suite, title, options, () => fn?.(...row));
  }, dialect);
  const test = chain((title, options, fn, row) => {
    const suite = currentTask(dialect);
    if (suite.rulesOut(title, options)) return;
    suite.define(Test, title, { concurrent: suite.inherited('concurrent'), ...options, skip: !fn }, (task) => {
      task.allow(task.inherited('limit') ?? DEFAULT_TIMEOUT);
      return fn && dialect.callTest(fn, row, task);
    });
  }, dialect);
  /** @type {(name: HookName) => (fn: Function, timeout?: number) => void} */
  const hook = (name) => (fn, timeout) => {
    const suite = currentTask(dialect);
    suite.addHook(name, (task) => {
      task.allow(timeout ?? dialect.hookTimeout ?? root.options.limit ?? DEFAULT_TIMEOUT);
      return dialect.callHook(name, fn, task);
    });
    const hooks = suite.hooks[name];
    if (dialect.unwinds && name.startsWith('after')) hooks.unshift(...hooks.splice(-1));
  };
  for (const name of settings?.before_each ?? []) root.addHook('beforeEach', () => tools[name]());
  return {
    describe, test, it: test,
    beforeAll: hook('before'), afterAll: hook('after'), beforeEach: hook('beforeEach'), afterEach: hook('afterEach'),
  };
}

/** @type {(owner: string, names: string) => Record<string, Function>} */
const lackingMembers = (owner, names) =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, lackingForTests(`${owner}.${name}`)]));

/**
 * Members for `jest` and `vi`. Those that would give nothing give their owner, so that calls chain.
 * @type {(members: Record<string, Function>) => Record<string, any>}
 */
function chainable(members) {
  /** @type {Record<string, Function>} */
  const owner = {};
  for (const [name, member] of Object.entries(members)) owner[name] = (/** @type {unknown[]} */ ...args) => member(...args) ?? owner;
  return owner;
}

module.exports = { chainable, definers, lackingMembers };
