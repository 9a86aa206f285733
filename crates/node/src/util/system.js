'use strict';
// The names of the system's errors and signals.

const { invalidArgValue, outOfRange } = require('internal/errors');
const { systemErrors } = require('internal/util/binding');
const { checkType } = require('internal/validate');

const getSystemErrorMap = () => new Map(systemErrors());

const known = getSystemErrorMap();

/** @param {number} errno */
function nameAndMessage(errno) {
  checkType(errno, 'err', 'number');
  if (errno >= 0 || !Number.isSafeInteger(errno))
    throw outOfRange('err', 'a negative integer', errno);
  return known.get(errno) ?? Array(2).fill(`Unknown system error ${errno}`);
}

/** @param {string} signal */
function convertProcessSignalToExitCode(signal) {
  const { signals } = require('os').constants;
  if (typeof signal === 'string' && Object.hasOwn(signals, signal))
    return 128 + Reflect.get(signals, signal);
  const names = Object.keys(signals).map((name) => `'${name}'`);
  throw invalidArgValue('signalCode', signal, `must be one of: ${names.join(', ')}`);
}

module.exports = {
  convertProcessSignalToExitCode,
  getSystemErrorMap,
  getSystemErrorMessage: (/** @type {number} */ errno) => nameAndMessage(errno)[1],
  getSystemErrorName: (/** @type {number} */ errno) => nameAndMessage(errno)[0],
};
