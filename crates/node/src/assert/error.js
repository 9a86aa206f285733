'use strict';

const { invalidArgType } = require('internal/errors');

/** Inspecting the error shows no more than this of a compared string: the message has it all. */
const SHOWN_LINES = 10;
const SHOWN_LENGTH = 512;

/** @param {unknown} value */
function abridged(value) {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', SHOWN_LINES + 1);
  if (lines.length > SHOWN_LINES) return [...lines.slice(0, -1), '...'].join('\n');
  // Node drops that many characters from the start instead of keeping them.
  return value.length > SHOWN_LENGTH ? `${value.slice(SHOWN_LENGTH)}...` : value;
}

class AssertionError extends Error {
  /**
   * @param {{ message?: unknown, actual?: unknown, expected?: unknown, operator?: string,
   *   diff?: string, stackStartFn?: Function, stackStartFunction?: Function,
   *   details?: Record<string, unknown>[] }} options
   */
  constructor(options) {
    if (typeof options !== 'object' || options === null)
      throw invalidArgType('options', 'of type object', options);
    const { message, actual, expected, operator, details, diff = 'simple' } = options;
    const custom = message == null ? undefined : String(message);
    super(
      require('internal/assert/message').describe({ actual, expected, operator, diff }, custom),
    );

    this.generatedMessage = !message;
    // The descriptor inherits nothing, since a test may have put a `get` on `Object.prototype`.
    const hidden = { __proto__: null, writable: true, configurable: true };
    Object.defineProperty(this, 'name', hidden);
    // The stack takes its heading from the name, and is the only place for the code.
    this.name = 'AssertionError [ERR_ASSERTION]';
    Error.captureStackTrace(this, options.stackStartFn ?? options.stackStartFunction ?? new.target);
    void this.stack;
    this.name = 'AssertionError';
    this.code = 'ERR_ASSERTION';
    this.actual = actual;
    this.expected = expected;
    this.operator = operator;
    details?.forEach((detail, at) => {
      for (const key of ['message', 'actual', 'expected', 'operator'])
        Reflect.set(this, `${key} ${at}`, detail[key]);
      Reflect.set(this, `stack trace ${at}`, detail.stack);
    });
    this.diff = diff;
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /**
   * @param {number} _depth
   * @param {object} options
   * @param {Function} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options, inspect) {
    const { actual, expected } = this;
    Reflect.set(this, 'actual', abridged(actual));
    Reflect.set(this, 'expected', abridged(expected));
    try {
      return inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      Reflect.set(this, 'actual', actual);
      Reflect.set(this, 'expected', expected);
    }
  }
}

module.exports = AssertionError;
