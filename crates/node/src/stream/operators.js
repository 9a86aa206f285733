'use strict';
// The iterator helpers of readable streams. Each takes the stream as its first argument.

const { abortError, coded, outOfRange } = require('internal/errors');
const Queue = require('internal/queue');
const { addAbortSignal } = require('internal/stream/abort');
const Readable = require('internal/stream/readable');
const { Condition } = require('internal/stream/waiting');
const { checkInteger, checkType, signalOf } = require('internal/validate');

/** @typedef {(chunk: any, options: { signal: AbortSignal }) => any} Visitor */

/** A result that `mapAhead` leaves out. */
const SKIP = Symbol('skip');

/** @type {(signal: AbortSignal | undefined) => void} */
function throwIfAborted(signal) {
  if (signal?.aborted) throw abortError(signal.reason);
}

/** @type {(value: any) => number} */
function countOf(value) {
  const count = Number(value) || 0;
  if (count < 0) throw outOfRange('number', '>= 0', count);
  return count;
}

/** Calls that run ahead of the consumer of their results, which it gets in order. */
class Lookahead {
  /** @type {Queue<Promise<any>>} */
  #results = new Queue();
  #unsettled = 0;
  /** It is `draining` once no call may start: the chunks ran out, one failed, or nobody listens. */
  #draining = false;
  #room = new Condition();
  #news = new Condition();

  /** @param {any} options */
  constructor(options) {
    this.signal = signalOf(options);
    this.concurrency = Math.floor(options?.concurrency ?? 1);
    this.spare = Math.floor(options?.highWaterMark ?? this.concurrency - 1);
    checkInteger(this.concurrency, 'options.concurrency', 1);
    checkInteger(this.spare, 'options.highWaterMark', 0);
  }

  get #isFull() {
    const { concurrency, spare } = this;
    return this.#unsettled >= concurrency || this.#results.size >= concurrency + spare;
  }

  #drain() {
    this.#draining = true;
    this.#room.notify();
    this.#news.notify();
  }

  /** @param {Promise<any>} result */
  #add(result) {
    this.#unsettled++;
    const settle = () => {
      this.#unsettled--;
      this.#room.notify();
    };
    result.then(settle, () => this.#drain());
    this.#results.push(result);
    this.#news.notify();
  }

  /** @type {(stream: any, visit: Visitor) => Promise<void>} */
  async #fill(stream, visit) {
    const context = { signal: this.signal ?? new AbortController().signal };
    try {
      for await (const chunk of stream) {
        if (this.#draining) break;
        throwIfAborted(this.signal);
        this.#add(Promise.resolve(visit(chunk, context)));
        while (!this.#draining && this.#isFull) await this.#room.wait();
      }
    } catch (error) {
      this.#add(Promise.reject(error));
    }
    this.#drain();
  }

  /** @type {(stream: any, visit: Visitor) => AsyncGenerator<any>} */
  async *run(stream, visit) {
    this.#fill(stream, visit);
    try {
      while (this.#results.size > 0 || !this.#draining) {
        const isReady = this.#results.size > 0;
        const value = await (isReady ? this.#results.peek() : this.#news.wait());
        if (!isReady) continue;
        throwIfAborted(this.signal);
        if (value !== SKIP) yield value;
        this.#results.shift();
        this.#room.notify();
      }
    } finally {
      this.#drain();
    }
  }
}

/** @type {(stream: any, visit: Visitor, options: any) => AsyncGenerator<any>} */
function mapAhead(stream, visit, options) {
  checkType(visit, 'fn', 'function');
  return new Lookahead(options).run(stream, visit);
}

/**
 * The chunks from number `start` to before number `end`.
 * @type {(stream: any, signal: AbortSignal | undefined, start: number, end: number) => AsyncGenerator<any>}
 */
async function* slice(stream, signal, start, end) {
  let index = 0;
  throwIfAborted(signal);
  for await (const chunk of stream) {
    throwIfAborted(signal);
    if (index >= start && index < end) yield chunk;
    if (++index >= end) return;
  }
}

/** @type {(stream: any, test: Visitor, options: any) => AsyncGenerator<any>} */
function select(stream, test, options) {
  checkType(test, 'fn', 'function');
  return mapAhead(
    stream,
    async (chunk, context) => ((await test(chunk, context)) ? chunk : SKIP),
    options,
  );
}

/** @type {(stream: any, test: Visitor, options?: any) => Promise<boolean>} */
async function some(stream, test, options) {
  const matches = select(stream, test, options);
  const { done } = await matches.next();
  await matches.return(undefined);
  return !done;
}

/** @type {Record<string, Function>} */
const operators = {
  some,

  /** @type {(stream: any, visit: Visitor, options?: any) => any} */
  map: (stream, visit, options) => Readable.from(mapAhead(stream, visit, options)),

  /** @type {(stream: any, test: Visitor, options?: any) => any} */
  filter: (stream, test, options) => Readable.from(select(stream, test, options)),

  /** @type {(stream: any, visit: Visitor, options?: any) => any} */
  flatMap(stream, visit, options) {
    const groups = mapAhead(stream, visit, options);
    async function* flatten() {
      for await (const group of groups) yield* group;
    }
    return Readable.from(flatten());
  },

  /** @type {(stream: any, count: any, options?: any) => any} */
  drop: (stream, count, options) =>
    Readable.from(slice(stream, signalOf(options), countOf(count), Infinity)),

  /** @type {(stream: any, count: any, options?: any) => any} */
  take: (stream, count, options) =>
    Readable.from(slice(stream, signalOf(options), 0, countOf(count))),

  /** @type {(stream: any, test: Visitor, options?: any) => Promise<boolean>} */
  async every(stream, test, options) {
    checkType(test, 'fn', 'function');
    return !(await some(stream, async (chunk, context) => !(await test(chunk, context)), options));
  },

  /** @type {(stream: any, test: Visitor, options?: any) => Promise<any>} */
  async find(stream, test, options) {
    for await (const match of select(stream, test, options)) return match;
  },

  /** @type {(stream: any, visit: Visitor, options?: any) => Promise<void>} */
  async forEach(stream, visit, options) {
    checkType(visit, 'fn', 'function');
    await some(stream, async (chunk, context) => void (await visit(chunk, context)), options);
  },

  /** @type {(stream: any, options?: any) => Promise<any[]>} */
  async toArray(stream, options) {
    const signal = signalOf(options);
    const chunks = [];
    for await (const chunk of stream) {
      throwIfAborted(signal);
      chunks.push(chunk);
    }
    return chunks;
  },

  /** @type {(stream: any, reducer: Function, ...rest: any[]) => Promise<any>} */
  async reduce(stream, reducer, ...rest) {
    checkType(reducer, 'reducer', 'function');
    const signal = signalOf(rest[1]);
    if (signal?.aborted) addAbortSignal(signal, stream.once('error', () => {}));
    throwIfAborted(signal);
    // A reducer is also told to stop once the reduction is over.
    const over = new AbortController();
    const context = { signal: AbortSignal.any(signal ? [signal, over.signal] : [over.signal]) };
    let total = rest.slice(0, 1);
    try {
      for await (const chunk of stream) {
        throwIfAborted(signal);
        total = [total.length > 0 ? await reducer(total[0], chunk, context) : chunk];
      }
    } finally {
      over.abort();
    }
    if (total.length > 0) return total[0];
    throw coded(
      TypeError,
      'ERR_MISSING_ARGS',
      'Reduce of an empty stream requires an initial value',
    );
  },
};

module.exports = operators;
