'use strict';

const process = require('process');
const { abortError, invalidArgType } = require('internal/errors');
const { destroyStream } = require('internal/stream/abort');
const errors = require('internal/stream/errors');
const finished = require('internal/stream/finished');
const { combineErrors, isStandardOutput, pipeDestroyedError } = require('internal/stream/native');
const status = require('internal/stream/status');
const { Condition } = require('internal/stream/waiting');
const { checkSignal } = require('internal/validate');

const { READING } = status;

/** @typedef {(error?: any, value?: any) => void} Callback */

/**
 * Whether an error only tells of a stream being stopped, so that any other says more.
 * @type {(error: any) => boolean}
 */
const isSymptom = (error) =>
  error.code === 'ERR_STREAM_PREMATURE_CLOSE' || error.name === 'AbortError';

/** @type {(stage: any) => any} */
const asDuplex = (stage) => require('internal/stream/duplex_from').duplexFrom(stage);

/**
 * Streams, iterables and generator functions joined end to end. The first failure stops them
 * all, and the callback runs when every transfer between them has ended.
 */
class Pipeline {
  /**
   * @param {Callback} callback
   * @param {{ signal?: AbortSignal, end?: boolean }} options
   */
  constructor(callback, { signal, end }) {
    this.callback = callback;
    this.signal = signal;
    this.endsLast = end !== false;
    this.transfers = 0;
    /** @type {any} */
    this.error = undefined;
    /** The last stream. */
    this.output = undefined;
    /** What the last stage's promise gave. */
    this.value = undefined;
    /**
     * The streams that have not completed, and that are destroyed as the pipeline stops.
     * @type {Set<any>}
     */
    this.open = new Set();
    /**
     * What to undo on success, so that a last stage that is still readable can be used further.
     * @type {(() => void)[]}
     */
    this.releases = [];
    /** @type {AbortController | null} */
    this.controller = null;
    this.onAbort = () => this.fail(abortError(signal?.reason));
    if (signal?.aborted) queueMicrotask(this.onAbort);
    else signal?.addEventListener('abort', this.onAbort, { once: true });
  }

  /**
   * @param {any[]} stages
   * @returns {any} The last stream.
   */
  assemble(stages) {
    const last = stages.length - 1;
    let output;
    for (let index = 0; index <= last; index++) {
      const stage = stages[index];
      if (status.isStream(stage)) {
        const next = stages[index + 1];
        if (next?.closed || next?.destroyed) throw errors.unableToPipe();
        this.supervise(stage, { readable: index < last, writable: index > 0 });
      }
      if (index === 0) output = this.source(stage);
      else if (typeof stage !== 'function') output = this.connect(output, stage, index === last);
      else if (index < last) output = this.transform(output, stage, index - 1);
      else output = this.destination(this.invoke(stage, output));
    }
    if (this.signal?.aborted) process.nextTick(this.onAbort);
    return (this.output = output);
  }

  /**
   * @param {any} stream
   * @param {{ readable: boolean, writable: boolean }} sides
   */
  supervise(stream, sides) {
    const outlives = !sides.readable && status.isReadable(stream);
    if (sides.readable || this.endsLast) {
      const unwatch = this.guard(stream, sides);
      if (outlives) this.releases.push(unwatch);
    }
    const onError = (/** @type {any} */ error) => error && !isSymptom(error) && this.fail(error);
    stream.on('error', onError);
    if (outlives) this.releases.push(() => stream.removeListener('error', onError));
  }

  /**
   * Has `stream` destroyed as the pipeline stops, unless it completes first.
   * @type {(stream: any, sides: object) => () => void}
   */
  guard(stream, sides) {
    this.open.add(stream);
    return finished(stream, sides, (/** @type {any} */ error) => error || this.open.delete(stream));
  }

  /**
   * Calls a stage that is a function.
   * @param {Function} stage
   * @param {any[]} input
   */
  invoke(stage, ...input) {
    const { signal } = (this.controller ??= new AbortController());
    return stage(...input.map(iterableOf), { signal });
  }

  /** @param {any} stage */
  source(stage) {
    if (typeof stage !== 'function') {
      return status.isIterable(stage) || READING.exists(stage) ? stage : asDuplex(stage);
    }
    const output = this.invoke(stage);
    if (status.isIterable(output)) return output;
    throw errors.invalidReturn('Iterable, AsyncIterable or Stream', 'source', output);
  }

  /** @type {(input: any, stage: Function, position: number) => any} */
  transform(input, stage, position) {
    const output = this.invoke(stage, input);
    if (output?.[Symbol.asyncIterator]) return output;
    throw errors.invalidReturn('AsyncIterable', `transform[${position}]`, output);
  }

