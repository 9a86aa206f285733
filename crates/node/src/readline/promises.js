'use strict';

const process = require('process');
const { invalidArgType } = require('internal/errors');
const { sequences } = require('internal/readline/cursor');
const { LineReader, sessionOf } = require('internal/readline/interface');
const { checkInteger, checkType } = require('internal/validate');

class Interface extends LineReader {
  /** @param {any[]} settings */
  constructor(...settings) {
    super(...settings);
    const { completer } = /** @type {any} */ (this);
    if (completer)
      this.completer = (/** @type {string} */ line) => Promise.resolve(completer.call(this, line));
  }

  /** @type {(query: string, options?: { signal?: AbortSignal }) => Promise<string>} */
  question(query, options) {
    return new Promise((resolve, reject) =>
      sessionOf(this).ask(query, options?.signal || undefined, resolve, reject),
    );
  }
}

/** Gathers changes to a terminal's screen, to send together. */
class Readline {
  #stream;
  #autoCommit;
  /** @type {string[]} */
  #pending = [];

  /**
   * @param {any} stream
   * @param {{ autoCommit?: boolean }} [options]
   */
  constructor(stream, options) {
    if (!require('internal/stream/status').isWritable(stream)) {
      throw invalidArgType('stream', 'an instance of Writable', stream);
    }
    this.#stream = stream;
    this.#autoCommit = options?.autoCommit ?? false;
    checkType(this.#autoCommit, 'options.autoCommit', 'boolean');
  }

  /** @param {string} sequence */
  #add(sequence) {
    if (this.#autoCommit) process.nextTick(() => this.#stream.write(sequence));
    else this.#pending.push(sequence);
    return this;
  }

  /** @type {(x: number, y?: number) => this} */
  cursorTo(x, y) {
    checkInteger(x, 'x', Number.MIN_SAFE_INTEGER);
    if (y != null) checkInteger(y, 'y', Number.MIN_SAFE_INTEGER);
    return this.#add(sequences.to(x, y));
  }

  /** @type {(dx: number, dy: number) => this} */
  moveCursor(dx, dy) {
    if (!dx && !dy) return this;
    checkInteger(dx, 'dx', Number.MIN_SAFE_INTEGER);
    checkInteger(dy, 'dy', Number.MIN_SAFE_INTEGER);
    return this.#add(sequences.by(dx, dy));
  }

  /** @param {number} direction */
  clearLine(direction) {
    checkInteger(direction, 'dir', -1, 1);
    return this.#add(sequences.clearLine(direction));
  }

  clearScreenDown() {
    return this.#add(sequences.clearDown);
  }

  commit() {
    return new Promise((resolve) => this.#stream.write(this.#pending.splice(0).join(''), resolve));
  }

  rollback() {
    this.#pending = [];
    return this;
  }
}

/** @param {any[]} settings */
function createInterface(...settings) {
  return Reflect.construct(Interface, settings);
}

module.exports = {
  Interface,
  Readline,
  createInterface,
};
