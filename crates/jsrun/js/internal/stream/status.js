'use strict';
// Questions about any kind of stream: ours, a package's copy of Node's, or a bare emitter.
// Null means that there is no telling.

/** @typedef {(stream: any) => boolean} Test */
/** @typedef {(stream: any) => boolean | null} Question */

/** @type {Test} */
const isStream = (value) =>
  Boolean(value?._readableState || value?._writableState) ||
  (typeof value?.on === 'function' &&
    (typeof value.write === 'function' || typeof value.pipe === 'function'));

/** @type {Test} */
const hasReadSide = (value) =>
  typeof value?.pipe === 'function' &&
  typeof value.on === 'function' &&
  (!value._writableState ||
    (Boolean(value._readableState) && value._readableState.readable !== false));

/** @type {Test} */
const hasWriteSide = (value) =>
  typeof value?.write === 'function' &&
  typeof value.on === 'function' &&
  (!value._readableState || value._writableState?.writable !== false);

/** @type {Test} */
const isIterable = (value) =>
  typeof value?.[Symbol.asyncIterator] === 'function' ||
  typeof value?.[Symbol.iterator] === 'function';

/** @type {Question} */
function isDestroyed(stream) {
  if (!isStream(stream)) return null;
  return Boolean(stream.destroyed || (stream._writableState ?? stream._readableState)?.destroyed);
}

/**
 * Whether the last chunk was read, even if 'end' is still to come.
 * @type {Question}
 */
function isExhausted(stream) {
  const state = stream._readableState;
  if (!hasReadSide(stream)) return null;
  if (state?.errored) return false;
  if (typeof state?.endEmitted !== 'boolean') return null;
  return state.endEmitted || (state.ended === true && state.length === 0);
}

/**
 * Whether 'end' was emitted.
 * @type {Question}
 */
const hasEnded = (stream) => isExhausted(stream) && stream._readableState.endEmitted;

/**
 * Whether the last chunk was written, even if 'finish' is still to come.
 * @type {Question}
 */
function isWrittenOut(stream) {
  const state = stream._writableState;
  if (!hasWriteSide(stream)) return null;
  if (stream.writableFinished === true) return true;
  if (state?.errored) return false;
  if (typeof state?.finished !== 'boolean') return null;
  return state.finished || (state.ended === true && state.length === 0);
}

/**
 * Whether 'finish' was emitted.
 * @type {Question}
 */
const hasFinished = (stream) =>
  isWrittenOut(stream) && (stream.writableFinished === true || stream._writableState.finished);

/** @type {Question} */
function isReadable(stream) {
  if (typeof stream?.readable !== 'boolean') return null;
  return !isDestroyed(stream) && hasReadSide(stream) && stream.readable && !hasEnded(stream);
}

/** @type {Question} */
function isWritable(stream) {
  if (typeof stream?.writable !== 'boolean') return null;
  const ended = stream.writableEnded === true || stream._writableState?.ended;
  return !isDestroyed(stream) && hasWriteSide(stream) && stream.writable && !ended;
}

/** @type {(stream: any) => any} */
const errorOf = (stream) =>
  stream._writableState?.errored || stream._readableState?.errored || null;

/** @type {Test} */
const isErrored = (stream) =>
  Boolean(stream?._readableState?.errorEmitted || stream?._writableState?.errorEmitted);

/** @type {Test} */
const isDisturbed = (stream) => Boolean(stream?.readableDidRead || stream?.readableAborted);

/** @type {Test} */
function isClosed(stream) {
  if (typeof stream.closed === 'boolean') return stream.closed;
  return Boolean(stream._writableState?.closed || stream._readableState?.closed);
}

/** @type {Test} */
function willEmitClose(stream) {
  const state = stream._writableState ?? stream._readableState;
  return Boolean(state?.autoDestroy && state.emitClose && state.closed === false);
}

module.exports = {
  errorOf,
  hasEnded,
  hasFinished,
  hasReadSide,
  hasWriteSide,
  isClosed,
  isDestroyed,
  isDisturbed,
  isErrored,
  isExhausted,
  isIterable,
  isReadable,
  isStream,
  isWritable,
  isWrittenOut,
  willEmitClose,
};
