'use strict';
// The listeners of one EventTarget: a linked list for each type, with an index for O(1) removal.

/** The key under which a target holds its table. */
const TABLE = Symbol('kEvents');

/**
 * @typedef {object} Listener
 * @property {any} callback A function, or an object with `handleEvent`.
 * @property {object} key What it is indexed by.
 * @property {boolean} once
 * @property {boolean} passive
 * @property {boolean} unstoppable Whether it runs even after `stopImmediatePropagation`.
 * @property {boolean} removed
 * @property {Listener | undefined} previous
 * @property {Listener | undefined} next Kept after removal, for a dispatch that has reached it.
 * @property {(() => void) | undefined} release Stops listening to its signal.
 */

/** @typedef {{ first?: Listener, last?: Listener, index: Map<object, Listener> }} List */

/**
 * @typedef {{ capture?: boolean, once?: boolean, passive?: boolean, unstoppable?: boolean }} Flags
 */

/** @type {WeakMap<object, object>} */
const captureKeys = new WeakMap();

/**
 * One callback may be added twice, with and without `capture`.
 * @param {object} callback
 * @param {boolean} [capture]
 */
function keyOf(callback, capture) {
  if (!capture) return callback;
  if (!captureKeys.has(callback)) captureKeys.set(callback, {});
  return /** @type {object} */ (captureKeys.get(callback));
}

class ListenerTable {
  /** @type {Map<string, List> | undefined} */
  #lists;

  /** @param {number} limit How many listeners of a type suggest a leak; 0 for no limit. */
  constructor(limit) {
    this.limit = limit;
    this.warned = false;
    /** @type {(() => void) | undefined} */
    this.onChange = undefined;
  }

  /**
   * @param {any} target
   * @returns {ListenerTable | undefined}
   */
  static of(target) {
    return target?.[TABLE];
  }

  /** @param {string} type */
  first(type) {
    return this.#lists?.get(type)?.first;
  }

  /** @param {string} type */
  callbacks(type) {
    return Array.from(this.#lists?.get(type)?.index.values() ?? [], ({ callback }) => callback);
  }

  /**
   * Returns the new listener, or nothing if it was already there.
   * @param {object} target
   * @param {string} type
   * @param {object} callback
   * @param {Flags} flags
   */
  add(target, type, callback, { capture, once = false, passive = false, unstoppable = false }) {
    const key = keyOf(callback, capture);
    const lists = (this.#lists ??= new Map());
    let list = lists.get(type);
    if (!list) lists.set(type, (list = { first: undefined, last: undefined, index: new Map() }));
    else if (list.index.has(key)) return undefined;
    const previous = list.last;
    /** @type {Listener} */
    const listener = {
      callback,
      key,
      once,
      passive,
      unstoppable,
      removed: false,
      previous,
      next: undefined,
      release: undefined,
    };
    if (previous) previous.next = listener;
    else list.first = listener;
    list.last = listener;
    const count = list.index.set(key, listener).size;
    if (this.limit > 0 && count > this.limit && !this.warned) {
      this.warned = true;
      require('internal/events/faults').warnOfLeak(target, type, count, this.limit, 'EventTarget');
    }
    this.onChange?.();
    return listener;
  }

  /**
   * @param {string} type
   * @param {object} callback
   * @param {boolean} capture
   */
  find(type, callback, capture) {
    return this.#lists?.get(type)?.index.get(keyOf(callback, capture));
  }

  /**
   * @param {string} type
   * @param {Listener | undefined} listener
   */
  remove(type, listener) {
    const list = this.#lists?.get(type);
    if (!list || !listener || listener.removed) return;
    const { previous, next } = listener;
    if (previous) previous.next = next;
    else list.first = next;
    if (next) next.previous = previous;
    else list.last = previous;
    listener.removed = true;
    list.index.delete(listener.key);
    if (!list.first) this.#lists?.delete(type);
    listener.release?.();
    this.onChange?.();
  }
}

/** @type {Flags} */
const ABORT_FLAGS = { once: true, unstoppable: true };

/**
 * Calls `callback` when the signal aborts, whatever its other listeners do.
 * @param {AbortSignal} signal Possibly a package's imitation.
 * @param {(event: Event) => void} callback
 * @returns {() => void} Stops listening.
 */
function onAbort(signal, callback) {
  const table = ListenerTable.of(signal);
  if (!table) {
    signal.addEventListener('abort', callback, { once: true });
    return () => signal.removeEventListener('abort', callback);
  }
  const listener = table.add(signal, 'abort', callback, ABORT_FLAGS);
  return () => table.remove('abort', listener);
}

module.exports = { ListenerTable, TABLE, onAbort };
