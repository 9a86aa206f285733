'use strict';
// node:querystring.

const { coded } = require('internal/errors');

/** @param {unknown} value */
function escape(value) {
  const text = typeof value === 'object' ? String(value) : `${value}`;
  if (!text.isWellFormed()) throw coded(URIError, 'ERR_INVALID_URI', 'URI malformed');
  return encodeURIComponent(text);
}

/**
 * Decodes each valid `%XX` and keeps the rest as it is.
 * @param {string} text
 * @param {boolean} [decodeSpaces]
 */
function unescapeBuffer(text, decodeSpaces) {
  const spaced = decodeSpaces ? text.replaceAll('+', ' ') : text;
  const bytes = spaced.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return require('buffer').Buffer.from(bytes, 'latin1');
}

/**
 * @param {string} text
 * @param {boolean} [decodeSpaces]
 */
function unescape(text, decodeSpaces) {
  try {
    return decodeURIComponent(text);
  } catch {
    return unescapeBuffer(text, decodeSpaces).toString();
  }
}

/** @param {unknown} value */
function asText(value) {
  const prints = ['string', 'bigint', 'boolean'].includes(typeof value) || Number.isFinite(value);
  return prints ? `${value}` : '';
}

/**
 * @param {Record<string, unknown>} object
 * @param {string} [separator]
 * @param {string} [equals]
 * @param {{ encodeURIComponent?: (text: string) => string }} [options]
 */
function stringify(object, separator, equals, options) {
  if (typeof object !== 'object' || object === null) return '';
  const custom = options?.encodeURIComponent;
  const encode = typeof custom === 'function' ? custom : module.exports.escape;
  const pairs = [];
  for (const [key, value] of Object.entries(object)) {
    const start = encode(key) + (equals || '=');
    for (const item of Array.isArray(value) ? value : [value]) pairs.push(start + encode(asText(item)));
  }
  return pairs.join(separator || '&');
}

/**
 * @param {string} query
 * @param {string} [separator]
 * @param {string} [equals]
 * @param {{ maxKeys?: number, decodeURIComponent?: (text: string) => string }} [options]
 */
function parse(query, separator, equals, options) {
  /** @type {Record<string, string | string[]>} */
  const result = Object.create(null);
  if (typeof query !== 'string') return result;
  const sign = String(equals || '=');
  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : 1000;
  const custom = options?.decodeURIComponent;
  const decoder = typeof custom === 'function' ? custom : module.exports.unescape;
  /** @param {string} text */
  const decode = (text) => {
    if (decoder === unescape) {
      const spaced = text.replaceAll('+', ' ');
      return /%[\da-f]{2}/i.test(spaced) ? unescape(spaced) : spaced;
    }
    const escaped = text.replaceAll('+', '%20');
    try {
      return escaped && decoder(escaped);
    } catch {
      return unescape(escaped);
    }
  };
  const limit = maxKeys > 0 && maxKeys < 2 ** 32 ? maxKeys : undefined;
  for (const pair of query.split(String(separator || '&'), limit)) {
    if (pair === '') continue;
    const at = pair.indexOf(sign);
    const key = decode(at < 0 ? pair : pair.slice(0, at));
    const value = decode(at < 0 ? '' : pair.slice(at + sign.length));
    const earlier = result[key];
    if (Array.isArray(earlier)) earlier.push(value);
    else result[key] = earlier === undefined ? value : [earlier, value];
  }
  return result;
}

module.exports = { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse };
