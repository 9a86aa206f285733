'use strict';
// fs.ReadStream and fs.WriteStream. They are functions, since packages extend them with `call`.

const process = require('process');
const { Buffer } = require('buffer');
const { errorMonitor } = require('events');
const fs = require('fs');
const { Readable, Writable, finished } = require('stream');
const { coded, invalidArgType, outOfRange } = require('internal/errors');
const { extend, inherit } = require('internal/inherit');
const { Listeners } = require('internal/stream/waiting');
const { checkInteger, checkSignal, checkType } = require('internal/validate');
const { checkEncoding, checkPath } = require('internal/fs/native');

/** @typedef {(error?: Error | null) => void} Done */
/** @typedef {Record<PropertyKey, any>} FileStream */
/**
 * Yields each call that it wants made, as a name and arguments, and gets the callback's arguments.
 * It returns an error or none, and any result.
 * @typedef {Generator<[string, ...unknown[]], any[], any[]>} Task
 */

/** The functions through which a stream reaches its file. */
const FILES = Symbol('files');
/** How to start each task that has not ended. The first is under way. */
const TASKS = Symbol('tasks');
const FLUSH = Symbol('flush');
/** How many writes in a row may take nothing. */
const MOST_STALLS = 5;

/**
 * The methods of a FileHandle, in the shape of the callback functions of `fs`.
 * @param {any} handle
 */
function callsOn(handle) {
  /** @type {(method: string) => (fd: number, ...args: any[]) => void} */
  const adapt = (method) => (_fd, ...args) => {
    const done = args.pop();
    handle[method](...args).then((/** @type {any} */ moved) => done(null, moved?.bytesRead ?? moved?.bytesWritten), done);
  };
  return { close: adapt('close'), fsync: adapt('sync'), read: adapt('read'), write: adapt('write'), writev: adapt('writev') };
}

/**
 * Sets the fields that both kinds of stream have, and returns the options for the base class.
 * @param {FileStream} stream
 * @param {unknown} path
 * @param {any} given
 * @param {string} flags
 * @returns {Record<string, any>}
 */
function attach(stream, path, given, flags) {
  checkEncoding(given);
  /** @type {Record<string, any>} */
  const options = {};
  if (typeof given === 'string') options.encoding = given;
  else for (const key in given) options[key] = given[key];
  const { fd, start } = options;
  checkSignal(options.signal, 'options.signal');
  stream[FILES] = options.fs ?? fs;
  stream[TASKS] = [];
  if (fd === undefined || fd === null) {
    stream.fd = null;
    stream.path = checkPath(path);
    stream.flags = options.flags ?? flags;
    stream.mode = options.mode ?? 0o666;
    checkType(stream[FILES].open, 'options.fs.open', 'function');
  } else if (typeof fd === 'number') {
    stream.fd = fd;
  } else if (fd instanceof require('internal/fs/handle').FileHandle) {
    if (options.fs) throw coded(Error, 'ERR_METHOD_NOT_IMPLEMENTED', 'The FileHandle with fs method is not implemented');
    stream.fd = fd.fd;
    stream[FILES] = callsOn(fd);
    fd.once('close', () => stream.destroy());
  } else {
    throw invalidArgType('options.fd', 'of type number or an instance of FileHandle', fd);
  }
  if (options.autoClose ?? true) checkType(stream[FILES].close, 'options.fs.close', 'function');
  if (start !== undefined) checkInteger(start, 'start', 0);
  stream.start = stream.pos = start;
  return { ...options, autoDestroy: options.autoClose ?? true };
}

/**
 * Runs a stream's tasks one at a time, so that its file never closes under a read or a write.
 * @param {FileStream} stream
 * @param {(earlier?: Error) => Task} begin Is given the error of a task that it had to wait for.
 * @param {(error: any, result?: any) => void} done
 */
function perform(stream, begin, done) {
  /** @type {(earlier?: Error) => void} */
  const start = (earlier) => resume(stream, begin(earlier), done);
  if (stream[TASKS].push(start) === 1) start();
}

