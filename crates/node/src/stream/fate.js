'use strict';

const process = require('process');
const { abortError } = require('internal/errors');
const { onAbort } = require('internal/event_target/native');
const { destroyStream } = require('internal/stream/abort');
const finished = require('internal/stream/finished');
const { pipeDestroyedError } = require('internal/stream/native');
const status = require('internal/stream/status');

/** @typedef {(error?: any, value?: any) => void} Callback */

/**
 * Whether an error only tells of a stream being stopped, so that any other says more.
 * @type {(error: any) => boolean}
 */
const isSymptom = (error) =>
  error.code === 'ERR_STREAM_PREMATURE_CLOSE' || error.name === 'AbortError';

/**
 * What the stages of a pipeline share. The first failure stops them all, and the callback runs
 * when the last duty is done.
 */
class Fate {
  /** @type {Set<Callback>} */
  #duties = new Set();
  /**
   * The streams that have not completed, and that are destroyed as the pipeline stops.
   * @type {Set<any>}
   */
  #open = new Set();
  /**
   * How to stop watching a last stream that is still readable, so that it can be used further.
   * @type {(() => void)[]}
   */
  #releases = [];
  /** @type {(() => void) | undefined} */
  #stopHearing;
  /** @type {AbortController | undefined} */
  #controller;
  /** @type {any} */
  #error;
  #callback;
  /** The last stream. @type {any} */
  output;
  /** What the last stage's promise gave. @type {unknown} */
  value;

  /**
   * @param {Callback} callback
   * @param {AbortSignal} [signal]
   */
  constructor(callback, signal) {
    this.#callback = callback;
    const abort = () => this.fail(abortError(signal?.reason));
    if (signal?.aborted) for (const defer of [queueMicrotask, process.nextTick]) defer(abort);
    else if (signal) this.#stopHearing = onAbort(signal, abort);
  }

  /** Tells the stages that are functions to stop. */
  get signal() {
    return (this.#controller ??= new AbortController()).signal;
  }

  /**
   * Makes any error of `stream` the pipeline's.
   * @param {any} stream
   * @param {object} [sides] If given, it is destroyed as the pipeline stops, unless these complete.
   */
  include(stream, sides) {
    if (sides) {
      this.#open.add(stream);
      this.watch(stream, sides, (error) => error || this.#open.delete(stream));
    }
    const onError = (/** @type {any} */ error) => error && !isSymptom(error) && this.fail(error);
    stream.on('error', onError);
    this.#releaseLater(stream, () => stream.removeListener('error', onError));
  }

  /** @type {(stream: any, sides: object, callback: Callback) => void} */
  watch(stream, sides, callback) {
    this.#releaseLater(stream, finished(stream, sides, callback));
  }

  /** @type {(stream: any, release: () => void) => void} */
  #releaseLater(stream, release) {
    if (stream === this.output && status.isReadable(stream)) this.#releases.push(release);
  }

  /**
   * One more thing to wait for.
   * @returns {Callback} What says that it is done.
   */
  duty() {
    /** @type {Callback} */
    const done = (error) => {
      if (error) this.fail(error);
      if (!this.#duties.delete(done) || this.#duties.size > 0) return;
      this.#stop();
      if (!this.#error) this.#releases.forEach((release) => release());
      process.nextTick(this.#callback, this.#error, this.value);
    };
    this.#duties.add(done);
    return done;
  }

  /** @param {any} error */
  fail(error) {
    if (!this.#error || isSymptom(this.#error)) this.#error = error;
    this.#stop();
  }

  #stop() {
    const streams = [...this.#open];
    this.#open.clear();
    for (const stream of streams) {
      // After a success, these are the streams that their consumers left behind. The last is spared,
      // as nothing listens for its errors any more.
      if (this.#error) destroyStream(stream, this.#error);
      else if (stream !== this.output) destroyStream(stream, pipeDestroyedError());
    }
    this.#stopHearing?.();
    this.#controller?.abort();
  }
}

module.exports = Fate;
