'use strict';
// Streams from before `read()`, which emit 'data' and may have `pause` and `resume`.

const { fail } = require('internal/stream/native');

/** @type {(source: any, destination: any, options?: any) => any} */
function pipe(source, destination, options) {
  /** @type {[any, string, Function][]} */
  const listeners = [];
  /** @type {(emitter: any, event: string, listener: Function, add?: Function) => void} */
  const listen = (emitter, event, listener, add = emitter.on) => {
    listeners.push([emitter, event, listener]);
    add.call(emitter, event, listener);
  };
  const disconnect = () => {
    for (const [emitter, event, listener] of listeners) emitter.removeListener(event, listener);
  };

  listen(source, 'data', (/** @type {any} */ chunk) => {
    if (destination.writable && destination.write(chunk) === false) source.pause?.();
  });
  listen(destination, 'drain', () => source.readable && source.resume?.());
  if (!destination._isStdio && options?.end !== false) {
    listen(source, 'end', () => destination.end());
    listen(source, 'close', () => destination.destroy?.());
  }
  for (const emitter of [source, destination]) {
    const onError = (/** @type {any} */ error) => {
      disconnect();
      if (emitter.listenerCount?.('error') === 0) emitter.emit('error', error);
    };
    listen(emitter, 'error', onError, emitter.prependListener);
  }
  listen(source, 'end', disconnect);
  listen(source, 'close', disconnect);
  listen(destination, 'close', disconnect);
  destination.emit('pipe', source);
  return destination;
}

/**
 * Feeds `readable` from `source`, and lends it the methods that only `source` has.
 * @type {(readable: any, source: any) => void}
 */
function wrap(readable, source) {
  let held = false;
  source.on('data', (/** @type {any} */ chunk) => {
    if (readable.push(chunk) || !source.pause) return;
    held = true;
    source.pause();
  });
  source.on('end', () => readable.push(null));
  source.on('error', (/** @type {any} */ error) => fail(readable, error));
  for (const event of ['close', 'destroy']) source.on(event, () => readable.destroy());
  readable._read = () => {
    if (!held) return;
    held = false;
    source.resume?.();
  };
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
