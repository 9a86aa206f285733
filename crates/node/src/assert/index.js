'use strict';
// node:assert. A passing assertion runs little beyond this file: messages load on first failure.

const {
  callerLine,
  looseEqual,
  partialEqual,
  strictEqual,
  structuralEqual,
} = require('internal/assert/binding');
const { coded, invalidArgType, invalidArgValue } = require('internal/errors');
const AssertionError = require('internal/assert/error');

/** @typedef {{ diff?: string, skipPrototype?: boolean }} Settings */

const SETTINGS = Symbol('settings');

/** @type {(receiver: any) => Settings | undefined} */
const settingsOf = (receiver) => receiver?.[SETTINGS];

const failures = () => require('internal/assert/failure');
const exceptions = () => require('internal/assert/exceptions');

/**
 * What a failure needs to know of the assertion that was called.
 * @param {unknown} receiver
 * @param {Function} assertion
 * @param {string} [operator]
 */
const origin = (receiver, assertion, operator = assertion.name) => ({
  operator,
  stackStartFn: assertion,
  diff: settingsOf(receiver)?.diff,
});

/**
 * An assertion on an actual and an expected value.
 * @param {string} name
 * @param {(actual: any, expected: any, receiver: unknown) => boolean} holds
 * @param {string} [operator]
 */
function comparison(name, holds, operator) {
  /**
   * @this {unknown}
   * @param {unknown[]} args The two values, then the message.
   */
  function assertion(...args) {
    if (args.length < 2) throw require('internal/web').missingArguments('actual', 'expected');
    if (holds(args[0], args[1], this)) return;
    const [actual, expected, ...message] = args;
    throw failures().failure({ actual, expected, ...origin(this, assertion, operator) }, message);
  }
  return Object.defineProperties(assertion, { name: { value: name }, length: { value: 2 } });
}

/** @type {(a: unknown, b: unknown) => boolean} */
// eslint-disable-next-line eqeqeq
const similar = (a, b) => a == b || Object.is(a, b);

/** @type {(a: unknown, b: unknown, receiver: unknown) => boolean} */
const deeplyStrict = (a, b, receiver) =>
  (settingsOf(receiver)?.skipPrototype ? structuralEqual : strictEqual)(a, b);

/** Each of `assert`, `assert.strict` and `Assert.prototype.ok` carries different properties. */
function truthiness() {
  /**
   * @this {unknown}
   * @param {unknown[]} args The value, then the message.
   */
  return function ok(...args) {
    if (!args[0])
      throw failures().falsy(
        { actual: args[0], expected: true, ...origin(this, ok, '==') },
        args,
        callerLine(),
      );
  };
}

/**
 * @param {string} name
 * @param {boolean} wanted Whether the string should match.
 */
function matching(name, wanted) {
  /**
   * @this {unknown}
   * @param {unknown} actual
   * @param {RegExp} expected
   * @param {unknown[]} message
   */
  function assertion(actual, expected, ...message) {
    if (!require('util/types').isRegExp(expected))
      throw invalidArgType('regexp', 'an instance of RegExp', expected);
    if (
      typeof actual === 'string' &&
      (RegExp.prototype.exec.call(expected, actual) !== null) === wanted
    )
      return;
    throw failures().mismatch({ actual, expected, ...origin(this, assertion) }, message);
  }
  return Object.defineProperty(assertion, 'name', { value: name });
}

const methods = {
  /** @param {unknown} [message] */
  fail(message) {
    throw failures().outright(origin(this, methods.fail), message);
  },
  ok: truthiness(),
  equal: comparison('equal', similar, '=='),
  notEqual: comparison('notEqual', (a, b) => !similar(a, b), '!='),
  deepEqual: comparison('deepEqual', looseEqual),
  notDeepEqual: comparison('notDeepEqual', (a, b) => !looseEqual(a, b)),
  deepStrictEqual: comparison('deepStrictEqual', deeplyStrict),
  notDeepStrictEqual: comparison(
    'notDeepStrictEqual',
    (a, b, receiver) => !deeplyStrict(a, b, receiver),
  ),
  strictEqual: comparison('strictEqual', Object.is),
  notStrictEqual: comparison('notStrictEqual', (a, b) => !Object.is(a, b)),
  partialDeepStrictEqual: comparison('partialDeepStrictEqual', partialEqual),
  match: matching('match', true),
  doesNotMatch: matching('doesNotMatch', false),
  /** @type {(action: unknown, ...expectation: unknown[]) => void} */
  throws(action, ...expectation) {
    exceptions().expectThrown(
      origin(this, methods.throws),
      exceptions().thrownBy(action),
      expectation,
    );
  },
  /** @type {(action: unknown, ...expectation: unknown[]) => Promise<void>} */
  async rejects(action, ...expectation) {
    exceptions().expectThrown(
      origin(this, methods.rejects),
      await exceptions().rejectionOf(action),
      expectation,
    );
  },
  /** @type {(action: unknown, ...expectation: unknown[]) => void} */
  doesNotThrow(action, ...expectation) {
    exceptions().expectNone(
      origin(this, methods.doesNotThrow),
      exceptions().thrownBy(action),
      expectation,
    );
  },
  /** @type {(action: unknown, ...expectation: unknown[]) => Promise<void>} */
  async doesNotReject(action, ...expectation) {
    exceptions().expectNone(
      origin(this, methods.doesNotReject),
      await exceptions().rejectionOf(action),
      expectation,
    );
  },
  /** @param {unknown} value */
  ifError(value) {
    if (value === undefined || value === null) return;
    throw failures().unwanted({ actual: value, expected: null, ...origin(this, methods.ifError) });
  },
};

const strictForms = {
  equal: methods.strictEqual,
  notEqual: methods.notStrictEqual,
  deepEqual: methods.deepStrictEqual,
  notDeepEqual: methods.notDeepStrictEqual,
};

/**
 * @this {any}
 * @param {Settings & { strict?: boolean }} [options]
 */
function Assert(options = {}) {
  const { diff, skipPrototype, strict = true } = options;
  if (!new.target)
    throw coded(
      TypeError,
      'ERR_CONSTRUCT_CALL_REQUIRED',
      'Class constructor Assert cannot be invoked without `new`',
    );
  if (diff !== undefined && diff !== 'simple' && diff !== 'full') {
    throw invalidArgValue('options.diff', diff, "must be one of: 'simple', 'full'");
  }
  Object.defineProperty(this, SETTINGS, { value: { diff, skipPrototype } });
  Object.assign(this, { AssertionError }, strict ? strictForms : undefined);
}
Object.assign(Assert.prototype, methods);

const assert = truthiness();
const strict = truthiness();
const shared = { AssertionError, ...methods, ok: assert, strict, Assert };
Object.assign(strict, shared, strictForms);

module.exports = Object.assign(assert, shared);
