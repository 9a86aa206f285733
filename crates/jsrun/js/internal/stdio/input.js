'use strict';

const { unsupported } = require('internal/errors');
const Readable = require('internal/stream/readable');
const terminal = require('internal/terminal');

/** @type {(status: number, syscall: string) => Error} */
const systemError = (status, syscall) =>
  require('internal/net/errors').systemError(status, syscall);

/** Standard input. It keeps the loop alive only while it waits to read, unpaused. */
class StandardInput extends Readable {
  fd = 0;
  #inFlight = false;
  #wanted = false;
  #referenced = true;
  /**
   * The outcome of a read that ended during a pause.
   * @type {[status: number, bytes: Buffer] | null}
   */
  #held = null;

  /** @param {any} [options] */
  constructor(options) {
    super(options);
    this._readableState.sync = false;
    this.on('pause', () => process.nextTick(() => this.readableFlowing || this.#stop()));
  }

  _read() {
    this.#wanted = true;
    if (this.#held) return this.#receive(...this.#held);
    if (!this.#inFlight) terminal.read((status, bytes) => this.#receive(status, bytes));
    this.#inFlight = true;
    this.#updateRef();
  }

  /** @type {(status: number, bytes: Buffer) => void} */
  #receive(status, bytes) {
    this.#inFlight = false;
    this.#held = this.#wanted ? null : [status, bytes];
    if (this.#held) return;
    if (status < 0) this.destroy(systemError(status, 'read'));
    else this.push(bytes.length > 0 ? bytes : null);
  }

  #stop() {
    this.#wanted = this._readableState.reading = false;
    this.#updateRef();
  }

  #updateRef() {
    terminal.setReadRef(this.#wanted && this.#referenced);
    return this;
  }

  /** @type {(error: any, done: (error: any) => void) => void} */
  _destroy(error, done) {
    this.#stop();
    done(error);
  }

  ref() {
    this.#referenced = true;
    return this.#updateRef();
  }

  unref() {
    this.#referenced = false;
    return this.#updateRef();
  }
}

/** Standard input from a terminal. */
class ReadStream extends StandardInput {
  isRaw = false;
  isTTY = true;

  /** @param {number} descriptor */
  constructor(descriptor) {
    if (descriptor !== 0) throw unsupported('tty.ReadStream on a descriptor other than 0');
    // What is typed and not asked for stays with the terminal, for the next program.
    super({ highWaterMark: 0 });
  }

  /** @param {unknown} raw */
  setRawMode(raw) {
    const status = terminal.setRawMode(Boolean(raw));
    if (status < 0) this.emit('error', systemError(status, 'setRawMode'));
    else this.isRaw = Boolean(raw);
    return this;
  }
}

module.exports = {
  ReadStream,
  stdin: terminal.isTerminal(0) ? new ReadStream(0) : new StandardInput(),
};
