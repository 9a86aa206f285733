'use strict';
// `fs.watch`, as an emitter and as an async iterator.

const process = require('process');
const { Buffer } = require('buffer');
const EventEmitter = require('events');
const fs = require('fs');
const path = require('path');
const { AsyncLocalStorage } = require('internal/async_hooks/native');
const { abortError, coded, invalidArgType, invalidArgValue } = require('internal/errors');
const { onAbort } = require('internal/event_target/native');
const { checkEncoding, checkPath } = require('internal/fs/native');
const { keepAlive, subscribe } = require('internal/fs/watch_list');
const Queue = require('internal/queue');
const { Condition } = require('internal/stream/waiting');
const { checkInteger, checkObject, checkSignal, checkType } = require('internal/validate');
const { isRegExp } = require('util/types');

/**
 * The test that the option `ignore` stands for.
 * @type {(rule: any, name?: string) => (file: string) => boolean}
 */
function ignoring(rule, name = 'options.ignore') {
  if (Array.isArray(rule)) {
    const tests = rule.map((each, at) => ignoring(each, `${name}[${at}]`));
    return (file) => tests.some((test) => test(file));
  }
  if (typeof rule === 'function') return rule;
  if (isRegExp(rule)) return (file) => file.search(rule) >= 0;
  if (typeof rule !== 'string') throw invalidArgType(name, 'one of type string or function or an instance of RegExp', rule);
  if (rule === '') throw invalidArgValue(name, rule, 'must be a non-empty string');
  const matches = require('internal/path/glob').matcher(rule);
  return (file) => matches(rule.includes('/') ? file : path.basename(file));
}

class FSWatcher extends EventEmitter {
  /** @type {(() => void)[]} */
  #stops = [];

  /**
   * @param {string | Uint8Array} file
   * @param {Record<string, any>} options
   */
  constructor(file, { encoding, ignore, persistent = true, recursive, signal, throwIfNoEntry = true }) {
    super();
    checkType(recursive ?? false, 'options.recursive', 'boolean');
    checkSignal(signal, 'options.signal');
    const ignores = ignoring(ignore ?? []);
    const inContext = AsyncLocalStorage.snapshot();
    /** @type {(type: string, name: string | Buffer) => void} */
    const report = (type, name) => {
      if (!this.#isOpen) return;
      const bytes = Buffer.from(name);
      inContext(() => this.emit('change', type, encoding === 'buffer' ? bytes : bytes.toString(encoding || 'utf8')));
    };
    const text = `${Buffer.from(file)}`;
    try {
      if (recursive && fs.statSync(path.resolve(text)).isDirectory()) {
        const fail = (/** @type {unknown} */ error) => this.emit('error', error);
        const tree = new (require('internal/fs/watch_tree'))(path.resolve(text), { report, fail, ignores });
        this.#stops.push(() => tree.close());
      } else {
        const own = Buffer.from(path.basename(text));
        this.#stops.push(subscribe(file, (type, name = own) => ignores(`${name}`) || report(type, name)));
      }
    } catch (/** @type {any} */ error) {
      if (error.syscall) error.filename = error.path;
      if (throwIfNoEntry || error.code !== 'ENOENT') throw error;
    }
    keepAlive(this, persistent && this.#isOpen);
    if (signal?.aborted) process.nextTick(() => this.close());
    else if (signal) this.#stops.push(onAbort(signal, () => this.close()));
  }

  get #isOpen() {
    return this.#stops.length > 0;
  }

  close() {
    if (!this.#isOpen) return;
    for (const stop of this.#stops.splice(0)) stop();
    keepAlive(this, false);
    process.nextTick(() => this.emit('close'));
  }

  ref() {
    keepAlive(this, this.#isOpen);
    return this;
  }

  unref() {
    keepAlive(this, false);
    return this;
  }
}

/** @type {(file: unknown, options?: any, listener?: any) => FSWatcher} */
function watch(file, options, listener) {
  if (typeof options === 'function') [options, listener] = [undefined, options];
  checkEncoding(options);
  const settings = typeof options === 'string' ? { encoding: options } : { ...options };
  const watcher = new FSWatcher(checkPath(file, 'filename'), settings);
  return listener ? watcher.on('change', listener) : watcher;
}

/** @type {(file: unknown, options?: any) => AsyncGenerator<object>} */
async function* watchPromise(file, options = {}) {
  checkObject(options, 'options');
  const { maxQueue = 2048, overflow = 'ignore', persistent = true, signal } = options;
  checkInteger(maxQueue, 'options.maxQueue', 0);
  checkType(persistent, 'options.persistent', 'boolean');
  if (overflow !== 'ignore' && overflow !== 'error')
    throw invalidArgValue('options.overflow', overflow, "must be one of: 'ignore', 'error'");
  if (signal?.aborted) throw abortError(signal.reason);

  /** @type {Queue<object>} */
  const unread = new Queue();
  const news = new Condition();
  const watcher = watch(file, options, (/** @type {string} */ eventType, /** @type {unknown} */ filename) => {
    if (unread.size < maxQueue) unread.push({ __proto__: null, eventType, filename });
    else if (overflow === 'ignore') process.emitWarning('fs.watch maxQueue exceeded');
    else news.notify(coded(Error, 'ERR_FS_WATCH_QUEUE_OVERFLOW', `fs.watch() queued more than ${maxQueue} events`));
    news.notify();
  });
  watcher.on('error', (error) => news.notify(error)).on('close', () => news.notify(abortError(signal?.reason)));
  try {
    for (;;) {
      if (unread.size > 0 && !signal?.aborted) yield unread.shift();
      else await news.wait();
    }
  } finally {
    watcher.close();
  }
}

module.exports = { watch, watchPromise };
