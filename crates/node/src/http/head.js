'use strict';
// The head of an outgoing message: the program's headers, and those that framing adds.

const { coded, invalidArgType, invalidArgValue } = require('internal/errors');
const { headersSent } = require('internal/http/errors');
const { checkName, checkValue, date, find, serialize } = require('internal/http/native');
const { NO_FIELDS, OUTBOX } = require('internal/http/outbox');

/** @typedef {import('internal/http/native').Fields} Fields */

/** What `serialize` notes of the headers that it writes. */
const [CONNECTION, CLOSE, CODING, CHUNKED, LENGTH, DATE, EXPECT, TRAILER, KEEP_ALIVE] = [
  1, 2, 4, 8, 16, 32, 64, 128, 256,
];
const AUTOMATIC = new Map([['connection', CONNECTION], ['content-length', LENGTH], ['transfer-encoding', CODING]]);

/**
 * Reads headers given as an object, as pairs, or as names and values in turn.
 * @type {(headers: any) => Fields}
 */
function listOf(headers) {
  const list = [];
  if (!Array.isArray(headers)) {
    const names = Object.keys(headers);
    for (let at = 0; at < names.length; at++) list.push(names[at], headers[names[at]]);
  } else if (Array.isArray(headers[0])) {
    for (const pair of headers) list.push(pair[0], pair[1]);
  } else if (headers.length % 2 === 0) {
    return headers;
  } else {
    throw invalidArgValue('headers', headers);
  }
  return list;
}

/** @type {(names: unknown) => string[] | undefined} */
const uniqueHeadersOf = (names) => (Array.isArray(names) ? names.map((name) => name.toLowerCase()) : undefined);

/**
 * Settles whether the connection outlasts the message, and gives the lines that say so.
 * @type {(message: any, outbox: any, noted: number) => string}
 */
function persistence(message, outbox, noted) {
  if (noted & CONNECTION) {
    if (noted & CLOSE) outbox.isLast = true;
    return '';
  }
  if (outbox.removed & CONNECTION) {
    if (!message.shouldKeepAlive) outbox.isLast = true;
    return '';
  }
  const canDelimit = noted & LENGTH || message.useChunkedEncodingByDefault || message.agent;
  if (!message.shouldKeepAlive || !canDelimit) outbox.isLast = true;
  if (outbox.isLast || outbox.exhausts) return 'Connection: close\r\n';
  if (noted & KEEP_ALIVE || outbox.keepAliveHint === '') return 'Connection: keep-alive\r\n';
  return `Connection: keep-alive\r\nKeep-Alive: ${outbox.keepAliveHint}\r\n`;
}

/**
 * Settles how the peer finds the end of a body that the program has not measured, and gives the line.
 * @type {(message: any, outbox: any, noted: number) => string}
 */
function delimitation(message, outbox, noted) {
  if (noted & (LENGTH | CODING) || !message._hasBody) return '';
  if (message.useChunkedEncodingByDefault) {
    if (outbox.bodyLength !== null && !(noted & TRAILER) && !(outbox.removed & LENGTH)) {
      return `Content-Length: ${outbox.bodyLength}\r\n`;
    }
    if (!(outbox.removed & CODING)) {
      message.chunkedEncoding = true;
      return 'Transfer-Encoding: chunked\r\n';
    }
  }
  outbox.isLast = true;
  return '';
}

/**
 * Fixes the head of a message, which goes out with the first write.
 * @type {(message: any, startLine: string, fields?: Fields) => void}
 */
function seal(message, startLine, fields) {
  const outbox = message[OUTBOX];
  const serialized = serialize(fields ?? outbox.fields, outbox.uniqueHeaders);
  const noted = serialized[1];
  if (noted & CONNECTION && !(noted & CLOSE)) message.shouldKeepAlive = true;
  if (noted & CHUNKED) {
    // A client might wait for the last chunk of a body that this status does not have.
    if (message.statusCode === 204 || message.statusCode === 304) message.shouldKeepAlive = false;
    else message.chunkedEncoding = true;
  }
  const dateLine = message.sendDate && !(noted & DATE) ? `Date: ${date()}\r\n` : '';
  const head = `${startLine}\r\n${serialized[0]}${dateLine}${persistence(message, outbox, noted)}${delimitation(message, outbox, noted)}\r\n`;
  if (noted & TRAILER && !message.chunkedEncoding) {
    throw coded(Error, 'ERR_HTTP_TRAILER_INVALID', 'Trailers are invalid with this transfer encoding');
  }
  message._header = head;
  if (noted & EXPECT) outbox.send('', undefined, 'body');
}

/** @type {Record<string, any> & ThisType<any>} */
const headMembers = {
  /** @type {(name: string, value: any) => any} */
  setHeader(name, value) {
    if (this._header) throw headersSent('set');
    checkName(name);
    checkValue(name, value);
    const outbox = this[OUTBOX];
    const { fields } = outbox;
    if (fields === NO_FIELDS) {
      outbox.fields = [name, value];
    } else {
      const at = find(fields, name);
      fields[at] = name;
      fields[at + 1] = value;
    }
    return this;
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

  /** @type {(name: string, value: any) => any} */
  appendHeader(name, value) {
    if (this._header) throw headersSent('append');
    checkName(name);
    checkValue(name, value);
    const { fields } = this[OUTBOX];
    const at = find(fields, name);
    if (at === fields.length) return this.setHeader(name, value);
    fields[at + 1] = [fields[at + 1], value].flat();
    return this;
  },

  /** @param {string} name */
  getHeader(name) {
    const { fields } = this[OUTBOX];
    return fields[find(fields, name) + 1];
  },

  /** @param {string} name */
  hasHeader(name) {
    const { fields } = this[OUTBOX];
    return find(fields, name) < fields.length;
  },

  /** @param {string} name */
  removeHeader(name) {
    const outbox = this[OUTBOX];
    const at = find(outbox.fields, name);
    if (this._header) throw headersSent('remove');
    outbox.fields.splice(at, 2);
    const key = name.toLowerCase();
    if (key === 'date') this.sendDate = false;
    outbox.removed |= AUTOMATIC.get(key) ?? 0;
  },

  getHeaders() {
    const { fields } = this[OUTBOX];
    const headers = Object.create(null);
    for (let at = 0; at < fields.length; at += 2) headers[fields[at].toLowerCase()] = fields[at + 1];
    return headers;
  },

  getHeaderNames() {
    return Object.keys(this.getHeaders());
  },

  getRawHeaderNames() {
    return /** @type {Fields} */ (this[OUTBOX].fields).filter((_, at) => at % 2 === 0);
  },

  /** @param {any} headers */
  addTrailers(headers) {
    const outbox = this[OUTBOX];
    outbox.trailers = serialize(listOf(headers), outbox.uniqueHeaders, true)[0];
  },

  get headersSent() {
    return Boolean(this._header);
  },
};

module.exports = { headMembers, listOf, seal, uniqueHeadersOf };
