'use strict';

const { coded } = require('internal/errors');
const { codes } = require('internal/zlib/constants');
const native = require('internal/zlib/native');

/** @typedef {native.Progress | native.Fault} Result */

/** @type {(fault: native.Fault) => Error} */
const errorOf = ({ message, errno, code = codes[errno] }) => Object.assign(new Error(message), { errno, code });

/** One piece of input on its way through a codec, in steps that each give a bounded output. */
class Passage {
  /**
   * @param {import('internal/zlib/formats').Plan} plan
   * @param {ArrayBufferView | ArrayBuffer} input
   * @param {number} flush
   * @param {number} room The most output of a step.
   */
  constructor(plan, input, flush, room) {
    this.plan = plan;
    /** @type {unknown} Until the codec has it. */
    this.input = input;
    this.flush = flush;
    this.room = room;
    /** How much of the input the codec has not taken. Once it is over, that is garbage. */
    this.left = input.byteLength;
    this.isOver = false;
  }

  /**
   * Takes a step, on the pool if there is a `done`. Its result is for `settle`.
   * @type {(handle: native.Handle, done?: (result: Result) => void) => Result}
   */
  step(handle, done) {
    const { input } = this;
    this.input = undefined;
    return native.step(handle, input, this.flush, this.room, done);
  }

  /**
   * A step's output, if any, and then its error, if any.
   * @type {(result: Result) => { output?: Buffer, error?: Error }}
   */
  settle(result) {
    if ('errno' in result) return { error: errorOf(result) };
    const { ended, output, read } = result;
    this.left -= read;
    this.isOver = output.length < this.room;
    if (this.isOver && !ended && this.flush === this.plan.flushes.finish) {
      return { output, error: errorOf({ message: 'unexpected end of file', errno: codes.Z_BUF_ERROR }) };
    }
    if (this.isOver && this.left > 0 && this.plan.rejectsGarbage) {
      const message = 'Trailing junk found after the end of the compressed stream';
      return { output, error: coded(TypeError, 'ERR_TRAILING_JUNK_AFTER_STREAM_END', message) };
    }
    return { output };
  }
}

module.exports = { Passage };
