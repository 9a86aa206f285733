'use strict';
// The snapshot matchers of Jest and vitest. They compare with what the runner has recorded, and record nothing.

const { existsSync, readFileSync } = require('fs');
const { basename, dirname, join, resolve } = require('path');
const { runningTask } = require('internal/test/faces/calls');
const { once } = require('internal/test/faces/packages');
const { settings } = require('internal/test/native');

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */
/** @typedef {{ pass: boolean, message: () => string }} Result */

/**
 * @typedef {object} Dialect
 * @property {() => any} formatter Loads the project's `pretty-format`.
 * @property {() => boolean} isOld Whether plain objects are named and strings escaped, as before Jest 29.
 * @property {string} separator Between a suite's name and a test's.
 * @property {(error: any) => unknown} showError What is recorded of one that was thrown.
 */

const [, file] = require('process').argv;

/** @param {string} path */
const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8').replace(/\r\n?/g, '\n') : undefined);

const recorded = once(() => {
  /** @type {Record<string, string>} */
  const entries = Object.create(null);
  new Function('exports', read(join(dirname(file), '__snapshots__', `${basename(file)}.snap`)) ?? '')(entries);
  return entries;
});

/** @type {WeakMap<Task, Map<string, number>>} How many snapshots of each name and attempt a test has taken. */
const counts = new WeakMap();

/** @type {(task: Task) => string[]} */
const titles = (task) => (task.parent ? [...titles(task.parent), task.name] : []);

/** @param {string} text An inline snapshot, which is indented with its code. */
function dedent(text) {
  const indent = /^\n+([ \t]*)/.exec(text)?.[1] ?? '';
  return text.replaceAll(`\n${indent}`, '\n');
}

/** Shows a spy with its calls. */
const SPIES = {
  test: (/** @type {any} */ value) => !!value?._isMockFunction,
  /** @type {(spy: any, config: any, indent: string, depth: number, refs: unknown, print: Function) => string} */
  serialize(spy, config, indent, depth, refs, print) {
    const { calls, results } = spy.mock;
    const name = /^(jest|vi)\.fn\(\)$/.test(spy.getMockName()) ? '' : ` ${spy.getMockName()}`;
    const record = print({ calls, results }, config, indent, depth, refs).replace(/^Object /, '');
    return `[MockFunction${name}]${calls.length > 0 ? ` ${record}` : ''}`;
  },
};

/**
 * A value with the properties of `pattern` in place of its own.
 * @type {(value: any, pattern: any) => unknown}
 */
function overlay(value, pattern) {
  const isPlain = Array.isArray(pattern) || (Object.getPrototypeOf(pattern ?? 0) === Object.prototype && !pattern.$$typeof);
  if (!isPlain) return pattern;
  const copy = Array.isArray(value) ? [...value] : { ...value };
  for (const key of Object.keys(pattern)) copy[key] = overlay(value?.[key], pattern[key]);
  return copy;
}

/** @param {Dialect} dialect */
function snapshots({ formatter, isOld, separator, showError }) {
  /** @type {object[]} */
  const added = [];

  /** @param {unknown} value */
  function show(value) {
    const exported = formatter();
    const { ConvertAnsi: _, Error: __, ...usual } = exported.plugins;
    const plugins = [...added, SPIES, ...Object.values(usual)];
    const options = { escapeRegex: true, printFunctionName: false, printBasicPrototype: isOld(), escapeString: isOld(), plugins };
    return (exported.format ?? exported)(value, { ...options, ...JSON.parse(settings?.snapshot_format ?? '{}') }).replace(/\r\n?/g, '\n');
  }

  /**
   * The name of a test's next snapshot. Inline ones count too.
   * @param {string} [hint]
   */
  function nextName(hint) {
    const task = runningTask('A snapshot matcher');
    const name = titles(task).join(separator) + (hint ? `${separator === ' ' ? ': ' : separator}${hint}` : '');
    const taken = counts.get(task) ?? new Map();
    const key = `${task.attempt} ${name}`;
    counts.set(task, taken.set(key, (taken.get(key) ?? 0) + 1));
    return `${name} ${taken.get(key)}`;
  }

  /** @type {(self: any, actual: string, expected: string | undefined, name: string) => Result} */
  function compare(self, actual, expected, name) {
    if (self.isNot) throw new Error('A snapshot matcher does not go with `not`');
    if (expected === undefined) throw new Error(`The snapshot '${name}' is not recorded. jsrun records none, so run the project's own runner once`);
    const message = () => `The snapshot '${name}' does not match\n${self.utils.diff(expected.trim(), actual.trim())}`;
    return { pass: actual.trim() === expected.trim(), message };
  }

  /** @type {(self: any, value: unknown, given: any[], isInline: boolean) => Result} */
  function match(self, value, given, isInline) {
    const pattern = given.find((it) => typeof it === 'object');
    const [text, hint] = given.filter((it) => typeof it === 'string');
    const name = nextName(isInline ? hint : text);
    if (pattern && !self.equals(value, pattern, [self.utils.iterableEquality, self.utils.subsetEquality])) {
      return { pass: false, message: () => `The properties of the snapshot '${name}' do not match\n${self.utils.diff(pattern, value)}` };
    }
    return compare(self, show(pattern ? overlay(value, pattern) : value), isInline ? text && dedent(text) : recorded()[name], name);
  }

  /** @type {(isInline: boolean, throws?: boolean) => (this: any, value: any, ...given: unknown[]) => Result} */
  const matcher = (isInline, throws) =>
    function (value, ...given) {
      if (!throws) return match(this, value, given, isInline);
      let thrown = value;
      try {
        if (!this.promise) return (value(), { pass: false, message: () => 'The function did not throw' });
      } catch (error) {
        thrown = error;
      }
      return match(this, showError(thrown), given, isInline);
    };

  return {
    addSnapshotSerializer: (/** @type {object} */ plugin) => void added.unshift(plugin),
    matchers: {
      toMatchSnapshot: matcher(false),
      toMatchInlineSnapshot: matcher(true),
      toThrowErrorMatchingSnapshot: matcher(false, true),
      toThrowErrorMatchingInlineSnapshot: matcher(true, true),
      /** @type {(this: any, value: unknown, path: string) => Result} */
      toMatchFileSnapshot(value, path) {
        nextName();
        return compare(this, typeof value === 'string' ? value : show(value), read(resolve(dirname(file), path)), path);
      },
    },
  };
}

module.exports = { snapshots };
