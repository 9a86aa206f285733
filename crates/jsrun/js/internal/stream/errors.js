'use strict';

const { coded, invalidArgType } = require('internal/errors');

/** @type {(value: any) => string} */
function describe(value) {
  return invalidArgType('value', '', value).message.replace(/^[^]*? Received /, '');
}

module.exports = {
  describe,
  /** @type {(method: string) => Error} */
  alreadyFinished: (method) =>
    coded(
      Error,
      'ERR_STREAM_ALREADY_FINISHED',
      `Cannot call ${method} after a stream was finished`,
    ),
  /** @type {(method: string) => Error} */
  destroyed: (method) =>
    coded(Error, 'ERR_STREAM_DESTROYED', `Cannot call ${method} after a stream was destroyed`),
  /** @type {(chunk: unknown) => Error} */
  invalidChunk: (chunk) =>
    invalidArgType(
      'chunk',
      'of type string or an instance of Buffer, TypedArray, or DataView',
      chunk,
    ),
  /** @type {(expected: string, from: string, value: unknown) => Error} */
  invalidReturn: (expected, from, value) =>
    coded(
      TypeError,
      'ERR_INVALID_RETURN_VALUE',
      `Expected ${expected} to be returned from the "${from}" function but got ${describe(value)}.`,
    ),
  missingStreams: () =>
    coded(TypeError, 'ERR_MISSING_ARGS', 'The "streams" argument must be specified'),
  multipleCallback: () => coded(Error, 'ERR_MULTIPLE_CALLBACK', 'Callback called multiple times'),
  /** @type {(value: unknown) => Error} */
  notAStream: (value) =>
    invalidArgType('stream', 'an instance of ReadableStream, WritableStream, or Stream', value),
  /** @type {(method: string) => Error} */
  notImplemented: (method) =>
    coded(Error, 'ERR_METHOD_NOT_IMPLEMENTED', `The ${method}() method is not implemented`),
  nullValue: () =>
    coded(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream'),
  prematureClose: () => coded(Error, 'ERR_STREAM_PREMATURE_CLOSE', 'Premature close'),
  pushAfterEnd: () => coded(Error, 'ERR_STREAM_PUSH_AFTER_EOF', 'stream.push() after EOF'),
  unshiftAfterEnd: () =>
    coded(Error, 'ERR_STREAM_UNSHIFT_AFTER_END_EVENT', 'stream.unshift() after end event'),
  /** @type {(encoding: unknown) => Error} */
  unknownEncoding: (encoding) =>
    coded(
      TypeError,
      'ERR_UNKNOWN_ENCODING',
      `Unknown encoding: ${typeof encoding === 'string' ? encoding : require('util').inspect(encoding)}`,
    ),
  writeAfterEnd: () => coded(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end'),

  /**
   * One error that stands for both, either of which may be absent.
   * @param {any} later
   * @param {any} earlier
   */
  combine(later, earlier) {
    if (!later || !earlier || later === earlier) return later || earlier;
    return Object.assign(new AggregateError([earlier, later], earlier.message), {
      code: earlier.code,
    });
  },
};
