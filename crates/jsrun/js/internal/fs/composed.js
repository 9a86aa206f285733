'use strict';
// Operations made of others. Each is written once, as a generator that yields the result of every
// call it makes, and `inThreeForms` runs it on the synchronous or the promise functions.

const process = require('process');
const fs = require('fs');
const path = require('path');
const { coded } = require('internal/errors');
const { checkObject, checkType } = require('internal/validate');
const { checkPath } = require('internal/fs/native');

/** @typedef {(name: string, ...args: unknown[]) => any} Call */
/** @typedef {Generator<unknown, any, any>} Steps */

/**
 * @param {Call} call
 * @param {unknown} from
 * @param {unknown} to
 * @param {Record<string, any>} [options]
 * @returns {Steps}
 */
function* cp(call, from, to, options = {}) {
  checkObject(options, 'options');
  const [source, target] = [`${checkPath(from, 'src')}`, `${checkPath(to, 'dest')}`];
  const way = path.relative(source, target);
  if (way === '') throw coded(Error, 'ERR_FS_CP_EINVAL', `src and dest cannot be the same ${target}`);
  if (way.split('/')[0] !== '..') {
    throw coded(Error, 'ERR_FS_CP_EINVAL', `Cannot copy ${source}/ to a subdirectory of self ${target}`);
  }
  yield* copy(call, source, target, { force: true, ...options }, path.dirname(target));
}

/**
 * @param {Call} call
 * @param {string} from
 * @param {string} to
 * @param {Record<string, any>} options
 * @param {string} [parent] A directory to create first.
 * @returns {Steps}
 */
function* copy(call, from, to, options, parent) {
  if (options.filter && !(yield options.filter(from, to))) return;
  const stat = options.dereference ? 'stat' : 'lstat';
  const source = yield call(stat, from);
  let target;
  try {
    target = yield call(stat, to);
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'ENOENT') throw error;
  }
  if (target && source.isDirectory() !== target.isDirectory()) {
    const [code, old, fresh] = source.isDirectory()
      ? ['ERR_FS_CP_DIR_TO_NON_DIR', 'non-directory', 'directory']
      : ['ERR_FS_CP_NON_DIR_TO_DIR', 'directory', 'non-directory'];
    throw coded(Error, code, `Cannot overwrite ${old} ${to} with ${fresh} ${from}`);
  }
  if (source.isDirectory() && !options.recursive) {
    throw coded(Error, 'ERR_FS_EISDIR', `Recursive option not enabled, cannot copy a directory: ${from}/`);
  }
  if (parent && !target) yield call('mkdir', parent, { recursive: true });
  if (source.isDirectory()) {
    if (!target) yield call('mkdir', to);
    for (const name of yield call('readdir', from)) {
      yield* copy(call, path.join(from, name), path.join(to, name), options);
    }
    if (!target) yield call('chmod', to, source.mode);
  } else if (target && !options.force) {
    if (options.errorOnExist) throw coded(Error, 'ERR_FS_CP_EEXIST', `Target already exists: ${to}`);
  } else if (source.isSymbolicLink()) {
    const link = yield call('readlink', from);
    if (target) yield call('unlink', to);
    yield call('symlink', options.verbatimSymlinks ? link : path.resolve(path.dirname(from), link), to);
  } else if (source.isFile()) {
    if (target?.isSymbolicLink()) yield call('unlink', to);
    yield call('copyFile', from, to, options.mode);
    if (options.preserveTimestamps) yield call('utimes', to, source.atime, source.mtime);
  } else {
    throw coded(Error, 'ERR_FS_CP_UNKNOWN', `Cannot copy a special file: ${from}`);
  }
}

/**
 * @param {Call} call
 * @param {unknown} directory
 * @param {object | string} [options]
 * @returns {Steps}
 */
function* opendir(call, directory, options) {
  const settings = typeof options === 'string' ? { encoding: options } : options;
  try {
    return new Dir(checkPath(directory), yield call('readdir', directory, { ...settings, withFileTypes: true }));
  } catch (/** @type {any} */ error) {
    if (!error.syscall) throw error;
    throw Object.assign(error, { syscall: 'opendir', message: error.message.replace('scandir', 'opendir') });
  }
}

/**
 * @param {Call} call
 * @param {unknown[]} args
 * @returns {Steps}
 */
function* mkdtempDisposable(call, ...args) {
  const made = yield call('mkdtemp', ...args);
  const absolute = path.resolve(made);
  const remove = () => call('rm', absolute, { recursive: true, force: true });
  return { path: made, remove, [call === callSync ? Symbol.dispose : Symbol.asyncDispose]: remove };
}

/**
 * Gives a promise's result to a callback, outside the promise so that a throw is uncaught.
 * @param {Promise<unknown>} promise
 * @param {Function} callback
 */
function report(promise, callback) {
  promise.then((value) => process.nextTick(callback, null, value), (error) => process.nextTick(callback, error));
}

/** The entries that a directory had when it was opened. */
class Dir {
  #path;
  /** @type {Iterator<import('fs').Dirent> | undefined} */
  #entries;

  /**
   * @param {unknown} directory
   * @param {import('fs').Dirent[]} entries
   */
  constructor(directory, entries) {
    this.#path = directory;
    this.#entries = entries.values();
  }

  get path() {
    return this.#path;
  }

  #open() {
    if (!this.#entries) throw coded(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');
    return this.#entries;
  }

  /**
   * @param {() => unknown} action
   * @param {Function} [callback]
   */
  #later(action, callback) {
    if (callback === undefined) return Promise.resolve().then(action);
    checkType(callback, 'callback', 'function');
    return report(Promise.resolve().then(action), callback);
  }

  readSync() {
    return this.#open().next().value ?? null;
  }

  /** @param {Function} [callback] */
  read(callback) {
    return this.#later(() => this.readSync(), callback);
  }

  closeSync() {
    this.#open();
    this.#entries = undefined;
  }

  /** @param {Function} [callback] */
  close(callback) {
    return this.#later(() => this.closeSync(), callback);
  }

  async *[Symbol.asyncIterator]() {
    try {
      for (let entry = this.readSync(); entry; entry = this.readSync()) yield entry;
    } finally {
      this.#entries = undefined;
    }
  }

  [Symbol.dispose]() {
    this.#entries = undefined;
  }

  async [Symbol.asyncDispose]() {
    this.#entries = undefined;
  }
}

/** @type {Call} */
const callSync = (name, ...args) => Reflect.get(fs, `${name}Sync`)(...args);
/** @type {Call} */
const callPromise = (name, ...args) => Reflect.get(fs.promises, name)(...args);

/** @param {(call: Call, ...args: any[]) => Steps} operation */
function inThreeForms(operation) {
  /** @param {unknown[]} args */
  function sync(...args) {
    const steps = operation(callSync, ...args);
    let step = steps.next();
    while (!step.done) step = steps.next(step.value);
    return step.value;
  }
  /** @param {unknown[]} args */
  async function promise(...args) {
    const steps = operation(callPromise, ...args);
    let step = steps.next();
    while (!step.done) {
      step = await Promise.resolve(step.value).then((value) => steps.next(value), (error) => steps.throw(error));
    }
    return step.value;
  }
  /** @param {any[]} args */
  function callback(...args) {
    const done = args.pop();
    checkType(done, 'cb', 'function');
    report(promise(...args), done);
  }
  const { name } = operation;
  return { [name]: callback, [`${name}Sync`]: sync, [`${name}Promise`]: promise };
}

module.exports = { ...inThreeForms(cp), ...inThreeForms(opendir), ...inThreeForms(mkdtempDisposable), Dir };
