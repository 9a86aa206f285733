'use strict';
// The iterator helpers of readable streams. Each takes the stream as its first argument.

const { abortError, coded, outOfRange } = require('internal/errors');
const Queue = require('internal/queue');
const Readable = require('internal/stream/readable');
const { checkInteger, checkObject, checkSignal, checkType } = require('internal/validate');

/** @typedef {(chunk: any, options: { signal: AbortSignal }) => any} Visitor */

/** A result that `mapAhead` leaves out. */
const SKIP = Symbol('skip');

/** @type {(options: any) => AbortSignal | undefined} */
function signalOf(options) {
  if (options != null) checkObject(options, 'options');
  checkSignal(options?.signal ?? undefined, 'options.signal');
  return options?.signal ?? undefined;
}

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

/** Something that one task waits for and another announces. */
class Condition {
  /** @type {(() => void) | undefined} */
  notify = undefined;

  /** @returns {Promise<void>} */
  wait() {
    return new Promise((resolve) => (this.notify = resolve));
  }
}

/**
 * The results of `visit` in the order of the chunks, with some calls running ahead of the consumer.
 * @type {(stream: any, visit: Visitor, options: any) => AsyncGenerator<any>}
 */
function mapAhead(stream, visit, options) {
  checkType(visit, 'fn', 'function');
  const outer = signalOf(options);
  const concurrency = Math.floor(options?.concurrency ?? 1);
  const spare = Math.floor(options?.highWaterMark ?? concurrency - 1);
  checkInteger(concurrency, 'options.concurrency', 1);
  checkInteger(spare, 'options.highWaterMark', 0);

  const context = { signal: outer ?? new AbortController().signal };
  /** @type {Queue<Promise<any>>} */
  const results = new Queue();
  const [room, result] = [new Condition(), new Condition()];
  let running = 0;
  let producing = true;
  let wanted = true;

  /** @param {Promise<any>} promise */
  function enqueue(promise) {
    const settled = () => {
      running--;
      room.notify?.();
    };
    running++;
    promise.then(settled, () => {
      wanted = false;
      settled();
    });
    results.push(promise);
    result.notify?.();
  }

  async function produce() {
    try {
      for await (const chunk of stream) {
        if (!wanted) return;
        throwIfAborted(outer);
        enqueue(Promise.resolve(visit(chunk, context)));
        while (wanted && (running >= concurrency || results.size >= concurrency + spare))
          await room.wait();
        if (!wanted) return;
      }
    } catch (error) {
      enqueue(Promise.reject(error));
    } finally {
      producing = false;
      result.notify?.();
    }
  }

  return (async function* () {
    produce();
    try {
      while (producing || results.size > 0) {
        if (results.size === 0) {
          await result.wait();
          continue;
        }
        const value = await results.peek();
        throwIfAborted(outer);
        if (value !== SKIP) yield value;
        results.shift();
        room.notify?.();
      }
    } finally {
      wanted = false;
      room.notify?.();
    }
  })();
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
  drop(stream, count, options) {
    const signal = signalOf(options);
    let left = countOf(count);
    async function* rest() {
      throwIfAborted(signal);
      for await (const chunk of stream) {
        throwIfAborted(signal);
        if (left-- <= 0) yield chunk;
      }
    }
    return Readable.from(rest());
  },

  /** @type {(stream: any, count: any, options?: any) => any} */
  take(stream, count, options) {
    const signal = signalOf(options);
    let left = countOf(count);
    async function* first() {
      throwIfAborted(signal);
      for await (const chunk of stream) {
        throwIfAborted(signal);
        if (left-- > 0) yield chunk;
        if (left <= 0) return;
      }
    }
    return Readable.from(first());
  },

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
    if (signal?.aborted) {
      stream.once('error', () => {}).destroy(abortError(signal.reason));
      throwIfAborted(signal);
    }
    const controller = new AbortController();
    const abort = () => controller.abort();
    let [total] = rest;
    let seeded = rest.length > 0;
    signal?.addEventListener('abort', abort);
    try {
      for await (const chunk of stream) {
        throwIfAborted(signal);
        total = seeded ? await reducer(total, chunk, { signal: controller.signal }) : chunk;
        seeded = true;
      }
    } finally {
      signal?.removeEventListener('abort', abort);
      abort();
    }
    if (seeded) return total;
    throw coded(
      TypeError,
      'ERR_MISSING_ARGS',
      'Reduce of an empty stream requires an initial value',
    );
  },
};

module.exports = operators;
