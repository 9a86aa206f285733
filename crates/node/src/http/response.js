'use strict';

const { channel } = require('internal/diagnostics_channel/channel');
const { coded, invalidArgValue } = require('internal/errors');
const { headersSent } = require('internal/http/errors');
const { OUTBOX, responseMembers, sendInterim, serialize } = require('internal/http/native');
const { OutgoingMessage } = require('internal/http/outgoing');
const STATUS_CODES = require('internal/http/status');
const { extend, inherit } = require('internal/inherit');
const { checkInteger, checkObject } = require('internal/validate');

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

inherit(ServerResponse, OutgoingMessage, {
  statusCode: 200,
  statusMessage: undefined,
  sendDate: true,

  /** @type {(status: number, headers?: any, callback?: () => void) => boolean} */
  writeInformation(status, headers, callback) {
    if (this._header) throw headersSent('write');
    checkInteger(status, 'statusCode', 100, 199);
    if (status === 101) throw coded(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', 'Invalid status code: 101');
    const lines = serialize(headers ?? []);
    if (status === 100) this[OUTBOX].owesContinue = false;
    const head = `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? 'unknown'}\r\n${lines}\r\n`;
    return sendInterim(this, head, callback);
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
});
extend(ServerResponse.prototype, responseMembers);

module.exports = /** @type {any} */ (ServerResponse);
