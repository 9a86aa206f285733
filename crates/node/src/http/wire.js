'use strict';
// The reading side of a connection, which server and client share.

const { invalidArgValue, unsupported } = require('internal/errors');
const { Reader } = require('internal/http/native');
const { checkInteger, checkType } = require('internal/validate');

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
  owner.httpValidation = httpValidation;
  owner.insecureHTTPParser = insecureHTTPParser;
  owner.joinDuplicateHeaders = joinDuplicateHeaders;
  owner.maxHeaderSize = maxHeaderSize;
  owner.maxHeadersCount = null;
}

/** A reader of any Duplex. A subclass has `onFault` and `onUpgrade`. */
class Wire extends Reader {
  /** @type {Record<string, Function>} */
  listeners = {};

  /**
   * @param {any} socket
   * @param {any} owner The server or request that has the options.
   * @param {Function} Message
   * @param {import('internal/http/native').Side} side
   */
  constructor(socket, owner, Message, side) {
    const size = owner.maxHeaderSize || MAX_HEADER_SIZE;
    const count = (owner.maxHeadersCount ?? MAX_HEADERS_COUNT) || Infinity;
    super(socket, owner, Message, side, size, count, owner.insecureHTTPParser || owner.httpValidation === 'insecure');
    this.socket = socket;
    this.owner = owner;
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

  /** @type {(this: any, code: string, reason: string, rawPacket: Buffer | undefined, unexamined: number) => void} */
  reportFault(code, reason, rawPacket, unexamined) {
    const error = new Error(rawPacket ? `Parse Error: ${reason}` : 'Parse Error');
    const bytesParsed = Math.max(0, (rawPacket?.length ?? 0) - unexamined);
    this.onFault(Object.assign(error, { bytesParsed, code, reason, rawPacket }));
  }

  /** Leaves the socket to another protocol, and gives the bytes that came after the message. */
  surrender() {
    this.isStopped = true;
    this.unlisten();
    this.show();
    this.socket.readableFlowing = null;
    return this.unread();
  }
}

module.exports = { MAX_HEADER_SIZE, Wire, takeReadingOptions };
