'use strict';
// The module `ava`. Its assertions are those of the installed package.

const { unsupported } = require('internal/errors');
const { fromPackage, once } = require('internal/test/faces/packages');
const { currentTask, innermost, root } = require('internal/test/harness');
const { callSite, settings } = require('internal/test/native');
const { Test } = require('internal/test/task');
const timers = require('internal/timers/originals');

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */
/** @typedef {import('internal/test/task').HookName} HookName */
/** @typedef {import('internal/test/task').Options & { serial?: boolean, always?: boolean, cb?: boolean, hook?: HookName }} Flags */

const DEFAULT_TIMEOUT = 10_000;

const assertions = once(() => {
  const load = fromPackage('ava');
  // Up to version 3, its colours have no default.
  if (parseInt(load('./package.json').version) < 4) load('./lib/chalk.js').set({ level: 0, enabled: false });
  return load('./lib/assert.js').Assertions;
});

/** @type {NodeJS.Timeout | undefined} */
let watchdog;

/** ava's timeout is for the whole file to go without a result, so a test that runs alone has none. */
function watch() {
  const limit = root.options.limit ?? DEFAULT_TIMEOUT;
  const expire = () => innermost(root).forEach((task) => task.fail(`no test ended for ${limit}ms`, 'cancelled'));
  timers.clearTimeout(watchdog);
  if (settings?.only == null) watchdog = timers.setTimeout(expire, limit).unref();
}

/** @type {(() => void)[]} Tests that are not serial run after all that are. */
const postponed = [];

/** @type {import('internal/test/harness').Face} */
const FACE = {
  rejections: 'late',
  warmUp: assertions,
  onResult: watch,
  onLoaded() {
    for (const define of postponed) define();
    watch();
  },
};

/** @type {WeakMap<Task, { value: unknown }>} Each test's `t.context` starts as a copy of the file's. */
const contexts = new WeakMap([[root, { value: {} }]]);

/** @type {(task: Task) => { value: unknown }} */
function contextOf(task) {
  const context = contexts.get(task) ?? { value: copy(contextOf(root).value) };
  contexts.set(task, context);
  return context;
}

/** @param {any} value */
const copy = (value) => (value?.constructor === Object ? { ...value } : value);

/**
 * An error of ava's keeps its explanation and its stack apart.
 * @param {any} error
 */
function readable(error) {
  const details = (error.formattedDetails ?? error.values ?? []).map((/** @type {any} */ it) => `${it.label}\n${it.formatted}`);
  const stack = error.assertionStack || error.savedError?.stack || error.stack;
  return { name: error.name, message: [error.message, ...details].join('\n'), stack };
}

/**
 * Calls the function of a test or hook with its `t`, and checks what it has asserted.
 * @type {(fn: Function, args: unknown[], task: Task, flags: Flags) => Promise<void>}
 */
async function perform(fn, args, task, { hook, cb }) {
  let count = 0;
  /** @type {number | undefined} */
  let planned;
  /** @type {Promise<unknown>[]} */
  const pending = [];
  /** @type {Function[]} */
  const teardowns = [];
  const pass = () => ++count > 0;
  /** @param {unknown} error */
  const fail = (error) => {
    task.failure ??= { kind: 'threw', error: readable(error) };
    return error;
  };
  const checks = once(() => new (assertions())({
    pass,
    skip: pass,
    fail,
    failPending: fail,
    pending: (/** @type {Promise<unknown>} */ promise) => pending.push(promise.then(pass, fail)),
  }));
  const ended = Promise.withResolvers();
  const context = contextOf(task);
  /** @param {string} api */
  const lacking = (api) => () => {
    throw unsupported(`${api} of ava`);
  };
  const own = {
    title: task.name,
    get context() {
      return context.value;
    },
    set context(value) {
      context.value = value;
    },
    get passed() {
      return !task.failure;
    },
    log: (/** @type {unknown[]} */ ...values) => void task.diagnostics.push(require('internal/inspect/native').format(...values)),
    end: (/** @type {unknown} */ error) => (error ? ended.reject(error) : ended.resolve(undefined)),
    plan: (/** @type {number} */ wanted) => void (planned ??= wanted),
    teardown: (/** @type {Function} */ undo) => void teardowns.unshift(undo),
    timeout: Object.assign((/** @type {number} */ time) => task.allow(time), { clear: () => task.allow(0) }),
    snapshot: lacking('t.snapshot'),
    try: lacking('t.try'),
  };
  const t = new Proxy(own, { get: (_, key) => (key in own ? Reflect.get(own, key) : checks()[key]) });
  try {
    await fn(t, ...args);
    if (cb) await ended.promise;
    await Promise.all(pending);
  } finally {
    for (const undo of teardowns) await undo();
  }
  if (planned !== undefined && planned !== count) throw `planned for ${planned} assertions, but got ${count}`;
  if (planned === undefined && count === 0 && !hook && !cb && settings?.requires_assertions) throw 'the test made no assertion';
}

/**
 * Defines a test or hook from a title, a function or macro, and arguments for that.
 * @type {(flags: Flags, given: any[]) => void}
 */
function define(flags, given) {
  const { hook, always, serial, ...options } = flags;
  const title = typeof given[0] === 'string' ? given[0] : undefined;
  const [macro, ...args] = given.slice(Number(title !== undefined));
  const fn = macro?.exec ?? macro;
  currentTask(FACE);
  if (hook) {
    const isDue = (/** @type {Task} */ task) =>
      always || hook.startsWith('before') || ![task, ...task.children].some((it) => it.hasFailed);
    if (!options.skip) root.addHook(hook, (task) => isDue(task) && perform(fn, args, task, flags));
    return;
  }
  const name = String(macro?.title?.(title, ...args) ?? title).trim();
  const concurrent = !serial && !settings?.serial;
  const origin = callSite();
  const add = () => void (root.define(Test, name, { ...options, concurrent }, (task) => perform(fn, args, task, flags)).origin = origin);
  if (serial) add();
  else postponed.push(add);
}

/** @type {Record<string, Flags>} */
const FLAGS = {
  serial: { serial: true },
  only: { only: true },
  skip: { skip: true },
  todo: { skip: true },
  failing: { expectFailure: true },
  always: { always: true },
  cb: { cb: true },
  before: { hook: 'before' },
  after: { hook: 'after' },
  beforeEach: { hook: 'beforeEach' },
  afterEach: { hook: 'afterEach' },
};

/** @type {(flags: Flags) => Function} */
function chain(flags) {
  const test = (/** @type {unknown[]} */ ...given) => define(flags, given);
  for (const [name, more] of Object.entries(FLAGS)) {
    Object.defineProperty(test, name, { get: () => chain({ ...flags, ...more }) });
  }
  return Object.assign(test, {
    macro: (/** @type {object} */ macro) => macro,
    skipIf: (/** @type {unknown} */ condition) => chain(condition ? { ...flags, skip: true } : flags),
    runIf: (/** @type {unknown} */ condition) => chain(condition ? flags : { ...flags, skip: true }),
  });
}

const test = chain({});
const file = require('process').argv[1];

module.exports = Object.defineProperties(test, {
  default: { value: test },
  meta: { get: () => ({ file: require('url').pathToFileURL(file).href }) },
});
