'use strict';
// Five channels that together tell the course of one call.

const { Channel, channel } = require('internal/diagnostics_channel/channel');
const { invalidArgType } = require('internal/errors');
const { checkType } = require('internal/validate');

/**
 * @typedef {{ result?: unknown, error?: unknown }} Story What is published at each stage.
 * @typedef {Partial<Record<(typeof STAGES)[number], Function>>} Listeners
 * @typedef {(fn: Function, story?: Story, thisArg?: unknown, ...args: unknown[]) => any} Trace
 */

const STAGES = /** @type {const} */ (['start', 'end', 'asyncStart', 'asyncEnd', 'error']);

/** @type {(stage: string, source: any) => InstanceType<typeof Channel>} */
function channelFor(stage, source) {
  const found = typeof source === 'string' ? channel(`tracing:${source}:${stage}`) : source[stage];
  if (found instanceof Channel) return found;
  throw invalidArgType(`nameOrChannels.${stage}`, 'an instance of Channel', found);
}

class TracingChannel {
  /** @param {any} source A name, or a channel for each stage. */
  constructor(source) {
    if (typeof source !== 'string' && Object(source) !== source) {
      const expected = 'of type string or an instance of TracingChannel or Object';
      throw invalidArgType('nameOrChannels', expected, source);
    }
    this.start = channelFor('start', source);
    this.end = channelFor('end', source);
    this.asyncStart = channelFor('asyncStart', source);
    this.asyncEnd = channelFor('asyncEnd', source);
    this.error = channelFor('error', source);
  }

  get hasSubscribers() {
    return STAGES.some((stage) => this[stage].hasSubscribers);
  }

  /** @param {Listeners} listeners */
  subscribe(listeners) {
    for (const stage of STAGES) if (listeners[stage]) this[stage].subscribe(listeners[stage]);
  }

  /** @param {Listeners} listeners */
  unsubscribe(listeners) {
    const removed = STAGES.map((stage) => !listeners[stage] || this[stage].unsubscribe(listeners[stage]));
    return removed.every(Boolean);
  }

  /** @type {Trace} */
  traceSync(fn, story = Object.create(null), thisArg, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    return this.#span(story, () => (story.result = Reflect.apply(fn, thisArg, args)));
  }

  /** @type {Trace} */
  tracePromise(fn, story = Object.create(null), thisArg, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    /** @type {(failed: boolean) => (outcome: unknown) => unknown} */
    const settle = (failed) => (outcome) =>
      this.#resume(story, failed, outcome, () => {
        if (failed) throw outcome;
        return outcome;
      });
    return this.#span(story, () => {
      const promise = Reflect.apply(fn, thisArg, args);
      if (typeof promise?.then !== 'function') return (story.result = promise);
      return promise.then(settle(false), settle(true));
    });
  }

  /** @type {(fn: Function, at?: number, story?: Story, thisArg?: unknown, ...args: any[]) => unknown} */
  traceCallback(fn, at = -1, story = Object.create(null), thisArg, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    const [callback, tracer] = [args.at(at), this];
    checkType(callback, 'callback', 'function');
    /** @type {(this: unknown, ...answer: unknown[]) => unknown} */
    const traced = function (...answer) {
      const [error, result] = answer;
      return tracer.#resume(story, !!error, error || result, () => Reflect.apply(callback, this, answer));
    };
    return this.#span(story, () => Reflect.apply(fn, thisArg, args.with(at, traced)));
  }

  /**
   * The part of a call that runs at once.
   * @type {(story: Story, body: () => unknown) => unknown}
   */
  #span(story, body) {
    return this.start.runStores(story, () => {
      try {
        return body();
      } catch (error) {
        this.#fail(story, error);
        throw error;
      } finally {
        this.end.publish(story);
      }
    });
  }

  /**
   * The part that runs when its outcome is known.
   * @type {(story: Story, failed: boolean, outcome: unknown, body: () => unknown) => unknown}
   */
  #resume(story, failed, outcome, body) {
    if (failed) this.#fail(story, outcome);
    else story.result = outcome;
    try {
      return this.asyncStart.runStores(story, body);
    } finally {
      this.asyncEnd.publish(story);
    }
  }

  /** @type {(story: Story, error: unknown) => void} */
  #fail(story, error) {
    story.error = error;
    this.error.publish(story);
  }
}

module.exports = { TracingChannel };
