'use strict';

const { splitLines } = require('internal/process/terminal');
const { StringDecoder } = require('string_decoder');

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
  /** The line so far. */
  rest = '';

  /**
   * @param {any} chunk
   * @returns {string[]} The lines that it completes.
   */
  add(chunk) {
    let text = this.decoder.write(chunk);
    if (text === '') return [];
    if (this.returnAt !== null && this.expectsLineFeed() && text[0] === '\n') text = text.slice(1);
    if (text.endsWith('\r')) this.sawReturn();
    const lines = splitLines(text);
    lines[0] = this.rest + lines[0];
    this.rest = /** @type {string} */ (lines.pop());
    return lines;
  }
}

module.exports = { LineSplitter, ReturnTracker };
