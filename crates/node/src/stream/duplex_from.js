'use strict';
// `Duplex.from`: whatever can produce or consume chunks, as one duplex stream.

const process = require('process');
const { abortError, invalidArgType } = require('internal/errors');
const Queue = require('internal/queue');
const { destroyStream } = require('internal/stream/abort');
const Duplex = require('internal/stream/duplex');
const errors = require('internal/stream/errors');
const finished = require('internal/stream/finished');
const from = require('internal/stream/from');
const status = require('internal/stream/status');
const { Demand } = require('internal/stream/waiting');

const { READING, WRITING } = status;

/** @typedef {(error?: any) => void} Callback */

/** A duplex stream that writes to one stream and reads from another. Either may be absent. */
class Bridge extends Duplex {
  #sink;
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
    this.#stop = stop;
    this.#last = last;
    sink?.on('drain', () => {
      const done = this.#held;
      this.#held = null;
      done?.();
    });
    if (source) new Demand(this).drawOn(source, true);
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

/** @typedef {{ step: IteratorResult<any>, taken?: Callback }} Offer */

const END = /** @type {const} */ ({ value: undefined, done: true });

/** An async iterator of the chunks written to a stream. A write ends as its chunk is taken. */
class Inlet {
  controller = new AbortController();
  /** @type {Queue<Offer>} */
  #offers = new Queue();
  /** @type {Queue<(offer: Offer) => void>} */
  #takers = new Queue();
  #isOver = false;
  options = {
    objectMode: true,
    /** @type {(chunk: any, encoding: string, taken: Callback) => void} */
    write: (value, _encoding, taken) => this.#offer({ step: { value, done: false }, taken }),
    /** @param {Callback} taken */
    final: (taken) => this.#offer({ step: END, taken }),
  };

  /** @param {Offer} offer */
  #offer(offer) {
    if (this.#takers.size > 0) this.#takers.shift()(offer);
    else this.#offers.push(offer);
    while (offer.step.done && this.#takers.size > 0) this.#takers.shift()({ step: END });
  }

  async next() {
    if (this.#isOver) return END;
    /** @type {Offer} */
    const { step, taken } = await (this.#offers.size > 0
      ? this.#offers.shift()
      : new Promise((resolve) => this.#takers.push(resolve)));
    const { aborted, reason } = this.controller.signal;
    this.#isOver ||= step.done || aborted;
    if (taken) process.nextTick(taken);
    if (aborted) throw abortError(reason);
    return step.done ? step : { value: await step.value, done: false };
  }

  async return() {
    this.#isOver = true;
    return END;
  }

  [Symbol.asyncIterator]() {
    return this;
  }

  /** @param {any} stream */
  closeWith(stream) {
    const destroy = stream._destroy;
    /** @type {(error: any, done: Callback) => void} */
    stream._destroy = (error, done) => {
      this.controller.abort();
      this.#offer({ step: END });
      destroy.call(stream, error, done);
    };
    return stream;
  }
}

/** @type {(body: Function) => any} */
function fromFunction(body) {
  const inlet = new Inlet();
  const result = body(inlet, { signal: inlet.controller.signal });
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
  if (status.isWebStream(body)) return require('internal/web_streams/from_web').stageOf(body);
  if (typeof body === 'function') return fromFunction(body);
  if (/^(Blob|File)$/.test(body?.[Symbol.toStringTag])) return fromPromise(body.arrayBuffer());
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