/**
 * Not a closure in `perform`, where it would refer to itself and keep the chunks until a search for cycles.
 * @type {(stream: FileStream, task: Task, done: (error: any, result?: any) => void, ...answer: unknown[]) => void}
 */
function resume(stream, task, done, ...answer) {
  const step = task.next(answer);
  if (!step.done) return stream[FILES][step.value[0]](...step.value.slice(1), resume.bind(null, stream, task, done));
  stream[TASKS].shift();
  stream[TASKS][0]?.(step.value[0]);
  done(step.value[0], step.value[1]);
}

/** @type {(stream: FileStream, earlier?: Error) => Task} */
function* flushing(stream, earlier) {
  return stream[FLUSH] ? yield ['fsync', stream.fd] : [earlier];
}

/** @type {(stream: FileStream, room: Buffer) => Task} */
function* reading(stream, room) {
  const [error, count] = yield ['read', stream.fd, room, 0, room.length, stream.pos];
  if (error || count === 0 || stream.destroyed) return [error, null];
  advance(stream, 'bytesRead', count);
  // A short chunk is copied, so that it does not hold on to all the room.
  return [null, count === room.length ? room : Buffer.from(room.subarray(0, count))];
}

/** @type {(stream: FileStream, chunks: Buffer[]) => Task} */
function* writing(stream, chunks) {
  for (let stalls = 0; stalls <= MOST_STALLS; stalls++) {
    const { fd, pos } = stream;
    const isSingle = chunks.length === 1 && stream[FILES].write;
    const [error, taken] = yield isSingle ? ['write', fd, chunks[0], 0, chunks[0].length, pos] : ['writev', fd, chunks, pos];
    if (error && error.code !== 'EAGAIN') return [error];
    let count = error ? 0 : taken;
    if (count > 0) stalls = -1;
    advance(stream, 'bytesWritten', count);
    const unfinished = chunks.findIndex(({ length }) => (count -= length) < 0);
    if (unfinished < 0) return [null];
    if (stream.destroyed) return [coded(Error, 'ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed')];
    chunks = [chunks[unfinished].subarray(count), ...chunks.slice(unfinished + 1)];
  }
  return [coded(Error, 'ERR_SYSTEM_ERROR', 'A system error occurred: write failed')];
}

/** @type {(stream: FileStream, total: string, count: number) => void} */
function advance(stream, total, count) {
  stream[total] += count;
  if (stream.pos !== undefined) stream.pos += count;
}

/** @param {FileStream} stream */
function stateOf(stream) {
  const state = stream._readableState ?? stream._writableState;
  if (!state) throw require('internal/web').invalidThis(stream.constructor.name);
  return state;
}

/**
 * A stream's own way to open its file. Packages such as graceful-fs replace it with an `open` method.
 * Either tells how it went by emitting 'open' or 'error'.
 * @this {FileStream}
 * @param {Done} refuse
 */
function openFile(refuse) {
  this[FILES].open(this.path, this.flags, this.mode, (/** @type {Error} */ error, /** @type {number} */ fd) => {
    if (error) return refuse(error);
    this.fd = fd;
    this.emit('open', fd);
    this.emit('ready');
  });
}

/** @type {ThisType<FileStream> & Record<string, unknown>} */
const shared = {
  /** @param {Done} done */
  _construct(done) {
    if (this.fd !== null) return done();
    const listeners = new Listeners();
    /** @type {Done} */
    const conclude = (error) => {
      listeners.remove();
      done(error);
    };
    listeners.add(this, 'open', () => conclude(), this.prependListener);
    if (!this.open) return openFile.call(this, conclude);
    listeners.add(this, errorMonitor, (error) => {
      stateOf(this).errorEmitted = true;
      this.destroy(error);
      conclude();
    });
    this.open();
  },

  /**
   * @param {Error | null} reason
   * @param {Done} done
   */
  _destroy(reason, done) {
    if (this.fd === null) return done(reason);
    perform(this, flushing.bind(null, this), (earlier) => {
      this[FILES].close(this.fd, (/** @type {Error} */ error) => done(error || reason || earlier));
      this.fd = null;
    });
  },

  get pending() {
    return this.fd === null;
  },

  get autoClose() {
    return stateOf(this).autoDestroy;
  },

  set autoClose(value) {
    stateOf(this).autoDestroy = value;
  },
};

