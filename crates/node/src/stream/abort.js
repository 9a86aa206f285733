'use strict';
// Stopping a stream from outside.

const process = require('process');
const { abortError } = require('internal/errors');
const { onAbort } = require('internal/event_target/native');
const errors = require('internal/stream/errors');
const finished = require('internal/stream/finished');
const status = require('internal/stream/status');
const { checkSignal } = require('internal/validate');

/**
 * Destroys any kind of stream. If it still had work to do, that is an error.
 * @type {(stream: any, error?: any) => void}
 */
function destroyStream(stream, error) {
  if (!stream || status.isDestroyed(stream)) return;
  if (!error && (status.isReadable(stream) || status.isWritable(stream))) error = abortError();
  // An HTTP server's request lets go of its socket, which the response still needs.
  if (stream.rawHeaders && stream.method) stream.socket = null;
  if (typeof stream.destroy === 'function') {
    stream.destroy(error);
  } else if (typeof stream.close === 'function') {
    stream.close();
  } else {
    if (error) process.nextTick(() => stream.emit('error', error));
    process.nextTick(() => stream.emit('close'));
  }
}

/** @type {(signal: AbortSignal, stream: any) => any} */
function addAbortSignal(signal, stream) {
  checkSignal(signal ?? null, 'signal');
  const web = status.webWorksOf(stream);
  if (!web && !status.isStream(stream)) throw errors.notAStream(stream);
  const abort = () => (web ? web.fail(abortError(signal.reason)) : stream.destroy(abortError(signal.reason)));
  if (signal.aborted) abort();
  else finished(stream, onAbort(signal, abort));
  return stream;
}

module.exports = { addAbortSignal, destroyStream };
