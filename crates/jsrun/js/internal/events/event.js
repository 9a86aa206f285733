'use strict';
// Event and CustomEvent.

const { now } = require('internal/performance/clock');
const { checkObject } = require('internal/validate');
const { defineInspection, defineInterface, invalidThis, missingArguments } = require('internal/web');

/**
 * The state of an event, which dispatching changes, or nothing for any other value.
 * @type {(value: unknown) => EventState | undefined}
 */
let stateOf;

/**
 * @typedef {object} EventState
 * @property {string} type
 * @property {boolean} bubbles
 * @property {boolean} cancelable
 * @property {boolean} composed
 * @property {number} timeStamp
 * @property {object | null} target
 * @property {boolean} trusted
 * @property {boolean} dispatching
 * @property {boolean} passive Whether the running listener may not cancel it.
 * @property {boolean} cancelled
 * @property {boolean} stopped
 * @property {boolean} stoppedImmediately
 */

/** @typedef {{ bubbles?: boolean, cancelable?: boolean, composed?: boolean }} EventOptions */

/** @param {unknown} event */
function own(event) {
  const state = stateOf(event);
  if (!state) throw invalidThis('Event');
  return state;
}

/** @param {EventState} state */
function cancel(state) {
  if (state.cancelable && !state.passive) state.cancelled = true;
}

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

class Event {
  /** @type {EventState} */
  #state;

  static {
    stateOf = (value) =>
      typeof value === 'object' && value !== null && #state in value ? value.#state : undefined;
  }

  /**
   * @param {string} type
   * @param {EventOptions | null} [options]
   */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArguments('type');
    if (options != null && typeof options !== 'function' && !Array.isArray(options)) {
      checkObject(options, 'options');
    }
    this.#state = {
      type: `${type}`,
      bubbles: !!options?.bubbles,
      cancelable: !!options?.cancelable,
      composed: !!options?.composed,
      timeStamp: now(),
      target: null,
      trusted: false,
      dispatching: false,
      passive: false,
      cancelled: false,
      stopped: false,
      stoppedImmediately: false,
    };
  }

  /** @param {string} type */
  initEvent(type, bubbles = false, cancelable = false) {
    if (arguments.length === 0) throw missingArguments('type');
    const state = own(this);
    if (state.dispatching) return;
    Object.assign(state, { type: `${type}`, bubbles: !!bubbles, cancelable: !!cancelable });
  }

  stopImmediatePropagation() {
    const state = own(this);
    state.stopped = state.stoppedImmediately = true;
  }

  preventDefault() {
    cancel(own(this));
  }

  get target() {
    return own(this).target;
  }

  get currentTarget() {
    const { dispatching, target } = own(this);
    return dispatching ? target : null;
  }

  get srcElement() {
    return own(this).target;
  }

  get type() {
    return own(this).type;
  }

  get cancelable() {
    return own(this).cancelable;
  }

  get defaultPrevented() {
    return own(this).cancelled;
  }

  get timeStamp() {
    return own(this).timeStamp;
  }

  composedPath() {
    const { dispatching, target } = own(this);
    return dispatching ? [target] : [];
  }

  get returnValue() {
    return !own(this).cancelled;
  }

  set returnValue(value) {
    const state = own(this);
    if (!value) cancel(state);
  }

  get bubbles() {
    return own(this).bubbles;
  }

  get composed() {
    return own(this).composed;
  }

  get eventPhase() {
    return own(this).dispatching ? PHASES.AT_TARGET : PHASES.NONE;
  }

  get cancelBubble() {
    return own(this).stopped;
  }

  set cancelBubble(value) {
    own(this).stopped ||= !!value;
  }

  stopPropagation() {
    own(this).stopped = true;
  }

  get isTrusted() {
    return stateOf(this)?.trusted ?? false;
  }
}

class CustomEvent extends Event {
  #detail;

  /**
   * @param {string} type
   * @param {EventOptions & { detail?: unknown }} [options]
   */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArguments('type');
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    if (!(#detail in Object(this))) throw invalidThis('CustomEvent');
    return this.#detail;
  }
}

defineInterface(Event, PHASES);
defineInterface(CustomEvent);
defineInspection(Event, ({ type, defaultPrevented, cancelable, timeStamp }) => ({
  type,
  defaultPrevented,
  cancelable,
  timeStamp,
}));

module.exports = { CustomEvent, Event, stateOf };
