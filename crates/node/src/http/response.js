'use strict';

const { channel } = require('internal/diagnostics_channel/channel');
const { coded, invalidArgValue } = require('internal/errors');
const { headersSent } = require('internal/http/errors');
const { listOf, seal } = require('internal/http/head');
const { serialize } = require('internal/http/native');
const { NO_FIELDS, OUTBOX } = require('internal/http/outbox');
const { OutgoingMessage } = require('internal/http/outgoing');
const STATUS_CODES = require('internal/http/status');
const { inherit } = require('internal/inherit');
const { checkInteger, checkObject } = require('internal/validate');

const UNFIT_FOR_REASON = /[^\t -~\x80-\xff]/;
/** A target in angle brackets, and its parameters. */
const LINK = /^<[^>\r\n]*>(\s*;\s*[^;"\s]+("[^;"\s]*")?)*$/;

const creations = channel('http.server.response.created');

/**
 * @this {any}
 * @param {any} request
 * @param {any} [options]
 */
function ServerResponse(request, options) {
  const response = /** @type {any} */ (this);
  OutgoingMessage.call(response, options);
  response.req = request;
  if (request.method === 'HEAD') response._hasBody = false;
  if (request.httpVersionMajor < 1 || request.httpVersionMinor < 1) {
    response.useChunkedEncodingByDefault = /\bchunked\b/i.test(request.headers?.te);
    response.shouldKeepAlive = false;
  }
  if (creations.hasSubscribers) creations.publish({ request, response });
}

/** @type {(status: unknown) => Error} */
const invalidStatus = (status) =>
  coded(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${require('util').format('%s', status)}`);

/**
 * Has the headers given to `writeHead` replace those that were set before. An array may repeat a name.
 * @type {(response: any, headers: any) => void}
 */
function overlay(response, headers) {
  const list = listOf(headers);
  const repeats = Array.isArray(headers);
  for (let at = 0; repeats && at < list.length; at += 2) response.removeHeader(list[at]);
  for (let at = 0; at < list.length; at += 2) {
    if (list[at]) response[repeats ? 'appendHeader' : 'setHeader'](list[at], list[at + 1]);
  }
}

/** @this {any} */
function closeResponse() {
  this._httpMessage?.[OUTBOX].close();
}

inherit(ServerResponse, OutgoingMessage, {
  statusCode: 200,
  statusMessage: undefined,
  sendDate: true,

  _implicitHeader() {
    this.writeHead(this.statusCode);
  },

  /** @type {(statusCode: any, reason?: any, headers?: any) => any} */
  writeHead(statusCode, reason, headers) {
    if (this._header) throw headersSent('write');
    const status = statusCode | 0;
    if (status < 100 || status > 999) throw invalidStatus(statusCode);
    if (typeof reason !== 'string') {
      headers ??= reason;
      reason = this.statusMessage || STATUS_CODES[status] || 'unknown';
    }
    this.statusCode = status;
    this.statusMessage = reason;
    const outbox = this[OUTBOX];
    let fields;
    // As in Node, `getHeader` finds these only if `setHeader` has been called, which packages rely on.
    if (headers && outbox.fields !== NO_FIELDS) overlay(this, headers);
    else if (headers) fields = listOf(headers);
    const text = `${reason}`;
    if (text !== 'OK' && UNFIT_FOR_REASON.test(text)) {
      throw coded(TypeError, 'ERR_INVALID_CHAR', 'Invalid character in statusMessage');
    }
    if (status < 200 || status === 204 || status === 304) this._hasBody = false;
    // Whether the client's body will follow is now anyone's guess.
    if (outbox.owesContinue) this.shouldKeepAlive = false;
    seal(this, `HTTP/1.1 ${status} ${text}`, fields);
    return this;
  },

  /** @type {(status: number, headers?: any, callback?: () => void) => boolean} */
  writeInformation(status, headers, callback) {
    if (this._header) throw headersSent('write');
    checkInteger(status, 'statusCode', 100, 199);
    if (status === 101) throw invalidStatus(status);
    const lines = serialize(listOf(headers ?? []))[0];
    if (status === 100) this[OUTBOX].owesContinue = false;
    const head = `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? 'unknown'}\r\n${lines}\r\n`;
    return this[OUTBOX].send(head, 'latin1', 'interim', callback);
  },

  /** @param {() => void} [callback] */
  writeContinue(callback) {
    this.writeInformation(100, null, callback);
  },

  /** @param {() => void} [callback] */
  writeProcessing(callback) {
    this.writeInformation(102, null, callback);
  },

  /** @type {(hints: any, callback?: () => void) => void} */
  writeEarlyHints(hints, callback) {
    checkObject(hints, 'hints');
    const { link, ...others } = hints;
    const links = [link ?? []].flat();
    for (const each of links) {
      if (typeof each === 'string' && LINK.test(each)) continue;
      throw invalidArgValue('hints', each, 'must be an array or string of format "</styles.css>; rel=preload; as=style"');
    }
    if (links.length > 0) this.writeInformation(103, { Link: links.join(', '), ...others }, callback);
  },

  /** @param {any} socket */
  assignSocket(socket) {
    if (socket._httpMessage) throw coded(Error, 'ERR_HTTP_SOCKET_ASSIGNED', 'ServerResponse has an already assigned socket');
    const outbox = this[OUTBOX];
    socket._httpMessage = this;
    // A session closes its own responses.
    if (outbox.carrier === null) socket.on('close', closeResponse);
    this.socket = socket;
    this.emit('socket', socket);
    outbox.open();
  },

  /** @param {any} socket */
  detachSocket(socket) {
    if (this[OUTBOX].carrier === null) socket.removeListener('close', closeResponse);
    socket._httpMessage = this.socket = null;
  },
});

module.exports = /** @type {any} */ (ServerResponse);
