'use strict';
// `Duplex.from`: whatever can produce or consume chunks, as one duplex stream.

const process = require('process');
const { abortError, invalidArgType } = require('internal/errors');
const { destroyStream } = require('internal/stream/abort');
const Duplex = require('internal/stream/duplex');
const errors = require('internal/stream/errors');
const finished = require('internal/stream/finished');
const from = require('internal/stream/from');
const status = require('internal/stream/status');
const { Condition } = require('internal/stream/waiting');

const { READING, WRITING } = status;

/** @typedef {(error?: any) => void} Callback */

/** A duplex stream that writes to one stream and reads from another. Either may be absent. */
class Bridge extends Duplex {
  #sink;
  #source;
  #stop;
  #last;
  /**
   * The callback of a write that waits for the sink to drain.
   * @type {Callback | null}
   */
  #held = null;

  /**
   * @param {any} sink
   * @param {any} source
   * @param {(error: any, done: Callback) => void} stop Destroys what lies behind the bridge.
   * @param {any} [last] The stream that must finish before this one does.
   */
  constructor(sink, source, stop, last = sink) {
    super({
      writable: Boolean(sink),
      readable: Boolean(source),
      writableObjectMode: sink?.writableObjectMode,
      readableObjectMode: source?.readableObjectMode,
    });
    this.#sink = sink;
    this.#source = source;
    this.#stop = stop;
    this.#last = last;
    sink?.on('drain', () => {
      const done = this.#held;
      this.#held = null;
      done?.();
    });
    source?.on('data', (/** @type {any} */ chunk) => this.push(chunk) || source.pause());
    source?.on('end', () => this.push(null));
    source?.pause();
  }

  _read() {
    this.#source.resume();
  }

  /** @type {(chunk: any, encoding: string, done: Callback) => void} */
  _write(chunk, encoding, done) {
    if (this.#sink.write(chunk, encoding)) done();
    else this.#held = done;
  }

  /** @param {Callback} done */
  _final(done) {
    this.#sink.end();
    finished(this.#last, { readable: false }, (/** @type {any} */ error) => error || done());
  }

  /** @type {(error: any, done: Callback) => void} */
  _destroy(error, done) {
    const isCutShort = this.readableAborted || this.writableAborted;
    this.#stop(error || (isCutShort ? abortError() : null), done);
  }
}

/**
 * Joins two streams into one, which shares their fate.
 * @type {(sink: any, source: any) => any}
 */
function join(sink, source) {
  if (source && typeof source.read !== 'function')
    source = require('internal/stream/legacy').adopt(source);
  const parts = [...new Set([sink, source])].filter(Boolean);
  const ends = [status.isWritable(sink) ? sink : null, status.isReadable(source) ? source : null];
  const bridge = new Bridge(ends[0], ends[1], (error, done) => {
    for (const part of parts) destroyStream(part, error);
    done(error);
  });
  for (const part of parts)
    finished(part, (/** @type {any} */ error) => error && bridge.destroy(error));
  return bridge;
}

/** Hands the chunks written to a stream to an async generator or function, one at a time. */
class Inlet {
  controller = new AbortController();
  #arrival = new Condition();
  /**
   * The write that has not been taken. One without a chunk is the end.
   * @type {{ chunk?: any, done: Callback } | null}
   */
  #offer = null;
  options = {
    objectMode: true,
    /** @type {(chunk: any, encoding: string, done: Callback) => void} */
    write: (chunk, _encoding, done) => this.#put({ chunk, done }),
    /** @param {Callback} done */
    final: (done) => this.#put({ done }),
  };

  /** @param {{ chunk?: any, done: Callback }} offer */
  #put(offer) {
    this.#offer ??= offer;
    this.#arrival.notify();
  }

  async *chunks() {
    const { signal } = this.controller;
    for (;;) {
      await (this.#offer ? null : this.#arrival.wait());
      const offer = /** @type {any} */ (this.#offer);
      this.#offer = null;
      process.nextTick(offer.done);
      if (signal.aborted) throw abortError(signal.reason);
      if (!('chunk' in offer)) return;
      yield offer.chunk;
    }
  }

  /** @param {any} stream */
  closeWith(stream) {
    const destroy = stream._destroy;
    /** @type {(error: any, done: Callback) => void} */
    stream._destroy = (error, done) => {
      this.controller.abort();
      this.#put({ done() {} });
      destroy.call(stream, error, done);
    };
    return stream;
  }
}

/** @type {(body: Function) => any} */
function fromFunction(body) {
  const inlet = new Inlet();
  const result = body(inlet.chunks(), { signal: inlet.controller.signal });
  if (READING.exists(result) && WRITING.exists(result)) return result;
  if (status.isIterable(result)) return inlet.closeWith(from(Duplex, result, inlet.options));
  const { then } = result ?? {};
  if (typeof then !== 'function') {
    throw errors.invalidReturn('Iterable, AsyncIterable or AsyncFunction', 'body', result);
  }
  const stream = new Duplex({
    ...inlet.options,
    readable: false,
    /** @param {Callback} done */
    final: (done) => inlet.options.final(() => consumed.then(() => process.nextTick(done))),
  });
  const consumed = new Promise((resolve, reject) => then.call(result, resolve, reject))
    .then((value) => {
      if (value != null) throw errors.invalidReturn('nully', 'body', value);
    })
    .catch((error) => destroyStream(stream, error));
  return inlet.closeWith(stream);
}

/** @type {(promise: any) => any} */
function fromPromise(promise) {
  const stream = new Duplex({ objectMode: true, writable: false, read() {} });
  promise.then(
    (/** @type {any} */ value) => {
      if (value != null) stream.push(value);
      stream.push(null);
    },
    (/** @type {any} */ error) => destroyStream(stream, error),
  );
  return stream;
}

/** @type {(body: any) => any} */
function duplexFrom(body) {
  if (status.isStream(body)) {
    const [reads, writes] = [READING.exists(body), WRITING.exists(body)];
    return reads && writes ? body : join(writes ? body : null, reads ? body : null);
  }
  if (typeof body === 'function') return fromFunction(body);
  if (status.isIterable(body)) return from(Duplex, body, { writable: false });
  if (typeof body?.writable === 'object' || typeof body?.readable === 'object') {
    const [sink, source] = [body.writable, body.readable].map((part) =>
      part && !status.isStream(part) ? duplexFrom(part) : part,
    );
    return join(sink, source);
  }
  if (typeof body?.then === 'function') return fromPromise(body);
  const expected =
    'of type function or an instance of Blob, ReadableStream, WritableStream, Stream, Iterable, ' +
    'AsyncIterable, or Promise or { readable, writable } pair';
  throw invalidArgType('body', expected, body);
}

module.exports = { Bridge: /** @type {any} */ (Bridge), duplexFrom };
