'use strict';

const { clearScreenDown, cursorTo, moveCursor } = require('internal/readline/cursor');
const { width } = require('internal/process/terminal');
const { stripVTControlCharacters } = require('util');

/** Shows an interface's prompt, line and cursor on a terminal, where they may wrap. */
class Screen {
  /** @param {any} reader */
  constructor(reader) {
    this.reader = reader;
    /** How far below the prompt's first row the cursor was last drawn. */
    this.row = 0;
  }

  /**
   * Where the cursor stands after `text` is written from the start of a row.
   * @param {string} text
   */
  positionAfter(text) {
    const { columns, tabSize } = this.reader;
    /** @type {(taken: number, character: string) => number} */
    const advance = (taken, character) => {
      if (character === '\t') return (Math.floor(taken / tabSize) + 1) * tabSize;
      const cells = width(character);
      // A wide character leaves a row's last cell empty.
      return taken + cells + Number(cells === 2 && taken % columns === columns - 1);
    };
    const lengths = stripVTControlCharacters(text).split('\n').map((line) => [...line].reduce(advance, 0));
    const last = Number(lengths.pop());
    const heights = lengths.map((length) => Math.max(1, Math.ceil(length / columns)));
    return { cols: last % columns, rows: heights.reduce((a, b) => a + b, Math.floor(last / columns)) };
  }

  cursorPosition() {
    const { reader } = this;
    return this.positionAfter(reader.getPrompt() + reader.line.slice(0, reader.cursor));
  }

  redraw() {
    const { reader } = this;
    const { output } = reader;
    const text = reader.getPrompt() + reader.line;
    const [end, cursor] = [this.positionAfter(text), this.cursorPosition()];
    moveCursor(output, 0, -this.row);
    cursorTo(output, 0);
    clearScreenDown(output);
    reader._writeToOutput(text);
    // A terminal opens a new row only when something is written there.
    if (end.cols === 0) reader._writeToOutput(' ');
    cursorTo(output, cursor.cols);
    moveCursor(output, 0, cursor.rows - end.rows);
    this.row = cursor.rows;
  }

  /** @param {number} index */
  moveTo(index) {
    const { reader } = this;
    const from = this.cursorPosition();
    reader.cursor = Math.max(0, Math.min(index, reader.line.length));
    const to = this.cursorPosition();
    if (to.rows === from.rows) moveCursor(reader.output, to.cols - from.cols, 0);
    else this.redraw();
  }

  /**
   * Adds to the end of the line, where the cursor is.
   * @param {string} text
   */
  append(text) {
    const { reader } = this;
    // Measuring the whole line for each character of a long paste would take quadratic time.
    const measures = reader.isCompletionEnabled && reader.columns !== Infinity;
    const before = measures && this.cursorPosition().rows;
    reader.line += text;
    reader.cursor += text.length;
    if (measures && this.cursorPosition().rows !== before) this.redraw();
    else reader._writeToOutput(text);
  }

  /** Leaves the line on the screen, and starts an empty one below. */
  leaveLine() {
    const { reader } = this;
    if (reader.cursor < reader.line.length) this.moveTo(Infinity);
    reader._writeToOutput('\r\n');
    reader.line = '';
    reader.cursor = this.row = 0;
  }

  clear() {
    cursorTo(this.reader.output, 0, 0);
    clearScreenDown(this.reader.output);
    this.redraw();
  }
}

module.exports = Screen;
