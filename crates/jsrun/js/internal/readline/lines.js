'use strict';

const Queue = require('internal/stream/queue');
const { StringDecoder } = require('string_decoder');

/** An iterator with this many lines unread pauses the input. */
const MOST_UNREAD = 1024;

/**
 * Splits at every kind of line ending.
 * @param {string} text
 */
function splitLines(text) {
  for (const ending of ['\r\n', '\r', '\u2028', '\u2029']) {
    if (text.includes(ending)) text = text.split(ending).join('\n');
  }
  return text.split('\n');
}

/** Recognises the LF of a CRLF whose halves arrive apart. */
class ReturnTracker {
  /** @param {any} reader */
  constructor(reader) {
    this.reader = reader;
    /** @type {number | null} */
    this.returnAt = null;
  }

  sawReturn() {
    this.returnAt = Date.now();
  }

  /** Whether an LF that came now would belong to the last CR, which is then forgotten. */
  expectsLineFeed() {
    const { returnAt } = this;
    this.returnAt = null;
    return returnAt !== null && Date.now() - returnAt <= this.reader.crlfDelay;
  }
}

/** Cuts chunks of input that is not a terminal into lines. */
class LineSplitter extends ReturnTracker {
  decoder = new /** @type {any} */ (StringDecoder)('utf8');
  /**
   * The pieces of the line so far.
   * @type {string[]}
   */
  pieces = [];

  /**
   * @param {any} chunk
   * @returns {string[]} The lines that it completes.
   */
  add(chunk) {
    let text = this.decoder.write(chunk);
    if (text === '') return [];
    if (this.expectsLineFeed() && text[0] === '\n') text = text.slice(1);
    if (text.endsWith('\r')) this.sawReturn();
    const lines = splitLines(text);
    const rest = /** @type {string} */ (lines.pop());
    if (lines.length > 0) lines[0] = this.takeRest() + lines[0];
    this.pieces.push(rest);
    return lines;
  }

  takeRest() {
    return this.pieces.splice(0).join('');
  }
}

/**
 * The lines of an interface from now on, for `for await`.
 * @type {(reader: any) => AsyncIterableIterator<string>}
 */
function iterateLines(reader) {
  /** @type {Queue<string>} */
  const unread = new Queue();
  /** @type {Queue<PromiseWithResolvers<IteratorResult<string>>>} */
  const waiters = new Queue();
  /** @type {any} */
  let failure = null;
  let open = true;
  let holding = false;

  const listeners = {
    /** @param {string} value */
    line(value) {
      if (waiters.size > 0) return waiters.shift().resolve({ value, done: false });
      unread.push(value);
      if (holding || unread.size <= MOST_UNREAD || reader.closed) return;
      holding = true;
      reader.pause();
    },
    /** @param {any} error */
    error(error) {
      if (waiters.size > 0) waiters.shift().reject(error);
      else failure = error;
      listeners.close();
    },
    close() {
      open = false;
      for (const [event, listener] of Object.entries(listeners)) reader.off(event, listener);
      while (waiters.size > 0) waiters.shift().resolve({ value: undefined, done: true });
    },
  };
  for (const [event, listener] of Object.entries(listeners)) reader.on(event, listener);

  return {
    next() {
      if (unread.size > 0) {
        const value = unread.shift();
        if (holding && unread.size === 0 && !reader.closed) {
          holding = false;
          reader.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      const error = failure;
      failure = null;
      if (error) return Promise.reject(error);
      if (!open) return Promise.resolve({ value: undefined, done: true });
      const waiter = Promise.withResolvers();
      waiters.push(waiter);
      return waiter.promise;
    },
    async return() {
      listeners.close();
      return { value: undefined, done: true };
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

module.exports = { LineSplitter, ReturnTracker, iterateLines, splitLines };
