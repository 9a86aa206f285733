'use strict';

const process = require('process');
const { Buffer } = require('buffer');
const { streamDestroyed } = require('internal/http/errors');
const { frame } = require('internal/http/native');
const { bytesOf } = require('internal/net/channel');
const { getDefaultHighWaterMark } = require('internal/stream/native');

/** @typedef {(error?: any) => void} Callback */
/** @typedef {'interim' | 'body' | 'last'} Part An interim response is sent as it is, before the head. */
/** @typedef {[chunk: string | Uint8Array, encoding: any, part: Part, done: Callback | undefined]} Piece */

const OUTBOX = Symbol('outbox');
/** @type {import('internal/http/native').Fields} Those of every message until `setHeader` is first called. */
const NO_FIELDS = [];

/** Fields that few messages change, which take no room until they are assigned. */
const RARE = {
  /** What was written while the message had no socket, or while corked, to make one chunk. */
  waiting: /** @type {Piece[] | null} */ (null),
  waitingSize: 0,
  /** The program's headers. */
  fields: NO_FIELDS,
  corks: 0,
  needsDrain: false,
  highWaterMark: /** @type {number | undefined} */ (undefined),
  uniqueHeaders: /** @type {string[] | undefined} */ (undefined),
  /** The bits of the automatic headers that the program has removed. */
  removed: 0,
  trailers: '',
  /** The bytes of the body so far, counted only for `strictContentLength`. */
  written: 0,
  refusesNeedlessBody: false,
  /** Whether the connection must close after this message. */
  isLast: false,
  /** Whether this response uses up `maxRequestsPerSocket`. */
  exhausts: false,
  /** Whether the client waits for a `100 Continue` that it has not been sent. */
  owesContinue: false,
  /** Publishes the performance entry of this exchange, if an observer wants one. */
  endSpan: /** @type {((detail: object) => void) | undefined} */ (undefined),
  endCallbacks: /** @type {Callback[] | null} */ (null),
  error: /** @type {unknown} */ (null),
};
const Defaults = /** @type {new () => typeof RARE} */ (/** @type {unknown} */ (class {}));
Object.assign(Defaults.prototype, RARE);

/** The private side of an outgoing message: it frames what is written, and sends or keeps it. */
class Outbox extends Defaults {
  /** @param {any} message */
  constructor(message) {
    super();
    this.message = message;
    /** @type {{ onSent(message: any): void } | null} The session or exchange. */
    this.carrier = null;
    /** The value of an automatic `Keep-Alive` header. */
    this.keepAliveHint = '';
    /** @type {number | null} Known if `end` has the whole body. */
    this.bodyLength = null;
    this.isHeadSent = this.isFlushed = this.isClosed = false;
  }

  get limit() {
    return this.message.socket?.writableHighWaterMark ?? this.highWaterMark ?? getDefaultHighWaterMark(false);
  }

  /**
   * Says whether there is room for more.
   * @type {(...piece: Piece) => boolean}
   */
  send(chunk, encoding, part, done) {
    const { message } = this;
    const { socket } = message;
    if (socket?.destroyed) return false;
    if (socket?.writable && !(this.corks > 0 && message.chunkedEncoding)) {
      return this.transmit(chunk, encoding, part, done);
    }
    if (this.waiting === null && !this.isHeadSent) this.waitingSize = message._header?.length ?? 0;
    (this.waiting ??= []).push([chunk, encoding, part, done]);
    this.waitingSize += Buffer.byteLength(chunk, encoding);
    return this.waitingSize + (socket?.writableLength ?? 0) < this.limit;
  }

  /**
   * The head joins the first piece only now, since agents for proxies write it anew until then.
   * @type {(...piece: Piece) => boolean}
   */
  transmit(chunk, encoding, part, done) {
    const { message } = this;
    const { socket, chunkedEncoding } = message;
    if (part === 'interim') return socket.write(chunk, encoding, done);
    const head = this.isHeadSent ? '' : (message._header ?? '');
    this.isHeadSent = true;
    const isLast = part === 'last';
    const tail = isLast && chunkedEncoding && message._hasBody ? `0\r\n${this.trailers}\r\n` : '';
    const hasRoom =
      head === '' && !chunkedEncoding
        ? socket.write(chunk, encoding, done)
        : socket.write(frame(head, chunk, encoding, chunkedEncoding, tail), done);
    if (isLast) message.emit('prefinish');
    return hasRoom;
  }

  /** Has the writes of this tick leave together. */
  gather() {
    if (this.corks > 0 || !this.message.socket?.cork) return;
    this.cork();
    process.nextTick(uncork, this);
  }

  cork() {
    this.corks++;
    this.message.socket?.cork();
  }

  uncork() {
    if (this.corks === 0) return;
    const { socket } = this.message;
    if (--this.corks === 0 && socket && this.waiting) this.flush([merge(this.waiting)]);
    socket?.uncork();
  }

  /** @type {(chunk: string | Uint8Array, encoding: any) => void} */
  sendLast(chunk, encoding) {
    const { socket } = this.message;
    this.send(chunk, encoding, 'last', (error) => this.onFlushed(error));
    while (this.corks > 0) this.uncork();
    for (let corks = socket?.writableCorked; corks > 0; corks--) socket.uncork();
  }

  /** @param {unknown} error */
  onFlushed(error) {
    const { endCallbacks, message } = this;
    this.endCallbacks = null;
    if (!error) {
      this.isFlushed = true;
      this.carrier?.onSent(message);
    }
    if (endCallbacks) for (const callback of endCallbacks) callback(error ?? null);
    if (!error) message.emit('finish');
  }

  /** Sends what has waited for the socket that the message now has. */
  open() {
    const { waiting } = this;
    const { socket } = this.message;
    for (let corks = this.corks; corks > 0; corks--) socket.cork();
    if (waiting === null || !socket.writable) return;
    socket.cork?.();
    this.flush(waiting);
    socket.uncork?.();
  }

  /** @param {Piece[]} pieces All that has waited. */
  flush(pieces) {
    const { socket } = this.message;
    this.waiting = null;
    this.waitingSize = 0;
    for (const piece of pieces) {
      if (socket.writable) this.transmit(piece[0], piece[1], piece[2], piece[3]);
      else if (piece[3]) process.nextTick(piece[3], streamDestroyed());
    }
    if (this.needsDrain && socket.writable && !socket.writableNeedDrain) process.nextTick(() => this.drain());
  }

  drain() {
    if (!this.needsDrain || this.message.finished) return;
    this.needsDrain = false;
    this.message.emit('drain');
  }

  close() {
    if (this.isClosed) return;
    this.isClosed = this.message.destroyed = true;
    this.message.emit('close');
  }
}

/** @param {Outbox} outbox */
function uncork(outbox) {
  outbox.uncork();
}

/** @type {(pieces: Piece[]) => Piece} */
function merge(pieces) {
  if (pieces.length === 1) return pieces[0];
  const bytes = Buffer.concat(pieces.map((piece) => bytesOf(piece[0], piece[1])));
  return [bytes, undefined, pieces[pieces.length - 1][2], (error) => pieces.forEach((piece) => piece[3]?.(error))];
}

module.exports = { NO_FIELDS, OUTBOX, Outbox };
