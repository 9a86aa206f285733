'use strict';
// `scheduler.postTask` and `yield`, and the signals that carry a priority.

const { checkCallback, dictionary, misuse, priorityOf } = require('internal/browser/checks');
const native = require('internal/browser/native');
const { AbortController, AbortSignal, onAbort } = require('internal/event_target/native');
const { INTERNAL, defineInterface, illegalConstructor, privateSlot } = require('internal/web');

/**
 * @typedef {object} Urgency The state of a `TaskSignal`.
 * @property {string} priority
 * @property {Set<(priority: string) => void>} tasks Each moves one that waits.
 * @property {AbortSignal[]} followers The signals that `TaskSignal.any` made to have its priority.
 * @property {boolean} isChanging
 * @property {any} [handler]
 */

/** @type {import('internal/web').Slot<Urgency>} */
const urgency = privateSlot('TaskSignal');

/** @type {(signal: AbortSignal, priority: string) => AbortSignal} */
const withPriority = (signal, priority) =>
  urgency.set(Object.setPrototypeOf(signal, TaskSignal.prototype), { priority, tasks: new Set(), followers: [], isChanging: false });

/** @type {(signal: AbortSignal, priority: string) => void} */
function changePriority(signal, priority) {
  const state = urgency.of(signal);
  if (state.isChanging) {
    const { DOMException } = require('internal/event_target/dom_exception');
    throw new DOMException('Cannot change priority when a prioritychange event is in progress.', 'NotAllowedError');
  }
  if (priority === state.priority) return;
  const { TaskPriorityChangeEvent } = require('internal/browser/events');
  const event = new TaskPriorityChangeEvent('prioritychange', { previousPriority: state.priority });
  Object.assign(state, { priority, isChanging: true });
  for (const move of state.tasks) move(priority);
  native.fire(signal, event);
  for (const follower of state.followers) changePriority(follower, priority);
  state.isChanging = false;
}

class TaskSignal extends AbortSignal {
  get priority() {
    return urgency.of(this).priority;
  }

  get onprioritychange() {
    return urgency.of(this).handler?.value ?? null;
  }

  set onprioritychange(given) {
    (urgency.of(this).handler ??= new (require('internal/browser/window').Handler)(this, 'prioritychange')).set(given);
  }

  /** @type {(signals: AbortSignal[], init?: object) => AbortSignal} */
  static any = (signals, init = undefined) => {
    const api = "'any' on 'TaskSignal'";
    const { priority = 'user-visible' } = dictionary(api, init);
    const leader = urgency.find(priority);
    const signal = withPriority(AbortSignal.any(signals), leader?.priority ?? priorityOf(api, priority));
    leader?.followers.push(signal);
    return signal;
  };
}

class TaskController extends AbortController {
  constructor(init = undefined) {
    const api = "'TaskController'";
    const { priority = 'user-visible' } = dictionary(api, init);
    super();
    withPriority(this.signal, priorityOf(api, priority));
  }

  /** @param {string} priority */
  setPriority(priority) {
    changePriority(this.signal, priorityOf("'setPriority' on 'TaskController'", priority));
  }
}

/**
 * Posts a task that its signal can abort and, unless its priority is fixed, move.
 * @param {'postTask' | 'yield'} api
 * @param {import('internal/browser/native').Legacy} legacy
 * @param {number} delay
 * @param {Function} [callback]
 */
const schedule = (api, legacy, delay, callback) => new Promise((resolve, reject) => {
  const { priority, signal } = legacy;
  if (signal?.aborted) throw signal.reason;
  const followed = priority ? undefined : urgency.find(signal);
  const rank = (/** @type {string} */ name) => (callback ? name : `${name} continuation`);
  const move = (/** @type {string} */ name) => native.setPriority(task, rank(name));
  const task = native.post(api, rank(priority ?? followed?.priority ?? 'user-visible'), delay, () => {
    followed?.tasks.delete(move);
    native.bequeath(legacy);
    let settle;
    try {
      settle = resolve.bind(null, callback?.());
    } catch (error) {
      settle = () => reject(error);
    }
    stopListening?.();
    // The callback's own microtasks come before those of its result.
    native.cleanUp();
    settle();
  }, callback);
  followed?.tasks.add(move);
  const stopListening = signal && onAbort(signal, () => {
    followed?.tasks.delete(move);
    native.cancel(task);
    reject(signal.reason);
  });
});

class Scheduler {
  /** @param {symbol} key */
  constructor(key) {
    if (key !== INTERNAL) throw illegalConstructor();
  }

  /** @type {(callback: Function, options?: object) => Promise<unknown>} */
  postTask(callback, options = undefined) {
    const api = "'postTask' on 'Scheduler'";
    try {
      checkCallback(api, callback);
      const { delay = 0, priority, signal } = dictionary(api, options);
      const millis = Math.trunc(delay);
      if (!(millis >= 0 && millis <= Number.MAX_SAFE_INTEGER)) throw misuse(api, "The 'delay' is out of range.");
      if (signal !== undefined && !(signal instanceof AbortSignal)) throw misuse(api, "The 'signal' is no AbortSignal.");
      return schedule('postTask', { priority: priority === undefined ? undefined : priorityOf(api, priority), signal }, millis, callback);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  yield() {
    return schedule('yield', native.inherited() ?? {}, 0);
  }
}

for (const type of [Scheduler, TaskController, TaskSignal]) defineInterface(type);

module.exports = { Scheduler, TaskController, TaskSignal, scheduler: new Scheduler(INTERNAL) };