  /**
   * Turns what the last function gave into a stream, which is what `pipeline` returns.
   * @param {any} result
   */
  destination(result) {
    const stream = new (require('internal/stream/transform').PassThrough)({ objectMode: true });
    const { then } = result ?? {};
    if (typeof then === 'function') {
      const done = this.transfer();
      const onValue = (/** @type {any} */ value) => {
        this.value = value;
        if (value != null) stream.write(value);
        if (this.endsLast) stream.end();
        process.nextTick(done);
      };
      then.call(result, onValue, (/** @type {any} */ error) => {
        stream.destroy(error);
        process.nextTick(done, error);
      });
    } else if (result?.[Symbol.asyncIterator]) {
      this.pump(result, stream, this.endsLast);
    } else {
      throw errors.invalidReturn('AsyncIterable or Promise', 'destination', result);
    }
    this.releases.push(this.guard(stream, { readable: false }));
    return stream;
  }

  /** @type {(input: any, stage: any, isLast: boolean) => any} */
  connect(input, stage, isLast) {
    if (!status.isStream(stage)) return asDuplex(stage);
    const ends = (this.endsLast || !isLast) && !isStandardOutput(stage);
    if (!READING.exists(input)) {
      this.pump(iterableOf(input), stage, ends);
    } else {
      const unwatch = this.pipe(input, stage, ends);
      if (isLast && status.isReadable(stage)) this.releases.push(unwatch);
    }
    return stage;
  }

  /**
   * @param {any} source
   * @param {any} sink
   * @param {boolean} ends
   * @returns {() => void} Stops watching the sink.
   */
  pipe(source, sink, ends) {
    const [sourceDone, sinkDone] = [this.transfer(), this.transfer()];
    let ended = false;
    const end = () => {
      ended = true;
      sink.end();
    };
    sink.on('close', () => ended || this.fail(errors.prematureClose()));
    source.pipe(sink, { end: false });
    if (!ends) sinkDone();
    else if (READING.stage(source) === 'done') process.nextTick(end);
    else source.once('end', end);

    finished(source, { readable: true, writable: false }, (/** @type {any} */ error) => {
      const state = source._readableState;
      // Some streams emit 'close' while their last chunks are still buffered.
      const stillDraining =
        error && isSymptom(error) && state?.ended && !state.errored && !state.errorEmitted;
      if (stillDraining) source.once('end', sourceDone).once('error', sourceDone);
      else sourceDone(error);
    });
    return finished(sink, { readable: false, writable: true }, sinkDone);
  }

  /**
   * Writes an iterable's values to a stream.
   * @param {any} iterable
   * @param {any} sink
   * @param {boolean} ends
   */
  async pump(iterable, sink, ends) {
    const done = this.transfer();
    const progress = new Condition();
    const onProgress = (/** @type {any} */ error) => progress.notify(error);
    sink.on('drain', onProgress);
    const unwatch = finished(sink, { readable: false }, onProgress);
    try {
      if (sink.writableNeedDrain) await progress.wait();
      for await (const chunk of iterable) if (!sink.write(chunk)) await progress.wait();
      if (ends) {
        sink.end();
        await progress.wait();
      }
      done();
    } catch (error) {
      done(combineErrors(error, progress.failure));
    } finally {
      unwatch();
      sink.off('drain', onProgress);
    }
  }

  /**
   * Counts one more transfer.
   * @returns {Callback} What ends it.
   */
  transfer() {
    let running = true;
    this.transfers++;
    return (error) => {
      if (error) this.fail(error);
      if (!running) return;
      running = false;
      if (--this.transfers > 0) return;
      this.stop();
      if (!this.error) this.releases.forEach((release) => release());
      process.nextTick(this.callback, this.error, this.value);
    };
  }

  /** @param {any} error */
  fail(error) {
    if (!this.error || isSymptom(this.error)) this.error = error;
    this.stop();
  }

  stop() {
    const streams = [...this.open];
    this.open.clear();
    for (const stream of streams) {
      // After a success, these are the streams that their consumers left behind. The last is spared,
      // as nothing listens for its errors any more.
      if (this.error) destroyStream(stream, this.error);
      else if (stream !== this.output && !status.isDestroyed(stream))
        destroyStream(stream, pipeDestroyedError());
    }
    this.signal?.removeEventListener('abort', this.onAbort);
    this.controller?.abort();
  }
}

/** @type {(output: any) => any} */
function iterableOf(output) {
  if (status.isIterable(output)) return output;
  if (!READING.exists(output)) {
    throw invalidArgType('val', 'an instance of Readable, Iterable, or AsyncIterable', output);
  }
  return (async function* () {
    yield* require('internal/stream/iterate')(output);
  })();
}

/**
 * @param {any[]} stages The stages, or one array of them.
 * @param {Callback} callback
 * @param {{ signal?: AbortSignal, end?: boolean }} [options]
 */
function runPipeline(stages, callback, options = {}) {
  if (stages.length === 1 && Array.isArray(stages[0])) [stages] = stages;
  if (stages.length < 2) throw errors.missingStreams();
  checkSignal(options.signal, 'options.signal');
  return new Pipeline(callback, options).assemble(stages);
}

module.exports = runPipeline;
