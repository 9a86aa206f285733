'use strict';
// node:crypto, as far as schedulers use it: for ids and jitter.

const { Buffer } = require('buffer');
const { fill } = require('internal/crypto/native');
const { invalidArgType, outOfRange } = require('internal/errors');
const { setImmediate } = require('internal/timers/originals');
const { checkInteger, checkType, lacking } = require('internal/validate');

const RANDOM_INT_RANGE = 2 ** 48;

/**
 * Gives `value`, or passes it to `callback` if there is one.
 * @param {unknown} value
 * @param {Function} [callback]
 */
function deliver(value, callback) {
  if (callback === undefined) return value;
  checkType(callback, 'callback', 'function');
  setImmediate(() => callback(null, value));
}

/**
 * @template {ArrayBufferView | ArrayBuffer} T
 * @param {T} target
 * @param {number} [offset]
 * @param {number} [size]
 */
function randomFillSync(target, offset = 0, size = undefined) {
  const view = /** @type {any} */ (target instanceof ArrayBuffer ? new Uint8Array(target) : target);
  if (!ArrayBuffer.isView(view)) throw invalidArgType('buf', 'an instance of ArrayBuffer or ArrayBufferView', target);
  const width = Reflect.get(view, 'BYTES_PER_ELEMENT') ?? 1;
  const length = view.byteLength / width;
  checkInteger(offset, 'offset', 0, length);
  size ??= length - offset;
  checkInteger(size, 'size', 0, length - offset);
  fill(new Uint8Array(view.buffer, view.byteOffset + offset * width, size * width));
  return target;
}

/**
 * @param {number} size
 * @param {Function} [callback]
 */
function randomBytes(size, callback) {
  checkInteger(size, 'size', 0, 2 ** 31 - 1);
  return deliver(randomFillSync(Buffer.alloc(size)), callback);
}

/** @param {any[]} args `[min,] max [, callback]` */
function randomInt(...args) {
  const [min, max, callback] = typeof args[1] === 'number' ? args : [0, ...args];
  checkInteger(min, 'min', Number.MIN_SAFE_INTEGER);
  checkInteger(max, 'max', Number.MIN_SAFE_INTEGER);
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= RANDOM_INT_RANGE) throw outOfRange('max - min', `<= ${RANDOM_INT_RANGE - 1}`, range);
  for (;;) {
    const drawn = randomFillSync(Buffer.alloc(6)).readUIntBE(0, 6);
    // The numbers above the last whole multiple of the range would favour its low end.
    if (drawn < RANDOM_INT_RANGE - (RANDOM_INT_RANGE % range)) return deliver(min + (drawn % range), callback);
  }
}

function randomUUID() {
  const bytes = Buffer.alloc(16);
  fill(bytes);
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const hex = bytes.toString('hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

/** @param {ArrayBufferView} array */
const getRandomValues = (array) => randomFillSync(array);

const webcrypto = { getRandomValues, randomUUID };

module.exports = { getRandomValues, randomBytes, randomFillSync, randomInt, randomUUID, webcrypto };

const LACKING = `createCipheriv createDecipheriv createHash createHmac createSign createVerify generateKeyPair
  generateKeyPairSync hash pbkdf2 pbkdf2Sync randomFill scrypt scryptSync sign timingSafeEqual verify`;
Object.assign(module.exports, lacking('crypto', LACKING.split(/\s+/)));
