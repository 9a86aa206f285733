'use strict';

const { random } = require('internal/crypto/native');
const { invalidArgType, outOfRange } = require('internal/errors');
const { checkInteger, checkType } = require('internal/validate');

const RANDOM_INT_RANGE = 2 ** 48;

/**
 * Gives what `use` makes of some random bytes, or passes that to `callback` if there is one.
 * @type {(size: number, use: (bytes: Buffer) => any, callback?: Function) => any}
 */
function draw(size, use, callback) {
  if (callback === undefined) return use(random(size));
  checkType(callback, 'callback', 'function');
  random(size, (bytes) => callback(null, use(bytes)));
}

/** @type {(target: any, offset?: number, size?: number, callback?: Function) => any} */
function fill(target, offset = 0, size = undefined, callback = undefined) {
  const isWhole = target instanceof ArrayBuffer || target instanceof SharedArrayBuffer;
  const view = isWhole ? new Uint8Array(target) : target;
  if (!ArrayBuffer.isView(view)) throw invalidArgType('buf', 'an instance of ArrayBuffer or ArrayBufferView', target);
  const width = Reflect.get(view, 'BYTES_PER_ELEMENT') ?? 1;
  const length = view.byteLength / width;
  checkInteger(offset, 'offset', 0, length);
  size ??= length - offset;
  checkInteger(size, 'size', 0, length - offset);
  const part = new Uint8Array(view.buffer, view.byteOffset + offset * width, size * width);
  return draw(part.length, (bytes) => (part.set(bytes), target), callback);
}

/** @type {(target: any, offset?: number, size?: number) => any} */
const randomFillSync = (target, offset, size) => fill(target, offset, size);

/** @type {(target: any, ...rest: any[]) => void} `[offset, [size,]] callback` */
function randomFill(target, ...rest) {
  const callback = rest.pop();
  checkType(callback, 'callback', 'function');
  fill(target, rest[0], rest[1], callback);
}

/** @type {(size: number, callback?: Function) => any} */
const randomBytes = (size, callback) => draw(size, (bytes) => bytes, callback);

/** @param {any[]} args `[min,] max [, callback]` */
function randomInt(...args) {
  const [min, max, callback] = typeof args[1] === 'number' ? args : [0, ...args];
  checkInteger(min, 'min', Number.MIN_SAFE_INTEGER);
  checkInteger(max, 'max', Number.MIN_SAFE_INTEGER);
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= RANDOM_INT_RANGE) throw outOfRange('max - min', `<= ${RANDOM_INT_RANGE - 1}`, range);
  /** @type {(bytes: Buffer) => number} */
  const pick = (bytes) => {
    const drawn = bytes.readUIntBE(0, 6);
    // The numbers above the last whole multiple of the range would favour its low end.
    return drawn < RANDOM_INT_RANGE - (RANDOM_INT_RANGE % range) ? min + (drawn % range) : pick(random(6));
  };
  return draw(6, pick, callback);
}

function randomUUID() {
  const bytes = random(16);
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const hex = bytes.toString('hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

module.exports = { randomBytes, randomFill, randomFillSync, randomInt, randomUUID };
