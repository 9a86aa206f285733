'use strict';

const process = require('process');
const { unsupported } = require('internal/errors');
const Readable = require('internal/stream/readable');
const terminal = require('internal/process/terminal');

/** Standard input. It keeps the loop alive only while it waits to read, unpaused. */
class StandardInput extends Readable {
  fd = 0;
  #referenced = true;

  /** @param {any} [options] */
  constructor(options) {
    super(options);
    this._readableState.sync = false;
    const update = () => process.nextTick(() => this.#updateRef());
    this.on('pause', update).on('resume', update);
    this.on('newListener', (/** @type {unknown} */ event) => event === 'readable' && update());
  }

  _read() {
    terminal.read((error, bytes) => {
      if (error) this.destroy(error);
      else this.push(bytes.length > 0 ? bytes : null);
    });
    this.#updateRef();
  }

  #updateRef() {
    const { paused, readableListening } = this._readableState;
    terminal.setReadRef(this.#referenced && !this.destroyed && (!paused || readableListening));
    return this;
  }

  /** @type {(error: any, done: (error: any) => void) => void} */
  _destroy(error, done) {
    this.#updateRef();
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
    const error = terminal.setRawMode(Boolean(raw));
    if (error) this.emit('error', error);
    else this.isRaw = Boolean(raw);
    return this;
  }
}

module.exports = {
  ReadStream,
  stdin: terminal.isTerminal(0) ? new ReadStream(0) : new StandardInput(),
};
