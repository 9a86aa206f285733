'use strict';
// TextEncoder and TextDecoder.

const { Buffer } = require('buffer');
const { coded, invalidArgType } = require('internal/errors');
const native = require('internal/buffer/text');
const { INSPECT, defineInterface, invalidThis } = require('internal/web');

/** @typedef {ReturnType<typeof native.decodeUtf8>} Decoded */

/** What windows-1252 has where Latin-1 has the controls 0x80 to 0x9F. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** @type {Record<string, RegExp>} */
const LABELS = {
  'utf-8': /^(utf-?8|unicode-1-1-utf-8|unicode(11|20)utf8|x-unicode20utf8)$/,
  'utf-16le': /^(utf-16(le)?|ucs-2|(cs)?unicode|unicodefeff|iso-10646-ucs-2)$/,
  'utf-16be': /^(utf-16be|unicodefffe)$/,
  'windows-1252': /^((us-)?ascii|l(atin)?1|iso[-_]?8859-?1|(windows-|x-cp|cp)1252|(cp|ibm)819|csisolatin1)$/,
};

/**
 * @param {string} encoding
 * @param {Uint8Array} bytes
 * @param {boolean} expectsMore
 * @returns {Decoded}
 */
function decodeAs(encoding, bytes, expectsMore) {
  if (encoding === 'utf-8') return native.decodeUtf8(bytes, expectsMore);
  if (encoding === 'windows-1252') {
    const latin1 = Buffer.from(bytes).toString('latin1');
    return { text: latin1.replace(/[\x80-\x9f]/g, (c) => WINDOWS_1252[c.charCodeAt(0) - 0x80]), valid: true, kept: 0 };
  }
  const odd = bytes.length % 2;
  const units = Buffer.from(bytes.subarray(0, bytes.length - odd));
  const all = (encoding === 'utf-16be' ? units.swap16() : units).toString('utf16le');
  const lead = Number(/[\ud800-\udbff]/.test(all.slice(-1)));
  const text = all.slice(0, all.length - lead);
  const unfinished = odd + 2 * lead;
  const isCut = unfinished > 0 && !expectsMore;
  return {
    text: text.toWellFormed() + (isCut ? '\ufffd' : ''),
    valid: !isCut && text.isWellFormed(),
    kept: expectsMore ? unfinished : 0,
  };
}

/** @param {any} options */
function readOptions(options) {
  const given = options ?? {};
  if (Object(given) !== given) throw invalidArgType('options', 'of type object', options);
  return given;
}

/** @param {any} input */
function bytesOf(input) {
  const isView = ArrayBuffer.isView(input);
  if (!isView && !(input instanceof ArrayBuffer || input instanceof SharedArrayBuffer)) {
    throw invalidArgType('input', 'an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView', input);
  }
  if (input.byteLength === 0) return NOTHING;
  return isView ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength) : new Uint8Array(input);
}

const NOTHING = new Uint8Array();

class TextEncoder {
  #encoding = 'utf-8';

  /** @param {any} encoder */
  static #check(encoder) {
    if (Object(encoder) !== encoder || !(#encoding in encoder)) throw invalidThis('TextEncoder');
  }

  get encoding() {
    TextEncoder.#check(this);
    return this.#encoding;
  }

  encode(input = '') {
    TextEncoder.#check(this);
    return native.encode(input);
  }

  /**
   * @param {string} source
   * @param {Uint8Array} target
   */
  encodeInto(source, target) {
    TextEncoder.#check(this);
    return native.encodeInto(source, target);
  }

  /** @type {import('internal/web').CustomInspect} */
  [INSPECT](depth, options, inspect) {
    return depth < 0 ? this : inspect({ encoding: this.encoding }, options);
  }
}
defineInterface(TextEncoder);

class TextDecoder {
  #settings;
  /** The start of a character that the next call may finish. */
  #kept = NOTHING;
  #atStart = true;

  /**
   * @param {string} [label]
   * @param {{ fatal?: boolean, ignoreBOM?: boolean }} [options]
   */
  constructor(label = 'utf-8', options = {}) {
    const name = `${label}`.replace(/^[\t\n\f\r ]+|[\t\n\f\r ]+$/g, '').toLowerCase();
    const { fatal, ignoreBOM } = readOptions(options);
    const encoding = Object.keys(LABELS).find((known) => LABELS[known].test(name));
    if (!encoding) throw coded(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`);
    this.#settings = { encoding, fatal: Boolean(fatal), ignoreBOM: Boolean(ignoreBOM) };
  }

  /** @param {any} decoder */
  static #settingsOf(decoder) {
    if (Object(decoder) !== decoder || !(#settings in decoder)) throw invalidThis('TextDecoder');
    return /** @type {TextDecoder} */ (decoder).#settings;
  }

  get encoding() {
    return TextDecoder.#settingsOf(this).encoding;
  }

  get fatal() {
    return TextDecoder.#settingsOf(this).fatal;
  }

  get ignoreBOM() {
    return TextDecoder.#settingsOf(this).ignoreBOM;
  }

  /**
   * @param {unknown} [input]
   * @param {{ stream?: boolean }} [options]
   */
  decode(input = NOTHING, options = undefined) {
    const { encoding, fatal, ignoreBOM } = TextDecoder.#settingsOf(this);
    const expectsMore = Boolean(readOptions(options).stream);
    const bytes = this.#kept.length > 0 ? Buffer.concat([this.#kept, bytesOf(input)]) : bytesOf(input);
    const { text, valid, kept } = decodeAs(encoding, bytes, expectsMore);
    const dropsMark = this.#atStart && !ignoreBOM && text[0] === '\ufeff';
    const fails = fatal && !valid;
    this.#kept = kept > 0 && !fails ? Uint8Array.from(bytes.subarray(-kept)) : NOTHING;
    this.#atStart = !expectsMore || (this.#atStart && text === '');
    if (fails) {
      throw coded(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', `The encoded data was not valid for encoding ${encoding}`);
    }
    return dropsMark ? text.slice(1) : text;
  }

  /** @type {import('internal/web').CustomInspect} */
  [INSPECT](depth, options, inspect) {
    const settings = TextDecoder.#settingsOf(this);
    return depth < 0 ? this : `${this.constructor.name} ${inspect(settings, options)}`;
  }
}
defineInterface(TextDecoder);

module.exports = { TextEncoder, TextDecoder };
