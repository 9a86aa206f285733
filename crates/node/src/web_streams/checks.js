'use strict';
// The arguments of web streams, and their errors.

const { coded, invalidArgType, invalidArgValue } = require('internal/errors');
const { checkType } = require('internal/validate');

/** @param {string} problem */
const invalidState = (problem) => coded(TypeError, 'ERR_INVALID_STATE', `Invalid state: ${problem}`);

/** @type {(name: string, value: unknown) => Error} */
const invalidRange = (name, value) =>
  coded(RangeError, 'ERR_INVALID_ARG_VALUE', invalidArgValue(name, value).message);

/**
 * Any object, arrays and functions too.
 * @type {(value: unknown, name: string) => any}
 */
function dictionary(value, name) {
  if (Object(value) !== value) throw invalidArgType(name, 'of type object', value);
  return value;
}

/**
 * An optional method of a script's source, sink or transformer, bound to it.
 * @type {(owner: any, ownerName: string, name: string) => ((...values: any[]) => any) | undefined}
 */
function methodOf(owner, ownerName, name) {
  const method = owner[name];
  if (method === undefined) return undefined;
  checkType(method, `${ownerName}.${name}`, 'function');
  return (...values) => Reflect.apply(method, owner, values);
}

/** @typedef {{ highWaterMark: number, size?: (chunk: any) => unknown }} Strategy */

/** @type {(given: unknown, name: string, usualMark: number) => Strategy} */
function strategyOf(given, name, usualMark) {
  const { size, highWaterMark: mark = usualMark } = dictionary(given ?? {}, name);
  if (size !== undefined) checkType(size, 'strategy.size', 'function');
  const highWaterMark = +mark;
  if (!(highWaterMark >= 0)) throw invalidRange('strategy.highWaterMark', mark);
  return { highWaterMark, size };
}

/** @type {(view: any, name: string) => void} */
function checkView(view, name) {
  if (!ArrayBuffer.isView(view)) throw invalidArgType(name, 'an instance of Buffer, TypedArray, or DataView', view);
}

/** @type {(view: ArrayBufferView, name: string) => void} */
function checkUnshared(view, name) {
  if (!(view.buffer instanceof SharedArrayBuffer)) return;
  throw invalidArgValue(name, view, 'must not be backed by a SharedArrayBuffer');
}

module.exports = { checkUnshared, checkView, dictionary, invalidRange, invalidState, methodOf, strategyOf };
