'use strict';
// The FileHandle of fs/promises, and writing from an iterable.

const { Buffer } = require('buffer');
const EventEmitter = require('events');
const { abortError } = require('internal/errors');
const { checkSignal, checkType } = require('internal/validate');
const { checkEncoding, keep, promised } = require('internal/fs/native');

/** @param {any} data */
const isIterable = (data) =>
  typeof data === 'object' && !ArrayBuffer.isView(data) && (data?.[Symbol.iterator] ?? data?.[Symbol.asyncIterator]);

/** @type {(handle: FileHandle) => boolean} */
let isInUse;
/** @type {(handle: FileHandle) => number} Takes its descriptor, for another thread. */
let giveUp;

class FileHandle extends EventEmitter {
  #fd;
  /** @type {Set<Promise<unknown>>} */
  #running = new Set();
  /** @type {Promise<void> | undefined} */
  #closing;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
  }

  get fd() {
    return this.#fd;
  }

  /**
   * Runs an operation on the descriptor, which stays open until it ends.
   * @param {string} syscall
   * @param {unknown[]} args
   * @param {(fd: number, ...args: any[]) => Promise<any>} operation
   */
  async #run(syscall, args, operation = promised[syscall]) {
    if (this.#fd === -1) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall });
    const running = operation(this.#fd, ...args);
    this.#running.add(running);
    try {
      return await running;
    } finally {
      this.#running.delete(running);
    }
  }

  static {
    isInUse = (handle) => handle.#fd === -1 || handle.#running.size > 0;
    giveUp = (handle) => {
      const fd = handle.#fd;
      [handle.#fd, handle.#closing] = [-1, Promise.resolve()];
      keep(fd, false);
      return fd;
    };
  }

  static {
    const syscalls = {
      chmod: 'fchmod', chown: 'fchown', datasync: 'fdatasync', sync: 'fsync', stat: 'fstat', truncate: 'ftruncate',
      utimes: 'futimes', read: 'read', readv: 'readv', readFile: 'readFile', write: 'write', writev: 'writev',
    };
    for (const [name, syscall] of Object.entries(syscalls)) {
      /** @type {ThisType<FileHandle> & Record<string, Function>} */
      const method = {
        [name](/** @type {unknown[]} */ ...args) {
          return this.#run(syscall, args);
        },
      };
      Object.defineProperty(this.prototype, name, { value: method[name], writable: true, configurable: true });
    }
  }

  /**
   * @param {any} data
   * @param {any} [options]
   */
  writeFile(data, options) {
    return this.#run('writeFile', [data, options], isIterable(data) ? writeChunks : promised.writeFile);
  }

  /**
   * @param {any} data
   * @param {any} [options]
   */
  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  /** @param {object} [options] */
  createReadStream(options) {
    return require('fs').createReadStream('', { ...options, fd: /** @type {any} */ (this) });
  }

  /** @param {object} [options] */
  createWriteStream(options) {
    return require('fs').createWriteStream('', { ...options, fd: /** @type {any} */ (this) });
  }

  /** @param {object} [options] */
  readLines(options) {
    return require('readline').createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  /** @param {{ autoClose?: boolean }} [options] */
  readableWebStream({ autoClose = false } = {}) {
    return require('internal/web_streams/to_web').Readable(this.createReadStream({ autoClose }), { type: 'bytes' });
  }

  close() {
    if (this.#closing) return this.#closing;
    const close = () => {
      const fd = this.#fd;
      this.#fd = -1;
      return promised.close(fd);
    };
    const closing = this.#running.size === 0 ? close() : Promise.allSettled(this.#running).then(close);
    this.#closing = closing.then(() => {}, () => {});
    this.emit('close');
    return closing;
  }

  async [Symbol.asyncDispose]() {
    await this.close();
  }
}

/**
 * Writes each chunk of an iterable or a stream.
 * @param {any} file A path or a descriptor.
 * @param {AsyncIterable<any>} chunks
 * @param {any} options
 * @param {string} [flag]
 */
async function writeChunks(file, chunks, options, flag = 'w') {
  checkEncoding(options);
  const settings = typeof options === 'string' ? { encoding: options } : { ...options };
  checkType(settings.flush ?? false, 'options.flush', 'boolean');
  checkSignal(settings.signal, 'options.signal');
  if (settings.signal?.aborted) throw abortError(settings.signal.reason);
  const fd = typeof file === 'number' ? file : await promised.open(file, settings.flag ?? flag, settings.mode);
  try {
    for await (const chunk of chunks) {
      const bytes = ArrayBuffer.isView(chunk) ? chunk : Buffer.from(chunk, settings.encoding ?? 'utf8');
      await promised.writeFile(fd, bytes, { signal: settings.signal });
    }
    if (settings.signal?.aborted) throw abortError(settings.signal.reason);
    if (settings.flush) await promised.fsync(fd);
  } finally {
    if (fd !== file) await promised.close(fd);
  }
}

/** @param {unknown[]} args */
const open = async (...args) => new FileHandle(await promised.open(...args));

/**
 * `readFile`, `writeFile` and `appendFile`, for a handle or an iterable.
 * @param {'readFile' | 'writeFile' | 'appendFile'} name
 * @param {unknown} file
 * @param {any} data
 * @param {unknown} options
 */
function wholeFile(name, file, data, options) {
  if (file instanceof FileHandle) return Reflect.get(file, name).call(file, data, options);
  if (!isIterable(data)) return promised[name](file, data, options);
  return writeChunks(file, data, options, name === 'appendFile' ? 'a' : 'w');
}

/** @param {number} fd One that another handle has given up. */
function receive(fd) {
  keep(fd, true);
  return new FileHandle(fd);
}

module.exports = { FileHandle, giveUp, isInUse, open, receive, wholeFile };
