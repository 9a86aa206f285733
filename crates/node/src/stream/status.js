'use strict';
// How far any kind of stream has come: ours, a package's copy of Node's, or a bare emitter.

/**
 * A side is `empty` once its last chunk has passed, and `done` once its event has said so. A bare
 * emitter keeps no record, so it looks `open` for ever.
 * @typedef {'absent' | 'open' | 'failed' | 'empty' | 'done'} Stage
 */

/**
 * @typedef {object} Side
 * @property {(stream: any) => boolean} exists
 * @property {(stream: any) => Stage} stage
 * @property {(stream: any) => unknown} claim What the stream says of being usable on this side.
 */

/** @type {(state: any, isDone: unknown) => Stage} */
function stageIn(state, isDone) {
  if (state?.errored) return 'failed';
  if (isDone === true) return 'done';
  return isDone === false && state.ended && state.length === 0 ? 'empty' : 'open';
}

/** @type {(stream: any, method: unknown) => boolean} */
const emitsAndHas = (stream, method) =>
  typeof method === 'function' && typeof stream.on === 'function';

/** @type {Side} */
const READING = {
  claim: (stream) => stream?.readable,
  exists(stream) {
    if (!emitsAndHas(stream, stream?.pipe)) return false;
    const state = stream._readableState;
    // A Writable has a `pipe` that it cannot use.
    return !stream._writableState || (Boolean(state) && state.readable !== false);
  },
  stage(stream) {
    if (!this.exists(stream)) return 'absent';
    return stageIn(stream._readableState, stream._readableState?.endEmitted);
  },
};

/** @type {Side} */
const WRITING = {
  claim: (stream) => stream?.writable,
  exists(stream) {
    if (!emitsAndHas(stream, stream?.write)) return false;
    return !stream._readableState || stream._writableState?.writable !== false;
  },
  stage(stream) {
    if (!this.exists(stream)) return 'absent';
    if (stream.writableFinished === true) return 'done';
    return stageIn(stream._writableState, stream._writableState?.finished);
  },
};

/** @type {(stage: Stage) => boolean} */
const isComplete = (stage) => stage === 'empty' || stage === 'done';

/**
 * A field that either side's state may have set.
 * @type {(stream: any, name: 'closed' | 'destroyed' | 'errored' | 'errorEmitted') => any}
 */
const recorded = (stream, name) => stream?._writableState?.[name] || stream?._readableState?.[name];

/** @type {(value: any) => boolean} */
const isStream = (value) =>
  Boolean(value?._readableState || value?._writableState) ||
  emitsAndHas(value, value?.write) ||
  emitsAndHas(value, value?.pipe);

/**
 * The works of a web stream, if it is one.
 * @type {(value: any) => any}
 */
const webWorksOf = (value) =>
  value?.[Symbol.toStringTag] && require('internal/web_streams/works').worksOf(value);

/**
 * A web stream, or a pair of them such as a TransformStream.
 * @type {(value: any) => boolean}
 */
const isWebStream = (value) =>
  Boolean(webWorksOf(value) || (webWorksOf(value?.readable) && webWorksOf(value.writable)));

/**
 * Null means that there is no telling.
 * @type {(stream: any, side: Side) => boolean | null}
 */
function isUsable(stream, side) {
  const web = webWorksOf(stream);
  if (web) return web.state === (side === READING ? 'readable' : 'writable');
  const claim = side.claim(stream);
  if (claim !== true) return claim === false ? false : null;
  if (isDestroyed(stream) || !side.exists(stream)) return false;
  if (side === READING) return side.stage(stream) !== 'done';
  return !(stream.writableEnded || stream._writableState?.ended);
}

/** @type {(stream: any) => boolean | null} */
const isDestroyed = (stream) =>
  isStream(stream) ? Boolean(stream.destroyed || recorded(stream, 'destroyed')) : null;

module.exports = {
  READING,
  WRITING,
  isComplete,
  isDestroyed,
  isStream,
  isUsable,
  isWebStream,
  recorded,
  webWorksOf,
  /** @param {any} stream */
  isDisturbed: (stream) =>
    Boolean(stream?.readableDidRead || stream?.readableAborted || webWorksOf(stream)?.isDisturbed),
  /** @param {any} stream */
  isErrored: (stream) => Boolean(recorded(stream, 'errorEmitted')) || webWorksOf(stream)?.state === 'errored',
  /** @param {any} value */
  isIterable: (value) =>
    typeof (value?.[Symbol.asyncIterator] ?? value?.[Symbol.iterator]) === 'function',
  /** @param {any} stream */
  isReadable: (stream) => isUsable(stream, READING),
  /** @param {any} stream */
  isWritable: (stream) => isUsable(stream, WRITING),
};
