'use strict';
// `fs.watchFile`, which looks at a file's stats now and then.

const process = require('process');
const { Buffer } = require('buffer');
const EventEmitter = require('events');
const path = require('path');
const { checkPath, statOrZeros } = require('internal/fs/native');
const timers = require('internal/timers/originals');
const { checkInteger, checkType } = require('internal/validate');

const COMPARED = ['ctimeMs', 'mtimeMs', 'birthtimeMs', 'size', 'mode', 'uid', 'gid', 'ino', 'dev'];

/**
 * By absolute path.
 * @type {Map<string, StatWatcher>}
 */
const watchers = new Map();

const absolute = (/** @type {unknown} */ file) => path.resolve(`${Buffer.from(checkPath(file))}`);

class StatWatcher extends EventEmitter {
  #file;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  /** The stats at the last look. @type {any} */
  #seen;
  /** The same, at the last look that found the file. @type {any} */
  #found;

  /**
   * @param {string} file
   * @param {{ bigint?: boolean, interval?: number, persistent?: boolean }} options
   */
  constructor(file, { bigint, interval = 5007, persistent = true }) {
    super();
    checkInteger(interval, 'interval', 0, 2 ** 32 - 1);
    this.#file = file;
    const look = () => statOrZeros(file, { bigint }, (_, stats) => this.#timer && this.#compare(stats));
    look();
    this.#timer = timers.setInterval(look, Math.min(interval, 2 ** 31 - 1));
    if (!persistent) this.unref();
  }

  /** @param {any} stats Its mode is zero if the file is not there. */
  #compare(stats) {
    const [seen, previous] = [this.#seen, this.#found ?? this.#seen ?? stats];
    this.#seen = stats;
    if (stats.mode) this.#found = stats;
    const isNews = seen ? COMPARED.some((field) => stats[field] !== seen[field]) : !stats.mode;
    if (isNews) this.emit('change', stats, previous);
  }

  stop() {
    if (!this.#timer) return;
    timers.clearInterval(this.#timer);
    this.#timer = undefined;
    watchers.delete(this.#file);
    process.nextTick(() => this.emit('stop'));
  }

  ref() {
    this.#timer?.ref();
    return this;
  }

  unref() {
    this.#timer?.unref();
    return this;
  }
}

/** @type {(file: unknown, options: any, listener?: any) => StatWatcher} */
function watchFile(file, options, listener) {
  const key = absolute(file);
  if (typeof options !== 'object' || options === null) [options, listener] = [{}, options];
  checkType(listener, 'listener', 'function');
  const watcher = watchers.get(key) ?? new StatWatcher(key, options);
  watchers.set(key, watcher.on('change', listener));
  return watcher;
}

/** @type {(file: unknown, listener?: any) => void} */
function unwatchFile(file, listener) {
  const watcher = watchers.get(absolute(file));
  if (typeof listener === 'function') watcher?.removeListener('change', listener);
  else watcher?.removeAllListeners('change');
  if (watcher?.listenerCount('change') === 0) watcher.stop();
}

module.exports = { unwatchFile, watchFile };
