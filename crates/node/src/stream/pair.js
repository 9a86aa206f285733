'use strict';

const process = require('process');
const Duplex = require('internal/stream/duplex');

/**
 * One direction of a pair: the stream that reads it, and the write that waits until that wants more.
 * @typedef {{ reader?: any, held?: () => void }} Lane
 */

/** One of two duplex streams, each of which reads what the other writes. */
class DuplexSide extends Duplex {
  #inbound;
  #outbound;

  /**
   * @param {any} options
   * @param {Lane} inbound
   * @param {Lane} outbound
   */
  constructor(options, inbound, outbound) {
    super(options);
    inbound.reader = this;
    this.#inbound = inbound;
    this.#outbound = outbound;
  }

  _read() {
    const { held } = this.#inbound;
    this.#inbound.held = undefined;
    held?.();
  }

  /** @type {(chunk: any, encoding: string, done: () => void) => void} */
  _write(chunk, _encoding, done) {
    if (chunk?.length === 0) return process.nextTick(done);
    this.#outbound.reader.push(chunk);
    this.#outbound.held = done;
  }

  /** @param {() => void} done */
  _final(done) {
    this.#outbound.reader.on('end', done).push(null);
  }

  /** @type {(error: any, done: (error: any) => void) => void} */
  _destroy(error, done) {
    const { reader } = this.#outbound;
    if (!reader.destroyed)
      process.nextTick(() => reader.destroyed || (error ? reader.destroy() : reader.push(null)));
    done(error);
  }
}

/** @param {any} [options] */
function duplexPair(options) {
  const [there, back] = [{}, {}];
  return [new DuplexSide(options, back, there), new DuplexSide(options, there, back)];
}

module.exports = duplexPair;
