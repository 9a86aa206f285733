'use strict';

const { extend, inherit } = require('internal/inherit');
const Duplex = require('internal/stream/duplex');
const { getDefaultHighWaterMark, passOn, transformMembers } = require('internal/stream/native');

/** @typedef {(error?: any, output?: any) => void} Callback */

/**
 * @this {any}
 * @param {any} [options]
 * @returns {any}
 */
function Transform(options) {
  if (!(this instanceof Transform)) return Reflect.construct(Transform, [options]);
  const stream = /** @type {any} */ (this);
  const mark = options?.highWaterMark ?? options?.readableHighWaterMark;
  if ((mark ?? getDefaultHighWaterMark(false)) === 0) {
    // Whoever wants no output buffered wants no input buffered either.
    const writableHighWaterMark = options?.writableHighWaterMark || 0;
    options = { ...options, highWaterMark: null, readableHighWaterMark: 0, writableHighWaterMark };
  }
  Duplex.call(stream, options);
  stream._readableState.sync = false;
  if (typeof options?.transform === 'function') stream._transform = options.transform;
  if (typeof options?.flush === 'function') stream._flush = options.flush;
  stream.on('prefinish', flushAfterCustomFinal);
}

/**
 * Ends the output with whatever `_flush` adds to it.
 * @this {any}
 * @param {Callback} [done]
 */
function _final(done = (error) => error && this.destroy(error)) {
  /** @type {Callback} */
  const conclude = (error, output) => {
    if (error) return done(error);
    if (output != null) this.push(output);
    this.push(null);
    done();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(conclude);
  else conclude();
}

/** @this {any} */
function flushAfterCustomFinal() {
  if (this._final !== _final) _final.call(this);
}

inherit(Transform, Duplex, { _final });
extend(Transform.prototype, transformMembers);

/**
 * @this {any}
 * @param {any} [options]
 * @returns {any}
 */
function PassThrough(options) {
  if (!(this instanceof PassThrough)) return Reflect.construct(PassThrough, [options]);
  Transform.call(this, options);
}

inherit(PassThrough, Transform, { _transform: passOn });

module.exports = /** @type {{ PassThrough: any, Transform: any }} */ ({ PassThrough, Transform });
