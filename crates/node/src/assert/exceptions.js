'use strict';
// `assert.throws`, `assert.rejects` and their opposites.

const { strictEqual } = require('internal/assert/binding');
const AssertionError = require('internal/assert/error');
const { ambiguous, generated, isError, noMatch } = require('internal/assert/failure');
const { invalidArgType, invalidArgValue } = require('internal/errors');
const { inspect } = require('internal/inspect/native');
const { isPromise, isRegExp } = require('util/types');

/**
 * @typedef {import('internal/assert/failure').Facts} Facts
 * @typedef {{ thrown: any } | undefined} Outcome
 */

/**
 * @param {unknown} action
 * @returns {Outcome}
 */
function thrownBy(action) {
  if (typeof action !== 'function') throw invalidArgType('fn', 'of type function', action);
  try {
    action();
    return undefined;
  } catch (thrown) {
    return { thrown };
  }
}

/** @param {any} value */
const isPromiseLike = (value) =>
  isPromise(value) ||
  (typeof value === 'object' &&
    typeof value?.then === 'function' &&
    typeof value.catch === 'function');

/**
 * @param {unknown} action
 * @returns {Promise<Outcome>}
 */
async function rejectionOf(action) {
  const promise = typeof action === 'function' ? action() : action;
  if (!isPromiseLike(promise)) {
    if (typeof action === 'function') {
      throw require('internal/stream/errors').invalidReturn('instance of Promise', 'promiseFn', promise);
    }
    throw invalidArgType('promiseFn', 'of type function or an instance of Promise', promise);
  }
  try {
    await promise;
    return undefined;
  } catch (thrown) {
    return { thrown };
  }
}

/** @type {(facts: Facts) => string} */
const noun = ({ operator }) => (/reject/i.test(operator) ? 'rejection' : 'exception');

/** @type {(message: unknown) => string} */
const ending = (message) => (message ? `: ${message}` : '.');

/** @type {(pattern: RegExp, text: string) => boolean} */
const matches = (pattern, text) => RegExp.prototype.exec.call(pattern, text) !== null;

/** @type {(value: unknown, type: Function) => boolean} */
const isInstance = (value, type) => type.prototype !== undefined && value instanceof type;

/** @type {(type: Function) => boolean} */
const isErrorClass = (type) => type === Error || Object.prototype.isPrototypeOf.call(Error, type);

/**
 * @param {Facts} origin
 * @param {Outcome} outcome
 * @param {any[]} expectation What should be thrown, then the message. Either may be left out.
 */
function expectThrown(origin, outcome, expectation) {
  let [expected, message] = expectation;
  const isMessage = typeof expected === 'string' && expectation.length === 1;
  if (isMessage) {
    [expected, message] = [undefined, expected];
    const isObject = typeof outcome?.thrown === 'object' && outcome.thrown !== null;
    if ((isObject ? outcome.thrown.message : outcome?.thrown) === message) {
      throw ambiguous(
        'error/message',
        `The error ${isObject ? 'message ' : ''}"${message}" is identical to the message.`,
      );
    }
  } else if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw invalidArgType(
      'error',
      'of type function or an instance of Error, RegExp, or Object',
      expected,
    );
  }

  if (!outcome) {
    const named = expected?.name ? ` (${expected.name})` : '';
    throw new AssertionError({
      ...origin,
      expected,
      message: `Missing expected ${noun(origin)}${named}${ending(message)}`,
    });
  }
  if (!expected) return;

  const facts = { ...origin, actual: outcome.thrown, expected };
  if (
    typeof expected === 'object' &&
    !isRegExp(expected) &&
    (typeof facts.actual !== 'object' || facts.actual === null)
  ) {
    throw Object.assign(new AssertionError({ ...facts, message, operator: 'deepStrictEqual' }), {
      operator: origin.operator,
    });
  }
  if (typeof expected === 'function' || isRegExp(expected)) {
    const verdict = judge(facts.actual, expected);
    if (verdict !== true) throw refusal(facts, message, wrongKind(facts, verdict));
  } else {
    const difference = wrongProperties(facts);
    if (difference !== undefined) throw refusal(facts, message, difference);
  }
}

