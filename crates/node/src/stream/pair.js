'use strict';

const process = require('process');
const Duplex = require('internal/stream/duplex');
const { Demand } = require('internal/stream/waiting');

/** @typedef {(error?: any) => void} Callback */

/** @type {any} */
const DuplexSide = class extends Duplex {};

/**
 * Has all that is done to the writable half of one stream come out of the readable half of another.
 * @type {(writer: any, reader: any) => any}
 */
function wire(writer, reader) {
  const demand = new Demand(reader);
  const hangUp = (/** @type {unknown} */ error) =>
    reader.destroyed || (error ? reader.destroy() : reader.push(null));
  return Object.assign(writer, {
    /** @type {(chunk: any, encoding: string, done: Callback) => void} */
    _write: (chunk, _encoding, done) =>
      chunk?.length === 0 ? process.nextTick(done) : demand.supply(chunk, done),
    _final: (/** @type {Callback} */ done) => void reader.on('end', done).push(null),
    /** @type {(error: any, done: Callback) => void} */
    _destroy(error, done) {
      process.nextTick(hangUp, error);
      done(error);
    },
  });
}

/** @param {any} [options] */
function duplexPair(options) {
  const [one, other] = [new DuplexSide(options), new DuplexSide(options)];
  return [wire(one, other), wire(other, one)];
}

module.exports = duplexPair;
