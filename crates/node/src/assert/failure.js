'use strict';
// The error that each kind of failed assertion throws.

const AssertionError = require('internal/assert/error');
const { coded, invalidArgType } = require('internal/errors');
const { format, inspect } = require('internal/inspect/native');
const { isNativeError } = require('util/types');

/**
 * @typedef {{ actual?: any, expected?: any, operator: string, stackStartFn: Function,
 *   diff?: string }} Facts
 */

/** @type {(value: unknown) => value is Error} */
const isError = (value) => isNativeError(value) || value instanceof Error;

/** @type {(name: string, problem: string) => Error} */
const ambiguous = (name, problem) =>
  coded(TypeError, 'ERR_AMBIGUOUS_ARGUMENT', `The "${name}" argument is ambiguous. ${problem}`);

/**
 * An error whose message is ours, although the constructor does not compose it.
 * @param {Facts} facts
 * @param {string} message
 */
function generated(facts, message) {
  return Object.assign(new AssertionError({ ...facts, message }), { generatedMessage: true });
}

/**
 * What the script's message comes to: an error to throw, a text, or nothing.
 * @param {Facts} facts
 * @param {unknown[]} given A format and its values, an error, or a function of the two values.
 * @returns {Error | string | undefined}
 */
function resolve({ actual, expected }, given) {
  const [message] = given;
  if (typeof message === 'string') return format(...given);
  if (message === undefined && given.length <= 1) return undefined;
  if (!isError(message) && typeof message !== 'function') {
    throw invalidArgType('message', 'one of type string or function', message);
  }
  if (given.length > 1) {
    const form = isError(message)
      ? `was passed as error object "${message}"`
      : `with function "${message.name || 'anonymous'}"`;
    throw ambiguous(
      'message',
      `The error message ${form} has trailing arguments that would be ignored.`,
    );
  }
  if (isError(message)) return message;
  try {
    const text = message(actual, expected);
    return typeof text === 'string' ? text : undefined;
  } catch {
    // The failed assertion matters more than its broken message.
    return undefined;
  }
}

/**
 * @param {Facts} facts
 * @param {unknown[]} given
 * @param {() => string} [usual] The message if the script gives none.
 */
function failure(facts, given, usual) {
  const message = resolve(facts, given);
  if (isError(message)) return message;
  return message === undefined && usual
    ? generated(facts, usual())
    : new AssertionError({ ...facts, message });
}

/**
 * From `assert.fail`.
 * @param {Facts} facts
 * @param {unknown} message
 */
function outright(facts, message) {
  if (isError(message)) return message;
  return message === undefined
    ? generated(facts, 'Failed')
    : new AssertionError({ ...facts, message });
}

/**
 * The call that spans the two halves of a line, as far as it is on that line.
 * @param {[string, string]} halves
 */
function quoteCall([before, after]) {
  const callee =
    /[\p{ID_Start}$_](?:[\p{ID_Continue}$.]|\?\.|\[[^[\]]*\])*$/u.exec(before.slice(-200))?.[0] ??
    '';
  let depth = 0;
  let end = after.length;
  for (const { 0: token, index } of after.matchAll(/(["'`])(?:\\.|(?!\1)[^\\])*\1|[()]/g)) {
    if (token === '(') depth++;
    if (token === ')' && --depth === 0) {
      end = index + 1;
      break;
    }
  }
  const escape = (/** @type {string} */ control) => JSON.stringify(control).slice(1, -1);
  return (callee + after.slice(0, end)).trimEnd().replace(/[^\P{Cc}\t]/gu, escape);
}

/**
 * From `assert.ok`.
 * @param {Facts} facts
 * @param {unknown[]} args
 * @param {[string, string]} [line]
 */
function falsy(facts, args, line) {
  if (args.length === 0) return generated(facts, 'No value argument passed to `assert.ok()`');
  const usual =
    line && (() => `The expression evaluated to a falsy value:\n\n  ${quoteCall(line)}\n`);
  return failure(facts, args[1] === null ? [] : args.slice(1), usual);
}

/** @type {(text: string, pattern: RegExp) => string} */
const noMatch = (text, pattern) =>
  `The input did not match the regular expression ${inspect(pattern)}. Input:\n\n${inspect(text)}\n`;

/**
 * From `assert.match` and `assert.doesNotMatch`.
 * @param {Facts} facts
 * @param {unknown[]} given
 */
function mismatch(facts, given) {
  const { actual, expected, operator } = facts;
  return failure(facts, given, () => {
    if (typeof actual !== 'string') {
      return `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`;
    }
    if (operator === 'match') return noMatch(actual, expected);
    return `The input was expected to not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(actual)}\n`;
  });
}

/**
 * From `assert.ifError`. Its stack goes on to where the unwanted error was made.
 * @param {Facts} facts
 */
function unwanted(facts) {
  const { actual } = facts;
  const hasMessage = typeof actual === 'object' && typeof actual.message === 'string';
  const summary = hasMessage ? actual.message || (actual.constructor?.name ?? '') : inspect(actual);
  const error = new AssertionError({
    ...facts,
    message: `ifError got unwanted exception: ${summary}`,
  });

  const start = typeof actual.stack === 'string' ? actual.stack.indexOf('\n    at') : -1;
  if (start >= 0) {
    const theirs = actual.stack.slice(start + 1).split('\n');
    const ours = String(error.stack).split('\n');
    const shared = ours.findIndex((line) => theirs.includes(line));
    error.stack = [...(shared < 0 ? ours : ours.slice(0, shared)), ...theirs].join('\n');
  }
  return error;
}

module.exports = {
  ambiguous,
  failure,
  falsy,
  generated,
  isError,
  mismatch,
  noMatch,
  outright,
  unwanted,
};
