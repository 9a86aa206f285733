'use strict';
// What all the classes of `zlib` inherit.

const { Buffer } = require('buffer');
const process = require('process');
const { unsupported } = require('internal/errors');
const { inherit } = require('internal/inherit');
const { Transform } = require('internal/stream/transform');
const { ranged } = require('internal/zlib/formats');
const native = require('internal/zlib/native');
const { Passage } = require('internal/zlib/passage');

/** @typedef {(error?: any) => void} Callback */

const PLAN = Symbol('plan');
/** Takes the next step, once the reader has made room for its output. */
const RESUME = Symbol('resume');
const ON_POOL = Symbol('on the pool');
/** On an empty chunk, which keeps a flush in its place among the writes: `{ kind, level }`. */
const FLUSH = Symbol('flush');
const NOTHING = Buffer.alloc(0);

/**
 * @this {any}
 * @param {import('internal/zlib/formats').Plan} plan
 * @param {any} options
 */
function ZlibStream(plan, options) {
  const stream = /** @type {any} */ (this);
  const bytesOnly = { encoding: null, objectMode: false, writableObjectMode: false, decodeStrings: true };
  Transform.call(stream, { ...options, ...bytesOnly });
  stream.bytesWritten = 0;
  stream._handle = plan.open();
  stream[PLAN] = plan;
  stream[RESUME] = null;
  stream[ON_POOL] = false;
}

/** @type {(stream: any, input: Buffer, flush: number, done: Callback) => void} */
function convert(stream, input, flush, done) {
  const passage = new Passage(stream[PLAN], input, flush, stream[PLAN].chunkSize);
  const next = () => {
    if (stream.destroyed) return done();
    stream[ON_POOL] = true;
    passage.step(stream._handle, onStep);
  };
  /** @param {import('internal/zlib/passage').Result} result */
  const onStep = (result) => {
    stream[ON_POOL] = false;
    if (stream.destroyed) return done();
    const { left } = passage;
    const { error, output } = passage.settle(result);
    stream.bytesWritten += left - passage.left;
    const hasRoom = !output?.length || stream.push(output);
    if (error) return stream.destroy(error);
    if (!passage.isOver) return hasRoom ? next() : void (stream[RESUME] = next);
    // What follows the compressed data is none of ours.
    if (passage.left > 0) stream.push(null);
    done();
  };
  next();
}

/** @type {(stream: any, request: { kind: number, level?: number }, callback?: Callback) => void} */
function queueFlush(stream, request, callback) {
  if (!stream.writableEnded) stream.write(Object.assign(Buffer.alloc(0), { [FLUSH]: request }), callback);
  else if (callback && stream.writableFinished) process.nextTick(callback);
  else if (callback) stream.once('end', callback);
}

inherit(ZlibStream, Transform, {
  /** @type {(chunk: any, encoding: string, done: Callback) => void} */
  _transform(chunk, _encoding, done) {
    const { flush, finishFlush } = this[PLAN];
    const { kind: asked = flush, level } = chunk[FLUSH] ?? {};
    const isLast = this.writableEnded && this.writableLength === chunk.length;
    const kind = isLast ? finishFlush : asked;
    if (level === undefined) return convert(this, chunk, kind, done);
    convert(this, chunk, kind, () => {
      if (!this.destroyed) native.setLevel(this._handle, level);
      done();
    });
  },

  /**
   * As in Node, 'finish' does not wait for the last of the output.
   * @param {Callback} done
   */
  _final(done) {
    done();
  },

  /** @param {Callback} done */
  _flush(done) {
    convert(this, NOTHING, this[PLAN].finishFlush, done);
  },

  _read() {
    const resume = this[RESUME];
    this[RESUME] = null;
    if (resume) resume();
    else Transform.prototype._read.call(this);
  },

  /** @type {(error: any, done: Callback) => void} */
  _destroy(error, done) {
    native.close(this._handle);
    this._handle = null;
    done(error);
  },

  /** @type {(kind?: any, callback?: Callback) => void} */
  flush(kind, callback) {
    if (typeof kind === 'function') [kind, callback] = [undefined, kind];
    const { full, last } = this[PLAN].flushes;
    queueFlush(this, { kind: ranged(kind, 'kind', 0, last, full) }, callback);
  },

  /** @type {(level: number, strategy: number, callback?: Callback) => void} */
  params(level, strategy, callback) {
    const request = { kind: this[PLAN].flushes.sync, level: ranged(level, 'level', -1, 9, -1) };
    if (ranged(strategy, 'strategy', 0, 4, 0) !== 0) throw unsupported('a change of strategy in zlib.params');
    queueFlush(this, request, callback);
  },

  reset() {
    if (this._handle === null) throw new Error('zlib binding closed');
    if (this[ON_POOL]) throw new Error('Cannot reset zlib stream while a write is in progress');
    native.close(this._handle);
    this._handle = this[PLAN].open();
  },

  /** @param {Callback} [callback] */
  close(callback) {
    if (callback) require('stream').finished(this, callback);
    this.destroy();
  },

  get _closed() {
    return this._handle === null;
  },
});

module.exports = { ZlibStream };
