'use strict';
// The statics of node:events that take an emitter or an event target alike.

const { invalidArgType } = require('internal/errors');
const emitter = require('internal/events/emitter');
const { limitOf, listenersOf, onAbort, setLimit } = require('internal/event_target/native');
const { checkSignal, checkType } = require('internal/validate');

/**
 * @param {any} source
 * @param {string} type
 * @returns {unknown[]}
 */
function getEventListeners(source, type) {
  if (typeof source?.listeners === 'function') return source.listeners(type);
  return listenersOf(source, 'emitter', type);
}

/**
 * @param {any} source
 * @param {string} type
 * @returns {number}
 */
function listenerCount(source, type) {
  if (typeof source?.listenerCount === 'function') return source.listenerCount(type);
  return listenersOf(source, 'emitter', type).length;
}

/**
 * @param {any} source
 * @returns {number}
 */
function getMaxListeners(source) {
  if (typeof source?.getMaxListeners !== 'function') return limitOf(source, 'emitter');
  return source._maxListeners ?? emitter.defaultLimit;
}

/** @param {any[]} sources */
function setMaxListeners(limit = emitter.defaultLimit, ...sources) {
  emitter.checkLimit(limit, 'setMaxListeners');
  if (sources.length === 0) Object.assign(emitter, { defaultLimit: limit });
  for (const source of sources) {
    if (typeof source?.setMaxListeners === 'function') source.setMaxListeners(limit);
    else setLimit(source, 'eventTargets', limit);
  }
}

/**
 * @param {AbortSignal} signal
 * @param {(event?: Event) => void} listener
 * @returns {Disposable}
 */
function addAbortListener(signal, listener) {
  if (signal === undefined) throw invalidArgType('signal', 'an instance of AbortSignal', signal);
  checkSignal(signal, 'signal');
  checkType(listener, 'listener', 'function');
  if (signal.aborted) {
    queueMicrotask(() => listener());
    return { [Symbol.dispose]() {} };
  }
  return { [Symbol.dispose]: onAbort(signal, listener) };
}

module.exports = {
  addAbortListener,
  getEventListeners,
  getMaxListeners,
  listenerCount,
  setMaxListeners,
};
