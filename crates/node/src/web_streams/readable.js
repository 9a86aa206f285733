'use strict';

const { invalidArgType, invalidArgValue } = require('internal/errors');
const { checkSignal } = require('internal/validate');
const { defineInspection, defineInterface } = require('internal/web');
const { dictionary, invalidRange, invalidState, methodOf, strategyOf } = require('internal/web_streams/checks');
const { attempt, ignore } = require('internal/web_streams/promises');
const { Source } = require('internal/web_streams/source');
const { sources } = require('internal/web_streams/works');

/** @typedef {InstanceType<typeof Source>} Works */

/** @type {(source: Works) => any} */
const readableOver = (source) => sources.set(Object.create(ReadableStream.prototype), source);

/** @type {(stream: unknown, name: string) => Works} */
function expectReadable(stream, name) {
  const source = sources.find(stream);
  if (!source) throw invalidArgType(name, 'an instance of ReadableStream', stream);
  return source;
}

/** @type {(underlying: any, strategy: unknown) => Works} */
function sourceFor(underlying, strategy) {
  const { type, autoAllocateChunkSize } = underlying;
  const givesBytes = type !== undefined && `${type}` === 'bytes';
  if (type !== undefined && !givesBytes) throw invalidArgValue('source.type', type);
  const limits = strategyOf(strategy, 'strategy', givesBytes ? 0 : 1);
  if (!givesBytes) return new Source(limits);
  if (limits.size) throw invalidRange('strategy.size', limits.size);
  const spareSize = autoAllocateChunkSize === undefined ? undefined : Math.trunc(autoAllocateChunkSize);
  if (spareSize !== undefined && !(spareSize > 0 && spareSize < Infinity)) {
    throw invalidArgValue('source.autoAllocateChunkSize', autoAllocateChunkSize);
  }
  const { ByteSource } = require('internal/web_streams/bytes');
  return new ByteSource(limits.highWaterMark, spareSize);
}

/** @type {(source: Works, destination: unknown, options: unknown) => Promise<void>} */
function startPipe(source, destination, options) {
  const sink = require('internal/web_streams/writable').expectWritable(destination, 'transform.writable');
  const { preventAbort, preventCancel, preventClose, signal } = dictionary(options ?? {}, 'options');
  checkSignal(signal, 'options.signal');
  if (source.lock) throw invalidState('The ReadableStream is locked');
  if (sink.lock) throw invalidState('The WritableStream is locked');
  return require('internal/web_streams/pipe')(source, sink, { preventAbort, preventCancel, preventClose, signal });
}

class ReadableStream {
  constructor(underlying = {}, strategy = undefined) {
    const source = sourceFor(dictionary(underlying, 'source'), strategy);
    const [cancel, pull, start] = ['cancel', 'pull', 'start'].map((name) => methodOf(underlying, 'source', name));
    const controller = require('internal/web_streams/controllers').controllerOf(source);
    sources.set(this, source);
    source.open({
      start: start && (() => start(controller)),
      pull: pull && (() => pull(controller)),
      cancel: cancel && (async (reason) => cancel(reason)),
    });
  }

  /** @param {unknown} iterable */
  static from(iterable) {
    return readableOver(require('internal/web_streams/iteration').sourceOfIterable(iterable));
  }

  get locked() {
    return sources.of(this).lock !== null;
  }

  cancel(reason = undefined) {
    return attempt(() => {
      const source = sources.of(this);
      if (source.lock) throw invalidState('ReadableStream is locked');
      return source.cancel(reason);
    });
  }

  /** @returns {any} */
  getReader(options = undefined) {
    sources.of(this);
    const { mode } = dictionary(options ?? {}, 'options');
    const readers = require('internal/web_streams/readers');
    if (mode === undefined) return new readers.ReadableStreamDefaultReader(this);
    if (`${mode}` !== 'byob') throw invalidArgValue('options.mode', mode);
    return new readers.ReadableStreamBYOBReader(this);
  }

  /** @param {any} transform */
  pipeThrough(transform, options = undefined) {
    const source = sources.of(this);
    const readable = transform?.readable;
    expectReadable(readable, 'transform.readable');
    startPipe(source, transform.writable, options).catch(ignore);
    return readable;
  }

  /** @param {unknown} destination */
  pipeTo(destination, options = undefined) {
    return attempt(() => startPipe(sources.of(this), destination, options));
  }

  tee() {
    return require('internal/web_streams/tee')(sources.of(this)).map(readableOver);
  }

  values(options = undefined) {
    const source = sources.of(this);
    const { preventCancel } = dictionary(options ?? {}, 'options');
    return require('internal/web_streams/iteration').iterate(source, Boolean(preventCancel));
  }
}
defineInterface(ReadableStream);
defineInspection(ReadableStream, (stream) => {
  const { state, givesBytes } = sources.of(stream);
  return { locked: stream.locked, state, supportsBYOB: givesBytes };
});
Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: ReadableStream.prototype.values,
  writable: true,
  configurable: true,
});

module.exports = { ReadableStream, expectReadable, readableOver };
