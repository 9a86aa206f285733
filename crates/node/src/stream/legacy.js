'use strict';
// Streams from before `read()`, which emit 'data' and may have `pause` and `resume`.

const { fail, isStandardOutput } = require('internal/stream/native');
const { Demand, Listeners } = require('internal/stream/waiting');

/** @type {(source: any, destination: any, options?: any) => any} */
function pipe(source, destination, options) {
  const listeners = new Listeners();
  const ends = options?.end !== false && !isStandardOutput(destination);
  const disconnect = () => listeners.remove();
  listeners.add(source, 'data', (chunk) => {
    if (destination.writable && destination.write(chunk) === false) source.pause?.();
  });
  listeners.add(destination, 'drain', () => source.readable && source.resume?.());
  for (const [event, sequel] of Object.entries({ end: 'end', close: 'destroy' })) {
    if (ends) listeners.add(source, event, () => destination[sequel]?.());
    listeners.add(source, event, disconnect);
  }
  listeners.add(destination, 'close', disconnect);
  for (const emitter of [source, destination]) {
    const onError = (/** @type {any} */ error) => {
      disconnect();
      if (emitter.listenerCount?.('error') === 0) emitter.emit('error', error);
    };
    listeners.add(emitter, 'error', onError, emitter.prependListener);
  }
  destination.emit('pipe', source);
  return destination;
}

/**
 * Feeds `readable` from `source`, and lends it the methods that only `source` has.
 * @type {(readable: any, source: any) => void}
 */
function wrap(readable, source) {
  new Demand(readable).drawOn(source);
  const stop = () => readable.destroy();
  const endings = { error: fail.bind(null, readable), close: stop, destroy: stop };
  for (const [event, ending] of Object.entries(endings)) source.on(event, ending);
  for (const [key, method] of Object.entries(source)) {
    if (typeof method === 'function' && readable[key] === undefined)
      readable[key] = method.bind(source);
  }
}

/**
 * A readable stream that wraps `source` and owns it.
 * @type {(source: any, options?: any) => any}
 */
function adopt(source, options) {
  const Readable = require('internal/stream/readable');
  const readable = new Readable({
    objectMode: source.readableObjectMode ?? source.objectMode ?? true,
    ...options,
    /** @type {(error: any, done: (error: any) => void) => void} */
    destroy(error, done) {
      require('internal/stream/abort').destroyStream(source, error);
      done(error);
    },
  });
  return readable.wrap(source);
}

module.exports = { adopt, pipe, wrap };
