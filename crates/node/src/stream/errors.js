'use strict';
// The errors of what joins streams together.

const { coded, invalidArgType } = require('internal/errors');

/** @type {(value: any) => string} */
function describe(value) {
  return invalidArgType('value', '', value).message.replace(/^[^]*? Received /, '');
}

module.exports = {
  describe,
  /** @type {(expected: string, from: string, value: unknown) => Error} */
  invalidReturn: (expected, from, value) =>
    coded(
      TypeError,
      'ERR_INVALID_RETURN_VALUE',
      `Expected ${expected} to be returned from the "${from}" function but got ${describe(value)}.`,
    ),
  missingStreams: () => require('internal/web').missingArguments('streams'),
  /** @type {(value: unknown) => Error} */
  notAStream: (value) =>
    invalidArgType('stream', 'an instance of ReadableStream, WritableStream, or Stream', value),
  prematureClose: () => coded(Error, 'ERR_STREAM_PREMATURE_CLOSE', 'Premature close'),
  unableToPipe: () =>
    coded(Error, 'ERR_STREAM_UNABLE_TO_PIPE', 'Cannot pipe to a closed or destroyed stream'),
};
