'use strict';
// The escape sequences that move a terminal's cursor and clear parts of its screen.

const process = require('process');
const { coded, invalidArgValue } = require('internal/errors');
const { checkType } = require('internal/validate');

/** @typedef {(error: any) => void} Callback */

const sequences = {
  /** @type {(x: number, y?: number) => string} */
  to: (x, y) => (typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`),
  /** @type {(dx: number, dy: number) => string} */
  by: (dx, dy) => step(dx, 'D', 'C') + step(dy, 'A', 'B'),
  /** @type {(direction: number) => string} */
  clearLine: (direction) => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`,
  clearDown: '\x1b[0J',
};

/** @type {(distance: number, back: string, forward: string) => string} */
function step(distance, back, forward) {
  if (distance < 0) return `\x1b[${-distance}${back}`;
  return distance > 0 ? `\x1b[${distance}${forward}` : '';
}

/** @type {(stream: any, sequence: string, callback?: Callback) => boolean} */
function send(stream, sequence, callback) {
  if (callback !== undefined) checkType(callback, 'callback', 'function');
  if (stream != null && sequence !== '') return stream.write(sequence, callback);
  if (callback) process.nextTick(callback, null);
  return true;
}

/** @type {(stream: any, x: any, y?: any, callback?: Callback) => boolean} */
function cursorTo(stream, x, y, callback) {
  if (typeof y === 'function') [y, callback] = [undefined, y];
  if (Number.isNaN(x)) throw invalidArgValue('x', x);
  if (Number.isNaN(y)) throw invalidArgValue('y', y);
  if (stream != null && typeof x !== 'number' && typeof y === 'number') {
    throw coded(
      TypeError,
      'ERR_INVALID_CURSOR_POS',
      'Cannot set cursor row without setting its column',
    );
  }
  return send(stream, typeof x === 'number' ? sequences.to(x, y) : '', callback);
}

/** @type {(stream: any, dx: number, dy: number, callback?: Callback) => boolean} */
const moveCursor = (stream, dx, dy, callback) => send(stream, sequences.by(dx, dy), callback);

/** @type {(stream: any, direction: number, callback?: Callback) => boolean} */
const clearLine = (stream, direction, callback) =>
  send(stream, sequences.clearLine(direction), callback);

/** @type {(stream: any, callback?: Callback) => boolean} */
const clearScreenDown = (stream, callback) => send(stream, sequences.clearDown, callback);

module.exports = { clearLine, clearScreenDown, cursorTo, moveCursor, sequences };
