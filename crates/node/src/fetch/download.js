'use strict';

const { joined } = require('internal/buffer/blob');
const { onAbort } = require('internal/event_target/native');

/** How much is taken in before anybody reads. A short body so frees its connection even if nobody does. */
const READ_AHEAD = 64 * 1024;

/**
 * A byte stream takes over a chunk's whole memory, so only a part that has its own needs no copy.
 * @type {(parts: Uint8Array[]) => Uint8Array}
 */
const chunkOf = (parts) => (parts.length === 1 && parts[0].length === parts[0].buffer.byteLength ? parts[0] : joined(parts));

/** The body of a response as it arrives. */
class Download {
  /** @type {Uint8Array[]} */
  #parts = [];
  #room = READ_AHEAD;
  #hasEnded = false;
  /** @type {{ error: unknown } | undefined} */
  #failure;
  /** Tells the reader that there is news. */
  #notify = () => {};
  #forgetSignal;
  #content;
  #signal;
  #hangUp;

  /**
   * @param {any} content One of Node's streams.
   * @param {AbortSignal | null} signal
   * @param {() => void} hangUp
   */
  constructor(content, signal, hangUp) {
    this.#content = content;
    this.#signal = signal;
    this.#hangUp = hangUp;
    this.#forgetSignal = signal && onAbort(signal, () => this.fail(signal.reason));
    content.on('data', (/** @type {Uint8Array} */ part) => {
      this.#parts.push(part);
      if ((this.#room -= part.length) <= 0) content.pause();
      this.#notify();
    });
    content.on('end', () => {
      this.#hasEnded = true;
      this.#forgetSignal?.();
      this.#notify();
    });
    content.on('error', (/** @type {unknown} */ error) => this.fail(error));
  }

  /** @param {unknown} cause */
  fail(cause) {
    if (this.#failure) return;
    this.#failure = { error: this.#signal?.aborted ? this.#signal.reason : new TypeError('terminated', { cause }) };
    this.#forgetSignal?.();
    this.#hangUp();
    this.#content.destroy();
    this.#notify();
  }

  /**
   * Lets more come. A signal also spoils what has all come, but is not listened to for that: it may
   * outlive any number of bodies that nobody reads.
   * @param {number} room
   */
  #ask(room) {
    if (this.#signal?.aborted) this.fail(this.#signal.reason);
    this.#room = room;
    this.#content.resume();
    this.#notify();
  }

  /** @returns {Promise<Uint8Array[]>} */
  all() {
    return new Promise((resolve, reject) => {
      this.#notify = () => (this.#failure ? reject(this.#failure.error) : this.#hasEnded && resolve(this.#parts));
      this.#ask(Infinity);
    });
  }

  stream() {
    const source = new (require('internal/web_streams/bytes').ByteSource)(0);
    this.#notify = () => {
      if (this.#failure) return source.fail(this.#failure.error);
      if (!source.isHungry) return;
      if (this.#parts.length > 0) source.push(chunkOf(this.#parts.splice(0)));
      else if (this.#hasEnded) source.finish();
    };
    source.open({ pull: () => this.#ask(READ_AHEAD), cancel: (reason) => this.fail(reason) });
    this.#notify();
    return require('internal/web_streams/readable').readableOver(source);
  }
}

module.exports = { Download };
