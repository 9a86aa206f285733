'use strict';
// Operations made of others. Each is written once, as a generator that yields the result of every
// call it makes, and `inThreeForms` runs it on the synchronous or the promise functions.

const process = require('process');
const fs = require('fs');
const path = require('path');
const { coded } = require('internal/errors');
const { checkInteger, checkType } = require('internal/validate');
const { cp } = require('internal/fs/copy');
const { checkPath } = require('internal/fs/native');

/** @typedef {{ (name: string, ...args: unknown[]): any, isSync?: boolean }} Call */
/** @typedef {Generator<unknown, any, any>} Steps */

/**
 * @param {Call} call
 * @param {unknown} directory
 * @param {Record<string, any> | string} [options]
 * @returns {Steps}
 */
function* opendir(call, directory, options) {
  const settings = typeof options === 'string' ? { encoding: options } : options;
  if (settings?.bufferSize !== undefined) checkInteger(settings.bufferSize, 'options.bufferSize', 1, 2 ** 32 - 1);
  const folders = [checkPath(directory)];
  const entries = [];
  try {
    // Unlike `readdir`, it follows no link.
    for (const folder of folders) {
      for (const entry of yield call('readdir', folder, { encoding: settings?.encoding, withFileTypes: true })) {
        entries.push(entry);
        if (settings?.recursive && entry.isDirectory()) folders.push(path.join(`${folder}`, `${entry.name}`));
      }
    }
    return new Dir(folders[0], entries);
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
  return { path: made, remove, [call.isSync ? Symbol.dispose : Symbol.asyncDispose]: remove };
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
callSync.isSync = true;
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
  /**
   * @param {Steps} steps
   * @param {IteratorResult<unknown, any>} [first] Taken by a caller that throws for a bad argument.
   */
  async function finish(steps, first) {
    let step = first ?? steps.next();
    while (!step.done) {
      step = await Promise.resolve(step.value).then((value) => steps.next(value), (error) => steps.throw(error));
    }
    return step.value;
  }
  const promise = (/** @type {unknown[]} */ ...args) => finish(operation(callPromise, ...args));
  /** @param {any[]} args */
  function callback(...args) {
    const done = args.pop();
    checkType(done, 'cb', 'function');
    const steps = operation(callPromise, ...args);
    report(finish(steps, steps.next()), done);
  }
  const { name } = operation;
  return { [name]: callback, [`${name}Sync`]: sync, [`${name}Promise`]: promise };
}

module.exports = { ...inThreeForms(cp), ...inThreeForms(opendir), ...inThreeForms(mkdtempDisposable), Dir };
