'use strict';

const { defineInspection, defineInterface, illegalConstructor, privateSlot } = require('internal/web');
const { dictionary, invalidRange, invalidState, methodOf, strategyOf } = require('internal/web_streams/checks');
const { after, attempt } = require('internal/web_streams/promises');
const { readableOver } = require('internal/web_streams/readable');
const { Sink } = require('internal/web_streams/sink');
const { Source } = require('internal/web_streams/source');
const { writableOver } = require('internal/web_streams/writable');

/** @typedef {import('internal/web_streams/checks').Strategy} Strategy */

/**
 * @typedef {object} Transformer
 * @property {() => unknown} [start]
 * @property {(chunk: any) => unknown} transform
 * @property {() => unknown} [flush]
 * @property {(reason: any) => unknown} [cancel]
 */

/** A sink joined to a source. A write waits at the valve while the source has enough. */
class Valve {
  isShut = true;
  /** @type {(() => void) | null} */
  #heldWrite = null;
  /**
   * The one flush or cancel that the transformer gets.
   * @type {Promise<void> | undefined}
   */
  #lastAct;

  /**
   * @param {Strategy} input
   * @param {Strategy} output
   */
  constructor(input = { highWaterMark: 1 }, output = { highWaterMark: 0 }) {
    this.sink = new Sink(input);
    this.source = new Source(output);
    this.writable = writableOver(this.sink);
    this.readable = readableOver(this.source);
  }

  /** @param {Transformer} transformer */
  open({ start, transform, flush, cancel }) {
    const { sink, source } = this;
    const started = Promise.withResolvers();
    sink.open({
      start: () => started.promise,
      write: (chunk) => this.#write(transform, chunk),
      close: () => this.#conclude(flush, source, () => source.end(), source.fail),
      abort: async (reason) => this.#conclude(() => cancel?.(reason), source, () => source.fail(reason), source.fail),
    });
    source.open({
      start: () => started.promise,
      pull: () => this.#unblock(),
      cancel: (reason) => this.#conclude(() => cancel?.(reason), sink, () => this.#failSink(reason), this.#failSink),
    });
    started.resolve(start?.());
    return this;
  }

  /** @type {(transform: Transformer['transform'], chunk: unknown) => Promise<void>} */
  #write(transform, chunk) {
    return new Promise((resolve, reject) => {
      const pass = () => {
        if (this.sink.state === 'erroring') return reject(this.sink.error);
        // The reader has cancelled, and the sink is about to hear of it.
        if (this.#lastAct) return resolve();
        after(attempt(transform, chunk), () => resolve(), (error) => {
          this.fail(error);
          reject(error);
        });
      };
      if (this.isShut) this.#heldWrite = pass;
      else pass();
    });
  }

  #unblock() {
    this.isShut = false;
    if (this.#heldWrite) after(undefined, this.#heldWrite);
    this.#heldWrite = null;
  }

  /**
   * One side is over: tells the transformer, and then the other side.
   * @param {(() => unknown) | undefined} act
   * @param {{ state: string, error: unknown }} other
   * @param {() => void} finishOther
   * @param {(error: unknown) => void} failOther
   */
  #conclude(act, other, finishOther, failOther) {
    if (this.#lastAct) return this.#lastAct;
    const { promise, resolve, reject } = /** @type {PromiseWithResolvers<void>} */ (Promise.withResolvers());
    this.#lastAct = promise;
    after(
      attempt(act),
      () => (other.state === 'errored' ? reject(other.error) : resolve(finishOther())),
      (error) => {
        failOther(error);
        reject(error);
      },
    );
    return promise;
  }

  /** @param {unknown} chunk */
  push(chunk) {
    const { source } = this;
    if (!source.isOpen) throw invalidState('Unable to enqueue');
    try {
      source.push(chunk);
    } catch (error) {
      this.#failSink(error);
      throw source.error;
    }
    if (!source.isHungry) this.isShut = true;
  }

  /** @param {unknown} error */
  fail(error) {
    this.source.fail(error);
    this.#failSink(error);
  }

  terminate() {
    this.source.end();
    this.#failSink(invalidState('TransformStream has been terminated'));
  }

  /** @param {unknown} error */
  #failSink = (error) => {
    this.sink.fail(error);
    this.#unblock();
  };
}

/** @type {import('internal/web').Slot<Valve>} */
const valves = privateSlot('TransformStream');
/** @type {import('internal/web').Slot<TransformStream>} */
const controllers = privateSlot('TransformStreamDefaultController');

/** @param {unknown} controller */
const valveOf = (controller) => valves.of(controllers.of(controller));

class TransformStream {
  /** @param {any} transformer */
  constructor(transformer = {}, writableStrategy = undefined, readableStrategy = undefined) {
    dictionary(transformer, 'transformer');
    const valve = new Valve(
      strategyOf(writableStrategy, 'writableStrategy', 1),
      strategyOf(readableStrategy, 'readableStrategy', 0),
    );
    for (const name of ['readableType', 'writableType']) {
      if (transformer[name] !== undefined) throw invalidRange(`transformer.${name}`, transformer[name]);
    }
    const [cancel, flush, start, transform] = ['cancel', 'flush', 'start', 'transform'].map((name) =>
      methodOf(transformer, 'transformer', name),
    );
    const controller = controllers.set(Object.create(TransformStreamDefaultController.prototype), this);
    valves.set(this, valve);
    valve.open({
      start: start && (() => start(controller)),
      transform: transform ? (chunk) => transform(chunk, controller) : (chunk) => valve.push(chunk),
      flush: flush && (async () => flush(controller)),
      cancel: cancel && (async (reason) => cancel(reason)),
    });
  }

  get readable() {
    return valves.of(this).readable;
  }

  get writable() {
    return valves.of(this).writable;
  }
}

class TransformStreamDefaultController {
  constructor() {
    throw illegalConstructor();
  }

  get desiredSize() {
    return valveOf(this).source.desiredSize;
  }

  enqueue(chunk = undefined) {
    valveOf(this).push(chunk);
  }

  error(error = undefined) {
    valveOf(this).fail(error);
  }

  terminate() {
    valveOf(this).terminate();
  }
}

defineInterface(TransformStream);
defineInterface(TransformStreamDefaultController);
defineInspection(TransformStreamDefaultController, (controller) => ({ stream: controllers.of(controller) }));
defineInspection(TransformStream, (stream) => {
  const { readable, writable, isShut } = valves.of(stream);
  return { readable, writable, backpressure: isShut };
});

/** @type {(readable: object, writable: object) => TransformStream} One whose work is done elsewhere. */
const transformOver = (readable, writable) =>
  valves.set(Object.create(TransformStream.prototype), /** @type {any} */ ({ readable, writable }));

module.exports = { TransformStream, TransformStreamDefaultController, Valve, transformOver };
