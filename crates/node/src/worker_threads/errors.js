'use strict';
// The exception that ends a worker, on its way to the parent. Unlike a message, an error keeps its
// properties, and what cannot be copied is left out or described.

const { structuredClone } = require('internal/messaging/native');

const CLASSES = { AggregateError, Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };

/** @typedef {[key: string, value: Packed, enumerable: boolean]} Field */
/** @typedef {['value', unknown] | ['symbol', string] | ['error', keyof typeof CLASSES, Field[]]} Packed */

/** @type {(value: unknown) => boolean} */
function isCloneable(value) {
  try {
    structuredClone(value);
    return true;
  } catch {
    return false;
  }
}

/** @type {(error: any, within: unknown[]) => Field[]} */
function fieldsOf(error, within) {
  const keys = new Set(['stack']);
  for (let link = error; link && link !== Object.prototype; link = Object.getPrototypeOf(link)) {
    for (const key of Object.getOwnPropertyNames(link)) keys.add(key);
  }
  return [...keys].flatMap((key) => {
    try {
      const value = error[key];
      if (within.includes(value) || !(key === 'cause' || value instanceof Error || isCloneable(value))) return [];
      return [[key, pack(value, within), Object.prototype.propertyIsEnumerable.call(error, key)]];
    } catch {
      return [];
    }
  });
}

/** @type {(value: unknown, within?: unknown[]) => Packed} */
function pack(value, within = []) {
  if (typeof value === 'symbol') return ['symbol', value.description ?? ''];
  if (!(value instanceof Error)) return ['value', isCloneable(value) ? value : require('util').inspect(value)];
  const names = /** @type {(keyof typeof CLASSES)[]} */ (Object.keys(CLASSES));
  const name = names.find((it) => it !== 'Error' && value instanceof CLASSES[it]) ?? 'Error';
  return ['error', name, fieldsOf(value, [...within, value])];
}

/** @type {(packed: Packed) => unknown} */
function unpack(packed) {
  if (packed[0] === 'symbol') return Symbol.for(packed[1]);
  if (packed[0] === 'value') return packed[1];
  const error = Object.setPrototypeOf(new Error(), CLASSES[packed[1]].prototype);
  delete error.stack;
  for (const [key, value, enumerable] of packed[2]) {
    Object.defineProperty(error, key, { value: unpack(value), enumerable, writable: true, configurable: true });
  }
  return error;
}

module.exports = { pack, unpack };
