'use strict';
// WritableStream, its writer and its controller.

const { invalidArgType } = require('internal/errors');
const { defineInspection, defineInterface, illegalConstructor, privateSlot } = require('internal/web');
const { dictionary, invalidRange, invalidState, methodOf, strategyOf } = require('internal/web_streams/checks');
const { attempt } = require('internal/web_streams/promises');
const { Sink } = require('internal/web_streams/sink');
const { sinks } = require('internal/web_streams/works');

/** @typedef {InstanceType<typeof Sink>} Works */

/** @type {import('internal/web').Slot<{ stream: unknown, sink: Works, lock: import('internal/web_streams/sink').Lock }>} */
const writers = privateSlot('WritableStreamDefaultWriter');
/** @type {import('internal/web').Slot<WritableStream>} */
const controllers = privateSlot('WritableStreamDefaultController');

/** @type {(sink: Works) => any} */
const writableOver = (sink) => sinks.set(Object.create(WritableStream.prototype), sink);

/** @type {(stream: unknown, name: string) => Works} */
function expectWritable(stream, name) {
  const sink = sinks.find(stream);
  if (!sink) throw invalidArgType(name, 'an instance of WritableStream', stream);
  return sink;
}

/** @param {unknown} stream */
function unlocked(stream) {
  const sink = sinks.of(stream);
  if (sink.lock) throw invalidState('WritableStream is locked');
  return sink;
}

/** @param {unknown} writer */
function heldBy(writer) {
  const { sink, lock } = writers.of(writer);
  if (sink.lock !== lock) throw invalidState('Writer is not bound to a WritableStream');
  return sink;
}

/** @type {(sink: Works, complaint: string) => Promise<void>} */
function closeOnce(sink, complaint) {
  if (sink.closing && !sink.isOver) throw invalidState(complaint);
  return sink.close();
}

class WritableStream {
  /** @param {any} underlying */
  constructor(underlying = {}, strategy = undefined) {
    const sink = new Sink(strategyOf(strategy, 'strategy', 1));
    const { type } = dictionary(underlying, 'sink');
    if (type !== undefined) throw invalidRange('type', type);
    const [abort, close, start, write] = ['abort', 'close', 'start', 'write'].map((name) =>
      methodOf(underlying, 'sink', name),
    );
    const controller = controllers.set(Object.create(WritableStreamDefaultController.prototype), this);
    sinks.set(this, sink);
    sink.open({
      start: start && (() => start(controller)),
      write: write && ((chunk) => write(chunk, controller)),
      close: close && (async () => close()),
      abort: abort && (async (reason) => abort(reason)),
    });
  }

  get locked() {
    return sinks.of(this).lock !== null;
  }

  abort(reason = undefined) {
    return attempt(() => unlocked(this).abort(reason));
  }

  close() {
    return attempt(() => closeOnce(unlocked(this), 'Failure closing WritableStream'));
  }

  getWriter() {
    sinks.of(this);
    return new WritableStreamDefaultWriter(this);
  }
}

class WritableStreamDefaultWriter {
  /** @param {unknown} stream */
  constructor(stream) {
    const sink = expectWritable(stream, 'stream');
    writers.set(this, { stream, sink, lock: sink.acquire() });
  }

  get closed() {
    return attempt(() => writers.of(this).lock.closed.promise);
  }

  get desiredSize() {
    return heldBy(this).desiredSize;
  }

  get ready() {
    return attempt(() => writers.of(this).lock.ready.promise);
  }

  abort(reason = undefined) {
    return attempt(() => heldBy(this).abort(reason));
  }

  close() {
    return attempt(() => closeOnce(heldBy(this), 'Failure to close WritableStream'));
  }

  releaseLock() {
    const { sink, lock } = writers.of(this);
    if (sink.lock === lock) sink.release(invalidState('Writer has been released'));
  }

  write(chunk = undefined) {
    return new Promise((resolve, reject) => heldBy(this).write(chunk, { resolve, reject }));
  }
}

class WritableStreamDefaultController {
  constructor() {
    throw illegalConstructor();
  }

  get signal() {
    return sinks.of(controllers.of(this)).aborter.signal;
  }

  error(error = undefined) {
    sinks.of(controllers.of(this)).fail(error);
  }
}

for (const type of [WritableStream, WritableStreamDefaultWriter, WritableStreamDefaultController]) defineInterface(type);
defineInspection(WritableStream, (stream) => ({ locked: stream.locked, state: sinks.of(stream).state }));
defineInspection(WritableStreamDefaultController, (controller) => ({ stream: controllers.of(controller) }));
defineInspection(WritableStreamDefaultWriter, (writer) => {
  const { stream, sink, lock } = writers.of(writer);
  const isHeld = sink.lock === lock;
  const desiredSize = isHeld ? sink.desiredSize : null;
  return { stream: isHeld ? stream : undefined, close: writer.closed, ready: writer.ready, desiredSize };
});

module.exports = {
  WritableStream,
  WritableStreamDefaultController,
  WritableStreamDefaultWriter,
  expectWritable,
  writableOver,
};
