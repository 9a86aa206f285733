'use strict';
// The EventEmitter constructor and its statics. The methods are in events.

const awaiting = require('internal/event_target/awaiting');
const emitter = require('internal/events/emitter');
const { prototype, kCapture } = emitter;

/**
 * @this {object}
 * @param {{ captureRejections?: boolean }} [options]
 */
function EventEmitter(options) {
  statics.init.call(this, options);
}
EventEmitter.prototype = prototype;
Object.defineProperty(prototype, 'constructor', { value: EventEmitter, writable: true });

/**
 * A function that loads its module when it is first called.
 * @param {keyof typeof import('internal/events/statics')} name
 * @param {number} length
 */
function deferred(name, length) {
  /** @type {Function | undefined} */
  let loaded;
  /** @param {unknown[]} args */
  const forward = (...args) =>
    Reflect.apply((loaded ??= require('internal/events/statics')[name]), undefined, args);
  return Object.defineProperties(forward, { name: { value: name }, length: { value: length } });
}

const statics = Object.assign(EventEmitter, {
  addAbortListener: deferred('addAbortListener', 2),
  once: awaiting.once,
  on: awaiting.on,
  getEventListeners: deferred('getEventListeners', 2),
  getMaxListeners: deferred('getMaxListeners', 1),
  listenerCount: deferred('listenerCount', 2),
  setMaxListeners: deferred('setMaxListeners', 0),
  EventEmitter,
  usingDomains: false,
  captureRejectionSymbol: Symbol.for('nodejs.rejection'),
  errorMonitor: emitter.errorMonitor,
  init: emitter.init,
});

module.exports = Object.defineProperties(statics, {
  captureRejections: {
    enumerable: true,
    get: () => prototype[kCapture],
    set(value) {
      require('internal/validate').checkType(value, 'EventEmitter.captureRejections', 'boolean');
      prototype[kCapture] = value;
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => emitter.defaultLimit,
    set(limit) {
      emitter.defaultLimit = limit;
    },
  },
  EventEmitterAsyncResource: {
    enumerable: true,
    configurable: true,
    get: () => require('internal/events/resource'),
  },
});
