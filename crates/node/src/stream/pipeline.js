'use strict';
// `pipeline`. A flow of chunks runs through the stages in turn: a function makes a new flow of it,
// and a stream is joined to it by the link for its kind of flow.

const process = require('process');
const { invalidArgType } = require('internal/errors');
const errors = require('internal/stream/errors');
const Fate = require('internal/stream/fate');
const finished = require('internal/stream/finished');
const { isStandardOutput, watchEnd } = require('internal/stream/native');
const status = require('internal/stream/status');
const Tap = require('internal/stream/tap');
const { Listeners } = require('internal/stream/waiting');
const { checkSignal } = require('internal/validate');

const { READING } = status;

/** @typedef {(flow: any, sink: any, ends: boolean, fate: Fate) => void} Link */

/** The flow of a last stage that gives one value, some time. */
class Promised {
  /** @param {Function} then */
  constructor(then) {
    this.then = then;
  }
}

/** @type {Link} */
function linkStream(source, sink, ends, fate) {
  const [read, written] = [fate.duty(), fate.duty()];
  // While there is more to give it, even a sink that closes in good order strands the source.
  const strand = () => fate.fail(errors.prematureClose());
  const runDry = () => {
    sink.removeListener('close', strand);
    if (ends) sink.end();
  };
  sink.on('close', strand);
  source.pipe(sink, { end: false });
  if (READING.stage(source) === 'done') process.nextTick(runDry);
  else source.once('end', runDry);
  finished.consumed(source, read);
  fate.watch(sink, { readable: false, writable: true }, written);
  if (!ends) written();
}

/** @type {Link} */
function linkIterable(iterable, sink, ends, fate) {
  const done = fate.duty();
  const listeners = new Listeners();
  /** @param {any} [error] */
  const leave = (error) => {
    listeners.remove();
    unwatch();
    done(error);
  };
  const [put, end] = [(/** @type {unknown} */ chunk) => sink.write(chunk), () => (ends ? sink.end() : leave())];
  /** @type {Tap} */
  let tap;
  try {
    tap = new Tap(iterable, { put, end, fail: leave, isPatient: true });
  } catch (error) {
    return done(error);
  }
  const reopen = () => queueMicrotask(() => tap.open());
  const unwatch = finished(sink, { readable: false }, async (/** @type {any} */ error) => {
    // A sink that someone else has ended is left to refuse the next chunk itself.
    if (!error && !tap.isDry) return reopen();
    // The sink's failure says more than one of the iterator's as it winds up.
    await (tap.isDry || tap.dismiss().catch(() => {}));
    leave(error);
  });
  listeners.add(sink, 'drain', reopen);
  if (!sink.writableNeedDrain) tap.open();
}

/** @type {Link} */
function linkPromised(promised, sink, ends, fate) {
  const done = fate.duty();
  /** @type {(error: unknown, value?: unknown) => void} */
  const settle = (error, value) => {
    fate.value = value;
    if (value != null) sink.write(value);
    if (error) sink.destroy(error);
    else if (ends) sink.end();
    process.nextTick(done, error);
  };
  promised.then(settle.bind(null, undefined), settle);
}

/** @type {(flow: any) => any} */
function iterableOf(flow) {
  if (status.isIterable(flow)) return flow;
  if (!READING.exists(flow)) {
    throw invalidArgType('val', 'an instance of Readable, Iterable, or AsyncIterable', flow);
  }
  return (async function* () {
    yield* require('internal/stream/iterate')(flow);
  })();
}

/** @type {Link} */
function link(flow, ...rest) {
  if (flow instanceof Promised) linkPromised(flow, ...rest);
  else if (READING.exists(flow)) linkStream(flow, ...rest);
  else linkIterable(iterableOf(flow), ...rest);
}

/**
 * The flow that a function gave, if a stage in its place may give that.
 * @type {(result: any, index: number, isLast: boolean) => any}
 */
function checkedFlow(result, index, isLast) {
  const then = isLast && result?.then;
  if (typeof then === 'function') return new Promised(then.bind(result));
  if (index === 0 ? status.isIterable(result) : result?.[Symbol.asyncIterator]) return result;
  if (index === 0) throw errors.invalidReturn('Iterable, AsyncIterable or Stream', 'source', result);
  if (isLast) throw errors.invalidReturn('AsyncIterable or Promise', 'destination', result);
  throw errors.invalidReturn('AsyncIterable', `transform[${index - 1}]`, result);
}

/**
 * @param {any[]} stages The stages, or one array of them.
 * @param {(error?: any, value?: any) => void} callback
 * @param {{ signal?: AbortSignal, end?: boolean }} [options]
 * @returns {any} The last stream.
 */
function runPipeline(stages, callback, { signal, end } = {}) {
  if (stages.length === 1 && Array.isArray(stages[0])) [stages] = stages;
  if (stages.length < 2) throw errors.missingStreams();
  checkSignal(signal, 'options.signal');
  const lastGiven = stages.length - 1;
  const last = stages[lastGiven];
  // A web stream that is only read is an iterable already.
  stages = stages.map((stage, index) =>
    status.isWebStream(stage) && !(index === 0 && status.isIterable(stage))
      ? require('internal/web_streams/from_web').stageOf(stage, { objectMode: true, highWaterMark: 1 })
      : stage,
  );
  // The caller gets a stream even if the last stage is a function.
  if (typeof stages[lastGiven] === 'function')
    stages = [...stages, new (require('internal/stream/transform').PassThrough)({ objectMode: true })];

  const ended = watchEnd('pipeline');
  const fate = new Fate(ended ? (...outcome) => (ended(), callback(...outcome)) : callback, signal);
  fate.output = stages.at(-1);
  const output = stages.reduce((flow, stage, index) => {
    if (typeof stage === 'function') {
      const inputs = index === 0 ? [] : [iterableOf(flow)];
      return checkedFlow(stage(...inputs, { signal: fate.signal }), index, index === lastGiven);
    }
    if (status.isStream(stage)) {
      const [readable, writable] = [index < stages.length - 1, index > 0];
      const ends = readable || end !== false;
      if (stages[index + 1]?.closed || stages[index + 1]?.destroyed) throw errors.unableToPipe();
      fate.include(stage, ends ? { readable, writable } : undefined);
      if (writable) link(flow, stage, ends && !isStandardOutput(stage), fate);
      if (writable || READING.exists(stage)) return stage;
    }
    const isFlow = index === 0 && status.isIterable(stage);
    return isFlow ? stage : require('internal/stream/duplex_from').duplexFrom(stage);
  }, undefined);
  return status.isWebStream(last) ? last : output;
}

module.exports = runPipeline;
