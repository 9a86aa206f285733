'use strict';

const { inherit } = require('internal/inherit');
const { clearLine, clearScreenDown, cursorTo, moveCursor } = require('internal/readline/cursor');
const { LineReader, sessionOf } = require('internal/readline/interface');

/**
 * @this {any}
 * @param {any[]} settings
 * @returns {any}
 */
function Interface(...settings) {
  if (!(this instanceof Interface)) return Reflect.construct(Interface, settings);
  LineReader.apply(this, settings);
}

/** @type {(this: any, query: string, options: any, callback?: any) => void} */
function question(query, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  if (typeof callback === 'function')
    sessionOf(this).ask(query, options?.signal || undefined, callback);
}

inherit(Interface, LineReader, { question });

Object.defineProperty(question, Symbol.for('nodejs.util.promisify.custom'), {
  get: () => require('readline/promises').Interface.prototype.question,
});

/** @param {any[]} settings */
function createInterface(...settings) {
  return Reflect.construct(Interface, settings);
}

module.exports = {
  Interface,
  clearLine,
  clearScreenDown,
  createInterface,
  cursorTo,
  /** @type {(stream: any, reader?: any) => void} */
  emitKeypressEvents: (stream, reader) => require('internal/readline/keys')(stream, reader),
  moveCursor,
  get promises() {
    return require('readline/promises');
  },
};
