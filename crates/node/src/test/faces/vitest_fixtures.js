'use strict';
// The fixtures of vitest's `test.extend`. A function gets those that it names in its parameter's pattern.

const { unsupported } = require('internal/errors');

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */

/**
 * The keys of the first pattern among a function's parameters.
 * @param {Function} fn
 */
function namesIn(fn) {
  const source = String(Reflect.get(fn, 'unbound') ?? fn);
  const patterns = /^[^(]*\(([^)]*)\)/.exec(source)?.[1] ?? '';
  return Array.from(patterns.matchAll(/[{,]\s*([\w$]+)/g), ([, name]) => name);
}

/**
 * Adds to `context` what a test's function asks for. Each fixture is resumed after the test's hooks.
 * @type {(task: Task, fn: Function, context: any) => Promise<void>}
 */
async function setUpFixtures(task, fn, context) {
  /** @type {Record<string, any>} */
  const fixtures = Reflect.get(task.options, 'fixtures');
  const begun = new Set();
  /** @type {(name: string) => [unknown, { auto?: boolean, scope?: string }]} */
  const parts = (name) => {
    const given = fixtures[name];
    const hasOptions = Array.isArray(given) && ['auto', 'injected', 'scope'].some((key) => key in Object(given[1]));
    return hasOptions ? [given[0], given[1]] : [given, {}];
  };
  /** @param {string} name */
  async function setUp(name) {
    if (!Object.hasOwn(fixtures, name) || begun.has(name)) return;
    begun.add(name);
    const [fixture, { scope = 'test' }] = parts(name);
    if (scope !== 'test') throw unsupported(`a fixture whose scope is the ${scope}`);
    if (typeof fixture !== 'function') return void (context[name] = fixture);
    for (const other of namesIn(fixture)) await setUp(other);
    const [given, ended] = [Promise.withResolvers(), Promise.withResolvers()];
    const running = Promise.resolve(fixture(context, (/** @type {unknown} */ value) => (given.resolve([value]), ended.promise)));
    [context[name]] = await Promise.race([given.promise, running.then(() => [])]);
    task.hooks.after.unshift({ fn: () => (ended.resolve(undefined), running), options: {} });
  }
  for (const name of [...Object.keys(fixtures).filter((it) => parts(it)[1].auto), ...namesIn(fn)]) await setUp(name);
}

module.exports = { setUpFixtures };
