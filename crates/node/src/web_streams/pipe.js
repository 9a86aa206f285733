'use strict';
// `pipeTo`.

const { onAbort } = require('internal/event_target/native');
const { watchEnd } = require('internal/stream/native');
const { invalidState } = require('internal/web_streams/checks');
const { DONE, Outcome, after, ignore } = require('internal/web_streams/promises');

/** @typedef {InstanceType<typeof import('internal/web_streams/source').Source>} Source */
/** @typedef {InstanceType<typeof import('internal/web_streams/sink').Sink>} Sink */
/** @typedef {{ preventAbort?: unknown, preventCancel?: unknown, preventClose?: unknown, signal?: AbortSignal }} Options */

class Pipe {
  /** @type {PromiseWithResolvers<void>} */
  result = Promise.withResolvers();
  #source;
  #sink;
  #options;
  #isReading = false;
  #isStopping = false;
  /** @type {InstanceType<typeof Outcome> | undefined} */
  #lastWrite;
  #forgetSignal = ignore;
  #ended = watchEnd('pipeTo');

  /**
   * @param {Source} source
   * @param {Sink} sink
   * @param {Options} options
   */
  constructor(source, sink, options) {
    this.#source = source;
    this.#sink = sink;
    this.#options = options;
  }

  start() {
    const source = this.#source;
    const sink = this.#sink;
    const { signal } = this.#options;
    const reader = source.acquire();
    const writer = sink.acquire();
    source.isDisturbed = true;
    if (signal?.aborted) return this.#abort(signal.reason);
    if (signal) this.#forgetSignal = onAbort(signal, () => this.#abort(signal.reason));
    writer.onRoom = () => this.#pump();
    this.#pump();

    if (source.state === 'errored') this.#sourceFailed(source.error);
    else if (sink.state === 'errored') this.#sinkFailed(sink.error);
    else if (source.state === 'closed') this.#sourceEnded();
    else if (sink.closing) this.#sinkFailed(invalidState('Destination WritableStream is closed'));
    after(reader.promise, () => this.#sourceEnded(), (error) => this.#sourceFailed(error));
    after(writer.closed.promise, undefined, (error) => this.#sinkFailed(error));
  }

  get #hasRoom() {
    return !this.#isStopping && this.#sink.isOpen && Number(this.#sink.desiredSize) > 0;
  }

  #pump() {
    const source = this.#source;
    if (this.#isReading || !this.#hasRoom) return;
    this.#isReading = true;
    if (source.backlog.size === 0 || source.givesBytes) return source.read(this.#read);
    while (source.backlog.size > 0 && this.#hasRoom) this.#write(source.backlog.take().chunk);
    source.proceed();
    if (this.#hasRoom) after(undefined, this.#resume);
    else this.#isReading = false;
  }

  #resume = () => {
    this.#isReading = false;
    this.#pump();
  };

  /** @type {import('internal/web_streams/source').Read} */
  #read = {
    // The sink must not run inside the source's call of `enqueue`.
    chunk: (chunk) =>
      after(undefined, () => {
        this.#write(chunk);
        this.#resume();
      }),
    end: ignore,
    fail: ignore,
  };

  /** @param {unknown} chunk */
  #write(chunk) {
    this.#sink.write(chunk, (this.#lastWrite = new Outcome()));
  }

  #sourceEnded() {
    const sink = this.#sink;
    this.#stop([], () => {
      if (this.#options.preventClose) return undefined;
      if (sink.state === 'errored') return Promise.reject(sink.error);
      return sink.closing ? DONE : sink.close();
    });
  }

  /** @param {unknown} error */
  #sourceFailed(error) {
    this.#stop([error], () => (this.#options.preventAbort ? undefined : this.#sink.abort(error)));
  }

  /** @param {unknown} error */
  #sinkFailed(error) {
    this.#stop([error], () => (this.#options.preventCancel ? undefined : this.#source.cancel(error)));
  }

  /** @param {unknown} reason */
  #abort(reason) {
    const { preventAbort, preventCancel } = this.#options;
    this.#stop([reason], () => {
      const endings = [];
      if (!preventAbort) endings.push(this.#sink.state === 'writable' ? this.#sink.abort(reason) : DONE);
      if (!preventCancel) endings.push(this.#source.state === 'readable' ? this.#source.cancel(reason) : DONE);
      // The two steps that add nothing are for Node's order.
      return after(Promise.all(endings.map((ending) => after(ending))));
    });
  }

  /**
   * Lets the writes finish, passes the news on, and lets go of both streams.
   * @param {[] | [unknown]} failure
   * @param {() => Promise<unknown> | undefined} passOn
   */
  #stop(failure, passOn) {
    if (this.#isStopping) return;
    this.#isStopping = true;
    const conclude = () => {
      const passing = passOn();
      if (passing) after(passing, () => this.#finish(failure), (error) => this.#finish([error]));
      else this.#finish(failure);
    };
    if (this.#sink.isOpen) this.#afterWrites(conclude);
    else conclude();
  }

  /** @param {() => void} proceed */
  #afterWrites(proceed) {
    const last = this.#lastWrite;
    // A chunk that was already read may yet be written.
    const check = () => (this.#lastWrite === last ? proceed() : this.#afterWrites(proceed));
    after(last?.promise, check, check);
  }

  /** @param {[] | [unknown]} failure */
  #finish(failure) {
    this.#sink.release();
    this.#source.release();
    this.#forgetSignal();
    this.#ended?.();
    if (failure.length > 0) this.result.reject(failure[0]);
    else this.result.resolve();
  }
}

/** @type {(source: Source, sink: Sink, options: Options) => Promise<void>} */
module.exports = function pipe(source, sink, options) {
  const running = new Pipe(source, sink, options);
  running.start();
  return running.result.promise;
};
