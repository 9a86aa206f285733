'use strict';
// AbortController and AbortSignal.

const { coded } = require('internal/errors');
const { EventTarget, fire, tableOf } = require('internal/events/target');
const { checkInteger } = require('internal/validate');
const web = require('internal/web');

const { INTERNAL } = web;

/**
 * @param {string} message
 * @param {string} name
 */
function exception(message, name) {
  return new (require('internal/dom_exception').DOMException)(message, name);
}

const defaultReason = () => exception('This operation was aborted', 'AbortError');

/** @param {string} problem */
const badSignals = (problem) => coded(TypeError, 'ERR_INVALID_ARG_TYPE', `signals${problem}.`);

/**
 * The signals that `AbortSignal.any` made from one source. A source may outlive millions of them,
 * so it keeps only those alive that have a listener.
 */
class Followers {
  /** @type {Map<WeakRef<AbortSignal>, AbortSignal | undefined>} */
  #all = new Map();
  #sweepAt = 64;

  /**
   * @param {WeakRef<AbortSignal>} follower
   * @param {AbortSignal} [kept] The same signal, if it must stay alive.
   */
  set(follower, kept) {
    if (this.#all.set(follower, kept).size < this.#sweepAt) return;
    this.#all = new Map([...this.#all].filter(([reference]) => reference.deref()));
    this.#sweepAt = 2 * this.#all.size + 64;
  }

  /** @param {WeakRef<AbortSignal>} follower */
  delete(follower) {
    this.#all.delete(follower);
  }

  living() {
    return [...this.#all.keys()].flatMap((reference) => reference.deref() ?? []);
  }
}

/** @type {(signal: AbortSignal, reason: unknown) => void} */
let abort;

class AbortSignal extends EventTarget {
  #aborted = false;
  /** @type {unknown} */
  #reason;
  /** @type {Followers | undefined} */
  #followers;
  /**
   * For a signal from `any`: the plain signals behind it, and how they know it.
   * @type {{ sources: Set<AbortSignal>, self: WeakRef<AbortSignal> } | undefined}
   */
  #following;
  /** @type {{ value: unknown, listener: (event: unknown) => unknown } | undefined} */
  #handler;

  static {
    abort = (signal, reason) => {
      if (signal.#aborted) return;
      // Every follower reads as aborted before the first listener runs.
      const all = signal.#followers ? [signal, ...signal.#followers.living()] : [signal];
      for (const each of all) each.#settle(reason);
      for (const each of all) fire(each, 'abort');
    };
  }

  /** @param {symbol} [key] */
  constructor(key = undefined) {
    if (key !== INTERNAL) throw web.illegalConstructor();
    super();
    tableOf(this).limit = 0;
  }

  /** @param {AbortSignal} signal */
  static #checked(signal) {
    if (typeof signal === 'object' && signal !== null && #aborted in signal) return signal;
    throw web.invalidThis('AbortSignal');
  }

  /** @param {unknown} reason */
  #settle(reason) {
    this.#aborted = true;
    this.#reason = reason;
    const following = this.#following;
    following?.sources.forEach((source) => source.#followers?.delete(following.self));
    this.#following = this.#followers = undefined;
  }

  #follow() {
    if (!this.#following) return;
    const { sources, self } = this.#following;
    const kept = tableOf(this).first('abort') && this;
    for (const source of sources) (source.#followers ??= new Followers()).set(self, kept);
  }

  get aborted() {
    return AbortSignal.#checked(this).#aborted;
  }

  get reason() {
    return AbortSignal.#checked(this).#reason;
  }

  throwIfAborted() {
    if (AbortSignal.#checked(this).#aborted) throw this.#reason;
  }

  get onabort() {
    return AbortSignal.#checked(this).#handler?.value ?? null;
  }

  set onabort(value) {
    const signal = AbortSignal.#checked(this);
    // The handler keeps its first place among the listeners when it is replaced.
    /** @type {{ value: unknown, listener: (event: unknown) => unknown }} */
    const handler = (signal.#handler ??= {
      value,
      listener: (event) =>
        typeof handler.value === 'function' ? handler.value.call(signal, event) : undefined,
    });
    handler.value = value;
    tableOf(signal).add(signal, 'abort', handler.listener, {});
  }

  /** @param {unknown} reason */
  static abort(reason = defaultReason()) {
    const signal = new AbortSignal(INTERNAL);
    signal.#settle(reason);
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    checkInteger(delay, 'delay', 0, 2 ** 32 - 1);
    const signal = new AbortSignal(INTERNAL);
    const expire = () =>
      abort(signal, exception('The operation was aborted due to timeout', 'TimeoutError'));
    require('internal/timers/originals').setTimeout(expire, delay).unref();
    return signal;
  }

  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    if (typeof signals !== 'object' || typeof signals?.[Symbol.iterator] !== 'function') {
      throw badSignals(' cannot be converted to sequence');
    }
    const given = [...signals];
    const stranger = given.findIndex((signal) => !(#aborted in Object(signal)));
    if (stranger >= 0) throw badSignals(`[${stranger}] is not of type AbortSignal`);
    const signal = new AbortSignal(INTERNAL);
    const aborted = given.find((source) => source.#aborted);
    if (aborted) {
      signal.#settle(aborted.#reason);
      return signal;
    }
    const sources = new Set(given.flatMap((source) => [...(source.#following?.sources ?? [source])]));
    signal.#following = { sources, self: new WeakRef(signal) };
    signal.#follow();
    tableOf(signal).onChange = () => signal.#follow();
    return signal;
  }
}

class AbortController {
  #signal = new AbortSignal(INTERNAL);

  get signal() {
    return this.#signal;
  }

  /** @param {unknown} reason */
  abort(reason = undefined) {
    const signal = this.#signal;
    if (!signal.aborted) abort(signal, reason === undefined ? defaultReason() : reason);
  }
}

web.defineInterface(AbortSignal);
web.defineInterface(AbortController);
web.defineInspection(AbortSignal, ({ aborted }) => ({ aborted }));
web.defineInspection(AbortController, ({ signal }) => ({ signal }));

module.exports = { AbortController, AbortSignal };
