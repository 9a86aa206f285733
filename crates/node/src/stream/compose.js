'use strict';

const { invalidArgValue } = require('internal/errors');
const { addAbortSignal, destroyStream } = require('internal/stream/abort');
const { Bridge, duplexFrom } = require('internal/stream/duplex_from');
const errors = require('internal/stream/errors');
const runPipeline = require('internal/stream/pipeline');
const status = require('internal/stream/status');
const { signalOf } = require('internal/validate');

/** @typedef {(error?: any) => void} Callback */

/**
 * A pipeline as one stream, which writes to its first stage and reads from its last.
 * @param {any[]} parts
 */
function compose(...parts) {
  if (parts.length === 0) throw errors.missingStreams();
  if (parts.length === 1) return duplexFrom(parts[0]);
  const last = parts.length - 1;
  const stages = parts.map((part, index) => {
    const isEnd = index === 0 || index === last;
    let stage = isEnd && typeof part === 'function' ? duplexFrom(part) : part;
    if (status.isWebStream(part)) {
      // The outer ends take and give bytes.
      const modes = { readableObjectMode: index < last, writableObjectMode: index > 0 };
      stage = require('internal/web_streams/from_web').stageOf(part, modes);
    }
    if (!status.isStream(stage)) return stage;
    const name = `streams[${index}]`;
    if (index < last && !status.isReadable(stage))
      throw invalidArgValue(name, part, 'must be readable');
    if (index > 0 && !status.isWritable(stage))
      throw invalidArgValue(name, part, 'must be writable');
    return stage;
  });

  let running = true;
  /** @type {Callback | undefined} */
  let afterStop;
  const tail = runPipeline(stages, (error) => {
    running = false;
    if (afterStop) afterStop(error);
    else if (error) composed.destroy(error);
    else if (!sink && !source) composed.destroy();
  });
  const sink = status.isWritable(stages[0]) ? stages[0] : null;
  const source = status.isReadable(tail) ? tail : null;
  /** @type {(error: any, done: Callback) => void} */
  const stop = (error, done) => {
    if (!running) return done(error);
    afterStop = done;
    if (error) destroyStream(tail, error);
  };
  const composed = new Bridge(sink, source, stop, tail);
  return composed;
}

/**
 * `readable.compose(next, options)`.
 * @type {(readable: any, next: any, options?: any) => any}
 */
function composeAfter(readable, next, options) {
  const signal = signalOf(options);
  const composed = compose(readable, next);
  return signal ? addAbortSignal(signal, composed) : composed;
}

module.exports = { compose, composeAfter };
