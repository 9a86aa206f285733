'use strict';

const process = require('process');
const Duplex = require('internal/stream/duplex');

/** One of two duplex streams, each of which reads what the other writes. */
class DuplexSide extends Duplex {
  /** @type {DuplexSide} */
  #peer = this;
  /**
   * The callback of the peer's write, until this side wants more.
   * @type {(() => void) | null}
   */
  #held = null;

  /** @param {any} [options] */
  static pair(options) {
    const [left, right] = [0, 1].map(() => Reflect.construct(DuplexSide, [options]));
    left.#peer = right;
    right.#peer = left;
    return [left, right];
  }

  _read() {
    const done = this.#held;
    this.#held = null;
    done?.();
  }

  /** @type {(chunk: any, encoding: string, done: () => void) => void} */
  _write(chunk, _encoding, done) {
    if (chunk?.length === 0) return process.nextTick(done);
    this.#peer.push(chunk);
    this.#peer.#held = done;
  }

  /** @param {() => void} done */
  _final(done) {
    this.#peer.on('end', done);
    this.#peer.push(null);
  }

  /** @type {(error: any, done: (error: any) => void) => void} */
  _destroy(error, done) {
    const peer = this.#peer;
    if (!peer.destroyed)
      process.nextTick(() => peer.destroyed || (error ? peer.destroy() : peer.push(null)));
    done(error);
  }
}

module.exports = DuplexSide.pair;
