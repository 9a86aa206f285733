'use strict';
// What requests and responses that we send have in common. Packages read and replace `_header`,
// `_implicitHeader` and `_hasBody`, so those keep Node's names.

const process = require('process');
const { Buffer } = require('buffer');
const EventEmitter = require('events');
const { coded, invalidArgType } = require('internal/errors');
const { streamDestroyed } = require('internal/http/errors');
const { headMembers } = require('internal/http/head');
const { OUTBOX, Outbox } = require('internal/http/outbox');
const { extend, inherit } = require('internal/inherit');
const { Stream } = require('internal/stream/base');
const { nullValueError } = require('internal/stream/native');
const { isUint8Array } = require('util/types');

/** @typedef {(error?: any) => void} Callback */

/**
 * @this {any}
 * @param {any} [options]
 */
function OutgoingMessage(options) {
  const message = /** @type {any} */ (this);
  /** @type {Function} */ (EventEmitter).call(message);
  message.socket = message._header = null;
  message.finished = message.destroyed = false;
  message.shouldKeepAlive = true;
  const outbox = (message[OUTBOX] = new Outbox(message));
  if (options?.highWaterMark !== undefined) outbox.highWaterMark = options.highWaterMark;
  if (options?.rejectNonStandardBodyWrites) outbox.refusesNeedlessBody = true;
}

