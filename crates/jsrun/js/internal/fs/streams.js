'use strict';
// fs.ReadStream and fs.WriteStream. They are functions, since packages extend them with `call`.

const process = require('process');
const { Buffer } = require('buffer');
const fs = require('fs');
const { Readable, Writable, finished } = require('stream');
const { coded, invalidArgType, outOfRange } = require('internal/errors');
const { checkInteger, checkType } = require('internal/validate');
const { checkEncoding, checkPath } = require('internal/fs/native');

/** @typedef {(error?: Error | null) => void} Done */
/** @typedef {Record<PropertyKey, any>} FileStream */

/** The functions through which a stream reaches its file. */
const FILES = Symbol('files');
/** Whether a read or write is in flight, or else what to do once it ends. */
const BUSY = Symbol('busy');
const FLUSH = Symbol('flush');
const MOST_STALLS = 5;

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
  stream[FILES] = options.fs ?? fs;
  stream[BUSY] = false;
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
    /** @type {(fd: number, done: Done) => void} */
    const close = (_, done) => fd.close().then(() => done(), done);
    stream[FILES] = { __proto__: fs, close };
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
 * Ends a read or write. Returns false if the stream was destroyed meanwhile.
 * @param {FileStream} stream
 * @param {Error | null} error
 */
function release(stream, error) {
  const waiting = stream[BUSY];
  stream[BUSY] = false;
  if (typeof waiting === 'function') waiting(error);
  return !stream.destroyed;
}

/**
 * Older packages, graceful-fs among them, give a stream an `open` method that reports by events.
 * @param {FileStream} stream
 * @param {Done} done
 */
function openAsSubclassSays(stream, done) {
  const { emit } = stream;
  stream.emit = (/** @type {string} */ event, /** @type {any[]} */ ...args) => {
    if (event === 'open' || event === 'error') {
      stream.emit = emit;
      done(event === 'error' ? args[0] : null);
    }
    return event !== 'error' && emit.call(stream, event, ...args);
  };
  stream.open();
}

/** @type {ThisType<FileStream> & Record<string, unknown>} */
const shared = {
  /** @param {Done} done */
  _construct(done) {
    if (this.fd !== null) return done();
    if (this.open) return openAsSubclassSays(this, done);
    this[FILES].open(this.path, this.flags, this.mode, (/** @type {Error} */ error, /** @type {number} */ fd) => {
      if (error) return done(error);
      this.fd = fd;
      done();
      this.emit('open', fd);
      this.emit('ready');
    });
  },

  /**
   * @param {Error | null} reason
   * @param {Done} done
   */
  _destroy(reason, done) {
    const { fd, [FILES]: files } = this;
    /** @type {Done} */
    const close = (earlier) => {
      files.close(fd, (/** @type {Error} */ error) => done(error || reason || earlier));
      this.fd = null;
    };
    /** @type {Done} */
    const flushAndClose = (earlier) => (this[FLUSH] ? files.fsync(fd, close) : close(earlier));
    if (fd === null) done(reason);
    else if (this[BUSY]) this[BUSY] = flushAndClose;
    else flushAndClose();
  },

  get pending() {
    return this.fd === null;
  },

  get autoClose() {
    return (this._readableState ?? this._writableState).autoDestroy;
  },

  set autoClose(value) {
    (this._readableState ?? this._writableState).autoDestroy = value;
  },
};

/**
 * @param {Function} stream
 * @param {Function} base
 * @param {ThisType<FileStream> & Record<string, unknown>} own
 */
function define(stream, base, own) {
  Object.setPrototypeOf(stream, base);
  Object.setPrototypeOf(stream.prototype, base.prototype);
  for (const members of [shared, own]) {
    Object.defineProperties(stream.prototype, Object.getOwnPropertyDescriptors(members));
  }
}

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

define(ReadStream, Readable, {
  /** @param {number} size */
  _read(size) {
    const length = Math.min(size, this.end + 1 - (this.pos ?? this.bytesRead));
    if (length <= 0) return void this.push(null);
    const buffer = Buffer.allocUnsafeSlow(length);
    this[BUSY] = true;
    this[FILES].read(this.fd, buffer, 0, length, this.pos, (/** @type {Error} */ error, /** @type {number} */ count) => {
      if (!release(this, error)) return;
      if (error) return void (this.autoClose ? this.destroy(error) : this.emit('error', error));
      if (count === 0) return void this.push(null);
      if (this.pos !== undefined) this.pos += count;
      this.bytesRead += count;
      // A short chunk is copied, so that it does not hold on to the whole buffer.
      this.push(count === length ? buffer : Buffer.from(buffer.subarray(0, count)));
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
  if (typeof this[FLUSH] !== 'boolean') throw invalidArgType('options.flush', 'of type boolean', options.flush);
  this.bytesWritten = 0;
  const { write, writev, fsync } = this[FILES];
  if (write || !writev) checkType(write, 'options.fs.write', 'function');
  if (writev) checkType(writev, 'options.fs.writev', 'function');
  else this._writev = null;
  if (this[FLUSH]) checkType(fsync, 'options.fs.fsync', 'function');
  Reflect.apply(Writable, this, [{ ...options, decodeStrings: true }]);
  if (options.encoding) this.setDefaultEncoding(options.encoding);
}

/**
 * Writes all of `chunks`, however little each call takes.
 * @param {FileStream} stream
 * @param {Buffer[]} chunks
 * @param {Done} done
 * @param {number} [stalls] How many calls in a row have taken nothing.
 */
function writeAll(stream, chunks, done, stalls = 0) {
  /** @type {(error: NodeJS.ErrnoException | null, count: number) => void} */
  const written = (error, count) => {
    if (error?.code === 'EAGAIN') [error, count] = [null, 0];
    if (!error) {
      stream.bytesWritten += count;
      if (stream.pos !== undefined) stream.pos += count;
      const rest = after(count, chunks);
      if (rest.length > 0 && stream.destroyed) {
        error = coded(Error, 'ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed');
      } else if (rest.length > 0) {
        if (count > 0 || stalls < MOST_STALLS) return writeAll(stream, rest, done, count > 0 ? 0 : stalls + 1);
        error = coded(Error, 'ERR_SYSTEM_ERROR', 'A system error occurred: write failed');
      }
    }
    release(stream, error);
    done(error);
  };
  const { fd, pos, [FILES]: files } = stream;
  stream[BUSY] = true;
  if (chunks.length === 1 && files.write) files.write(fd, chunks[0], 0, chunks[0].length, pos, written);
  else files.writev(fd, chunks, pos, written);
}

/**
 * What is left of `chunks` after their first `count` bytes.
 * @param {number} count
 * @param {Buffer[]} chunks
 */
function after(count, chunks) {
  const first = chunks.findIndex(({ length }) => (count -= length) < 0);
  return first < 0 ? [] : [chunks[first].subarray(count), ...chunks.slice(first + 1)];
}

define(WriteStream, Writable, {
  /**
   * @param {Buffer} chunk
   * @param {string} _encoding
   * @param {Done} done
   */
  _write(chunk, _encoding, done) {
    writeAll(this, [chunk], done);
  },

  /**
   * @param {{ chunk: Buffer }[]} batch
   * @param {Done} done
   */
  _writev(batch, done) {
    writeAll(this, batch.map(({ chunk }) => chunk), done);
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
