'use strict';
// From a readable stream to an async iterator, and back.

const { coded } = require('internal/errors');
const { invalidState } = require('internal/web_streams/checks');
const { DONE, after } = require('internal/web_streams/promises');
const { Source } = require('internal/web_streams/source');

/** @typedef {InstanceType<typeof Source>} Works */

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);
const ITERATOR = Object.assign(Object.create(AsyncIteratorPrototype), { next: undefined, return: undefined });

/** @type {(source: Works, keepsStream: boolean) => AsyncIterator<unknown>} */
function iterate(source, keepsStream) {
  source.acquire();
  let isOver = false;
  let hasBegun = false;
  let queued = 0;
  /** @type {Promise<unknown> | undefined} What the next call must wait for. */
  let latest;

  /** @param {() => Promise<any>} step */
  function enqueue(step) {
    queued++;
    const run = () => (queued--, step());
    return (latest = after(latest, run, run));
  }

  function letGo() {
    isOver = true;
    source.release();
  }

  const read = () =>
    new Promise((resolve, reject) => {
      if (isOver) return resolve({ done: true, value: undefined });
      /** @type {(settle: (result: unknown) => void, result: unknown) => void} */
      const answer = (settle, result) => {
        if (queued === 0) latest = undefined;
        settle(result);
      };
      source.read({
        chunk: (value) => answer(resolve, { done: false, value }),
        end: () => answer(resolve, (letGo(), { done: true, value: undefined })),
        fail: (error) => answer(reject, (letGo(), error)),
      });
    });

  /** @param {unknown} value */
  async function leave(value) {
    if (!isOver) {
      const cancelled = !keepsStream && source.cancel(value);
      letGo();
      if (cancelled) await cancelled;
    }
    return { done: true, value };
  }

  const methods = {
    next() {
      if (!hasBegun) latest ??= DONE;
      hasBegun = true;
      if (latest) return enqueue(read);
      if (!isOver && source.backlog.size > 0) return Promise.resolve({ done: false, value: source.take() });
      return (latest = read());
    },
    /** @param {unknown} value */
    return: (value) => (latest ? enqueue(() => leave(value)) : (latest = leave(value))),
  };
  return Object.setPrototypeOf(methods, ITERATOR);
}

/** @type {(value: any, complaint: string) => any} */
function expectObject(value, complaint) {
  if (Object(value) !== value) throw invalidState(complaint);
  return value;
}

/** @param {any} iterable */
function sourceOfIterable(iterable) {
  const asyncMethod = iterable[Symbol.asyncIterator];
  const method = asyncMethod ?? iterable[Symbol.iterator];
  if (typeof method !== 'function') {
    throw coded(TypeError, 'ERR_ARG_NOT_ITERABLE', `${require('util').format('%s', iterable)} must be iterable`);
  }
  const iterator = expectObject(method.call(iterable), 'The iterator method must return an object');
  const { next } = iterator;
  /** @type {(name: string, result: unknown) => any} */
  const checked = (name, result) =>
    expectObject(result, `The promise returned by the iterator.${name}() method must fulfill with an object`);
  const source = new Source({ highWaterMark: 0 });
  return source.open({
    async pull() {
      const step = next.call(iterator);
      const result = checked('next', asyncMethod ? await step : step);
      const { done } = result;
      const value = asyncMethod ? !done && result.value : await result.value;
      if (done) source.end();
      else source.push(value);
    },
    async cancel(reason) {
      const leave = iterator.return;
      if (leave != null) checked('return', await leave.call(iterator, reason));
    },
  });
}

module.exports = { iterate, sourceOfIterable };
