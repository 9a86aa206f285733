'use strict';
// The reading side of a connection, which server and client share.

const process = require('process');
const { Buffer } = require('buffer');
const { invalidArgValue, unsupported } = require('internal/errors');
const { SOURCE } = require('internal/http/incoming');
const { decoder } = require('internal/http/native');
const { checkInteger, checkType } = require('internal/validate');

/** What a decoder signals. Any other number is a fault. */
const [STARVED, HEAD, END] = [0, 1, 2];
/** The facts about a head. */
const [PERSISTS, HAS_HOST, EXPECTS, HAS_BODY] = [1, 2, 4, 8];

const MAX_HEADER_SIZE = 16 * 1024;
const MAX_HEADERS_COUNT = 1000;
const VALIDATIONS = ['strict', 'relaxed', 'insecure'];

/**
 * Checks the options that say how to read, and copies them to a server or a request.
 * @type {(owner: any, options: any) => void}
 */
function takeReadingOptions(owner, options) {
  const { httpValidation, insecureHTTPParser, joinDuplicateHeaders, maxHeaderSize } = options;
  if (maxHeaderSize !== undefined) checkInteger(maxHeaderSize, 'maxHeaderSize', 0);
  if (insecureHTTPParser !== undefined) checkType(insecureHTTPParser, 'options.insecureHTTPParser', 'boolean');
  if (joinDuplicateHeaders !== undefined) checkType(joinDuplicateHeaders, 'options.joinDuplicateHeaders', 'boolean');
  if (httpValidation !== undefined) {
    const refusal = (/** @type {string} */ why) => invalidArgValue('options.httpValidation', httpValidation, why);
    if (!VALIDATIONS.includes(httpValidation)) throw refusal(`must be one of: '${VALIDATIONS.join("', '")}'`);
    if (insecureHTTPParser !== undefined) throw refusal('cannot be used together with options.insecureHTTPParser');
    if (httpValidation === 'relaxed') throw unsupported("httpValidation: 'relaxed'");
  }
  Object.assign(owner, { httpValidation, insecureHTTPParser, joinDuplicateHeaders, maxHeaderSize });
  owner.maxHeadersCount = null;
}

/**
 * Turns what any Duplex reads into messages, and pauses it while their reader lags.
 * A subclass has `createMessage`, `onHead`, `onMessageEnd` and `onFault`.
 */
class Wire {
  /** @type {any} The message whose body is coming in. */
  message = null;
  /** @type {Buffer | undefined} The last bytes read, while some are not yet decoded. */
  packet = undefined;
  /** @type {Record<string, Function>} */
  listeners = {};
  isDecoding = false;
  isStopped = false;
  /** The two reasons to pause the socket: a message's buffer, and the subclass's own. */
  isFull = false;
  isHeld = false;

  /**
   * @param {any} socket
   * @param {any} owner The server or request that has the options.
   * @param {string} [asked] A client's method.
   */
  constructor(socket, owner, asked) {
    this.socket = socket;
    this.owner = owner;
    this.decoder = decoder(
      asked,
      owner.maxHeaderSize || MAX_HEADER_SIZE,
      (owner.maxHeadersCount ?? MAX_HEADERS_COUNT) || Infinity,
      owner.insecureHTTPParser || owner.httpValidation === 'insecure',
    );
  }

  /** @type {(event: string, listener: Function) => void} */
  listen(event, listener) {
    this.listeners[event] = listener;
    this.socket.on(event, listener);
  }

  /** @param {string[]} events */
  unlisten(events = Object.keys(this.listeners)) {
    for (const event of events) if (this.listeners[event]) this.socket.removeListener(event, this.listeners[event]);
  }

  /** @param {Buffer | string} chunk */
  receive(chunk) {
    this.packet = typeof chunk === 'string' ? Buffer.from(chunk, this.socket.readableEncoding ?? 'utf8') : chunk;
    this.decoder.push(this.packet);
    this.decode();
  }

  receiveEnd() {
    this.decoder.finish();
    this.decode();
  }

  /** Reports all that the bytes so far hold. A listener may bring more, which wait their turn. */
  decode() {
    if (this.isDecoding) return;
    this.isDecoding = true;
    let hasThrown = true;
    try {
      while (!this.isStopped && this.step());
      hasThrown = false;
    } finally {
      this.isDecoding = false;
      // The program may survive a listener's exception.
      if (hasThrown) process.nextTick(() => this.decode());
    }
  }

  /**
   * Reports one event, and says whether to go on.
   * @this {any}
   * @returns {boolean}
   */
  step() {
    const event = this.decoder.next();
    if (event === HEAD) {
      const message = (this.message = this.createMessage());
      message[SOURCE] = this;
      message.joinDuplicateHeaders = this.owner.joinDuplicateHeaders;
      this.onHead(message, this.decoder.describe(message));
    } else if (event === END) {
      const { message } = this;
      const trailers = this.decoder.trailers();
      if (trailers) message.rawTrailers = trailers;
      this.message = message[SOURCE] = null;
      message.complete = true;
      message.push(null);
      if (this.isFull) this.setFull(false);
      this.onMessageEnd(message);
    } else if (event === STARVED) {
      this.packet = undefined;
      return false;
    } else if (typeof event === 'number') {
      this.reportFault();
      return false;
    } else {
      return this.onBody(event);
    }
    return true;
  }

  /** @param {Buffer} chunk */
  onBody(chunk) {
    const { message } = this;
    if (!message.destroyed && !message.push(chunk)) this.setFull(true);
    return true;
  }

  /** @this {any} */
  reportFault() {
    const { code, reason, unexamined } = this.decoder.fault();
    const { packet: rawPacket } = this;
    const error = new Error(rawPacket ? `Parse Error: ${reason}` : 'Parse Error');
    const bytesParsed = Math.max(0, (rawPacket?.length ?? 0) - unexamined);
    this.packet = undefined;
    this.isStopped = true;
    this.onFault(Object.assign(error, { bytesParsed, code, reason, rawPacket }));
  }

  /** @param {boolean} isFull */
  setFull(isFull) {
    if (this.isFull === isFull) return;
    this.isFull = isFull;
    this.regulate();
  }

  regulate() {
    if (this.isFull || this.isHeld) this.socket.pause();
    else this.socket.resume();
  }

  /**
   * Tells traces what the socket is busy with. Without arguments, it is nothing.
   * @type {(method?: string, path?: string, state?: string) => void}
   */
  show(method, path, state) {
    this.socket._handle?.showRequest?.(method, path, state);
  }

  /** Leaves the socket to another protocol, and gives the bytes that came after the message. */
  surrender() {
    this.isStopped = true;
    this.unlisten();
    this.show();
    this.socket.readableFlowing = null;
    return this.decoder.unread();
  }
}

module.exports = { EXPECTS, HAS_BODY, HAS_HOST, MAX_HEADER_SIZE, PERSISTS, Wire, takeReadingOptions };
