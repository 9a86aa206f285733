'use strict';
// `fs.opendir`, as steps for `inThreeForms`, and the `Dir` that it gives.

const process = require('process');
const path = require('path');
const { coded } = require('internal/errors');
const { checkPath, statOrZeros } = require('internal/fs/native');
const { checkInteger, checkType } = require('internal/validate');
const { invalidThis } = require('internal/web');

/** @typedef {import('./composed').Call} Call */
/** @typedef {import('./composed').Steps} Steps */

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
    return new Dir(folders[0], entries, settings?.bufferSize ?? 32);
  } catch (/** @type {any} */ error) {
    if (!error.syscall) throw error;
    throw Object.assign(error, { syscall: 'opendir', message: error.message.replace('scandir', 'opendir') });
  }
}

/** The entries that a directory had when it was opened. It takes as many trips to the pool as Node's, which reads in batches. */
class Dir {
  #path;
  /** Those not yet read, last first, until it is closed. @type {import('fs').Dirent[] | undefined} */
  #entries;
  #batchSize;
  /** How many entries are left of the batch. */
  #batch = 0;
  /** The asynchronous calls that have not ended, of which the first is running. @type {(() => void)[]} */
  #calls = [];

  /**
   * @param {unknown} directory
   * @param {import('fs').Dirent[]} entries
   * @param {number} batchSize
   */
  constructor(directory, entries, batchSize) {
    this.#batchSize = batchSize;
    this.#path = directory;
    this.#entries = entries.reverse();
  }

  get path() {
    if (!(#path in this)) throw invalidThis('Dir');
    return this.#path;
  }

  #open() {
    if (!this.#entries) throw coded(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');
    return this.#entries;
  }

  #next = () => {
    const entries = this.#open();
    this.#batch = Math.max((this.#batch || Math.min(this.#batchSize, entries.length)) - 1, 0);
    return entries.pop() ?? null;
  };

  #close = () => {
    this.#open();
    this.#entries = undefined;
  };

  /** @type {(action: () => any) => any} */
  #now(action) {
    if (this.#calls.length === 0) return action();
    const message = 'Cannot do synchronous work on directory handle with concurrent asynchronous operations';
    throw coded(Error, 'ERR_DIR_CONCURRENT_OPERATION', message);
  }

  /** @type {(action: () => unknown, callback?: Function) => Promise<unknown> | void} */
  #later(action, callback) {
    if (callback === undefined) {
      /** @type {(resolve: Function, reject: Function) => (error: unknown, value: unknown) => void} */
      const settle = (resolve, reject) => (error, value) => (error ? reject(error) : resolve(value));
      return new Promise((resolve, reject) => void this.#later(action, settle(resolve, reject)));
    }
    checkType(callback, 'callback', 'function');
    const end = () => {
      let outcome;
      try {
        outcome = [null, action()];
      } catch (error) {
        outcome = [error];
      }
      this.#calls.shift();
      this.#calls[0]?.();
      callback(...outcome);
    };
    const begin = () => {
      const isAtHand = !this.#entries || (action === this.#next && this.#batch > 0);
      if (isAtHand) process.nextTick(end);
      else statOrZeros(/** @type {string} */ (this.#path), {}, end);
    };
    if (this.#calls.push(begin) === 1) begin();
  }

  readSync() {
    return this.#now(this.#next);
  }

  /** @param {Function} [callback] */
  read(callback) {
    return this.#later(this.#next, callback);
  }

  closeSync() {
    this.#now(this.#close);
  }

  /** @param {Function} [callback] */
  close(callback) {
    return this.#later(this.#close, callback);
  }

  [Symbol.asyncIterator]() {
    return this.entries();
  }

  async *entries() {
    try {
      for (let entry; (entry = await this.read()); ) yield entry;
    } finally {
      await this.close();
    }
  }

  [Symbol.dispose]() {
    if (this.#entries) this.closeSync();
  }

  async [Symbol.asyncDispose]() {
    if (this.#entries) await this.close();
  }
}

module.exports = { Dir, opendir };
