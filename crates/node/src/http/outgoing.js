'use strict';
// What requests and responses that we send have in common, beside their native members.

const EventEmitter = require('events');
const { coded, invalidArgType } = require('internal/errors');
const { headersSent } = require('internal/http/errors');
const { initOutgoing, outgoingMembers } = require('internal/http/native');
const { extend, inherit } = require('internal/inherit');
const { Stream } = require('internal/stream/base');

/** What the message was destroyed with. */
const ERROR = Symbol('error');

/**
 * @this {any}
 * @param {any} [options]
 */
function OutgoingMessage(options) {
  initOutgoing(this, options);
}

inherit(OutgoingMessage, Stream, {
  writable: true,
  chunkedEncoding: false,
  useChunkedEncodingByDefault: true,
  sendDate: false,
  strictContentLength: false,
  _hasBody: true,
  [ERROR]: null,

  _implicitHeader() {
    throw coded(Error, 'ERR_METHOD_NOT_IMPLEMENTED', 'The _implicitHeader() method is not implemented');
  },

  /** @param {any} headers */
  setHeaders(headers) {
    if (this._header) throw headersSent('set');
    if (typeof headers?.keys !== 'function' || typeof headers.get !== 'function') {
      throw invalidArgType('headers', 'an instance of Headers or Map', headers);
    }
    // `Headers` gives each cookie by itself.
    const cookies = [];
    for (const [name, value] of headers) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    return cookies.length > 0 ? this.setHeader('set-cookie', cookies.flat()) : this;
  },

  getHeaderNames() {
    return Object.keys(this.getHeaders());
  },

  /** @param {any} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[ERROR] = error;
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

  get errored() {
    return this[ERROR];
  },

  get headersSent() {
    return Boolean(this._header);
  },

  get writableEnded() {
    return this.finished;
  },

  get writableObjectMode() {
    return false;
  },
});
extend(OutgoingMessage.prototype, outgoingMembers);

/**
 * Acts on the message's socket, now or once it has one.
 * @type {(message: any, act: (socket: any) => void) => void}
 */
function withSocket(message, act) {
  if (message.socket) act(message.socket);
  else message.once('socket', act);
}

/** @type {(names: unknown) => string[] | undefined} */
const uniqueHeadersOf = (names) => (Array.isArray(names) ? names.map((name) => name.toLowerCase()) : undefined);

module.exports = { ERROR, OutgoingMessage: /** @type {any} */ (OutgoingMessage), uniqueHeadersOf, withSocket };