/** @type {(facts: Facts, message: unknown, complaint: string) => Error} */
const refusal = (facts, message, complaint) =>
  message ? new AssertionError({ ...facts, message }) : generated(facts, complaint);

/**
 * What a pattern, a class or a validator says of a thrown value. Only `true` accepts it.
 * @type {(thrown: unknown, kind: any) => unknown}
 */
function judge(thrown, kind) {
  if (isRegExp(kind)) return matches(kind, String(thrown));
  return isInstance(thrown, kind) || (!isErrorClass(kind) && kind.call({}, thrown));
}

/** @type {(facts: Facts, verdict: unknown) => string} */
function wrongKind(facts, verdict) {
  const { actual, expected } = facts;
  if (isRegExp(expected)) return noMatch(String(actual), expected);
  if (isErrorClass(expected)) return wrongClass(facts);
  const validator = `${expected.name ? `"${expected.name}" ` : ''}validation function`;
  const caught = isError(actual) ? `\n\nCaught error:\n\n${actual}` : '';
  return `The ${validator} is expected to return "true". Received ${inspect(verdict)}${caught}`;
}

/** @param {Facts} facts */
function wrongClass({ actual, expected }) {
  const start = `The error is expected to be an instance of "${expected.name}". Received`;
  if (!isError(actual)) return `${start} "${inspect(actual, { depth: -1 })}"`;
  const name = actual.constructor?.name || actual.name;
  const received =
    name === expected.name
      ? 'an error with identical name but a different prototype.'
      : `"${name}"`;
  return `${start} ${received}${actual.message ? `\n\nError message:\n\n${actual.message}` : ''}`;
}

/** Names the two sides of the difference between a thrown object and its pattern. */
class Comparison {}

/** @param {Facts} facts */
function wrongProperties({ actual, expected, diff }) {
  const keys = [
    ...Object.keys(expected),
    ...(expected instanceof Error ? ['name', 'message'] : []),
  ];
  if (keys.length === 0) throw invalidArgValue('error', expected, 'may not be an empty object');
  const fitsPattern = (/** @type {string} */ key) =>
    typeof actual[key] === 'string' &&
    isRegExp(expected[key]) &&
    matches(expected[key], actual[key]);
  const isEqual = (/** @type {string} */ key) => key in actual && strictEqual(actual[key], expected[key]);
  if (keys.every((key) => fitsPattern(key) || isEqual(key))) return undefined;

  const [found, wanted] = [new Comparison(), new Comparison()];
  for (const key of keys) {
    if (key in actual) Reflect.set(found, key, actual[key]);
    Reflect.set(wanted, key, fitsPattern(key) ? actual[key] : expected[key]);
  }
  return require('internal/assert/message').describe({
    actual: found,
    expected: wanted,
    operator: 'deepStrictEqual',
    diff,
  });
}

/**
 * Fails if the kind of error named was thrown, and passes any other on.
 * @param {Facts} origin
 * @param {Outcome} outcome
 * @param {any[]} expectation
 */
function expectNone(origin, outcome, expectation) {
  if (!outcome) return;
  const [expected, message] =
    typeof expectation[0] === 'string' ? [undefined, expectation[0]] : expectation;
  const actual = outcome.thrown;
  if (expected && typeof expected !== 'function' && !isRegExp(expected)) {
    throw invalidArgType('expected', 'of type function or an instance of RegExp', expected);
  }
  if (expected && judge(actual, expected) !== true) throw actual;
  const text = `Got unwanted ${noun(origin)}${ending(message)}\nActual message: "${actual?.message}"`;
  throw new AssertionError({ ...origin, actual, expected, message: text });
}

module.exports = { expectNone, expectThrown, rejectionOf, thrownBy };
