'use strict';
// Checks of arguments, each throwing the error that Node would.

const { invalidArgType, outOfRange } = require('internal/errors');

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

/**
 * Accepts an AbortSignal, or `undefined` for none.
 * @param {unknown} value
 * @param {string} name
 */
function checkSignal(value, name) {
  if (value === undefined || (typeof value === 'object' && value && 'aborted' in value)) return;
  throw invalidArgType(name, 'an instance of AbortSignal', value);
}

module.exports = { checkInteger, checkObject, checkSignal, checkType };
