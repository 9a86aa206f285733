'use strict';

const process = require('process');
const { connectionReset } = require('internal/http/errors');
const { SOURCE, fold } = require('internal/http/native');
const { extend, inherit } = require('internal/inherit');
const Readable = require('internal/stream/readable');

const CONTROLLER = Symbol('controller');
const IS_CUT_OFF = Symbol('is cut off');

/**
 * @this {any}
 * @param {any} [socket]
 */
function IncomingMessage(socket) {
  const message = /** @type {any} */ (this);
  Readable.call(message, { highWaterMark: socket?.readableHighWaterMark });
  message.socket = message.client = socket;
  message.httpVersionMajor = message.httpVersionMinor = message.httpVersion = null;
  message.method = message.statusCode = message.statusMessage = message.upgrade = null;
  message.url = '';
  message.rawHeaders = [];
  message.rawTrailers = [];
  message.complete = message.aborted = false;
}

inherit(IncomingMessage, Readable, {
  _read() {
    this[SOURCE]?.setFull(false);
  },

  /** @type {(error: any, done: (error: any) => void) => void} */
  _destroy(error, done) {
    const isSpent = this.complete && this.readableEnded;
    if (isSpent && !error) return done(null);
    const { socket } = this;
    this[SOURCE]?.setFull(false);
    if (!isSpent) {
      this.aborted = true;
      this.emit('aborted');
      signalCutOff(this);
    }
    // A peer that leaves is no reason to crash a program that does not listen for it.
    const conclude = () => done(this.listenerCount('error') > 0 ? error : null);
    if (this.aborted && socket?.destroyed === false) {
      socket.destroy(error);
      require('internal/stream/finished')(socket, () => process.nextTick(conclude));
    } else if (this.aborted) {
      process.nextTick(conclude);
    } else {
      conclude();
    }
  },

  /** @type {(delay: number, callback?: () => void) => any} */
  setTimeout(delay, callback) {
    if (callback) this.on('timeout', callback);
    this.socket?.setTimeout(delay);
    return this;
  },

  get connection() {
    return this.socket;
  },

  set connection(socket) {
    this.socket = socket;
  },

  get signal() {
    this[CONTROLLER] ??= new AbortController();
    if (this[IS_CUT_OFF]) signalCutOff(this);
    return this[CONTROLLER].signal;
  },
});

/** @type {(raw: string[]) => Record<string, string[]>} */
function distinct(raw) {
  const lists = Object.create(null);
  for (let at = 0; at < raw.length; at += 2) (lists[raw[at].toLowerCase()] ??= []).push(raw[at + 1]);
  return lists;
}

/**
 * Defines a view of raw fields, which is made when first read. Trailers are not kept until they are in.
 * @type {(name: string, raw: string, make: (raw: string[], joins: unknown) => object) => void}
 */
function defineView(name, raw, make) {
  const kept = Symbol(name);
  extend(IncomingMessage.prototype, {
    get [name]() {
      if (this[kept]) return this[kept];
      const view = make(this[raw] ?? [], this.joinDuplicateHeaders);
      if (raw === 'rawHeaders' || this.complete) this[kept] = view;
      return view;
    },

    set [name](/** @type {object} */ view) {
      this[kept] = view;
    },
  });
}

defineView('headers', 'rawHeaders', fold);
defineView('headersDistinct', 'rawHeaders', distinct);
defineView('trailers', 'rawTrailers', fold);
defineView('trailersDistinct', 'rawTrailers', distinct);

/** @param {any} message */
function signalCutOff(message) {
  message[IS_CUT_OFF] = true;
  message[CONTROLLER]?.abort();
}

/**
 * Tells a message that its connection closed before the exchange was over.
 * @param {any} message
 */
function cutOff(message) {
  message.destroy(connectionReset('aborted'));
  signalCutOff(message);
}

module.exports = { IncomingMessage: /** @type {any} */ (IncomingMessage), cutOff };