/**
 * @this {FileStream}
 * @param {unknown} path
 * @param {unknown} [given]
 * @returns {any}
 */
function ReadStream(path, given) {
  if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [path, given]);
  const options = attach(this, path, given, 'r');
  const { start, end = Infinity } = options;
  checkType(this[FILES].read, 'options.fs.read', 'function');
  if (end !== Infinity) checkInteger(end, 'end', 0);
  if (start > end) throw outOfRange('start', `<= "end" (here: ${end})`, start);
  this.end = end;
  this.bytesRead = 0;
  Reflect.apply(Readable, this, [{ ...options, highWaterMark: options.highWaterMark ?? 64 * 1024 }]);
}

inherit(ReadStream, Readable, shared);
extend(ReadStream.prototype, {
  /** @param {number} size */
  _read(size) {
    const length = Math.min(size, this.end + 1 - (this.pos ?? this.bytesRead));
    if (length <= 0) return void this.push(null);
    perform(this, () => reading(this, Buffer.allocUnsafeSlow(length)), (error, chunk) => {
      if (this.destroyed) return;
      if (!error) this.push(chunk);
      else if (this.autoClose) this.destroy(error);
      else this.emit('error', error);
    });
  },

  /** @param {Done} [callback] */
  close(callback) {
    if (typeof callback === 'function') finished(/** @type {any} */ (this), callback);
    this.destroy();
  },
});

/**
 * @this {FileStream}
 * @param {unknown} path
 * @param {unknown} [given]
 * @returns {any}
 */
function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [path, given]);
  const options = attach(this, path, given, 'w');
  this[FLUSH] = options.flush ?? false;
  checkType(this[FLUSH], 'options.flush', 'boolean');
  this.bytesWritten = 0;
  const { write, writev, fsync } = this[FILES];
  if (write || !writev) checkType(write, 'options.fs.write', 'function');
  if (writev) checkType(writev, 'options.fs.writev', 'function');
  else this._writev = null;
  if (this[FLUSH]) checkType(fsync, 'options.fs.fsync', 'function');
  Reflect.apply(Writable, this, [{ ...options, decodeStrings: true }]);
  if (options.encoding) this.setDefaultEncoding(options.encoding);
}

inherit(WriteStream, Writable, shared);
extend(WriteStream.prototype, {
  /**
   * @param {Buffer} chunk
   * @param {string} _encoding
   * @param {Done} done
   */
  _write(chunk, _encoding, done) {
    perform(this, () => writing(this, [chunk]), done);
  },

  /**
   * @param {{ chunk: Buffer }[]} batch
   * @param {Done} done
   */
  _writev(batch, done) {
    perform(this, () => writing(this, batch.map(({ chunk }) => chunk)), done);
  },

  /** @param {Done} [callback] */
  close(callback) {
    if (callback && this.closed) return process.nextTick(callback);
    if (callback) this.on('close', callback);
    if (!this.autoClose) this.on('finish', this.destroy);
    this.end();
  },

  destroySoon: Writable.prototype.end,
});

module.exports = {
  ReadStream,
  WriteStream,
  /** @type {(path: unknown, options?: unknown) => unknown} */
  createReadStream: (path, options) => Reflect.construct(fs.ReadStream, [path, options]),
  /** @type {(path: unknown, options?: unknown) => unknown} */
  createWriteStream: (path, options) => Reflect.construct(fs.WriteStream, [path, options]),
};
