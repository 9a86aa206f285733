'use strict';
// Checks of arguments, each throwing the error that Node would, and stand-ins for what is unsupported.

const { invalidArgType, invalidArgValue, outOfRange, unsupported } = require('internal/errors');

/**
 * @param {unknown} value
 * @param {string} name
 * @param {'boolean' | 'function' | 'number' | 'string'} type
 */
function checkType(value, name, type) {
  if (typeof value !== type) throw invalidArgType(name, `of type ${type}`, value);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function checkObject(value, name) {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw invalidArgType(name, 'of type object', value);
  }
}

/**
 * @param {any} value
 * @param {string} name
 * @param {number} least
 * @param {number} [most]
 */
function checkInteger(value, name, least, most = Number.MAX_SAFE_INTEGER) {
  checkType(value, name, 'number');
  if (!Number.isInteger(value)) throw outOfRange(name, 'an integer', value);
  if (value < least || value > most) throw outOfRange(name, `>= ${least} && <= ${most}`, value);
}

/** @type {(value: unknown, name: string, itemType?: 'boolean' | 'string') => void} */
function checkList(value, name, itemType) {
  if (!Array.isArray(value)) throw invalidArgType(name, 'an instance of Array', value);
  if (itemType) value.forEach((item, at) => checkType(item, `${name}[${at}]`, itemType));
}

/** @type {(value: unknown, name: string, choices: unknown[]) => void} */
function checkOneOf(value, name, choices) {
  if (choices.includes(value)) return;
  const shown = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : String(choice)));
  throw invalidArgValue(name, value, `must be one of: ${shown.join(', ')}`);
}

/**
 * Accepts an AbortSignal, or `undefined` for none.
 * @param {unknown} value
 * @param {string} name
 */
function checkSignal(value, name) {
  if (value === undefined || (typeof value === 'object' && value && 'aborted' in value)) return;
  throw invalidArgType(name, 'an instance of AbortSignal', value);
}

/**
 * The signal of options that may be left out, as may the signal.
 * @type {(options: any) => AbortSignal | undefined}
 */
function signalOf(options) {
  if (options != null) checkObject(options, 'options');
  const signal = options?.signal ?? undefined;
  checkSignal(signal, 'options.signal');
  return signal;
}

/**
 * Members of `owner` that throw when called or constructed.
 * @type {(owner: string, names: string[]) => Record<string, Function>}
 */
const lacking = (owner, names) =>
  Object.assign({}, ...names.map((name) => ({
    [name]: function () {
      throw unsupported(`${owner}.${name}`);
    },
  })));

module.exports = { checkInteger, checkList, checkObject, checkOneOf, checkSignal, checkType, lacking, signalOf };
