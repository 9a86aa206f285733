'use strict';

const { defineLazy, extend } = require('internal/inherit');
const { Stream } = require('internal/stream/base');
const { getDefaultHighWaterMark, setDefaultHighWaterMark, watchEnd } = require('internal/stream/native');
const { checkType } = require('internal/validate');

/** @param {any[]} stages The stages, and then the callback. */
function pipeline(...stages) {
  const callback = stages.pop();
  checkType(callback, 'streams[stream.length - 1]', 'function');
  return require('internal/stream/pipeline')(stages, callback);
}

/** @param {any[]} args */
function finished(...args) {
  const callback = args.at(-1);
  const ended = typeof callback === 'function' && watchEnd('finished');
  if (ended) {
    args[args.length - 1] = function (/** @type {unknown[]} */ ...outcome) {
      ended();
      return callback.apply(this, outcome);
    };
  }
  const stop = Reflect.apply(require('internal/stream/finished'), undefined, args);
  return ended ? () => (ended(), stop()) : stop;
}

for (const method of [pipeline, finished]) {
  Object.defineProperty(method, Symbol.for('nodejs.util.promisify.custom'), {
    enumerable: true,
    get: () => Reflect.get(require('stream/promises'), method.name),
  });
}

extend(Stream, { Stream, finished, getDefaultHighWaterMark, pipeline, setDefaultHighWaterMark });

/**
 * Each of these is loaded when first asked for.
 * @type {Record<string, () => unknown>}
 */
const LAZY = {
  Readable: () => require('internal/stream/readable'),
  Writable: () => require('internal/stream/writable'),
  Duplex: () => require('internal/stream/duplex'),
  Transform: () => require('internal/stream/transform').Transform,
  PassThrough: () => require('internal/stream/transform').PassThrough,
  addAbortSignal: () => require('internal/stream/abort').addAbortSignal,
  compose: () => require('internal/stream/compose').compose,
  destroy: () => require('internal/stream/abort').destroyStream,
  duplexPair: () => require('internal/stream/pair'),
  isDestroyed: () => require('internal/stream/status').isDestroyed,
  isDisturbed: () => require('internal/stream/status').isDisturbed,
  isErrored: () => require('internal/stream/status').isErrored,
  isReadable: () => require('internal/stream/status').isReadable,
  isWritable: () => require('internal/stream/status').isWritable,
  promises: () => require('stream/promises'),
};

for (const [name, load] of Object.entries(LAZY)) defineLazy(Stream, name, load);

module.exports = /** @type {any} */ (Stream);
