'use strict';
// EventTarget.

const process = require('process');
const { coded, invalidArgType } = require('internal/errors');
const emitter = require('internal/events/emitter');
const { ListenerTable, TABLE, onAbort } = require('internal/events/table');
const { checkSignal } = require('internal/validate');
const { defineInspection, defineInterface, invalidThis, missingArguments } = require('internal/web');

/** @typedef {import('internal/events/table').Flags & { signal?: AbortSignal }} ListenerOptions */

/**
 * Loaded with the first event, which most signals never have.
 * @type {typeof import('internal/events/event') | undefined}
 */
let events;

/** @param {unknown} target */
function tableOf(target) {
  const table = ListenerTable.of(target);
  if (!table) throw invalidThis('EventTarget');
  return table;
}

/**
 * Whether there is a callback, which must then be a function or an object.
 * @param {unknown} callback
 */
function isCallback(callback) {
  if (callback == null) return false;
  if (typeof callback === 'function' || typeof callback === 'object') return true;
  throw invalidArgType('listener', 'an instance of EventListener', callback);
}

/**
 * @param {ListenerOptions | boolean | null | undefined} options
 * @returns {ListenerOptions}
 */
function readOptions(options) {
  if (options == null || typeof options === 'boolean') return { capture: !!options };
  if (typeof options !== 'object' && typeof options !== 'function') {
    throw invalidArgType('options', 'of type object', options);
  }
  const { once, capture, passive, signal } = options;
  checkSignal(signal, 'options.signal');
  return { once: !!once, capture: !!capture, passive: !!passive, signal };
}

/**
 * A listener's failure is an uncaught exception, and does not stop the other listeners.
 * @param {unknown} error
 */
function report(error) {
  process.nextTick(() => {
    throw error;
  });
}

/**
 * @param {object} target
 * @param {object} event
 * @param {import('internal/events/event').EventState} state
 */
function dispatch(target, event, state) {
  const table = tableOf(target);
  const { type } = state;
  state.target = target;
  state.dispatching = true;
  for (let listener = table.first(type), next; listener; listener = next) {
    // Read before the call, so that what the last listener adds waits for the next event.
    next = listener.next;
    if (listener.removed || (state.stoppedImmediately && !listener.unstoppable)) continue;
    if (listener.once) table.remove(type, listener);
    state.passive = listener.passive;
    const { callback } = listener;
    try {
      const result =
        typeof callback === 'function' ? callback.call(target, event) : callback.handleEvent?.(event);
      if (typeof result?.then === 'function') result.then(undefined, report);
    } catch (error) {
      report(error);
    }
  }
  state.dispatching = state.passive = false;
}

class EventTarget {
  constructor() {
    Object.defineProperty(this, TABLE, { value: new ListenerTable(emitter.defaultLimit) });
  }

  /**
   * @param {string} type
   * @param {object} callback
   * @param {ListenerOptions | boolean} [options]
   */
  addEventListener(type, callback, options = undefined) {
    const table = tableOf(this);
    if (arguments.length < 2) throw missingArguments('type', 'listener');
    const flags = readOptions(options);
    if (!isCallback(callback)) {
      const warning = new Error(`addEventListener called with ${callback} which has no effect.`);
      const name = 'AddEventListenerArgumentTypeWarning';
      process.emitWarning(Object.assign(warning, { name, target: this, type }));
      return;
    }
    const name = `${type}`;
    if (flags.signal?.aborted) return;
    const listener = table.add(this, name, callback, flags);
    if (listener && flags.signal) {
      listener.release = onAbort(flags.signal, () => table.remove(name, listener));
    }
  }

  /**
   * @param {string} type
   * @param {object} callback
   * @param {ListenerOptions | boolean} [options]
   */
  removeEventListener(type, callback, options = undefined) {
    const table = tableOf(this);
    if (arguments.length < 2) throw missingArguments('type', 'listener');
    if (!isCallback(callback)) return;
    const name = `${type}`;
    const capture = !!(typeof options === 'object' ? options?.capture : options);
    table.remove(name, table.find(name, callback, capture));
  }

  /** @param {object} event */
  dispatchEvent(event) {
    tableOf(this);
    if (arguments.length === 0) throw missingArguments('event');
    const state = (events ??= require('internal/events/event')).stateOf(event);
    if (!state) throw invalidArgType('event', 'an instance of Event', event);
    if (state.dispatching) {
      const message = `The event "${state.type}" is already being dispatched`;
      throw coded(Error, 'ERR_EVENT_RECURSION', message);
    }
    dispatch(this, event, state);
    return !state.cancelled;
  }
}

/**
 * Dispatches an event that comes from the runtime itself.
 * @param {EventTarget} target
 * @param {string} type
 */
function fire(target, type) {
  if (!tableOf(target).first(type)) return;
  const { Event, stateOf } = (events ??= require('internal/events/event'));
  const event = new Event(type);
  /** @type {import('internal/events/event').EventState} */ (stateOf(event)).trusted = true;
  target.dispatchEvent(event);
}

defineInterface(EventTarget);
defineInspection(EventTarget, () => ({}));

module.exports = { EventTarget, fire, tableOf };