/** @type {(chunk: unknown, encoding: any) => void} */
function checkChunk(chunk, encoding) {
  if (typeof chunk === 'string') {
    if (!encoding || Buffer.isEncoding(encoding)) return;
    throw coded(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${encoding}`);
  }
  if (chunk === null) throw nullValueError();
  if (!isUint8Array(chunk)) throw invalidArgType('chunk', 'of type string or an instance of Buffer or Uint8Array', chunk);
}

/**
 * Fails a write to a message that is over.
 * @type {(message: any, callback?: Callback) => void}
 */
function refuseWrite(message, callback) {
  const { destroyed, finished } = message;
  const error = finished ? coded(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end') : streamDestroyed();
  process.nextTick(() => {
    callback?.(error);
    if (!destroyed && !message.closed) message.emit('error', error);
  });
}

/**
 * Holds a body to its `Content-Length`.
 * @type {(message: any, size: number, isLast: boolean) => void}
 */
function enforceLength(message, size, isLast) {
  const outbox = message[OUTBOX];
  const declared = Number(/^content-length: (.*)/im.exec(message._header)?.[1] ?? message.getHeader('content-length'));
  const total = outbox.written + size;
  if (message._hasBody && !message.chunkedEncoding && (total > declared || (isLast && total < declared))) {
    const text = `Response body's content-length of ${total} byte(s) does not match the content-length of ${declared} byte(s) set in header`;
    throw coded(Error, 'ERR_HTTP_CONTENT_LENGTH_MISMATCH', text);
  }
  outbox.written = total;
}

/**
 * Fixes the head if need be, and says whether this chunk may follow it.
 * @type {(message: any, chunk: any, encoding: any, isLast: boolean) => boolean}
 */
function admit(message, chunk, encoding, isLast) {
  if (message.strictContentLength) enforceLength(message, Buffer.byteLength(chunk, encoding), isLast);
  if (!message._header) message._implicitHeader();
  if (message._hasBody) return true;
  if (chunk.length === 0 || !message[OUTBOX].refusesNeedlessBody) return false;
  const text = 'Adding content for this request method or response status is not allowed.';
  throw coded(Error, 'ERR_HTTP_BODY_NOT_ALLOWED', text);
}

inherit(OutgoingMessage, Stream, {
  writable: true,
  chunkedEncoding: false,
  useChunkedEncodingByDefault: true,
  sendDate: false,
  strictContentLength: false,
  _hasBody: true,

  _implicitHeader() {
    throw coded(Error, 'ERR_METHOD_NOT_IMPLEMENTED', 'The _implicitHeader() method is not implemented');
  },

  /** @type {(chunk: any, encoding?: any, callback?: any) => boolean} */
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') [encoding, callback] = [undefined, encoding];
    if (typeof callback !== 'function') callback = undefined;
    checkChunk(chunk, encoding);
    if (this.finished || this.destroyed) {
      refuseWrite(this, callback);
      return false;
    }
    if (!admit(this, chunk, encoding, false)) {
      if (callback) process.nextTick(callback);
      return true;
    }
    const outbox = this[OUTBOX];
    outbox.gather();
    if (outbox.send(chunk, encoding, 'body', callback)) return true;
    outbox.needsDrain = true;
    return false;
  },

  /** @type {(chunk?: any, encoding?: any, callback?: any) => any} */
  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') [chunk, encoding, callback] = ['', undefined, chunk];
    else if (typeof encoding === 'function') [encoding, callback] = [undefined, encoding];
    if (typeof callback !== 'function') callback = undefined;
    const outbox = this[OUTBOX];
    if (this.finished) {
      if (chunk) refuseWrite(this, callback);
      else if (outbox.isFlushed) callback?.(coded(Error, 'ERR_STREAM_ALREADY_FINISHED', 'Cannot call end after a stream was finished'));
      else if (callback) (outbox.endCallbacks ??= []).push(callback);
      return this;
    }
    if (chunk) checkChunk(chunk, encoding);
    else chunk = '';
    if (!this._header) outbox.bodyLength = Buffer.byteLength(chunk, encoding);
    if (this.destroyed ? chunk !== '' : !admit(this, chunk, encoding, true)) chunk = '';
    if (callback) outbox.endCallbacks = [callback];
    this.finished = true;
    outbox.sendLast(chunk, chunk === '' ? undefined : encoding);
    return this;
  },

  flushHeaders() {
    if (!this._header) this._implicitHeader();
    if (!this.finished) this[OUTBOX].send('', undefined, 'body');
  },

  cork() {
    this[OUTBOX].cork();
  },

  uncork() {
    this[OUTBOX].uncork();
  },

  /** @param {any} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[OUTBOX].error = error;
    withSocket(this, (socket) => socket.destroy(error));
    return this;
  },

  /** @type {(delay: number, callback?: () => void) => any} */
  setTimeout(delay, callback) {
    if (callback) this.on('timeout', callback);
    withSocket(this, (socket) => socket.setTimeout(delay));
    return this;
  },

  pipe() {
    this.emit('error', coded(Error, 'ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable'));
  },

  /** @param {any} error */
  [EventEmitter.captureRejectionSymbol](error) {
    this.destroy(error);
  },

  get connection() {
    return this.socket;
  },

  set connection(socket) {
    this.socket = socket;
  },

  get closed() {
    return this[OUTBOX].isClosed;
  },

  get errored() {
    return this[OUTBOX].error;
  },

  get outputSize() {
    return this[OUTBOX].waitingSize;
  },

  get writableCorked() {
    return this[OUTBOX].corks;
  },

  get writableEnded() {
    return this.finished;
  },

  get writableFinished() {
    return this[OUTBOX].isFlushed;
  },

  get writableHighWaterMark() {
    return this[OUTBOX].limit;
  },

  get writableLength() {
    return this[OUTBOX].waitingSize + (this.socket?.writableLength ?? 0);
  },

  get writableNeedDrain() {
    return !this.destroyed && !this.finished && this[OUTBOX].needsDrain;
  },

  get writableObjectMode() {
    return false;
  },
});
extend(OutgoingMessage.prototype, headMembers);

/**
 * Acts on the message's socket, now or once it has one.
 * @type {(message: any, act: (socket: any) => void) => void}
 */
function withSocket(message, act) {
  if (message.socket) act(message.socket);
  else message.once('socket', act);
}

module.exports = { OutgoingMessage: /** @type {any} */ (OutgoingMessage), withSocket };
