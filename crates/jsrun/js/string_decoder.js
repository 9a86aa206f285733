'use strict';

const { Buffer } = require('buffer');
const { coded, invalidArgType } = require('internal/errors');

/**
 * The end of some bytes that is not yet a whole character: how many bytes it has, and how many
 * it needs in all.
 * @typedef {[held: number, total: number]} Tail
 */

/** @type {Tail} */
const NO_TAIL = [0, 0];
const NO_BYTES = Buffer.alloc(0);

/** @type {(bytes: Uint8Array) => Tail} */
function utf8Tail(bytes) {
  for (let held = 1; held <= 3 && held <= bytes.length; held++) {
    const byte = bytes[bytes.length - held];
    if (byte < 0x80 || byte >= 0xf8) break;
    if (byte < 0xc0) continue;
    const total = byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
    return held < total ? [held, total] : NO_TAIL;
  }
  return NO_TAIL;
}

/** @type {(bytes: Uint8Array) => Tail} */
function utf16Tail(bytes) {
  const odd = bytes.length % 2;
  const endsInHighSurrogate = (bytes[bytes.length - odd - 1] & 0xfc) === 0xd8;
  if (endsInHighSurrogate) return [2 + odd, 4];
  return odd ? [1, 2] : NO_TAIL;
}

/** @type {(bytes: Uint8Array) => Tail} */
function base64Tail(bytes) {
  return bytes.length % 3 ? [bytes.length % 3, 3] : NO_TAIL;
}

/** @type {Record<string, ((bytes: Uint8Array) => Tail) | undefined>} */
const TAILS = { utf8: utf8Tail, utf16le: utf16Tail, base64: base64Tail, base64url: base64Tail };

/** @type {Record<string, string | undefined>} */
const ALIASES = {
  'utf-8': 'utf8',
  'utf-16le': 'utf16le',
  'ucs-2': 'utf16le',
  ucs2: 'utf16le',
  binary: 'latin1',
};

const PENDING = Symbol('pending');

/**
 * Turns bytes into text without splitting a character between two chunks.
 * @this {any}
 * @param {string | null} [encoding]
 */
function StringDecoder(encoding) {
  const name = encoding === '' ? 'utf8' : (encoding ?? 'utf8');
  if (!Buffer.isEncoding(name)) {
    throw coded(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${String(encoding)}`);
  }
  this.encoding = ALIASES[name.toLowerCase()] ?? name.toLowerCase();
  this[PENDING] = NO_BYTES;
}

/** @type {(decoder: any) => Tail} */
const tailOf = (decoder) => TAILS[decoder.encoding]?.(decoder[PENDING]) ?? NO_TAIL;

require('internal/inherit').extend(StringDecoder.prototype, {
  /** @param {string | ArrayBufferView} chunk */
  write(chunk) {
    if (typeof chunk === 'string') return chunk;
    if (!ArrayBuffer.isView(chunk)) {
      throw invalidArgType('buf', 'an instance of Buffer, TypedArray, or DataView', chunk);
    }
    const pending = this[PENDING];
    if (pending === undefined) {
      throw coded(TypeError, 'ERR_INVALID_THIS', 'Value of "this" must be of type StringDecoder');
    }
    let bytes =
      chunk instanceof Buffer
        ? chunk
        : Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    if (pending !== NO_BYTES) bytes = Buffer.concat([pending, bytes]);
    const held = TAILS[this.encoding]?.(bytes)[0] ?? 0;
    const whole = bytes.length - held;
    this[PENDING] = held === 0 ? NO_BYTES : Buffer.from(bytes.subarray(whole));
    return bytes.toString(this.encoding, 0, whole);
  },

  /** @param {string | ArrayBufferView} [chunk] */
  end(chunk) {
    const text = chunk === undefined ? '' : this.write(chunk);
    const rest = this[PENDING];
    this[PENDING] = NO_BYTES;
    return text + rest.toString(this.encoding);
  },

  /**
   * @param {Uint8Array} bytes
   * @param {number} offset
   */
  text(bytes, offset) {
    this[PENDING] = NO_BYTES;
    return this.write(bytes.subarray(offset));
  },

  get lastChar() {
    return Buffer.concat([this[PENDING]], 4);
  },

  get lastNeed() {
    const [held, total] = tailOf(this);
    return total - held;
  },

  get lastTotal() {
    return tailOf(this)[1];
  },
});

module.exports = { StringDecoder };
