'use strict';
// Converts a whole buffer, with no stream.

const { Buffer } = require('buffer');
const { coded, invalidArgType } = require('internal/errors');
const { isBytes } = require('internal/zlib/formats');
const native = require('internal/zlib/native');
const { Passage } = require('internal/zlib/passage');

/** Between steps the output's limit is checked, and the script can be interrupted. */
const STEP_SIZE = 2 ** 20;

class Whole {
  /** @type {Buffer[]} */
  #pieces = [];
  #length = 0;
  #passage;
  #handle;

  /**
   * @param {import('internal/zlib/formats').Plan} plan
   * @param {any} input
   */
  constructor(plan, input) {
    if (typeof input === 'string') input = Buffer.from(input);
    if (!isBytes(input)) {
      const expected = 'of type string or an instance of Buffer, TypedArray, DataView, or ArrayBuffer';
      throw invalidArgType('buffer', expected, input);
    }
    this.size = input.byteLength;
    this.#passage = new Passage(plan, input, plan.finishFlush, Math.min(STEP_SIZE, plan.maxOutputLength + 1));
    this.#handle = plan.open();
  }

  /** How much of the input has been taken. */
  get read() {
    return this.size - this.#passage.left;
  }

  /**
   * Keeps a step's output. After the last step it gives all of that, or an error.
   * @type {(result: import('internal/zlib/passage').Result) => Buffer | Error | undefined}
   */
  #gather(result) {
    const { maxOutputLength: most } = this.#passage.plan;
    const { error, output = Buffer.alloc(0) } = this.#passage.settle(result);
    this.#pieces.push(output);
    this.#length += output.length;
    const isTooLarge = this.#length > most;
    if (!error && !isTooLarge && !this.#passage.isOver) return undefined;
    native.close(this.#handle);
    if (isTooLarge) return coded(RangeError, 'ERR_BUFFER_TOO_LARGE', `Cannot create a Buffer larger than ${most} bytes`);
    return error ?? (this.#pieces.length === 1 ? output : Buffer.concat(this.#pieces));
  }

  now() {
    for (;;) {
      const outcome = this.#gather(this.#passage.step(this.#handle));
      if (outcome instanceof Error) throw outcome;
      if (outcome) return outcome;
    }
  }

  /** @param {(error: Error | null, output?: Buffer) => void} done */
  later(done) {
    this.#passage.step(this.#handle, (result) => {
      const outcome = this.#gather(result);
      if (outcome instanceof Error) done(outcome);
      else if (outcome) done(null, outcome);
      else this.later(done);
    });
  }
}

module.exports = { Whole };
