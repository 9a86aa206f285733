'use strict';

const process = require('process');
const { inherit } = require('internal/inherit');
const Duplex = require('internal/stream/duplex');
const errors = require('internal/stream/errors');
const { highWaterMarkOf } = require('internal/stream/side');

/** @typedef {(error?: any, output?: any) => void} Callback */

/** The callback of a write that waits for room on the reading side. */
const HELD = Symbol('held');
/** The latest `relay`, which a stream that keeps up can use for every chunk. */
const RELAY = Symbol('relay');

/**
 * @this {any}
 * @param {any} [options]
 * @returns {any}
 */
function Transform(options) {
  if (!(this instanceof Transform)) return Reflect.construct(Transform, [options]);
  const stream = /** @type {any} */ (this);
  if (highWaterMarkOf(options, false, 'readableHighWaterMark') === 0) {
    // Whoever wants no output buffered wants no input buffered either.
    const writableHighWaterMark = options?.writableHighWaterMark || 0;
    options = { ...options, highWaterMark: null, readableHighWaterMark: 0, writableHighWaterMark };
  }
  Duplex.call(stream, options);
  stream._readableState.sync = false;
  stream[HELD] = stream[RELAY] = null;
  if (typeof options?.transform === 'function') stream._transform = options.transform;
  if (typeof options?.flush === 'function') stream._flush = options.flush;
  stream.on('prefinish', flushAfterCustomFinal);
}

/**
 * Ends the output, after `_flush` has had its say.
 * @this {any}
 * @param {Callback} [done]
 */
function endOutput(done) {
  /** @type {Callback} */
  const afterFlush = (error, output) => {
    if (error) return void (done ? done(error) : this.destroy(error));
    if (output != null) this.push(output);
    this.push(null);
    done?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(afterFlush);
  else afterFlush();
}

/** @this {any} */
function flushAfterCustomFinal() {
  if (this._final !== endOutput) endOutput.call(this);
}

/**
 * Makes the callback of `_transform`.
 * @param {any} stream
 * @param {Callback} done That of the write.
 * @param {number} before How much output was buffered as the write began.
 */
function relay(stream, done, before) {
  /** @type {Callback} */
  const callback = (error, result) => {
    if (error) return done(error);
    if (result != null) stream.push(result);
    const output = stream._readableState;
    const { length } = output;
    if (output.ended) process.nextTick(done);
    else if (length === before || length < output.highWaterMark || stream._writableState.ended)
      done();
    else stream[HELD] = done;
  };
  return { done, before, callback };
}

inherit(Transform, Duplex, {
  _final: endOutput,

  _transform() {
    throw errors.notImplemented('_transform');
  },

  /** @type {(chunk: any, encoding: string, done: Callback) => void} */
  _write(chunk, encoding, done) {
    const before = this._readableState.length;
    let latest = this[RELAY];
    if (!latest || latest.done !== done || latest.before !== before)
      latest = this[RELAY] = relay(this, done, before);
    this._transform(chunk, encoding, latest.callback);
  },

  _read() {
    const done = this[HELD];
    this[HELD] = null;
    done?.();
  },
});

/**
 * @this {any}
 * @param {any} [options]
 * @returns {any}
 */
function PassThrough(options) {
  if (!(this instanceof PassThrough)) return Reflect.construct(PassThrough, [options]);
  Transform.call(this, options);
}

inherit(PassThrough, Transform, {
  /** @type {(chunk: any, encoding: string, done: Callback) => void} */
  _transform(chunk, _encoding, done) {
    done(null, chunk);
  },
});

module.exports = /** @type {{ PassThrough: any, Transform: any }} */ ({ PassThrough, Transform });
