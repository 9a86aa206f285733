'use strict';
// What the reading and the writing side of a stream have in common.

const { Buffer } = require('buffer');
const { invalidArgValue } = require('internal/errors');
const errors = require('internal/stream/errors');
const { checkInteger } = require('internal/validate');

const defaultMarks = { bytes: 64 * 1024, objects: 16 };

/** @type {(objectMode: unknown) => number} */
const getDefaultHighWaterMark = (objectMode) => defaultMarks[objectMode ? 'objects' : 'bytes'];

/** @type {(objectMode: unknown, value: number) => void} */
function setDefaultHighWaterMark(objectMode, value) {
  checkInteger(value, 'value', 0);
  defaultMarks[objectMode ? 'objects' : 'bytes'] = value;
}

/**
 * @param {any} options
 * @param {boolean} objectMode
 * @param {string | false} duplexKey The option for one side of a duplex stream.
 * @returns {number}
 */
function highWaterMarkOf(options, objectMode, duplexKey) {
  const key = duplexKey && options?.highWaterMark == null ? duplexKey : 'highWaterMark';
  const mark = options?.[key];
  if (mark == null) return getDefaultHighWaterMark(objectMode);
  if (!Number.isInteger(mark) || mark < 0) throw invalidArgValue(`options.${key}`, mark);
  return mark;
}

/** @type {(encoding: any) => string} */
function knownEncoding(encoding) {
  if (encoding === 'utf8' || Buffer.isEncoding(encoding)) return encoding;
  throw errors.unknownEncoding(encoding);
}

/** @type {(view: ArrayBufferView) => Buffer} */
const viewAsBuffer = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

/**
 * Shows the lifecycle's fields on a side, where packages look for them.
 * @param {Function} Side
 */
function exposeLifecycle(Side) {
  const fields =
    'autoDestroy closeEmitted closed constructed destroyed emitClose errorEmitted errored';
  for (const field of fields.split(' ')) {
    Object.defineProperty(Side.prototype, field, {
      configurable: true,
      get() {
        return this.life?.[field];
      },
      set(value) {
        this.life[field] = value;
      },
    });
  }
}

module.exports = {
  exposeLifecycle,
  getDefaultHighWaterMark,
  highWaterMarkOf,
  knownEncoding,
  setDefaultHighWaterMark,
  viewAsBuffer,
};
